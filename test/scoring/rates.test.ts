import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sweep } from '../../src/index.js';
import { compareWithText, estimateRate, estimateRates } from '../../src/scoring/rates.js';
import { answer } from '../support/answerer.js';
import { scratch } from '../support/cli.js';

/** Cases of `size` probes, with this many misses in each. */
function observed(misses, size, probe = {}) {
  return misses.flatMap((missed, draw) =>
    Array.from({ length: size }, (_, index) => ({
      draw: String(draw),
      probe: { case: String(draw), kind: 'exact', outcome: index < missed ? 'wrong' : 'correct', ...probe },
    })),
  );
}

const recall = (misses, size) =>
  estimateRate(observed(misses, size), 'case', ({ probe }) => probe.outcome === 'correct');

describe('the likely range', () => {
  it('starts at 85% or more for 238 right of 240, with the misses in different cases', () => {
    const { low, likelyLow } = recall([1, 1, ...Array(10).fill(0)], 20);
    expect([low < 0.75, likelyLow >= 0.85]).toEqual([true, true]);
  });

  it('is wider when the misses come together', () => {
    const apart = recall(Array(20).fill(2), 20);
    const together = recall([20, 20, ...Array(18).fill(0)], 20);
    expect(together.likelyLow).toBeLessThan(apart.likelyLow - 0.05);
  });

  it('holds the rate, and lies within the guaranteed range', () => {
    const holds = (misses) => {
      const { low, likelyLow, rate, likelyHigh, high } = recall(misses, 6);
      return low <= likelyLow && likelyLow <= rate && rate <= likelyHigh && likelyHigh <= high;
    };
    fc.assert(fc.property(fc.array(fc.nat(6), { minLength: 1, maxLength: 30 }), holds), { seed: 1 });
  });
});

it('an arm that misses what text gets right is below text', () => {
  expect(compareWithText(observed([1, 1], 4), observed([0, 0], 4), 'case').difference).toBe(-0.25);
});

it('a guard counts toward no recall', () => {
  const rates = estimateRates([...observed([2], 4), ...observed([0], 4, { kind: 'guard' })], 'case');
  expect([rates.recall.rate, rates.guard.rate, rates.correct.rate]).toEqual([0.5, 1, 0.75]);
});

it('one flawless case proves less than two, and two less than ten', async () => {
  const client = {
    name: 'flawless',
    ask: async ({ context, prompt }) => ({ status: 'answered', text: answer(context[0].text, prompt) }),
  };
  const lows = [];
  for (const trials of [1, 2, 10]) {
    const { unit, arms } = await sweep({ client, trials, chars: 3000, arms: ['text'], live: true, out: scratch() });
    expect([unit, arms[0].rates.recall.rate]).toEqual(['case', 1]);
    lows.push(Math.floor(100 * arms[0].rates.recall.low));
  }
  expect(lows).toEqual([1, 12, 65]);
});
