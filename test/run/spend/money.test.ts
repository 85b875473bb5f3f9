import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sweep } from '../../../src/index.js';
import { measure } from '../../../src/library/measure.js';
import { runCli } from '../../support/cli.js';
import { loopback } from '../../support/loopback.js';
import { billedInput, perfectModel } from '../../support/model.js';
import { filesOf, fingerprint, rightAnswers, SMALL, SMALL_FLAGS, watcher } from '../runs.js';

// A reply that uses its whole cap costs $1, and input costs nothing.
const price = { input: 0, output: 1000 };
const maxOutputTokens = 1000;
const CAPPED = { ...SMALL, model: 'gpt-5.6-sol', price, maxOutputTokens };
const UNPRICED = { id: 'house-model', client: 'chat', billing: { rule: 'flat', tokens: 300 } };

const withUsage = (usage) => async (call) => ({
  ...(await perfectModel(call)),
  usage: { input: billedInput(call), ...usage },
  delayMs: 5,
});

it.each([1, 4, 32])('stops before the limit at concurrency %i, and goes on under a higher one', async (concurrency) => {
  const { live, provider } = await loopback({ answer: withUsage({ output: 1000 }) });
  const options = { ...live, ...CAPPED, concurrency };
  const { onEvent, said } = watcher();

  expect(await sweep({ ...options, maxCost: 6.5, onEvent })).toMatchObject({ status: 'incomplete', spentUsd: 6 });
  expect(said('notice')).toMatch(/limit of \$6\.50: \$6\.00 is spent.*higher --max-cost/);
  expect((await sweep({ ...options, maxCost: 6.5 })).spentUsd).toBe(6);
  expect(provider.calls).toHaveLength(6);
  expect(await sweep(options)).toMatchObject({ status: 'complete', spentUsd: 10 });
  expect(provider.calls).toHaveLength(10);
});

it('finishes under a limit that has room for one call at its worst at a time', async () => {
  const { live } = await loopback({ answer: withUsage({ output: 10 }) });
  const summary = await sweep({ ...live, ...CAPPED, maxCost: 1.5, concurrency: 32 });
  expect(summary.status).toBe('complete');
});

it('sends nothing under a limit of zero', async () => {
  const { live, provider } = await loopback();
  expect((await sweep({ ...live, ...SMALL, maxCost: 0 })).status).toBe('incomplete');
  expect(provider.calls).toHaveLength(0);
});

it('allows for the longest reply there is, once a host has let one pass the cap', async () => {
  const { live } = await loopback({ answer: (call) => withUsage({ output: call.index ? 100_000 : 20_000 })(call) });
  const run = { ...live, ...SMALL, model: 'gpt-5.6-sol', price: { input: 0, output: 30 }, concurrency: 32 };
  // $0.60, then two replies of $3. A third could cost $3.84.
  expect((await sweep(run)).spentUsd).toBeCloseTo(6.6);
});

it('asks a model with no price and no cap one call at a time, so that long replies cannot overrun together', async () => {
  const { live, provider } = await loopback({
    answer: ({ index }) => ({ text: '{}', usage: { input: 1000, output: index ? 60_000 : 1000 } }),
  });
  const { possiblySpentUsd } = await sweep({ ...live, ...SMALL, model: UNPRICED });
  expect(provider.calls).toHaveLength(2);
  expect(possiblySpentUsd).toBeLessThan(10);
});

it.each([
  ['xAI', { model: 'grok-4.5' }],
  ['a gateway that takes no cap', { model: 'gpt-5.6-sol', gateway: { omitOutputCap: true } }],
])('holds the default limit while the replies of %s grow far past the cap', async (_host, options) => {
  const output = ({ index }) => (index < 8 ? 60_000 : 120_000);
  const { live } = await loopback({ answer: (call) => withUsage({ output: output(call) })(call) });
  const run = { ...live, ...SMALL, ...options, trials: 20, price: { input: 0, output: 10 }, concurrency: 32 };
  const { status, spentUsd } = await sweep(run);
  expect(status).toBe('incomplete');
  expect(spentUsd).toBeGreaterThan(8);
  expect(spentUsd).toBeLessThanOrEqual(10);
});

