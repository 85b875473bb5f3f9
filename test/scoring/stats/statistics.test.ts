import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { coverage } from '../../../bench/intervals.js';
import { countTo } from '../../../src/base/collections.js';
import { median, nearestRankP95 } from '../../../src/base/numbers.js';
import { bettingInterval, binomialLowerBound, clopperPearson } from '../../../src/scoring/stats/intervals.js';
import { signFlipTest } from '../../../src/scoring/stats/sign-flip.js';
import { BINOMIAL, MCNEMAR } from './reference-values.js';

describe('intervals', () => {
  it.each(BINOMIAL)('are exact for %i of %i', (successes, trials, low, high, oneSided) => {
    expect(clopperPearson(successes, trials).low).toBeCloseTo(low, 9);
    expect(clopperPearson(successes, trials).high).toBeCloseTo(high, 9);
    expect(binomialLowerBound(successes, trials, 0.05)).toBeCloseTo(oneSided, 9);
  });

  it.each([1, 3, 30, 300])('do not collapse when all of %i cases agree', (cases) => {
    const perfect = bettingInterval(Array(cases).fill(1));
    // A reader that fails whole cases at this rate gives such a sample one time in 40.
    expect(perfect.low).toBeLessThanOrEqual(0.025 ** (1 / cases));
    expect(perfect.low).toBeGreaterThanOrEqual(0.0125 ** (1 / cases));
    expect(perfect.high).toBe(1);
    expect(bettingInterval(Array(cases).fill(0))).toEqual({ low: 0, high: 1 - perfect.low });
  });

  it('hold the sample mean', () => {
    const scores = fc.array(fc.integer({ min: 0, max: 8 }), { minLength: 1, maxLength: 60 });
    const holds = fc.property(scores, (eighths) => {
      const mean = eighths.reduce((total, count) => total + count / 8, 0) / eighths.length;
      const { low, high } = bettingInterval(eighths.map((count) => count / 8));
      return low <= mean && mean <= high;
    });
    fc.assert(holds, { seed: 1, numRuns: 200 });
  });

  it.each([0, 0.3, 1])('cover the true rate when probes correlate at %f', (correlation) => {
    const { covered, width } = coverage({ rate: 0.9, correlation, cases: 20 }, 300);
    expect(covered).toBeGreaterThanOrEqual(0.95);
    expect(width).toBeLessThan(0.5);
  });
});

describe('the sign-flip test', () => {
  it.each(MCNEMAR)("is McNemar's for %i gains and %i losses", (gains, losses, p) => {
    expect(signFlipTest([...Array(gains).fill(1), ...Array(losses).fill(-1), 0, 0])).toBeCloseTo(p, 9);
  });

  it('agrees with trying every sign', () => {
    const agrees = fc.property(fc.array(fc.integer({ min: -6, max: 6 }), { maxLength: 9 }), (differences) => {
      const totals = differences.reduce((sums, one) => sums.flatMap((sum) => [sum + one, sum - one]), [0]);
      const asExtreme = totals.filter((total) => Math.abs(total) >= Math.abs(totals[0]));
      expect(signFlipTest(differences)).toBeCloseTo(asExtreme.length / totals.length, 12);
    });
    fc.assert(agrees, { seed: 1, numRuns: 200 });
  });
});

describe('latency', () => {
  it.each([
    [[7], 7],
    [[3, 1, 2], 3],
    [countTo(10), 10],
    [countTo(19), 19],
    [countTo(20), 19],
    [countTo(21), 20],
    [countTo(60).reverse(), 57],
    [countTo(100), 95],
    [[120, 80, 80, 3000, 95, 110, 80, 101], 3000],
  ])('has a nearest-rank p95 (%#)', (values, p95) => {
    expect(nearestRankP95(values)).toBe(p95);
  });

  it('has a median between the two middle values', () => {
    expect([median([9, 1, 2]), median([9, 1, 2, 4])]).toEqual([2, 3]);
  });
});
