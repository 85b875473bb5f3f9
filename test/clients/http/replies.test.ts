import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MESSAGES } from '../../../src/clients/anthropic/messages.js';
import { readBody } from '../../../src/clients/http/body.js';
import { CHAT } from '../../../src/clients/openai/chat.js';
import { RESPONSES } from '../../../src/clients/openai/responses.js';
import type { HttpClientName } from '../../../src/core/model.js';
import { DIALECTS } from '../../support/provider/wire.js';
import { listen } from '../../support/provider.js';
import { canned, closing, httpClient, NAMES, never, request } from '../setup.js';

const replyTo = async (name: HttpClientName, body: unknown) =>
  httpClient(name, (await canned(body)).url).ask(request(), never());
const sse = (...events: unknown[]) => events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join('');
const message = (text: string, phase?: string) => ({
  type: 'message',
  phase,
  content: [{ type: 'output_text', text }],
});
const chat = (content: unknown, rest = {}, finish_reason: string | null = 'stop') => ({
  choices: [{ message: { content }, finish_reason }],
  ...rest,
});
const incomplete = (reason: string) => ({ status: 'incomplete', incomplete_details: { reason }, output: null });

const ANSWER = { status: 'answered', text: '6021' };
const TRANSIENT = { status: 'failed', kind: 'transient' };
const CLOSING = { type: 'response.completed', response: { status: 'completed', output: [] } };

test.each<[string, unknown, object]>([
  ['commentary is not the answer', { output: [message('Looking.', 'commentary'), message('6021')] }, ANSWER],
  ["a gateway's bare output_text is read", { object: 'response', output: null, output_text: '6021' }, ANSWER],
  ['a content filter is a refusal', incomplete('content_filter'), { status: 'refused' }],
  ['an unknown reason to stop is a truncation', incomplete('steered'), { status: 'truncated', stop: 'steered' }],
  ['a failed response is no answer', { status: 'failed', error: { code: 'server_error' }, output: [] }, TRANSIENT],
  ['an unfinished response is no answer', { status: 'in_progress', output: [message('60')] }, TRANSIENT],
  [
    'items survive an empty closing event',
    sse({ type: 'response.output_item.done', item: message('6021') }, CLOSING),
    ANSWER,
  ],
  [
    'deltas survive an empty closing event',
    sse({ type: 'response.output_text.delta', delta: '6021' }, CLOSING),
    ANSWER,
  ],
  [
    'a quota spent within a stream stops the run',
    sse({ type: 'response.failed', response: { error: { code: 'insufficient_quota' } } }),
    { kind: 'fatal' },
  ],
  [
    "xAI's ticks are dollars",
    { output: [], usage: { input_tokens: 9, cost_in_usd_ticks: 157_664_000 } },
    { usage: { usd: 0.0157664 } },
  ],
])('responses: %s', async (_title, body, expected) => {
  expect(await replyTo('responses', body)).toMatchObject(expected);
});

test.each<[string, unknown, object]>([
  [
    'text blocks are joined around thinking',
    { content: [{ type: 'text', text: '60' }, { type: 'redacted_thinking' }, { type: 'text', text: '21' }] },
    ANSWER,
  ],
  [
    'an empty refusal keeps its category',
    { content: [], stop_reason: 'refusal', stop_details: { category: 'bio' } },
    { status: 'refused', refusalCategory: 'bio' },
  ],
  [
    'a full window is a truncation',
    { content: [], stop_reason: 'model_context_window_exceeded' },
    { status: 'truncated' },
  ],
  [
    'a stream closed with no stop reason is no answer',
    sse({ type: 'content_block_delta', delta: { type: 'text_delta', text: '60' } }, { type: 'message_stop' }),
    TRANSIENT,
  ],
  ['no content and no reason is no answer', { content: [], stop_reason: null }, TRANSIENT],
])('messages: %s', async (_title, body, expected) => {
  expect(await replyTo('messages', body)).toMatchObject(expected);
});

