import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { seededRandom } from '../../../src/base/random.js';
import { errorExitCode, exitCode } from '../../../src/cli/exit-codes.js';
import { sweep } from '../../../src/index.js';
import { runCli } from '../../support/cli.js';
import { armOf, KEY, loopback } from '../../support/loopback.js';
import { perfectModel } from '../../support/model.js';
import { listen, STALLING_FAULTS, TRANSIENT_FAULTS } from '../../support/provider.js';
import {
  answersIn,
  filesOf,
  fingerprint,
  latch,
  MODELS,
  madeUpId,
  rightAnswers,
  SMALL,
  SMALL_FLAGS,
  watcher,
} from '../runs.js';

const QUICK_FAULTS = TRANSIENT_FAULTS.filter((fault) => ![...STALLING_FAULTS, 'rateLimitRetryAfter'].includes(fault));

// Lost attempts and calls in flight count at their worst cases, which soon fill the default limit.
const ROOMY = { ...SMALL, maxCost: 1000 };

describe.each(MODELS)('%s', (model) => {
  // Gemini 2 has no sure price for a page, so one call with no context measures its overhead.
  const bare = Number(model.startsWith('gemini-2'));

  it('scores perfectly behind 20% random faults', async () => {
    const random = seededRandom('faults', model);
    let faults = 0;
    const { live, provider } = await loopback({
      fault: () => (random.fraction() < 0.2 ? QUICK_FAULTS[faults++ % QUICK_FAULTS.length] : undefined),
    });
    const task = { name: 'recall', ask: 'separately' };
    const summary = await sweep({ ...live, ...ROOMY, model, task, trials: 2, retry: { firstWaitMs: 1, attempts: 20 } });

    expect(faults).toBeGreaterThanOrEqual(QUICK_FAULTS.length);
    expect(summary).toMatchObject({ status: 'complete', calls: 112 + bare });
    expect(rightAnswers(summary)).toEqual([56, 56]);
    expect(provider.calls).toHaveLength(112 + bare + faults);
  });

  it.each([
    ['badKey', /key was refused.*Check \w+_API_KEY/],
    ['unknownModel', /model is not known.*--model/],
    ['quota', /quota or credit is spent.*same command/],
  ])('stops at once on %s, and keeps what it had', async (fault, message) => {
    let failsFrom = 3;
    const { live, provider, out } = await loopback({ fault: ({ index }) => (index >= failsFrom ? fault : undefined) });
    const options = { ...live, ...SMALL, trials: 3, model, concurrency: 1 };
    const error = await sweep(options).catch((thrown) => thrown);

    expect(error.message).toMatch(message);
    expect(errorExitCode(error)).toBe(2);
    expect(provider.calls).toHaveLength(4);
    expect(JSON.parse(filesOf(out)['summary.json'])).toMatchObject({ status: 'incomplete', calls: 3 });
    failsFrom = Infinity;
    expect(rightAnswers(await sweep(options))).toEqual([84, 84]);
    expect(provider.calls).toHaveLength(7 + bare);
  });
});

it('makes one call with a bad key, whatever the concurrency', async () => {
  const { live, provider } = await loopback({ apiKey: 'another' });
  await expect(sweep({ ...live, ...SMALL, concurrency: 32 })).rejects.toThrow('key was refused');
  expect(provider.calls).toHaveLength(1);
});

it('lets the first call finish before it fans out', async () => {
  const full = latch();
  let besideTheFirst = 0;
  const { live, provider } = await loopback({
    async answer(call) {
      if (call.index === 0) besideTheFirst = await sleep(100).then(() => provider.calls.length - 1);
      else if (call.index === 8) full.open();
      else await full.opened;
      return perfectModel(call);
    },
  });
  expect((await sweep({ ...live, ...ROOMY, concurrency: 8 })).status).toBe('complete');
  expect(besideTheFirst).toBe(0);
});

it('sends nothing at all for as long as Retry-After says', async () => {
  const arrivals = [];
  const { live } = await loopback({
    fault: () => (arrivals.push(performance.now()) === 1 ? 'rateLimitRetryAfter' : undefined),
  });
  const { onEvent, of } = watcher();
  const summary = await sweep({ ...live, ...SMALL, trials: 1, onEvent });

  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(1000);
  expect(of('retry')).toMatchObject([{ waitMs: 1000 }]);
  expect(rightAnswers(summary)).toEqual([28, 28]);
});

