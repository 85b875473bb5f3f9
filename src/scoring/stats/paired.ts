import type { Interval } from './intervals.js';

const Z = 1.96;

/**
 * The share of pairs in which something happened on the first side, less that for the second, with Bonett and Price's
 * 95% interval. That adds one pair in each direction, so it keeps a width when no pair differs.
 */
export function pairedDifference(pairs: readonly (readonly [boolean, boolean])[]): Interval & { mean: number } {
  const gains = pairs.filter(([first, second]) => first && !second).length;
  const losses = pairs.filter(([first, second]) => second && !first).length;
  const size = pairs.length + 2;
  const centre = (gains - losses) / size;
  const margin = Z * Math.sqrt(((gains + losses + 2) / size - centre ** 2) / size);
  const mean = (gains - losses) / pairs.length;
  return {
    mean,
    low: Math.max(-1, Math.min(mean, centre - margin)),
    high: Math.min(1, Math.max(mean, centre + margin)),
  };
}