it('holds the default limit on a server that reports no usage', async () => {
  const { live, provider } = await loopback({ answer: () => 'NOT STATED' });
  const { possiblySpentUsd } = await sweep({ ...live, ...CAPPED, maxOutputTokens: 3000 });
  expect([provider.calls.length, possiblySpentUsd]).toEqual([3, 9]);
});

it('holds it on a server that makes up a usage of one token', async () => {
  const { live, provider } = await loopback({ answer: () => ({ text: 'NOT STATED', usage: { input: 1, output: 1 } }) });
  const { spentUsd, possiblySpentUsd } = await sweep({ ...live, ...CAPPED, maxOutputTokens: 3000 });
  expect([provider.calls.length, spentUsd + possiblySpentUsd]).toEqual([3, expect.closeTo(9)]);
});

describe('a command that is offered can finish', () => {
  const PRICE = ['--model', 'gpt-5.6-sol', '--price', '0,600'];
  const follow = async ({ command }, options) => {
    const { code, stdout } = await runCli([...command.split(' ').slice(1), '--json'], options);
    return { code, ...JSON.parse(stdout) };
  };

  it('after a dry run that costs more than the limit, and after a stop at the limit', async () => {
    const { env, cwd } = await loopback({ answer: withUsage({ output: 2000 }) });
    const command = ['pxrecall sweep', ...SMALL_FLAGS, ...PRICE, '--no-excerpts'].join(' ');
    const dry = await follow({ command }, { env, cwd });
    expect(await follow(dry.conclusion, { env, cwd })).toMatchObject({
      code: 0,
      status: 'complete',
      spentUsd: expect.closeTo(12),
    });

    const stopped = await follow({ command: `${command} --live --out stopped --max-cost 0` }, { env, cwd });
    const finished = await follow(stopped.conclusion, { env, cwd });
    expect([stopped.code, finished.code]).toEqual([4, 0]);
    expect(finished.conclusion.command).not.toContain('--max-cost');
  });

  it('for every model, when several stop at the limit', async () => {
    const { env, cwd } = await loopback({ answer: withUsage({ output: 2000 }) });
    writeFileSync(join(cwd, 'two.json'), JSON.stringify({ models: ['gpt-5.6-sol', 'gpt-5.5'] }));
    const command = ['pxrecall sweep two.json', ...SMALL_FLAGS, '--live --max-cost 0'].join(' ');
    const stopped = await follow({ command }, { env, cwd });
    const finished = [];
    for (const part of stopped.conclusion.command.split(' && ')) {
      const { status, model } = await follow({ command: part }, { env, cwd });
      finished.push([model.id ?? model, status]);
    }
    expect(finished).toEqual([
      ['gpt-5.6-sol', 'complete'],
      ['gpt-5.5', 'complete'],
    ]);
  });
});