it('caps a Retry-After of a day at two minutes, and can be interrupted in the wait', async () => {
  const { live } = await loopback();
  const server = await listen((_request, response) => response.writeHead(429, { 'retry-after': '86400' }).end());
  onTestFinished(server.close);
  const stop = new AbortController();
  const waits = [];
  const onEvent = ({ type, waitMs }) => type === 'retry' && waits.push(waitMs) && setImmediate(() => stop.abort());
  const summary = await sweep({ ...live, ...SMALL, baseUrl: server.url, signal: stop.signal, onEvent });

  expect(waits).toEqual([120_000]);
  expect(summary.status).toBe('incomplete');
});

it('has fewer calls in flight after a 429, and more again later', async () => {
  const waves = [];
  let held = [];
  let timer: NodeJS.Timeout;
  const release = () => {
    waves.push(held.length);
    for (const { open } of held) open();
    held = [];
  };
  const { live } = await loopback({
    // The whole first fan-out is turned away.
    fault: ({ index }) => (index >= 1 && index <= 4 ? 'rateLimit' : undefined),
    async answer({ index }) {
      const turn = latch();
      held.push(turn);
      clearTimeout(timer);
      if (held.length === 4) release();
      // Late in the run, one wave waits until it is full, however slowly the calls come.
      else if (index < 40 || waves.includes(4)) timer = setTimeout(release, 100);
      await turn.opened;
      return 'NOT STATED';
    },
  });
  await sweep({ ...live, ...ROOMY, trials: 1, task: { name: 'recall', ask: 'separately' }, concurrency: 4 });

  expect(waves[1]).toBeLessThanOrEqual(2);
  expect(Math.max(...waves.slice(2))).toBe(4);
});

it.each(STALLING_FAULTS)('asks again after %s, and counts the lost attempt against the limit', async (stall) => {
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const { live } = await loopback({
    fault({ index }) {
      if (index > 0) return undefined;
      // The deadline passes only once the request has arrived.
      const [expire] = timers.mock.calls.find(([, ms]) => ms === 777_000);
      setTimeout(expire, 40);
      return stall;
    },
  });
  const options = { ...live, ...SMALL, trials: 1, arms: ['text'] };
  const stalled = await sweep({ ...options, timeout: 777, retry: { attempts: 1 } });

  expect(stalled.arms[0]).toMatchObject({ rates: null, outcomes: { unscored: 28 } });
  expect(stalled.possiblySpentUsd).toBeGreaterThan(0);
  expect(rightAnswers(await sweep(options))).toEqual([28]);
});

it('gives up on a host that fails every call after the same few, at any concurrency', async () => {
  const { live, provider } = await loopback({ fault: () => 'reset' });
  const { onEvent, said } = watcher();
  const summary = await sweep({ ...live, ...SMALL, trials: 20, concurrency: 32, onEvent });

  expect(provider.calls.length).toBeLessThanOrEqual(7 * 7);
  expect(said('notice')).toMatch(/4 calls in a row failed/);
  expect(summary.arms.map(({ rates }) => rates)).toEqual([null, null]);
  expect(exitCode([summary])).toBe(4);
});

it('gives up on a host that never answers after three timeouts', async () => {
  const { live, provider } = await loopback({ fault: () => 'noHeaders' });
  const { onEvent, said } = watcher();
  const summary = await sweep({ ...live, ...SMALL, concurrency: 32, timeout: 0.05, onEvent });

  expect(provider.calls.length).toBeLessThanOrEqual(3);
  expect(said('notice')).toMatch(/3 attempts timed out/);
  expect(exitCode([summary])).toBe(4);
});

it('ends as incomplete when nothing listens, and names the host', async () => {
  const { live } = await loopback();
  const server = await listen(() => {});
  await server.close();
  const summary = await sweep({ ...live, ...SMALL, baseUrl: server.url });

  expect(exitCode([summary])).toBe(4);
  expect(summary.notes.join()).toContain(`The connection to ${new URL(server.url).host} failed`);
});

