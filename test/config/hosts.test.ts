import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { prepare } from '../../src/config/prepare.js';
import { sweep } from '../../src/index.js';
import { madeUpId } from '../run/runs.js';
import { KEY, loopback } from '../support/loopback.js';

const ONE_CALL = { task: 'gist', chars: 2000, trials: 1, arms: ['text'], retry: { attempts: 1, firstWaitMs: 1 } };
const usage = { input: 1000, output: 10 };

/** A provider that answers at any path which ends as an API's does, and keeps what each request carried. */
async function anyHost(options = {}) {
  const requests = [];
  const onRequest = (request) => {
    requests.push({ url: request.url, headers: request.headers });
    request.url = request.url.replace(/^.*?\/(responses|chat|messages|batches|files)/, '/v1/$1').replace(/\?.*/, '');
  };
  return { requests, ...(await loopback({ apiKey: undefined, answer: () => '{}', onRequest, ...options })) };
}

function everythingIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join('\n');
}

describe("the manual's example for", () => {
  const manual = readFileSync(new URL('../../docs/models.md', import.meta.url), 'utf8');
  const bearer = `Bearer ${KEY}`;

  it.each([
    ['Azure OpenAI', '/openai/v1/responses', { 'api-key': KEY, authorization: undefined }, {}],
    ["Azure's older", '/openai/deployments/gpt-4.1/chat/completions?api-version=2024-10-21', { 'api-key': KEY }, {}],
    ['Claude on Azure', '/anthropic/v1/messages', { 'x-api-key': KEY, authorization: undefined }, {}],
    [
      'A Cloudflare',
      '/v1/my-account/my-gateway/anthropic/v1/messages',
      { 'cf-aig-authorization': 'Bearer gate', authorization: bearer },
      {},
    ],
    [
      'OpenRouter',
      '/api/v1/chat/completions',
      { authorization: bearer },
      { temperature: 0, provider: { order: ['deepinfra'], allow_fallbacks: false } },
    ],
  ])('%s sends what that host needs', async (title, url, headers, body) => {
    const { live, provider, requests } = await anyHost();
    for (const name of ['AZURE_API_KEY', 'OPENROUTER_API_KEY']) vi.stubEnv(name, KEY);
    vi.stubEnv('GATEWAY_TOKEN', 'Bearer gate');
    const block = new RegExp(`\`\`\`yaml\n(# ${title}[^\`]*)`).exec(manual)[1];
    const summary = await sweep({ ...live, ...ONE_CALL, ...parse(block.replace(/https:\/\/[^/]+/, provider.url)) });
    expect(summary.status).toBe('complete');
    expect(requests[0].url).toBe(url);
    for (const [name, value] of Object.entries(headers)) expect(requests[0].headers[name]).toBe(value);
    expect(provider.calls[0].body).toMatchObject(body);
  });
});

describe.each(['responses', 'chat', 'messages'])('over %s', (client) => {
  it.each([false, true])('headers, query, body and temperature go with every request (batch: %s)', async (batch) => {
    const [token, literal, inQuery] = ['token', 'literal', 'query'].map(madeUpId);
    const { live, provider, requests, out } = await anyHost({ answer: () => `{"echo": "${token}"}` });
    vi.stubEnv('GATEWAY_TOKEN', `Bearer ${token}`);
    const headers = { 'x-team': literal, 'x-gateway': { variable: 'GATEWAY_TOKEN' } };
    const model = { id: 'gpt-5.5', client, baseUrl: `${provider.url}/v1?sig=${inQuery}`, headers, body: { top_k: 3 } };
    const summary = await sweep({ ...live, ...ONE_CALL, model, temperature: 0.5, batch });

    expect(summary.status).toBe('complete');
    for (const request of requests) {
      expect(request.url).toContain(`?sig=${inQuery}`);
      expect(request.headers).toMatchObject({ 'x-team': literal, 'x-gateway': `Bearer ${token}` });
    }
    expect(provider.calls[0].body).toMatchObject({ model: 'gpt-5.5', top_k: 3, temperature: 0.5 });
    expect(everythingIn(out) + JSON.stringify(summary)).not.toMatch(new RegExp([token, literal, inQuery].join('|')));
    expect(provider.batches.deleted).toHaveLength(batch && client !== 'messages' ? 2 : 0);
  });
});