test.each<[string, unknown, object]>([
  ['thinking is removed', chat('<think>\n9999?\n</think>\n\n6021'), ANSWER],
  ['thinking with only a closing tag is removed', chat('9999?</think>6021'), ANSWER],
  ['unclosed thinking is a truncation', chat('<think>It is 6021'), { status: 'truncated', text: '' }],
  ['a tag that is talked about stays', chat('It strips `</think>`.'), { text: 'It strips `</think>`.' }],
  ['a list of parts is read', chat([{ type: 'thinking' }, { type: 'text', text: '6021' }]), ANSWER],
  ['null content at the cap is a truncation', chat(null, {}, 'length'), { status: 'truncated', text: '' }],
  [
    'a filter with no message is a refusal',
    { choices: [{ finish_reason: 'content_filter: OTHER' }] },
    { status: 'refused' },
  ],
  ['an error beside choices wins', chat('60', { error: { code: 429, message: 'Busy' } }), { kind: 'rateLimit' }],
  ['an error in the choice wins', { choices: [{ message: { content: '60' }, error: { code: 502 } }] }, TRANSIENT],
  ['an error as the finish reason is no answer', chat('60', {}, 'error'), TRANSIENT],
  ['nothing said and no reason is no answer', chat('', {}, null), TRANSIENT],
  ['no choices is no answer', { choices: [] }, TRANSIENT],
  [
    '[DONE] without a finish is no answer',
    `${sse({ choices: [{ delta: { content: '60' } }] })}data: [DONE]\n\n`,
    TRANSIENT,
  ],
  [
    'a stream that breaks after the finish keeps its answer',
    `: waiting\n\n${sse({ choices: [{ delta: { content: '6021' }, finish_reason: 'stop' }] })}data: {"usa`,
    ANSWER,
  ],
  ['odd usage does not cost the answer', chat('6021', { usage: { prompt_tokens: 'many' } }), ANSWER],
  [
    'tokens that are only in the total are reasoning',
    chat('6021', { usage: { prompt_tokens: 100, completion_tokens: 5, total_tokens: 405, cost: 0.25 } }),
    { usage: { input: 100, output: 305, reasoning: 300, usd: 0.25 } },
  ],
])('chat: %s', async (_title, body, expected) => {
  expect(await replyTo('chat', body)).toMatchObject(expected);
});

test.each([
  ['network_error', '60', 'failed'],
  ['insufficient_system_resource', '60', 'failed'],
  ['aborted', '60', 'failed'],
  ['sensitive', '', 'refused'],
  ['BLOCKLIST', '', 'refused'],
  ['guardrail_intervened', 'Blocked.', 'refused'],
  ['model_context_window_exceeded', '60', 'truncated'],
  ['model_length', '60', 'truncated'],
  ['eos', '6021', 'answered'],
  ['a_new_word', '6021', 'answered'],
  ['a_new_word', ' ', 'failed'],
])('a reply that ends in %s with the text "%s" is %s, over either API', async (stop, text, status) => {
  const expected = status === 'failed' ? TRANSIENT : { status, stop };
  expect(await replyTo('chat', chat(text, {}, stop))).toMatchObject(expected);
  expect(await replyTo('messages', { content: [{ type: 'text', text }], stop_reason: stop })).toMatchObject(expected);
});

test.each(NAMES)('%s does not wait for a finished stream to be closed', async (name) => {
  const events = DIALECTS[name].events(DIALECTS[name].body({ text: '6021' }));
  const server = closing(await listen((_request, response) => response.write(events.join(''))));
  expect(await httpClient(name, server.url).ask(request(), never())).toMatchObject(ANSWER);
});

test.each([RESPONSES, MESSAGES, CHAT])(
  '$name gives the whole text or nothing, however a stream is split or cut',
  async (wire) => {
    const dialect = DIALECTS[wire.name];
    const read = async (bytes: Buffer, size: number) => {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      return wire.parse(await readBody(new Response(ReadableStream.from(chunks)), wire.assemble)).text;
    };
    const property = fc.asyncProperty(
      fc.string({ unit: 'binary' }),
      fc.integer({ min: 3, max: 200 }),
      fc.nat(),
      async (text, size, cut) => {
        const bytes = Buffer.from(dialect.events(dialect.body({ text, usage: { input: 900 } })).join(''));
        expect(await read(bytes, size)).toBe(text);
        expect([text, undefined]).toContain(
          await read(bytes.subarray(0, cut % bytes.length), size).catch(() => undefined),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  },
);

test.each<[HttpClientName, object]>([
  ['responses', { status: 'completed', output: [] }],
  ['messages', { stop_reason: 'end_turn', content: [] }],
  ['chat', { choices: [{ message: { content: '' }, finish_reason: 'stop' }] }],
])('an empty reply over %s is an answer only if it was billed', async (name, body) => {
  expect(await replyTo(name, body)).toMatchObject({ status: 'failed', kind: 'transient' });
  expect(await replyTo(name, { ...body, usage: { input_tokens: 900 } })).toMatchObject({
    status: 'answered',
    text: '',
  });
});
