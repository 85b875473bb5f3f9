import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Connection } from '../../src/clients/http/connection.js';
import { typesafeClient } from '../../src/clients/typesafe.js';
import type { FailureKind } from '../../src/core/client.js';
import { FAULTS } from '../support/provider/faults.js';
import { startProxy } from '../support/provider/proxy.js';
import { type Fault, listen, STALLING_FAULTS } from '../support/provider.js';
import { canned, closing, httpClient, KEY, NAMES, never, optionsFor, provider, request } from './setup.js';

const MODELS = NAMES.flatMap((name) =>
  [false, true].map((stream) => ({
    title: stream ? `${name}, streamed` : name,
    open: (url: string, connection?: Partial<Connection>) => httpClient(name, url, { gateway: { stream }, connection }),
    asked: request(),
    text: '6021',
  })),
);

const TYPESAFE = {
  title: 'typesafe',
  open: (url: string, connection?: Partial<Connection>) =>
    closing(typesafeClient({ connection: optionsFor('messages', url, { connection }).connection, model: 'acme-1' })),
  asked: request({ context: [], prompt: '{"state":"s","questions":{"keep":"Keep it?"}}' }),
  text: '{"keep":0.5}',
};

const EXPECTED: Record<Exclude<Fault, 'filtered'>, [kind: FailureKind, reason: RegExp, retryAfterMs?: number]> = {
  rateLimit: ['rateLimit', /429/],
  rateLimitRetryAfter: ['rateLimit', /429/, 1000],
  rateLimitRetryAfterMs: ['rateLimit', /429/, 20],
  serverError: ['transient', /500: Internal server error/],
  overloaded: ['transient', /529/],
  gatewayTimeout: ['transient', /504 Gateway Time-out/],
  badGateway: ['transient', /502 Bad Gateway/],
  html200: ['transient', /HTML/],
  error200: ['transient', /upstream model failed/],
  empty200: ['transient', /empty/],
  wrongShape200: ['transient', /format/],
  brokenJson: ['transient', /JSON/],
  reset: ['transient', /connection to 127/],
  resetInBody: ['transient', /connection to 127/],
  streamCutShort: ['transient', /JSON|stream ended/],
  errorInStream: ['transient', /JSON|Overloaded/],
  stalledBody: ['timeout', /--timeout/],
  noHeaders: ['timeout', /--timeout/],
  quota: ['fatal', /quota.*ACME_API_KEY/],
  badKey: ['fatal', /key was refused.*ACME_API_KEY/],
  unknownModel: ['fatal', /acme-1.*--model/],
  unsupportedParameter: ['fatal', /reasoning\.effort/],
  tooLarge: ['rejected', /too large/],
  streamRequired: ['fatal', /gateway: \{ stream: true \}/],
  outputCapRefused: ['fatal', /gateway: \{ omitOutputCap: true \}/],
};

// Turned away with a 4xx, 503 or 529. Any other fault may have come after the model ran.
const UNBILLED = /^(rateLimit|overloaded|quota|badKey|unknownModel|unsupported|tooLarge|streamRequired|outputCap)/;