describe('several models', () => {
  async function twoModels(answer) {
    const { live, provider, cwd } = await loopback({ answer });
    const run = (ids, options) => {
      const protocol = join(cwd, 'protocol.json');
      writeFileSync(protocol, JSON.stringify({ models: ids.map((id) => ({ id, price })) }));
      return measure('sweep', { ...live, ...SMALL, trials: 2, maxOutputTokens, protocol, ...options }, () => {});
    };
    return { run, provider, out: live.out };
  }
  const MODELS = ['gpt-5.6-sol', 'claude-opus-5'];

  it.each([
    ['billed', withUsage({ output: 1000 })],
    ['unbilled', () => 'NOT STATED'],
  ])('share one limit for %s calls, on a resume too', async (_kind, answer) => {
    const { run, provider } = await twoModels(answer);
    await run(MODELS, { maxCost: 5.5 });
    expect(provider.calls).toHaveLength(5);
    await run(MODELS.toReversed(), { maxCost: 5.5 });
    expect(provider.calls).toHaveLength(5);
  });

  it('share it with batches that are still pending', async () => {
    const { run, provider } = await twoModels(withUsage({ output: 1000 }));
    provider.batches.hold = true;
    await run(['gpt-5.6-sol', 'claude-opus-5'], { maxCost: 2.75, batch: true, wait: false });
    expect(provider.calls).toHaveLength(5);
  });

  it('get a run each and a joint report, which a dry run leaves alone', async () => {
    const { run, out } = await twoModels(perfectModel);
    const { comparison } = await run(MODELS, {});
    const files = filesOf(out);

    expect(comparison.runs.map(({ model, status }) => [model, status])).toEqual(MODELS.map((id) => [id, 'complete']));
    expect(JSON.parse(files['summary.json'])).toEqual(comparison);
    await run(MODELS, { live: false });
    expect(filesOf(out)).toEqual(files);
  });
});

describe('an unknown price', () => {
  it('is shown as unknown, with a warning', async () => {
    const { live } = await loopback({ answer: () => ({ text: '{}', usage: { input: 900, output: 9 } }) });
    const options = { ...live, ...SMALL, trials: 1, model: UNPRICED };
    const { onEvent, said } = watcher();

    expect((await sweep({ ...options, live: false })).estimate.usd).toBeNull();
    expect(await sweep({ ...options, onEvent })).toMatchObject({ status: 'complete', spentUsd: null });
    expect(said('warning')).toContain('No price for house-model');
  });

  it('is counted at a high price, until the model is declared free', async () => {
    const { live, provider } = await loopback({
      answer: () => ({ text: '{}', usage: { input: 1000, output: 15_000 } }),
    });
    const options = { ...live, ...SMALL, model: UNPRICED };
    const stopped = await sweep(options);
    expect([stopped.status, provider.calls.length]).toEqual(['incomplete', 5]);
    expect(stopped.possiblySpentUsd).toBeCloseTo(5 * (0.015 + 1.8));

    expect(await sweep({ ...options, price: 0 })).toMatchObject({
      status: 'complete',
      spentUsd: 0,
      possiblySpentUsd: 0,
    });
    expect(new Set(provider.calls.map(fingerprint)).size).toBe(provider.calls.length);
  });

  it('gives way to the charges that the provider states', async () => {
    const usage = { input: 900, cacheRead: 0, cacheWrite: 0, output: 16_000, reasoning: 0, usd: 1.5 };
    const client = { name: 'gateway', ask: async () => ({ status: 'answered', text: '{}', usage }) };
    const { live } = await loopback();
    expect(await sweep({ ...live, ...SMALL, model: UNPRICED, client })).toMatchObject({
      spentUsd: 9,
      possiblySpentUsd: 0,
    });
  });
});

describe("the provider's cache", () => {
  const marksOf = ({ body }) => JSON.stringify(body).match(/"cache_control"|"prompt_cache_breakpoint"/g)?.length ?? 0;

  it.each(['claude-opus-5', 'gpt-5.6-sol'])('is marked on %s only where questions share pages', async (model) => {
    let answered = 0;
    const answeredOnArrival = [];
    const { live, provider, cwd } = await loopback({
      async answer(call) {
        answeredOnArrival.push(answered);
        const reply = await perfectModel(call);
        answered++;
        return reply;
      },
    });
    const options = { ...live, chars: 2000, trials: 1, arms: ['5x8+reflow'], model };
    const summary = await sweep({ ...options, task: { name: 'recall', ask: 'separately' } });

    expect(rightAnswers(summary)).toEqual([28]);
    expect(provider.calls.splice(0).map(marksOf)).toEqual(Array(28).fill(1));
    expect(answeredOnArrival.slice(0, 2)).toEqual([0, 1]);
    await sweep({ ...options, out: join(cwd, 'together') });
    expect(provider.calls.map(marksOf)).toEqual([0]);
  });
});
