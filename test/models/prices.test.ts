import { describe, expect, it } from 'vitest';
import { FAMILIES } from '../../src/models/families.js';
import { resolveModel } from '../../src/models/models.js';
import { costOf } from '../../src/models/prices.js';

const usage = (fields = {}) => ({ input: 100_000, cacheRead: 0, cacheWrite: 0, output: 1000, reasoning: 0, ...fields });
const cost = (model, fields?, options?) => costOf(resolveModel(model), usage(fields), options);
const dollars = (usd, uncachedUsd = usd) => ({
  usd: expect.closeTo(usd, 9),
  uncachedUsd: expect.closeTo(uncachedUsd, 9),
});
const billing = { rule: 'flat', tokens: 1 };

describe('the cost of a call', () => {
  it.each([
    ['grok-4.5', 0.206],
    ['openai/gpt-5.5', 0.53],
    ['anthropic/claude-opus-4.8', 0.525],
    ['claude-fable-5.1', 1.05],
    ['claude-haiku-4-5-20251001', 0.105],
    ['claude-fable-5[1m]', 1.05],
    ['anthropic/claude-4.6-opus', 0.525],
    ['moonshotai/kimi-k3', 0.315],
    ['@cf/qwen/qwen3.8-27b', 0.0482],
    ['global.anthropic.claude-haiku-4-5-20251001-v1:0', 0.105],
    ['eu.anthropic.claude-haiku-4-5-20251001-v1:0', 0.1155],
    ['openai.gpt-5.5', 0.583],
    ['claude-opus-5-6', 0.42],
    ['anthropic/claude-sonnet-5.6', 0.21],
    ['claude-fable-5-2[1m]', 0.84],
    ['gpt-6.1-terra', 0.105],
    ['gpt-6.2-sol', 0.21],
    ['gpt-6.2-astra', 0.84],
    ['gpt-6.3-astra', 0.84],
  ])('prices %s from the bundled list', (id, usd) => expect(cost(id)).toEqual(dollars(usd)));

  it('bills cache reads and writes at their rates, and says what the call would cost without them', () => {
    expect(cost('claude-opus-5', { cacheRead: 50_000, cacheWrite: 40_000 })).toEqual(dollars(0.35, 0.525));
  });

  it('reprices a long prompt', () => expect(cost('grok-4.5', { input: 300_000 })).toEqual(dollars(1.212)));

  it('has a price for every hosted model that it knows by name', () => {
    const hosted = FAMILIES.flatMap(({ baseUrl, names }) => (baseUrl ? names : []));
    expect(hosted.filter((id) => cost(id) === undefined)).toEqual([]);
  });

  it.each([
    ['claude-sonnet-4-20250514', { input: 390_000, cacheRead: 390_000, output: 0 }, 0.234],
    ['claude-sonnet-4-0', { input: 200_000 }, 0.615],
    ['claude-sonnet-4-0', { input: 200_001 }, 1.222506],
    ['global.anthropic.claude-sonnet-4-5-20250929-v1:0', { input: 300_000 }, 1.8225],
    ['gpt-6.3-astra', { input: 300_000 }, 4.86],
    ['claude-opus-5', { serviceTier: 'fast' }, 1.05],
    ['claude-opus-4-7', { serviceTier: 'fast' }, 3.15],
    ['claude-fable-5-2', { serviceTier: 'fast', region: 'us' }, 1.848],
    ['gpt-6.2-sol', { serviceTier: 'flex' }, 0.105],
    ['claude-opus-5', { region: 'us', searches: 3 }, 0.6075],
    ['claude-opus-5', { region: 'global' }, 0.525],
    [{ id: 'claude-opus-5', body: { inference_geo: 'us' } }, {}, 0.5775],
    ['gpt-6.1-sol', { cacheWrite: 100_000, cacheWrite12h: 60_000 }, 0.41],
    ['claude-sonnet-4-5', { passes: [usage({ input: 150_000 })] }, 0.78],
    ['claude-sonnet-4-6', { passes: [usage({ model: 'claude-opus-4-7' })] }, 0.84],
    ['claude-opus-5', { serviceTier: 'fast', passes: [usage(), usage({ model: 'claude-opus-4-8' })] }, 2.625],
  ])('prices %j with %j', (model, fields, usd) => expect(cost(model, fields).usd).toBeCloseTo(usd, 9));

  it('halves a batch', () => expect(cost('gpt-5.5', {}, { batch: true })).toEqual(dollars(0.265)));

  it('bills one-hour cache writes at twice the input, from the list or from a price of our own', () => {
    const written = { input: 10_000, cacheWrite: 10_000, cacheWrite1h: 10_000, output: 0 };
    const price = { input: 10, output: 50, cacheWrite: 12.5 };
    expect(cost('claude-fable-5', written)).toEqual(dollars(0.2, 0.1));
    expect(cost('claude-fable-5', { ...written, cacheWrite1h: 4000 })).toEqual(dollars(0.155, 0.1));
    expect(cost({ id: 'claude-fable-5', price }, { ...written, cacheWrite1h: 4000 })).toEqual(dollars(0.155, 0.1));
    expect(cost({ id: 'claude-fable-5', price: { ...price, cacheWrite1h: 30 } }, written)).toEqual(dollars(0.3, 0.1));
  });

  it.each([
    ['default', 100_000, 0.53],
    ['flex', 100_000, 0.265],
    ['priority', 100_000, 1.325],
    ['flex', 300_000, 1.5225],
  ])('prices the %s tier at %i tokens', (serviceTier, input, usd) => {
    expect(cost('gpt-5.5', { serviceTier, input })).toEqual(dollars(usd));
  });

  it('halves a call that says it was batched, and only once', () => {
    for (const batch of [false, true]) {
      expect(cost('claude-opus-5', { serviceTier: 'batch' }, { batch })).toEqual(dollars(0.2625));
    }
  });

  it('marks a tier that has no price, unless the charge is stated', () => {
    const own = { id: 'gpt-5.5', price: { input: 1, output: 10 } };
    expect(cost('claude-opus-5', { serviceTier: 'priority' })).toEqual({ ...dollars(0.525), unpricedTier: 'priority' });
    expect(cost(own, { serviceTier: 'flex' })).toEqual({ ...dollars(0.11), unpricedTier: 'flex' });
    expect(cost(own, { serviceTier: 'flex', usd: 0.05 })).toEqual(dollars(0.05, 0.11));
  });

  it('takes a stated charge as it is, with or without a price', () => {
    expect(cost('grok-4.5', { usd: 0.5 }, { batch: true })).toEqual(dollars(0.5, 0.103));
    expect(cost('qwen3-vl', { usd: 0.5 })).toEqual(dollars(0.5));
  });

  it("prefers the protocol's price, in which a missing cache rate is the input rate", () => {
    const model = { id: 'grok-4.5', price: { input: 1, output: 10, cacheRead: 0 } };
    expect(cost(model, { cacheRead: 60_000, cacheWrite: 10_000 })).toEqual(dollars(0.05, 0.11));
  });

  it('survives more cached tokens than input', () => {
    expect(cost('claude-opus-5', { input: 10, cacheRead: 100_000, output: 0 })).toEqual(dollars(0.05, 0.5));
  });

  it.each([
    ['a model too new for the list', 'claude-fable-5-3'],
    ['a variant that no list has', 'gpt-6.3-luna'],
    ['a tagged variant of a new model', 'gpt-6.2-sol:free'],
    ['a name that only starts like another', { id: 'claude-opus-4-10', billing, baseUrl: 'https://api.anthropic.com' }],
    ['a model whose rule is assumed', 'grok-5'],
    ['a model that shares only a rule', 'claude-mythos-5'],
    ['a cheaper sibling', 'gemini-3.6-flash-lite'],
    ['a tagged variant', 'openai/gpt-5.5:free'],
    ['an open model', 'Qwen/Qwen3-VL-8B-Instruct'],
    ['a self-hosted model', { id: 'gpt-oss-20b', billing, baseUrl: 'http://127.0.0.1:9/v1' }],
  ])('borrows no price for %s', (_what, model) => expect(cost(model)).toBeUndefined());

  it("prices a described model on its vendor's own host", () => {
    expect(cost({ id: 'grok-4.3', billing, baseUrl: 'https://api.x.ai/v1/' })?.usd).toBeGreaterThan(0);
  });
});
