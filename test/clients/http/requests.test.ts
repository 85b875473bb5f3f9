import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import type { Request } from '../../../src/core/client.js';
import type { HttpClientName } from '../../../src/core/model.js';
import { listen } from '../../support/provider.js';
import { closing, httpClient, KEY, NAMES, never, type Overrides, page, provider, request } from '../setup.js';

const OPENAI = { rule: 'patch', multiplier: 1.2 } as const;
const CLAUDE = { rule: 'anthropic', tier: 'high-res' } as const;
const SMALL = { context: [page(1, 2, 3)], prompt: 'Q' };
const IMAGE_URL = 'data:image/png;base64,AQID';

async function sent(name: HttpClientName, overrides: Overrides, asked: Partial<Request> = SMALL) {
  const server = await provider();
  await httpClient(name, server.url, overrides).ask(request(asked), never());
  const [{ body, headers }] = server.calls;
  return { body, headers, parts: (body.input ?? body.messages)[0].content, json: JSON.stringify(body) };
}

test('a Responses request is not stored, and carries the detail, the effort and the cap', async () => {
  const content = [
    { type: 'input_image', image_url: IMAGE_URL, detail: 'original' },
    { type: 'input_text', text: 'Q' },
  ];
  expect((await sent('responses', { model: { detail: 'original' }, effort: 'low' })).body).toEqual({
    model: 'acme-1',
    input: [{ role: 'user', content }],
    store: false,
    max_output_tokens: 32_000,
    reasoning: { effort: 'low' },
  });
});

test('a Messages request carries the effort, and a cap that the SDK would refuse to send unstreamed', async () => {
  const content = [
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AQID' } },
    { type: 'text', text: 'Q' },
  ];
  expect((await sent('messages', { effort: 'low' })).body).toEqual({
    model: 'acme-1',
    messages: [{ role: 'user', content }],
    max_tokens: 32_000,
    output_config: { effort: 'low' },
  });
});

test('an effort turns thinking on for a model that needs it, and only an effort does', async () => {
  const model = { effortNeedsThinking: true };
  expect((await sent('messages', { model, effort: 'low' })).body.thinking).toEqual({ type: 'adaptive' });
  expect((await sent('messages', { model })).body).not.toHaveProperty('thinking');
});

test("a model's body is merged into the request object by object", async () => {
  const model = { body: { reasoning: { summary: 'auto' }, store: true } };
  const { body } = await sent('responses', { model, effort: 'low' });
  expect(body).toMatchObject({ reasoning: { effort: 'low', summary: 'auto' }, store: true });
});

test('Gemini is sent no field that it does not know, even for a shared context', async () => {
  const model = { billing: { rule: 'gemini-3' }, cache: 'automatic' } as const;
  const content = [
    { type: 'image_url', image_url: { url: IMAGE_URL } },
    { type: 'text', text: 'Q' },
  ];
  const { body } = await sent('chat', { model }, { ...SMALL, cacheKey: 'k' });
  expect(body).toEqual({ model: 'acme-1', messages: [{ role: 'user', content }], max_tokens: 32_000 });
});

test("a chat request uses the model's cap field, and asks a stream for its usage", async () => {
  const model = { capField: 'max_completion_tokens', detail: 'high' } as const;
  const { body, parts } = await sent('chat', { model, effort: 'low', gateway: { stream: true } });
  expect(body).toMatchObject({ max_completion_tokens: 32_000, reasoning_effort: 'low' });
  expect(body).toMatchObject({ stream: true, stream_options: { include_usage: true } });
  expect(body).not.toHaveProperty('max_tokens');
  expect(parts[0].image_url.detail).toBe('high');
});

test.each(NAMES)('%s can stream and leave out the cap for a gateway', async (name) => {
  const { body, json } = await sent(name, { gateway: { stream: true, omitOutputCap: true } });
  expect(body.stream).toBe(true);
  expect(json).not.toContain('32000');
});

test('a pinned Anthropic version also puts the key where older gateways look', async () => {
  const { headers } = await sent('messages', { gateway: { anthropicVersion: '2023-06-01' } });
  expect(headers).toMatchObject({ 'anthropic-version': '2023-06-01', 'x-api-key': KEY });
});

test('a blank text part is not sent', async () => {
  const { parts } = await sent('messages', {}, { context: [{ type: 'text', text: ' \n' }] });
  expect(parts).toEqual([{ type: 'text', text: 'Which port?' }]);
});

