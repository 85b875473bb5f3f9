import { sum } from '../../base/numbers.js';

/**
 * The exact two-sided p-value for paired whole-number differences, if each were as likely to have had the other sign.
 * On differences of 1, 0 and -1 this is McNemar's exact test.
 */
export function signFlipTest(differences: readonly number[]): number {
  const gains = sum(differences.filter((difference) => difference > 0));
  const losses = -sum(differences.filter((difference) => difference < 0));
  // The chance of each total on the smaller side; larger totals are not needed.
  const chances = new Float64Array(Math.min(gains, losses) + 1);
  chances[0] = 1;
  for (const size of differences.map(Math.abs).filter(Boolean)) {
    for (let total = chances.length - 1; total >= 0; total--) {
      chances[total] = ((chances[total] ?? 0) + (total >= size ? (chances[total - size] ?? 0) : 0)) / 2;
    }
  }
  return Math.min(1, 2 * sum([...chances]));
}
