import { appendFileSync, copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sweep } from '../../../src/index.js';
import { armOf, KEY, loopback } from '../../support/loopback.js';
import { FAKE_PROXY, fakePageModel, fakeProxy, isRunning } from './fixture.js';

const SMALL = { arms: ['fake'], trials: 1, chars: 8000 };

it.each([
  ['messages', 'claude-opus-5', 'tool_use'],
  ['responses', 'gpt-5.6-sol', 'function_call'],
  ['chat', 'gpt-5.6-sol', 'tool_calls'],
])('over %s, the model is asked with the conversation that the proxy sent on', async (client, model, call) => {
  const { provider, live, out } = await loopback({ answer: fakePageModel, apiKey: undefined });
  const { fake, starts, requests } = fakeProxy();
  const summary = await sweep({ ...live, ...SMALL, model, client, proxies: { fake } });

  expect(summary).toMatchObject({ status: 'complete', arms: [{ arm: 'fake', savingsBasis: 'billed', delivery: [] }] });
  const { savings, predictedSavings, proxy, rates } = armOf(summary, 'fake');
  const [packed, unpacked] = provider.calls.toSorted((a, b) => b.images.length - a.images.length);
  expect([provider.calls.length, unpacked.images.length]).toEqual([2, 0]);
  for (const { body } of provider.calls) {
    expect(JSON.stringify(body)).toMatch(
      new RegExp(`(?=.*You are a coding agent)(?=.*"${call}").*"tool_choice":(\\{"type":)?"none"`),
    );
  }
  const [own, whole] = [packed, unpacked].map((one) => fakePageModel(one).usage.input);
  expect(savings).toBeGreaterThan((whole - own) / whole);
  expect(savings).toBeCloseTo(predictedSavings, 1);
  expect(rates.correct.rate).toBe(1);
  expect(proxy.textShare).toBe(proxy.textRecall.total / (proxy.textRecall.total + proxy.restRecall.total));
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('alt="A page of fake"');

  for (const { env, pids, found } of starts()) {
    expect(
      Object.keys(env)
        .filter((name) => !name.startsWith('__CF'))
        .sort(),
    ).toEqual(['FOLDER', 'HOME', 'MODE', 'PATH', 'PORT', 'UPSTREAM']);
    expect([found, existsSync(env.HOME)]).toEqual([[], false]);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  }
  expect(requests()).toHaveLength(starts().length);
  expect(requests().at(-1).counted.input_tokens).toBeCloseTo(proxy.unpackedTokens, -2);
  expect(JSON.stringify(requests())).not.toContain(packed.prompt.split('\n').at(-1).slice(-40));
});

it('a proxy that sends elsewhere is given no part of the log', async () => {
  const { live, cwd } = await loopback();
  const transcript = join(cwd, 'log.txt');
  writeFileSync(transcript, 'The merger closes on Friday.\n'.repeat(300));
  const { fake, requests } = fakeProxy('mute');
  await expect(sweep({ ...live, ...SMALL, transcript, proxies: { fake } })).rejects.toThrow('forwarded nothing');
  expect(requests()).toHaveLength(1);
  expect(JSON.stringify(requests())).not.toContain('merger');
});

it('a dry run names the proxy, and starts it only when told to', async () => {
  const { provider, out } = await loopback();
  const { fake, starts } = fakeProxy();
  const events = [];
  const options = { ...SMALL, out, proxies: { fake } };
  const named = await sweep({ ...options, onEvent: (event) => events.push(event) });
  expect(starts()).toEqual([]);
  expect(events.find(({ type }) => type === 'notice').message).toContain(FAKE_PROXY);
  expect(named).toMatchObject({ calls: 2, arms: [{ tokens: null, savings: null }] });
  expect(named.noteCodes).toContainEqual({ code: 'proxyNotStarted', arm: 'fake' });
  expect(named.conclusion.next[0]).toContain('--start-proxies');

  const started = await sweep({ ...options, startProxies: true });
  expect(started.protocolHash).toBe(named.protocolHash);
  expect(started.arms[0].savings).toBeGreaterThan(0);
  expect(provider.calls).toEqual([]);
});

it("the hash covers a proxy's content, and only in a run that uses it", async () => {
  const { cwd } = await loopback();
  const script = join(cwd, 'proxy.mjs');
  const protocol = join(cwd, 'protocol.json');
  copyFileSync(FAKE_PROXY, script);
  const hash = async (arms, proxy) => {
    const fake = { command: ['node', 'proxy.mjs', '{port}', '{upstream}'], ...proxy };
    writeFileSync(protocol, JSON.stringify(proxy ? { proxies: { fake } } : {}));
    return (await sweep({ protocol, arms, trials: 1, chars: 2000, out: join(cwd, `run-${runs++}`) })).protocolHash;
  };
  let runs = 0;
  expect(await hash(['text'], {})).toBe(await hash(['text']));
  const first = await hash(['fake'], {});
  expect(await hash(['fake'], { timeout: 5 })).toBe(first);
  expect(await hash(['fake'], { env: { COLUMNS: 80 } })).not.toBe(first);
  appendFileSync(script, '\n');
  expect(await hash(['fake'], {})).not.toBe(first);
});

it.each([
  [{ OPENAI_API_KEY: 'anything' }, /would be given a key in OPENAI_API_KEY/],
  [{ HEADERS: `x=${KEY}` }, /would be given a key in HEADERS/],
  [{ ANTHROPIC_UPSTREAM: 'http://127.0.0.1:1' }, /is given an address in ANTHROPIC_UPSTREAM/],
  [{ UPSTREAM: '' }, /is never told \{upstream\}/],
  [{ HOME: 'elsewhere' }, /sets HOME/],
])('a proxy with the variables %j is refused', async (env, message) => {
  const { live } = await loopback();
  const { fake, starts } = fakeProxy();
  const proxies = { fake: { ...fake, env: { ...fake.env, MAX_TOKENS: 4000, SOME_KEY: '{key}', ...env } } };
  const error = await sweep({ ...live, ...SMALL, proxies }).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain(KEY);
  expect(starts()).toEqual([]);
});