it('gets past requests that always fail, one resume after another', async () => {
  const { live } = await loopback({ fault: ({ images }) => (images.length > 0 ? 'serverError' : undefined) });
  const options = { ...live, ...SMALL, trials: 2, concurrency: 1, retry: { firstWaitMs: 1, attempts: 1 } };
  const arms = ['5x8', '7x10', '9x12', '5x8+reflow', '7x10+reflow', 'text'];
  const summaries = [];
  for (let run = 0; run < 4; run++) summaries.push(await sweep({ ...options, arms }));

  expect(armOf(summaries[0], 'text').trials.done).toBe(0);
  expect(armOf(summaries[3], 'text').trials.done).toBe(2);
});

it('leaves a request that is too large unscored, asks it once, and goes on', async () => {
  const { live, provider, out } = await loopback({ fault: ({ index }) => (index === 2 ? 'tooLarge' : undefined) });
  const summary = await sweep({ ...live, ...SMALL });

  expect(new Set(provider.calls.map(fingerprint)).size).toBe(provider.calls.length);
  expect(answersIn(out)).toHaveLength(9);
  expect(summary.status).toBe('incomplete');
});

it('lets neither an echoed key nor an escape sequence out', async () => {
  const noise = '\x1b]0;title\x07\x1b[2J\x9b31m';
  const { cwd, env, out } = await loopback({
    fault: ({ index }) => (index === 1 ? 'badKey' : undefined),
    async answer(call) {
      const ids = Object.keys(JSON.parse((await perfectModel(call)).text));
      const text = JSON.stringify(Object.fromEntries(ids.map((id) => [id, `${KEY}${noise}`])));
      return { text, model: `${KEY}${noise}` };
    },
  });
  const args = ['sweep', ...SMALL_FLAGS, '--trials', '1', '--live', '--out', out];
  const runs = [await runCli(args, { cwd, env }), await runCli(args, { cwd, env })];
  const printed = runs.map(({ stdout, stderr }) => stdout + stderr).join();

  expect(runs.map(({ code }) => code)).toEqual([2, 0]);
  expect(printed).toContain('Bearer [key]');
  expect(printed).toContain('[key]\\u001b]0;title');
  expect(printed).not.toMatch(/[^\P{Cc}\n]/u);
  expect(printed + Object.values(filesOf(cwd)).join()).not.toContain(KEY);
});

it.each([KEY, 'gw_7Hq2xK9mZr'])('neither stores nor shows %s from the path of the base URL', async (token) => {
  const { live, provider, cwd } = await loopback();
  const error = await sweep({ ...live, ...SMALL, baseUrl: `${provider.url}/${token}/v1` }).catch(String);

  const written = Object.values(filesOf(cwd)).join();
  expect(error).toContain('no such endpoint');
  expect(written).toContain(`${provider.url}/[key]/v1`);
  expect(written + error).not.toContain(token);
});

it('stores no token from the base URL that comes back as the text of a reply', async () => {
  const [inPath, inQuery] = [madeUpId('path'), madeUpId('query')];
  const { live, provider, cwd } = await loopback({
    onRequest: (request) => Object.assign(request, { url: '/v1/responses' }),
    answer: () => `No route for /${inPath}/v1?token=${inQuery}`,
  });
  await sweep({ ...live, ...SMALL, trials: 1, baseUrl: `${provider.url}/${inPath}/v1?token=${inQuery}` });

  const written = Object.values(filesOf(cwd)).join();
  expect(written).toContain('No route for /[key]/v1?token=[key]');
  expect([inPath, inQuery].filter((token) => written.includes(token))).toEqual([]);
});

it('stores no credential that a program repeats from its arguments', async () => {
  const { live, cwd } = await loopback();
  const token = madeUpId('token').replaceAll('-', 'X');
  const command = [process.execPath, '-e', 'console.log("Unknown option", process.argv[2])', '--', '--token', token];
  await sweep({ ...live, ...SMALL, trials: 1, arms: ['text'], task: 'gist', client: 'command', command });

  const written = Object.values(filesOf(cwd)).join();
  expect(written).toContain('Unknown option [key]');
  expect(written).not.toContain(token);
});
