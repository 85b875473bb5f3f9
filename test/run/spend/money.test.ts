import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sweep } from '../../../src/index.js';
import { measure } from '../../../src/library/measure.js';
import { loopback } from '../../support/loopback.js';
import { billedInput, perfectModel } from '../../support/model.js';
import { filesOf, rightAnswers, SMALL, watcher } from '../runs.js';

// A reply that uses its whole cap costs $1, and input costs nothing.
const price = { input: 0, output: 1000 };
const maxOutputTokens = 1000;
const UNPRICED = { id: 'house-model', client: 'chat', billing: { rule: 'flat', tokens: 300 } };

const withUsage = (usage) => async (call) => ({
  ...(await perfectModel(call)),
  usage: { input: billedInput(call), ...usage },
  delayMs: 5,
});

it.each([1, 4, 32])('stops before the limit at concurrency %i, and goes on under a higher one', async (concurrency) => {
  const { live, provider } = await loopback({ answer: withUsage({ output: 1000 }) });
  const options = { ...live, ...SMALL, price, maxOutputTokens, concurrency };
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
  const summary = await sweep({ ...live, ...SMALL, price, maxOutputTokens, maxCost: 1.5, concurrency: 32 });
  expect(summary.status).toBe('complete');
});

it('sends nothing under a limit of zero', async () => {
  const { live, provider } = await loopback();
  expect((await sweep({ ...live, ...SMALL, maxCost: 0 })).status).toBe('incomplete');
  expect(provider.calls).toHaveLength(0);
});

it('allows for a model that reasons past its cap, once it has seen it do so', async () => {
  const { live } = await loopback({ answer: withUsage({ output: 3000 }) });
  expect((await sweep({ ...live, ...SMALL, price, maxOutputTokens, concurrency: 32 })).spentUsd).toBe(9);
});

it('counts calls that come without a bill', async () => {
  const { live, provider } = await loopback({ answer: () => 'NOT STATED' });
  await sweep({ ...live, ...SMALL, price, maxOutputTokens, maxCost: 3.5 });
  expect(provider.calls).toHaveLength(3);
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
  const MODELS = ['grok-4.5', 'claude-opus-5'];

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

  it('cannot be held to a limit that the user set', async () => {
    const { live, provider } = await loopback();
    await expect(sweep({ ...live, ...SMALL, model: UNPRICED, maxCost: 1 })).rejects.toThrow('No price for house-model');
    expect(provider.calls).toHaveLength(0);
  });

  it('still stops at the default limit when the provider states its charges', async () => {
    const usage = { input: 900, cacheRead: 0, cacheWrite: 0, output: 9, reasoning: 0, usd: 3 };
    const client = { name: 'gateway', ask: async () => ({ status: 'answered', text: '{}', usage }) };
    const { live } = await loopback();
    expect((await sweep({ ...live, ...SMALL, model: UNPRICED, client })).spentUsd).toBe(9);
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