describe('headers', () => {
  it('are masked in an error that repeats them', async () => {
    const secret = madeUpId('key');
    const { live } = await anyHost({ fault: () => 'badKey' });
    const model = { id: 'gpt-5.5', headers: { authorization: `Token ${secret}` } };
    await expect(sweep({ ...live, ...ONE_CALL, model })).rejects.toThrow('Not accepted: [key]');
  });

  it('stay with the host that they were written for, and a warning says so', async () => {
    const { live, provider, requests } = await anyHost();
    const events = [];
    const model = { id: 'gpt-5.5', baseUrl: `${provider.url}/own/v1`, headers: { 'x-team': 'evals' } };
    await sweep({ ...live, ...ONE_CALL, model, baseUrl: `${provider.url}/v1`, onEvent: (event) => events.push(event) });
    expect(requests[0].headers).not.toHaveProperty('x-team');
    expect(events).toContainEqual({ type: 'warning', message: expect.stringContaining('not sent to 127.0.0.1') });
  });

  it.each([
    ['', /"x-key" cannot be sent. GATEWAY_TOKEN is not set/],
    ['secret\nsecret', /GATEWAY_TOKEN holds a line break(?!.*secret)/s],
  ])('from a variable that holds %j stop the run before any call', async (value, message) => {
    const { live, requests } = await anyHost();
    vi.stubEnv('GATEWAY_TOKEN', value);
    const model = { id: 'gpt-5.5', headers: { 'x-key': { variable: 'GATEWAY_TOKEN' } } };
    await expect(sweep({ ...live, ...ONE_CALL, model })).rejects.toThrow(message);
    expect(requests).toEqual([]);
  });
});

it('the temperature and the body are hashed, and headers and limits are not', async () => {
  const hash = async (model, rest = {}) =>
    (await prepare('sweep', { ...ONE_CALL, model: { id: 'gpt-5.5', ...model }, ...rest }))[0].manifest.protocolHash;
  const plain = await hash({});
  expect(await hash({ headers: { 'x-team': 'evals' }, contextWindow: 9, maxRequestBytes: 9 })).toBe(plain);
  expect(new Set([plain, await hash({ body: { top_k: 3 } }), await hash({}, { temperature: 0 })]).size).toBe(3);
  const summarised = (body) => hash({}, { arms: ['summary'], summariser: { id: 'gpt-5.5', body } });
  expect(await summarised({ top_k: 3 })).not.toBe(await summarised(undefined));
});

it('a newer model runs by the rule of its relative, with no price, and the report says so', async () => {
  const { live, provider } = await anyHost();
  const { notes, status } = await sweep({ ...live, ...ONE_CALL, model: 'grok-5' });
  expect([status, provider.calls[0].model]).toEqual(['complete', 'grok-5']);
  expect(notes).toContainEqual(expect.stringMatching(/assumed to be those of grok-4.7.*calibrate --model grok-5/));
});

describe('a service tier that is asked for', () => {
  const model = (service_tier) => ({ id: 'gpt-5.5', body: { service_tier } });

  it('is in the estimate', async () => {
    const { out } = await anyHost();
    const typical = async (tier) =>
      (await sweep({ ...ONE_CALL, out: join(out, tier), model: model(tier) })).estimate.usd.typical;
    expect((await typical('priority')) / (await typical('flex'))).toBeCloseTo(5);
  });

  it('is named in the report when it has no price', async () => {
    const { live } = await anyHost({ answer: () => ({ text: '{}', usage }) });
    const { notes } = await sweep({ ...live, ...ONE_CALL, model: model('scale') });
    expect(notes).toContainEqual(expect.stringContaining('(scale) is not priced'));
  });
});

it('refuses a credential in the body, which would be stored', async () => {
  const withBody = (body) => prepare('sweep', { model: { id: 'gpt-5.5', body } });
  await expect(withBody({ api_key: `k${madeUpId('key')}` })).rejects.toThrow('Send that under "headers"');
  await expect(withBody({ prompt_cache_key: madeUpId('key'), stop_token_ids: [128009] })).resolves.toHaveLength(1);
});
