import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { describe, expect, it, vi } from 'vitest';
import { pack, packingFetch } from '../../src/index.js';
import { openProfile } from '../../src/pack/profile.js';
import { firstRequest, nextRequest, picture, requestAfter, STALE_PROFILE, withMarks } from './support/agent.js';
import { strictProvider } from './support/provider.js';
import { imagesOf } from './support/rules.js';

const PROFILE = { arm: '5x8+reflow' };
const HOST = 'http://127.0.0.1:1';
const LONG = JSON.stringify(requestAfter('messages', 7));
const post = (body) => ({ method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) });

/** A packing fetch over one that only records. */
function recorded(answer = () => new Response('{}'), profile = PROFILE) {
  const inner = vi.fn(async (...args) => answer(...args));
  const events = [];
  return { fetch: packingFetch(profile, { fetch: inner, onEvent: (event) => events.push(event) }), inner, events };
}

/** An agent that thinks at every step. `run` gives, for each request, the pages and the status of every attempt. */
async function thinkingAgent() {
  const provider = await strictProvider(() => ({ says: 'Next.' }));
  let [history, number] = [firstRequest('messages'), 0];
  async function send(fetch, path = '', fields = {}) {
    const from = provider.requests.length;
    await fetch(`${provider.url}/v1/messages${path}`, post({ ...withMarks(history, { last: 1 }), ...fields }));
    return provider.requests.slice(from).map(({ body, error }) => `${imagesOf(body).length} ${error ? 400 : 200}`);
  }
  async function run(fetch, requests) {
    const attempts = [];
    for (const end = number + requests; number < end; number++) {
      attempts.push(await send(fetch));
      history = nextRequest(history, { thinks: true }, number, provider.requests.at(-1).body);
    }
    return attempts;
  }
  return { provider, send, run };
}

