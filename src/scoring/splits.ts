import { groupBy } from '../base/collections.js';
import { shareOf } from '../base/numbers.js';
import { type ProbeResult, type Slice, SPLITS, type Split } from '../core/summary.js';
import { familyOf } from '../core/task.js';
import { isCorrect, type Observation, rateOf, type Unit } from './rates.js';

const DEPTHS = ['0-25%', '25-50%', '50-75%', '75-100%'];

// Pruning keeps the first 300 characters of a result, and a summariser is shown the first 2,000.
const OFFSETS = [
  { below: 300, name: '0-299' },
  { below: 2000, name: '300-1999' },
  { below: Infinity, name: '2000+' },
];

const VALUE_OF: Record<Split, (probe: ProbeResult) => string | undefined> = {
  shape: familyOf,
  role: ({ place }) => place?.role,
  depth: ({ place }) => place && DEPTHS[Math.min(DEPTHS.length - 1, Math.floor(place.depth * DEPTHS.length))],
  offset: ({ place }) => place && OFFSETS.find(({ below }) => place.offset < below)?.name,
  page: ({ spot }) => spot && String(spot.page),
  broken: ({ spot }) => spot && (spot.broken ? 'across rows' : 'in one row'),
};

export function survivalOf(probes: readonly ProbeResult[]): number | null {
  return shareOf(probes.filter(({ kind }) => kind === 'exact').map(({ present }) => present));
}

/** Recall and survival by each property of a probe. Without a `unit` the arm is not scored, and has survival only. */
export function splitsOf(observations: readonly Observation[], unit: Unit | null): Record<Split, Slice[]> {
  const slicesOf = (split: Split): Slice[] =>
    [...groupBy(observations, ({ probe }) => VALUE_OF[split](probe))]
      .map(([value, group]) => ({
        value,
        probes: group.length,
        recall: unit && rateOf(group, unit, isCorrect),
        survival: survivalOf(group.map(({ probe }) => probe)),
      }))
      .sort((a, b) => a.value.localeCompare(b.value, 'en', { numeric: true }));
  return Object.fromEntries(SPLITS.map((split) => [split, slicesOf(split)])) as Record<Split, Slice[]>;
}
