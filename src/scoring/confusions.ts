import { groupBy } from '../base/collections.js';
import type { ArmSummary, Confusion, ProbeResult } from '../core/summary.js';
import type { CriticalConfusion } from '../core/task.js';
import { substitutions } from './stats/substitutions.js';

type Pair = Omit<Confusion, 'count'>;

/** Stands for no source at all. */
const DEFER = '(defer)';
/** Stands for the other side when a source was only added, or only left out. */
const NOTHING = '(nothing)';

function countPairs(pairs: readonly Pair[]): Confusion[] {
  return [...groupBy(pairs, ({ expected, given }) => JSON.stringify([expected, given])).values()]
    .flatMap((same) => same.slice(0, 1).map((pair) => ({ ...pair, count: same.length })))
    .sort((a, b) => b.count - a.count);
}

export function glyphConfusions(probes: readonly ProbeResult[]): Confusion[] {
  const misread = probes.filter(({ kind, outcome, present }) => kind === 'exact' && outcome === 'wrong' && present);
  return countPairs(misread.flatMap(({ expected, given }) => substitutions(expected, given)));
}

function mistakenSources({ expected, given }: ProbeResult): Pair[] {
  const idsOf = (list: string): string[] => (list === '' ? [DEFER] : list.split(','));
  const onlyIn = (list: string, other: string): string[] => {
    const ids = idsOf(list).filter((id) => !idsOf(other).includes(id));
    return ids.length > 0 ? ids : [NOTHING];
  };
  return onlyIn(expected, given).flatMap((missed) =>
    onlyIn(given, expected).map((taken) => ({ expected: missed, given: taken })),
  );
}

export function sourceConfusions(
  probes: readonly ProbeResult[],
  critical: readonly CriticalConfusion[],
): ArmSummary['sourceConfusions'] {
  const mistakes = probes.filter(
    ({ kind, outcome }) => kind === 'select' && (outcome === 'wrong' || outcome === 'abstained'),
  );
  return countPairs(mistakes.flatMap(mistakenSources)).map((confusion) => ({
    ...confusion,
    critical: critical.some(({ expected, chosen }) => expected === confusion.expected && chosen === confusion.given),
  }));
}