describe('packingFetch', () => {
  it.each([
    ['/v1/models', {}],
    ['/v1/messages', { method: 'GET' }],
    ['/v1/messages/batches', post(LONG)],
    ['/v1/messages/count_tokens?beta=true', post(LONG)],
    ['/v1/responses/compact', post(LONG)],
    ['/v1/chat/completions?next=/messages', post(LONG)],
    ['/v1/messages', post('{ not json')],
    ['/v1/messages', post(JSON.stringify(firstRequest('messages'), null, 1))],
    ['/v1/messages', { method: 'POST', body: new Blob([LONG]).stream() }],
    ['/v1/messages', { ...post(LONG), headers: { authorization: 'AWS4-HMAC-SHA256 Signature=0' } }],
  ])('passes on the very arguments of a request to %s that it leaves alone', async (path, init) => {
    const { fetch, inner } = recorded();
    await fetch(HOST + path, init);
    expect(inner.mock.calls).toHaveLength(1);
    expect(inner.mock.calls[0][1]).toBe(init);
    expect(init.body?.locked).toBeFalsy();
  });

  it('says that a request to Chat Completions goes unpacked', async () => {
    const { fetch, events } = recorded();
    await fetch(`${HOST}/v1/chat/completions`, post(LONG));
    expect(events).toMatchObject([
      { type: 'unpacked', reason: expect.stringContaining('Chat Completions is not served') },
    ]);
  });

  it('packs a string, bytes or a Request, with its headers and a new length', async () => {
    const { url, requests } = await strictProvider(() => ({ says: 'Next.' }));
    const fetch = packingFetch(PROFILE);
    const init = { ...post(LONG), headers: { 'x-api-key': 'dummy', 'Content-Length': String(LONG.length) } };
    await fetch(`${url}/v1/messages?beta=true`, init);
    await fetch(new URL(`${url}/v1/messages`), { ...init, method: 'post', body: Buffer.from(LONG) });
    await fetch(new Request(`${url}/v1/messages`, init));
    const seen = requests.map(({ body, headers, error }) => [imagesOf(body).length, headers['x-api-key'], error]);
    expect(seen).toEqual(Array(3).fill([1, 'dummy', undefined]));
  });

  it.each(['messages', 'responses'])('sends the very text that pack and JSON.stringify give for %s', async (api) => {
    const body = requestAfter(api, 28, (number) => ({ says: 'Say "→"\n$& again.', shows: picture(number + 1) }));
    const { fetch, inner } = recorded();
    await fetch(`${HOST}/v1/${api}`, post(body));
    expect(inner.mock.calls[0][1].body).toBe(JSON.stringify((await pack(body, PROFILE)).body));
  });

  it('hands a reply over unread, before it has ended', async () => {
    const endless = new Response(new ReadableStream());
    const { fetch, events } = recorded(() => endless);
    expect(await fetch(`${HOST}/v1/messages`, post(LONG))).toBe(endless);
    expect([endless.body.locked, events]).toEqual([
      false,
      [{ type: 'packed', pages: 1, savedTokens: expect.any(Number) }],
    ]);
  });

  it('passes an abort on, from the options or the Request, and goes on packing', async () => {
    const { url, requests } = await strictProvider(() => ({ says: 'Next.' }));
    const fetch = packingFetch(PROFILE);
    for (const call of [fetch, (...args) => fetch(new Request(...args))]) {
      const controller = new AbortController();
      const pending = call(`${url}/v1/messages`, { ...post(LONG), signal: controller.signal });
      controller.abort();
      await expect(pending).rejects.toMatchObject({ name: 'AbortError' });
    }
    await fetch(`${url}/v1/messages`, post(LONG));
    expect(requests.map(({ body }) => imagesOf(body).length)).toEqual([1]);
  });

  it.each([401, 429, 500])('leaves a %i to the caller', async (status) => {
    const { fetch, events } = recorded(() => new Response('', { status }));
    for (const _ of [1, 2]) expect((await fetch(`${HOST}/v1/messages`, post(LONG))).status).toBe(status);
    expect(events.map(({ type }) => type)).toEqual(['packed', 'packed']);
  });

  it('is not stopped by a listener that throws', async () => {
    const warning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const onEvent = () => JSON.parse('{');
    const fetch = packingFetch(PROFILE, { fetch: async () => new Response('fine'), onEvent });
    expect(await (await fetch(`${HOST}/v1/messages`, post(LONG))).text()).toBe('fine');
    expect(warning).toHaveBeenCalledOnce();
    warning.mockRestore();
  });

  it('refuses a profile that is not valid at once', () => {
    expect(() => packingFetch({ arm: 'summary' })).toThrow('pack cannot serve summary');
  });

  it.each([
    ['Anthropic', (options) => new Anthropic(options).messages.create(firstRequest('messages'))],
    ['OpenAI', (options) => new OpenAI(options).responses.create(firstRequest('responses'))],
  ])('warns of a stale profile before any request, and the SDK of %s shows why and does not retry', async (_, ask) => {
    const warning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const { fetch, inner } = recorded(undefined, STALE_PROFILE);
    await openProfile(STALE_PROFILE)
      .verify()
      .catch(() => {});
    expect(warning.mock.calls.join()).toContain('The page has changed');
    warning.mockRestore();

    const outer = vi.fn(fetch);
    await expect(ask({ baseURL: HOST, apiKey: 'dummy', fetch: outer })).rejects.toThrow('The page has changed');
    expect([outer.mock.calls.length, inner.mock.calls.length]).toEqual([1, 0]);
  });
});

