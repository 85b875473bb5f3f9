import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { Usage } from '../../../src/core/client.js';
import type { HttpClientName } from '../../../src/core/model.js';

// biome-ignore lint/suspicious/noExplicitAny: tests reach into whatever JSON a client sent
export type Json = any;

export interface Call {
  api: HttpClientName | 'typesafe';
  /** Counted from 0 over all calls, faulted ones and batch items included. */
  index: number;
  model: string;
  /** The context's text parts. */
  texts: string[];
  images: Uint8Array[];
  prompt: string;
  body: Json;
  headers: IncomingHttpHeaders;
  /** Set on an item of a batch. */
  customId?: string;
}

export interface FullAnswer {
  text: string;
  status?: 'refused' | 'truncated';
  /** No usage is reported unless it is given. */
  usage?: Partial<Usage>;
  model?: string;
  delayMs?: number;
}

export type Answer = string | FullAnswer;

export function sendJson(response: ServerResponse, body: unknown, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function errorBody(api: Call['api'], type: string, message: string, code: string | null = null) {
  return api === 'messages' ? { type: 'error', error: { type, message } } : { error: { message, type, code } };
}

/** The text and image blocks of messages, tool calls and tool results. */
function leavesOf(item: Json): Json[] {
  if (!item) return [];
  if (typeof item === 'string') return [{ text: item }];
  if (Array.isArray(item)) return item.flatMap(leavesOf);
  if ('text' in item || item.source || item.image_url) return [item];
  const json = item.arguments ?? item.function?.arguments;
  const input = json ? JSON.parse(json) : item.input;
  return leavesOf([item.content, item.tool_calls, item.output, input?.input]);
}

export function partsOf(api: Call['api'], body: Json): Pick<Call, 'texts' | 'images' | 'prompt'> {
  if (api === 'typesafe') return { texts: [], images: [], prompt: JSON.stringify(body.questions) };
  const tools = body.tools && JSON.stringify(body.tools);
  const parts = leavesOf([tools, body.system, body.instructions, body.input ?? body.messages]);
  const texts = parts.filter((part) => 'text' in part).map((part) => part.text);
  const images = parts
    .filter((part) => !('text' in part))
    .map((part) => part.source?.data ?? (part.image_url.url ?? part.image_url).replace('data:image/png;base64,', ''))
    .map((data) => Buffer.from(data, 'base64'));
  return { prompt: texts.pop(), texts, images };
}

const filled = (usage: Partial<Usage>) => ({
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  output: 0,
  reasoning: 0,
  ...usage,
});

function openaiUsage(given: Partial<Usage> | undefined, input: string, output: string) {
  if (!given) return undefined;
  const usage = filled(given);
  return {
    [input]: usage.input,
    [`${input}_details`]: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
    [output]: usage.output,
    [`${output}_details`]: { reasoning_tokens: usage.reasoning },
    total_tokens: usage.input + usage.output,
    cost_in_usd_ticks: usage.usd === undefined ? undefined : Math.round(usage.usd * 1e10),
  };
}

function anthropicUsage(given: Partial<Usage> | undefined) {
  if (!given) return undefined;
  const usage = filled(given);
  return {
    input_tokens: usage.input - usage.cacheRead - usage.cacheWrite,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite,
    output_tokens: usage.output,
    output_tokens_details: { thinking_tokens: usage.reasoning },
  };
}

/** Every reply comes after this reasoning, which a client must leave out. */
const THOUGHT = 'Perhaps it is 9999.';

const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const typed = (event: Json) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

interface Dialect {
  body(answer: FullAnswer): Json;
  /** The same reply as server-sent events. */
  events(body: Json): string[];
}

export const DIALECTS: Record<HttpClientName, Dialect> = {
  responses: {
    body: ({ text, status, usage, model }) => ({
      id: 'resp_1',
      object: 'response',
      model,
      status: status === 'truncated' ? 'incomplete' : 'completed',
      error: null,
      incomplete_details: status === 'truncated' ? { reason: 'max_output_tokens' } : null,
      output: [
        { type: 'reasoning', summary: [], content: [{ type: 'reasoning_text', text: THOUGHT }] },
        {
          type: 'message',
          role: 'assistant',
          content: [status === 'refused' ? { type: 'refusal', refusal: text } : { type: 'output_text', text }],
        },
      ],
      usage: openaiUsage(usage, 'input_tokens', 'output_tokens'),
    }),
    events: (body) =>
      [
        { type: 'response.created', response: { ...body, status: 'in_progress', output: [], usage: null } },
        ...halves(body.output[1].content[0].text ?? '').map((delta) => ({ type: 'response.output_text.delta', delta })),
        ...body.output.map((item) => ({ type: 'response.output_item.done', item })),
        { type: `response.${body.status}`, response: body },
      ].map(typed),
  },
  messages: {
    body: ({ text, status, usage, model }) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model,
      content: [
        { type: 'thinking', thinking: THOUGHT, signature: 's' },
        { type: 'text', text },
      ],
      stop_reason: { refused: 'refusal', truncated: 'max_tokens', answered: 'end_turn' }[status ?? 'answered'],
      stop_details: status === 'refused' ? { type: 'refusal', category: 'cyber' } : null,
      usage: anthropicUsage(usage),
    }),
    events: ({ content, stop_reason, stop_details, usage, ...rest }) =>
      [
        { type: 'message_start', message: { ...rest, content: [], usage: usage && { ...usage, output_tokens: 0 } } },
        { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } },
        { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: THOUGHT } },
        { type: 'content_block_stop', index: 0 },
        { type: 'ping' },
        { type: 'content_block_start', index: 1, content_block: { type: 'text', text: '' } },
        ...halves(content[1].text).map((text) => ({
          type: 'content_block_delta',
          index: 1,
          delta: { type: 'text_delta', text },
        })),
        { type: 'content_block_stop', index: 1 },
        {
          type: 'message_delta',
          delta: { stop_reason, stop_details },
          usage: usage && { input_tokens: null, output_tokens: usage.output_tokens },
        },
        { type: 'message_stop' },
      ].map(typed),
  },
  chat: {
    body: ({ text, status, usage, model }) => ({
      id: 'chatcmpl-1',
      object: 'chat.completion',
      model,
      choices: [
        {
          index: 0,
          message: {
            role: 'assistant',
            content: null,
            reasoning: THOUGHT,
            [status === 'refused' ? 'refusal' : 'content']: text,
          },
          finish_reason: status === 'truncated' ? 'length' : 'stop',
        },
      ],
      usage: openaiUsage(usage, 'prompt_tokens', 'completion_tokens'),
    }),
    events: ({ model, choices: [{ message, finish_reason }], usage }) =>
      [
        { choices: [{ delta: { role: 'assistant', reasoning: THOUGHT, refusal: message.refusal } }] },
        ...halves(message.content ?? '').map((content) => ({ choices: [{ delta: { content } }] })),
        { choices: [{ delta: {}, finish_reason }] },
        { choices: [], usage },
      ]
        .map((chunk) => `data: ${JSON.stringify({ object: 'chat.completion.chunk', model, ...chunk })}\n\n`)
        .concat('data: [DONE]\n\n'),
  },
};
