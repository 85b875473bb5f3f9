import { z } from 'zod';
import { messagesFields } from '../../clients/anthropic/conversation.js';
import { responsesFields } from '../../clients/openai/conversation.js';
import type { ImagePart, Part } from '../../core/client.js';
import type { Block, Conversation, Message } from '../../core/conversation.js';
import type { ProxyDescription } from '../../core/options.js';
import { append, textParts } from './conversation.js';

/** What a proxy is sent in place of a key. */
export const DUMMY_KEY = 'not-a-key';

/** One API as both sides of a proxy speak it. */
export interface ProxyApi {
  /** Below /v1. */
  path: string;
  headers: Record<string, string>;
  write(conversation: Conversation): object;
  /** Throws on anything that could not be sent on to a model, so that nothing is dropped. */
  read(body: unknown): Conversation;
  /** The least that a proxy takes for a model's reply. */
  reply: object;
}

const PNG_START = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');

function decodeImage(base64: string, detail?: string): ImagePart {
  const png = Buffer.from(base64, 'base64');
  if (png.length < 24 || !png.subarray(0, 16).equals(PNG_START)) throw new Error('an image is not an inline PNG');
  return { type: 'image', png, width: png.readUInt32BE(16), height: png.readUInt32BE(20), detail };
}

const string = z.string();
const optional = string.nullish().transform((value) => value ?? undefined);
const schema = z.record(string, z.unknown());

/** Both APIs take a string in place of a list with one text block. */
function content<Item>(block: z.ZodType<Item[]>): z.ZodType<Item[]> {
  const asList = (value: unknown): unknown =>
    typeof value === 'string' ? [{ type: 'text', text: value }] : (value ?? []);
  return z.preprocess(asList, z.array(block)).transform((lists) => lists.flat());
}

const text = z
  .object({ type: z.enum(['text', 'input_text', 'output_text']), text: string })
  .transform((block): Part[] => textParts(block.text));
const image = z
  .object({ type: z.literal('image'), source: z.object({ data: string }) })
  .transform(({ source }): Part[] => [decodeImage(source.data)]);
const inputImage = z
  .object({ type: z.literal('input_image'), image_url: string, detail: optional })
  .transform(({ image_url, detail }): Part[] => [decodeImage(image_url.slice(image_url.indexOf(',') + 1), detail)]);
const parts = content(z.discriminatedUnion('type', [text, image, inputImage]));

const toolUse = z
  .object({ type: z.literal('tool_use'), id: string, name: string, input: schema })
  .transform((call): Block[] => [{ ...call, type: 'toolCall' }]);
const toolResult = z
  .object({
    type: z.literal('tool_result'),
    tool_use_id: string,
    content: parts.default([]),
    is_error: z.boolean().optional(),
  })
  .transform((result): Block[] => [
    { type: 'toolResult', id: result.tool_use_id, content: result.content, isError: result.is_error },
  ]);

const blocks = content<Block>(z.discriminatedUnion('type', [text, image, toolUse, toolResult]));

const MessagesBody = z.object({
  system: parts.default([]),
  tools: z.array(z.object({ name: string, description: optional, input_schema: schema })).default([]),
  messages: z.array(
    z
      .object({ role: z.enum(['system', 'user', 'assistant']), content: blocks })
      .transform(({ role, content }): Message => ({ role, blocks: content })),
  ),
});

const item = z.discriminatedUnion('type', [
  z
    .object({
      type: z.literal('message').optional(),
      role: z.enum(['system', 'developer', 'user', 'assistant']),
      content: parts,
    })
    .transform(({ role, content: blocks }): Message => ({ role: role === 'developer' ? 'system' : role, blocks })),
  z.object({ type: z.literal('function_call'), call_id: string, name: string, arguments: string }).transform(
    ({ call_id: id, name, arguments: json }): Message => ({
      role: 'assistant',
      blocks: [{ type: 'toolCall', id, name, input: JSON.parse(json) }],
    }),
  ),
  z
    .object({ type: z.literal('function_call_output'), call_id: string, output: parts })
    .transform(
      ({ call_id: id, output }): Message => ({ role: 'user', blocks: [{ type: 'toolResult', id, content: output }] }),
    ),
]);

const ResponsesBody = z.object({
  instructions: parts.default([]),
  tools: z.array(z.object({ name: string, description: optional, parameters: schema })).default([]),
  input: z.preprocess(
    (input) => (typeof input === 'string' ? [{ role: 'user', content: input }] : input),
    z.array(item),
  ),
});

function joined(system: readonly Part[], rest: readonly Message[]): Message[] {
  const messages: Message[] = [];
  append(messages, 'system', system);
  for (const { role, blocks } of rest) append(messages, role, blocks);
  return messages;
}

const usage = { input_tokens: 1, output_tokens: 1 };

export const APIS: Record<NonNullable<ProxyDescription['api']>, ProxyApi> = {
  messages: {
    path: '/messages',
    headers: { 'x-api-key': DUMMY_KEY, 'anthropic-version': '2023-06-01' },
    write: (conversation) => ({ max_tokens: 4096, ...messagesFields(conversation) }),
    read(body) {
      const { system, tools, messages } = MessagesBody.parse(body);
      return {
        messages: joined(system, messages),
        tools: tools.map(({ input_schema, ...tool }) => ({ ...tool, schema: input_schema })),
      };
    },
    reply: {
      id: 'msg_0',
      type: 'message',
      role: 'assistant',
      content: textParts('OK'),
      stop_reason: 'end_turn',
      usage,
    },
  },
  responses: {
    path: '/responses',
    headers: { authorization: `Bearer ${DUMMY_KEY}` },
    write: (conversation) => ({ store: false, ...responsesFields(conversation) }),
    read(body) {
      const { instructions, tools, input } = ResponsesBody.parse(body);
      return {
        messages: joined(instructions, input),
        tools: tools.map(({ parameters, ...tool }) => ({ ...tool, schema: parameters })),
      };
    },
    reply: {
      id: 'resp_0',
      object: 'response',
      status: 'completed',
      output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'OK' }] }],
      usage,
    },
  },
};