test.each([
  ['responses', OPENAI, 'prompt_cache_breakpoint'],
  ['chat', OPENAI, 'prompt_cache_breakpoint'],
  ['messages', CLAUDE, 'cache_control'],
] as const)('%s pays for a cache write only up to the end of a shared context', async (name, billing, mark) => {
  const model = { billing, cache: 'explicit' } as const;
  const shared = await sent(name, { model }, { cacheKey: 'k' });
  expect(shared.parts.map((part) => mark in part)).toEqual([false, false, false, true, false]);

  const alone = await sent(name, { model }, {});
  expect(alone.json).not.toContain(mark);
  expect(alone.body.prompt_cache_options).toEqual(name === 'messages' ? undefined : { mode: 'explicit' });

  expect((await sent(name, { model }, { context: [], cacheKey: 'k' })).json).not.toContain(mark);
  expect((await sent(name, { model: { billing, cache: 'none' } }, { cacheKey: 'k' })).json).not.toContain('cache');
});

const says = (role, text) => ({ role, blocks: [{ type: 'text', text }] });
const TOOL_ROUND = [
  says('user', 'FIRST'),
  { role: 'assistant', blocks: [{ type: 'toolCall', id: 'c', name: 'read', input: {} }] },
  { role: 'user', blocks: [{ type: 'toolResult', id: 'c', content: [{ type: 'text', text: 'RESULT' }] }] },
];

test.each([
  ['messages', 'tool results', TOOL_ROUND, '"content":"RESULT","cache_control"'],
  ['responses', 'tool results', TOOL_ROUND, '"output":[{"type":"input_text","text":"RESULT","prompt_cache_breakpoint"'],
  ['chat', 'tool results', TOOL_ROUND, '"content":[{"type":"text","text":"RESULT","prompt_cache_breakpoint"'],
  ['messages', 'a reply', [says('user', 'FIRST'), says('assistant', 'LAST')], '"LAST","cache_control"'],
  ['responses', 'a reply', [says('user', 'FIRST'), says('assistant', 'LAST')], '"FIRST","prompt_cache_breakpoint"'],
  ['chat', 'a reply', [says('user', 'FIRST'), says('assistant', 'LAST')], '"FIRST","prompt_cache_breakpoint"'],
])('%s marks the cache once in a conversation that ends in %s', async (name, _, messages, marked) => {
  const model = { billing: name === 'messages' ? CLAUDE : OPENAI, cache: 'explicit' } as const;
  const { json } = await sent(name, { model }, { conversation: { messages, tools: [] }, cacheKey: 'k' });
  expect(json).toContain(marked);
  expect(json.match(/cache_control|prompt_cache_breakpoint/g)).toHaveLength(1);
});

test('the image compression that OpenAI chose is kept, and repeated for the same context only', async () => {
  const bodies = [];
  const server = closing(
    await listen(async (incoming, response) => {
      bodies.push(await json(incoming));
      response.end(JSON.stringify({ output_text: 'ok', image: { context_compression: 'enabled' } }));
    }),
  );
  const client = httpClient('responses', server.url);
  for (const cacheKey of ['a', 'a', 'b']) {
    expect(await client.ask(request({ cacheKey }), never())).toMatchObject({ imageCompression: 'enabled' });
  }
  expect(bodies.map(({ image }) => image)).toEqual([undefined, { context_compression: 'enabled' }, undefined]);
});

test('an automatic cache is steered by a key, in the place that each vendor reads', async () => {
  const shared = { ...SMALL, cacheKey: 'k' };
  const grok = { model: { billing: { rule: 'xai' }, cache: 'automatic' } } as const;
  const gpt = { model: { billing: OPENAI, cache: 'automatic' } } as const;
  expect((await sent('responses', grok, shared)).json.match(/"\w*cache\w*":"?\w*/g)).toEqual(['"prompt_cache_key":"k']);

  const chat = await sent('chat', grok, shared);
  expect(chat.headers['x-grok-conv-id']).toBe('k');
  expect(chat.json).not.toContain('cache');

  const { body } = await sent('chat', gpt, { ...SMALL, cacheKey: 'é'.repeat(100) });
  expect(body.prompt_cache_key).toMatch(/^\w{64}$/);
});
