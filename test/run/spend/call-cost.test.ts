import { describe, expect, it } from 'vitest';
import { resolveModel } from '../../../src/models/models.js';
import { costOf } from '../../../src/models/prices.js';
import { CallCost } from '../../../src/run/spend/call-cost.js';

const call = { id: 'a', case: '1', arm: 'text', to: 'reader', predictedInput: 10_000 };

/** Prices are dollars a token, so that every figure is whole. */
function pricedAt({ input = 1, output = 0, cacheWrite = input }, tokenizer = 'o200k') {
  const price = { input: input * 1e6, output: output * 1e6, cacheWrite: cacheWrite * 1e6 };
  const model = resolveModel({ id: 'grok-4.5', price });
  return new CallCost({ costOf: (usage) => costOf(model, usage), maxOutputTokens: 100, tokenizer });
}

const answered = (usage) => ({
  status: 'answered',
  text: 'yes',
  usage: { cacheRead: 0, cacheWrite: 0, output: 1, reasoning: 0, ...usage },
});

describe('the worst case of a call', () => {
  it.each([
    ['o200k', 12_500],
    ['other', 22_500],
  ])('allows for more input than predicted under the tokenizer %s', (tokenizer, usd) => {
    expect(pricedAt({}, tokenizer).worstCase(call)).toBe(usd);
  });

  it('has the whole output cap', () => {
    expect(pricedAt({ input: 0, output: 3 }).worstCase(call)).toBe(300);
  });

  it('has all the input written to the cache, where that costs more', () => {
    expect(pricedAt({ cacheWrite: 2 }).worstCase(call)).toBe(25_000);
    expect(pricedAt({ cacheWrite: 0.5 }).worstCase(call)).toBe(12_500);
  });

  it('rises once a bill has had more input than was allowed for', () => {
    const callCost = pricedAt({});
    callCost.learn(call, answered({ input: 30_500 }));
    expect(callCost.worstCase({ ...call, predictedInput: 20_000 })).toBe(60_500);
  });
});
