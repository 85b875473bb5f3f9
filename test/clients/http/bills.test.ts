import { expect, test } from 'vitest';
import { canned, httpClient, never, request } from '../setup.js';

const replyTo = async (name, body, status = 200, overrides = {}) =>
  httpClient(name, (await canned(body, status)).url, overrides).ask(request(), never());
const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

const usage = { input_tokens: 900, output_tokens: 40 };
const STATED = { input: 900, cacheRead: 0, cacheWrite: 0, output: 40, reasoning: 0 };
const error = { message: 'It broke.' };
const failed = (code) => ({ status: 'failed', error: { code }, output: [], usage });
const delta = (rest = {}) => ({ choices: [{ delta: { content: '60' } }], ...rest });
const start = { type: 'message_start', message: { usage: { input_tokens: 900, output_tokens: 1 } } };
const text = { type: 'content_block_delta', delta: { type: 'text_delta', text: '6021' } };
const count = { type: 'message_delta', delta: {}, usage: { output_tokens: 40 } };

test.each([
  ['responses', 'a failed response', failed('server_error')],
  ['responses', 'a failed response with no error', { status: 'failed', usage }],
  ['responses', 'response.failed', sse({ type: 'response.failed', response: failed('server_error') })],
  ['responses', 'a 500', { error, usage }, 500],
  ['chat', 'a 429', { error, usage }, 429],
  ['chat', 'a finish in error', { choices: [{ message: { content: '60' }, finish_reason: 'error' }], usage }],
  ['chat', 'a streamed finish in error', sse(delta(), { choices: [{ finish_reason: 'error' }] }, { usage })],
  ['chat', 'an error after the usage', sse(delta(), { choices: [], usage }, { error })],
  ['chat', 'an error with the usage', sse(delta(), { error, usage })],
  ['chat', 'a body with no choices', { usage }],
  ['messages', 'an error after the usage', sse(start, text, count, { type: 'error', error })],
])('%s: %s keeps the usage that was stated', async (name, _title, body, status) => {
  const reply = await replyTo(name, body, status);
  expect(reply).toMatchObject({ status: 'failed', usage: STATED });
  expect(reply).not.toHaveProperty('unbilled');
});

test.each([
  ['messages', 'a cut stream', sse(start, text)],
  ['messages', 'an error before the count of the output', sse(start, text, { type: 'error', error })],
  ['chat', 'a cut stream with a running count', sse(delta({ usage }))],
  ['chat', 'an error after a running count and more output', sse(delta({ usage }), delta(), { error })],
  ['chat', 'a rate limit inside a success', { error: { code: 429 } }],
  ['chat', 'a 408', { error }, 408],
  ['chat', 'a 504', { error }, 504],
  ['chat', 'a 503 for a call that was lost upstream', 'upstream connect error or disconnect/reset before headers', 503],
  ['chat', 'usage that is not to be trusted', { error, usage }, 429, { gateway: { ignoreUsage: true } }],
])('%s: after %s the bill is unknown', async (name, _title, body, status, overrides) => {
  const reply = await replyTo(name, body, status, overrides);
  expect([reply.status, reply.usage, reply.unbilled]).toEqual(['failed', undefined, undefined]);
});

test.each(['bio_policy', 'cyber_policy', 'misalignment_policy_violation', 'image_content_policy_violation'])(
  '%s is a refusal, which is free only when the request was turned away',
  async (code) => {
    const refusal = { status: 'refused', stop: 'content_filter', text: expect.stringContaining(code) };
    const event = sse({ type: 'response.failed', response: failed(code) });
    expect(await replyTo('responses', event)).toEqual({ ...refusal, usage: STATED });
    expect(await replyTo('responses', { error: { code } })).toEqual(refusal);
    expect(await replyTo('responses', { error: { code } }, 400)).toEqual({ ...refusal, unbilled: true });
  },
);

test('a Messages stream that breaks after its stop reason keeps the answer that was paid for', async () => {
  const whole = sse(start, text, { ...count, delta: { stop_reason: 'end_turn' } });
  for (const end of ['data: {"ty', sse({ type: 'error', error })]) {
    expect(await replyTo('messages', whole + end)).toMatchObject({ status: 'answered', text: '6021', usage: STATED });
  }
});

test('the service tier and the one-hour cache writes are kept with the usage', async () => {
  const message = (rest) => ({ content: [], stop_reason: 'end_turn', usage: { ...usage, ...rest } });
  const written = { cache_creation_input_tokens: 70, cache_creation: { ephemeral_1h_input_tokens: 50 } };
  const replies = await Promise.all([
    replyTo('responses', { output: [], usage, service_tier: 'flex' }),
    replyTo('chat', sse({ choices: [{ finish_reason: 'stop' }], service_tier: 'priority' }, { usage })),
    replyTo('messages', message({ ...written, service_tier: 'priority' })),
    replyTo('messages', message({ service_tier: 'standard', speed: 'fast' })),
  ]);
  expect(replies.map((reply) => reply.usage)).toMatchObject([
    { serviceTier: 'flex' },
    { serviceTier: 'priority' },
    { serviceTier: 'priority', input: 970, cacheWrite: 70, cacheWrite1h: 50 },
    { serviceTier: 'fast' },
  ]);
});

test('a refusal by a filter that read the output is not free', async () => {
  const reply = await replyTo('messages', { error: { message: 'Output blocked by content filtering policy' } }, 400);
  expect([reply.status, reply.unbilled]).toEqual(['refused', undefined]);
});

test('reasoning that is stated beside the completion is part of the output', async () => {
  const reply = await replyTo('responses', { output: [], usage: { ...usage, reasoning_tokens: 500 } });
  expect(reply.usage).toMatchObject({ output: 540, reasoning: 500 });
});

const refusal = (category, output_tokens = 0) => ({
  content: [],
  stop_reason: 'refusal',
  stop_details: { category },
  usage: { input_tokens: 900, output_tokens },
});

test.each([
  ['cyber', 0, true],
  [null, 0, true],
  ['bio', 0, false],
  ['frontier_llm', 0, false],
  ['reasoning_extraction', 0, false],
  ['cyber', 40, false],
])('a refusal in the category %s after %i tokens of output: free is %s', async (category, output, isFree) => {
  const { usage, content: _, ...ending } = refusal(category, output);
  const streamed = sse(start, { type: 'message_delta', delta: ending, usage: { output_tokens: usage.output_tokens } });
  for (const body of [refusal(category, output), streamed]) {
    const reply = await replyTo('messages', body);
    const bill = isFree ? [true, undefined] : [undefined, { ...STATED, output }];
    expect([reply.status, reply.unbilled, reply.usage]).toEqual(['refused', ...bill]);
  }
});

test('a live reply has the passes, the region and the searches that it was billed', async () => {
  const iterations = [
    { type: 'compaction', input_tokens: 150_000, output_tokens: 3000 },
    { type: 'message', ...usage },
  ];
  const stated = { ...usage, iterations, inference_geo: 'us', server_tool_use: { web_search_requests: 2 } };
  const reply = await replyTo('messages', { content: [{ type: 'text', text: 'ok' }], usage: stated });
  expect(reply.usage).toMatchObject({ ...STATED, region: 'us', searches: 2, passes: [{ input: 150_000 }] });
});