describe('when packing goes wrong', () => {
  it.each([400, 413, 422])(
    'a %i is followed by the original, and only that conversation stays text',
    async (status) => {
      const { fetch, inner, events } = recorded((_, { body }) =>
        body.includes('image/png') ? new Response('No images here.', { status }) : new Response('{}'),
      );
      const init = post(LONG);
      expect((await fetch(`${HOST}/v1/messages`, init)).status).toBe(200);
      expect(inner.mock.calls[1][1]).toBe(init);
      await fetch(`${HOST}/v1/messages`, post(withMarks(requestAfter('messages', 9), { last: 4 })));
      await fetch(`${HOST}/v1/messages`, post(LONG.replaceAll('toolu_', 'other_')));
      expect(events.map(({ type }) => type)).toEqual(['packed', 'rejected', 'unpacked', 'packed', 'rejected']);
      expect(events[2].reason).toBe(
        `This conversation is no longer packed. The provider answered ${status}: No images here.`,
      );
    },
  );

  it('a Request can still be sent as it was', async () => {
    const { url, requests } = await strictProvider(() => ({ says: 'Next.' }), { maxImages: 0 });
    expect((await packingFetch(PROFILE)(new Request(`${url}/v1/messages`, post(LONG)))).status).toBe(200);
    expect(JSON.stringify(requests[1].body)).toBe(LONG);
  });

  it("an error of the agent's own reaches it whole, and is not held against the pages", async () => {
    const { fetch, events } = recorded(() => new Response('max_tokens is too high.', { status: 400 }));
    expect(await (await fetch(`${HOST}/v1/messages`, post(LONG))).text()).toBe('max_tokens is too high.');
    await fetch(`${HOST}/v1/messages`, post(LONG));
    expect(events.map(({ type }) => type)).toEqual(['packed', 'rejected', 'packed', 'rejected']);
  });

  it('a drawing that throws is not tried again', async () => {
    const profile = { ...PROFILE, pageChars: 20_002 };
    const draws = vi.spyOn(openProfile(profile).arm, 'pack').mockRejectedValue(new Error('Out of ink.'));
    const { fetch, inner, events } = recorded(undefined, profile);
    for (const _ of [1, 2]) await fetch(`${HOST}/v1/messages`, post(LONG));
    expect(inner.mock.calls.map(([, { body }]) => body)).toEqual([LONG, LONG]);
    expect([events[0].reason, draws.mock.calls.length]).toEqual(['Packing failed: Out of ink.', 1]);
  });

  it('thinking that was done over pages does not block the text, after a restart either', async () => {
    const { provider, run } = await thinkingAgent();
    const fetch = packingFetch(PROFILE);
    expect((await run(fetch, 9)).at(-1)).toEqual(['1 200']);
    provider.limits.maxImages = 0;
    expect(await run(fetch, 3)).toEqual([['1 400', '0 400', '0 200'], ['0 200'], ['0 200']]);
    expect(JSON.stringify(provider.requests.at(-1).body).match(/Private thought \d+/g)).toHaveLength(2);
    expect(await run(packingFetch(PROFILE), 2)).toEqual([['1 400', '0 400', '0 200'], ['0 200']]);
  });

  it('nor does it block a count of tokens, or another model', async () => {
    const { run, send } = await thinkingAgent();
    const fetch = packingFetch({ ...PROFILE, model: 'claude-opus-5-5' });
    await run(fetch, 9);
    expect(await send(fetch, '/count_tokens')).toEqual(['0 400', '0 200']);
    expect(await send(fetch, '', { model: 'claude-fable-5-2' })).toEqual(['0 400', '0 200']);
    expect(await send(fetch)).toEqual(['1 200']);
  });

  it('nor the steps that a compaction kept', async () => {
    const { url, requests } = await strictProvider(() => ({ says: 'Next.' }));
    const fetch = packingFetch(PROFILE);
    for (const rounds of [32, 33]) {
      const body = requestAfter('messages', rounds, (number) => ({ thinks: number === 30 || number === 31 }));
      body.messages.splice(0, 61, { role: 'user', content: [{ type: 'compaction', content: 'So far.' }] });
      await fetch(`${url}/v1/messages`, post(body));
    }
    expect(requests.map(({ error }) => !error)).toEqual([false, true, true]);
  });

  it('a conversation that began without pack keeps its thinking, as text', async () => {
    const { run } = await thinkingAgent();
    await run(fetch, 9);
    expect(await run(packingFetch(PROFILE), 2)).toEqual([['1 400', '0 200'], ['0 200']]);
  });
});
