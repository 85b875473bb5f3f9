import { sumBy } from '../../base/numbers.js';
import type { Interval } from './intervals.js';

/** The probes of one case: `count` of `total`. */
export interface Cluster {
  count: number;
  total: number;
}

const Z = 1.96;

/** The correlation that is assumed until the run shows its own, and how many cases with a miss the assumption is worth. */
const PRIOR = { correlation: 0.3, cases: 8 };

/** Above the prior, so that a planned run has room for cases that differ more, or a gap that narrows. */
const PLANNING_CORRELATION = 0.6;

/** The correlation of probes within a case, by the method of moments, drawn toward the prior while misses are few. */
function estimateCorrelation(clusters: readonly Cluster[], share: number): number {
  const pairs = sumBy(clusters, ({ total }) => total * (total - 1));
  const variance = share * (1 - share);
  if (clusters.length < 2 || pairs === 0 || variance === 0) return PRIOR.correlation;
  const spread =
    (sumBy(clusters, ({ count, total }) => (count - share * total) ** 2) * clusters.length) / (clusters.length - 1);
  const observed = Math.min(1, Math.max(0, (spread / variance - sumBy(clusters, ({ total }) => total)) / pairs));
  const informative = clusters.filter(({ count, total }) => (share > 0.5 ? count < total : count > 0)).length - 1;
  const shrunk = (informative * observed + PRIOR.cases * PRIOR.correlation) / (informative + PRIOR.cases);
  return Math.max(observed, shrunk);
}

/** A 95% Agresti-Coull interval on the effective sample size: the probes, divided by Kish's design effect. */
export function likelyInterval(clusters: readonly Cluster[]): Interval {
  const probes = sumBy(clusters, ({ total }) => total);
  const share = sumBy(clusters, ({ count }) => count) / probes;
  const size = sumBy(clusters, ({ total }) => total ** 2) / probes;
  return agrestiCoull(share, probes / (1 + (size - 1) * estimateCorrelation(clusters, share)));
}

/** The likely interval that a run of this size would give, for planning one. */
export function projectedInterval(share: number, { cases, probes }: { cases: number; probes: number }): Interval {
  return agrestiCoull(share, (cases * probes) / (1 + (probes - 1) * PLANNING_CORRELATION));
}

function agrestiCoull(share: number, effective: number): Interval {
  const adjusted = effective + Z ** 2;
  const centre = (share * effective + Z ** 2 / 2) / adjusted;
  const margin = Z * Math.sqrt((centre * (1 - centre)) / adjusted);
  return { low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}