describe.each([...MODELS, TYPESAFE])('$title', ({ open, asked, text }) => {
  const failures = Object.keys(FAULTS).filter((fault) => fault !== 'filtered');

  test.each(failures as Fault[])('%s is one failed attempt, and the next one works', async (fault) => {
    const deadline = new AbortController();
    const server = await provider({
      fault({ index }) {
        if (index > 0) return undefined;
        if (STALLING_FAULTS.includes(fault)) setTimeout(() => deadline.abort(), 40);
        return fault;
      },
    });
    const client = open(server.url);
    const [kind, reason, retryAfterMs] = EXPECTED[fault];

    const reply = await client.ask(asked, deadline.signal);

    const unbilled = UNBILLED.test(fault) || undefined;
    expect(reply).toEqual({ status: 'failed', kind, reason: expect.stringMatching(reason), retryAfterMs, unbilled });
    expect(JSON.stringify(reply)).not.toContain(KEY);
    expect(server.calls).toHaveLength(1);
    expect(await client.ask(asked, never())).toMatchObject({ status: 'answered', text });
  });

  test('a signal that has already aborted sends nothing', async () => {
    const server = await provider();
    expect(await open(server.url).ask(asked, AbortSignal.abort())).toMatchObject({ kind: 'timeout', unbilled: true });
    expect(server.calls).toEqual([]);
  });

  test('a server that is not listening is a transient failure', async () => {
    const server = await listen(() => {});
    await server.close();
    const reply = await open(server.url).ask(asked, never());
    expect(reply).toMatchObject({ kind: 'transient', unbilled: true, reason: expect.stringContaining('ECONNREFUSED') });
  });

  test('a wrong path names the /v1 mistake', async () => {
    const server = await provider();
    const reply = await open(`${server.url}/v1`).ask(asked, never());
    expect(reply).toMatchObject({ kind: 'fatal', reason: expect.stringContaining('ends in /v1') });
  });

  test('a redirect takes the key nowhere', async () => {
    const elsewhere = await provider();
    const server = await canned('', 307, { location: `${elsewhere.url}/v1/messages` });
    const reply = await open(server.url).ask(asked, never());
    expect(reply).toMatchObject({ kind: 'fatal', reason: expect.stringContaining(elsewhere.url) });
    expect(elsewhere.calls).toEqual([]);
  });

  test('calls go through the proxy, with its password, unless NO_PROXY lists the host', async () => {
    const server = await provider();
    const proxy = closing(await startProxy(server.url));
    const httpProxy = proxy.url.replace('http://', 'me:secret@');

    const direct = open(server.url, { proxy: { httpProxy, noProxy: 'localhost, 127.0.0.1' } });
    expect(await direct.ask(asked, never())).toMatchObject({ text });
    expect(proxy.tunnels).toEqual([]);

    expect(await open(server.url, { proxy: { httpProxy } }).ask(asked, never())).toMatchObject({ text });
    expect(proxy.tunnels).toEqual([{ to: new URL(server.url).host, authorization: `Basic ${btoa('me:secret')}` }]);
  });

  test('an https host is reached through HTTPS_PROXY', async () => {
    const server = await provider();
    const proxy = closing(await startProxy(server.url));
    const client = open(server.url.replace('http:', 'https:'), { proxy: { httpsProxy: proxy.url } });
    // The server speaks no TLS, so the handshake inside the tunnel fails.
    expect(await client.ask(asked, never())).toMatchObject({ kind: 'transient' });
    expect(proxy.tunnels).toEqual([{ to: new URL(server.url).host }]);
  });

  test('nothing in the environment reaches a request or the console', async () => {
    const server = await provider({ apiKey: KEY });
    const proxy = closing(await startProxy(server.url));
    const names = ['API_KEY', 'ADMIN_KEY', 'AUTH_TOKEN', 'ORG_ID', 'PROJECT_ID', 'DEFAULT_MODEL'];
    onTestFinished(() => {
      vi.unstubAllEnvs();
      vi.restoreAllMocks();
    });
    for (const vendor of ['OPENAI', 'ANTHROPIC', 'TYPESAFE']) {
      for (const name of names) vi.stubEnv(`${vendor}_${name}`, 'leaked');
      vi.stubEnv(`${vendor}_BASE_URL`, proxy.url);
      vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, 'x-team: leaked\nAuthorization: leaked\nUser-Agent: leaked');
      vi.stubEnv(`${vendor}_LOG`, 'debug');
      vi.stubEnv(`${vendor}_LOG_LEVEL`, 'debug');
    }
    vi.stubEnv('http_proxy', proxy.url);
    vi.stubEnv('no_proxy', '');
    const printers = (['debug', 'info', 'warn', 'error'] as const).map((level) => vi.spyOn(console, level));

    expect(await open(server.url).ask(asked, never())).toMatchObject({ text });
    await open(server.url, { apiKey: '' }).ask(asked, never());

    expect(server.calls).toHaveLength(2);
    expect(JSON.stringify(server.calls)).not.toContain('leaked');
    expect(proxy.tunnels).toEqual([]);
    for (const printer of printers) expect(printer).not.toHaveBeenCalled();
  });

  test('a proxy that is no address stops the run without being quoted', async () => {
    const server = await provider();
    const reply = await open(server.url, { proxy: { httpsProxy: 'http://me:secret@' } }).ask(asked, never());
    expect(reply).toMatchObject({ kind: 'fatal', reason: expect.stringContaining('HTTPS_PROXY') });
    expect(JSON.stringify(reply)).not.toContain('secret');
  });
});

describe.each(MODELS)('$title', ({ open, asked }) => {
  const usage = { input: 1000, cacheRead: 600, cacheWrite: 300, output: 90, reasoning: 70 };

  test('the answer comes back without the thinking, with its usage and the serving model', async () => {
    const server = await provider({ answer: () => ({ text: 'naïve 端口 🚀', usage, model: 'acme-1-0925' }) });
    expect(await open(server.url).ask(asked, never())).toStrictEqual({
      status: 'answered',
      text: 'naïve 端口 🚀',
      usage,
      model: 'acme-1-0925',
      stop: expect.any(String),
    });
  });

  test('parts arrive whole, and the prompt is the last of them', async () => {
    const server = await provider();
    await open(server.url).ask(asked, never());
    expect(server.calls).toMatchObject([{ texts: ['Read these.', 'Values: é'], prompt: 'Which port?' }]);
    expect(server.calls[0].images.map((png) => [...png].join())).toEqual(['1,2,3', '4,5']);
    const { input, messages } = server.calls[0].body;
    const isText = (input ?? messages)[0].content.map((part) => 'text' in part);
    expect(isText).toEqual([true, false, false, true, true]);
  });

  test("a block by the provider's filter is a refusal", async () => {
    const server = await provider({ fault: () => 'filtered' });
    expect(await open(server.url).ask(asked, never())).toMatchObject({
      status: 'refused',
      stop: 'content_filter',
      unbilled: true,
    });
  });

  test('a refusal is not an answer', async () => {
    const server = await provider({ answer: () => ({ text: 'I cannot help.', status: 'refused' }) });
    expect(await open(server.url).ask(asked, never())).toMatchObject({ status: 'refused', text: 'I cannot help.' });
  });

  test('reasoning that uses the whole cap is truncated, and its cost is kept', async () => {
    const server = await provider({ answer: () => ({ text: '', status: 'truncated', usage }) });
    expect(await open(server.url).ask(asked, never())).toMatchObject({ status: 'truncated', text: '', usage });
  });

  test.each([undefined, {}])('usage that is absent or all zeros is unknown, not free', async (given) => {
    const server = await provider({ answer: () => ({ text: '6021', usage: given }) });
    expect(await open(server.url).ask(asked, never())).not.toHaveProperty('usage');
  });

  test('an echoed key is masked, and a placeholder key is left alone', async () => {
    const server = await provider({ answer: () => ({ text: `test x anything ${KEY}`, model: KEY }) });
    expect(await open(server.url).ask(asked, never())).toMatchObject({ text: 'test x anything [key]', model: '[key]' });
    for (const apiKey of ['x', 'test', 'anything']) {
      expect(await open(server.url, { apiKey }).ask(asked, never())).toMatchObject({ text: `test x anything ${KEY}` });
    }
  });
});
