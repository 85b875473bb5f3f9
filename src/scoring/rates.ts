import { groupBy } from '../base/collections.js';
import { meanBy, shareOf, sum, sumBy } from '../base/numbers.js';
import { type ArmSummary, type Rate, type Rates, type Slice, SPLITS, type Split } from '../core/results/arm-summary.js';
import type { ProbeResult, Summary } from '../core/results/summary.js';
import { CODE_LINE, OUTCOMES, type Outcome, probeGroup } from '../core/task.js';
import type { CaseRecord } from '../journal/records.js';
import type { ScoredTrial } from './scored-trials.js';
import { bettingInterval, clopperPearson } from './stats/intervals.js';
import { likelyInterval } from './stats/likely.js';
import { signFlipTest } from './stats/sign-flip.js';

export type Unit = Summary['unit'];

/** A graded probe and the independent draw that it belongs to. Repeats of a case or a question share one. */
export interface DrawnProbe {
  probe: ProbeResult;
  draw: string;
}

/** Cases that ask the same questions of one transcript, as in two runs with one seed, share a key. */
function caseKey({ transcriptHash, probes }: CaseRecord): string {
  return `${transcriptHash} ${probes[0]?.question}`;
}

export function observe(trials: readonly ScoredTrial[], unit: Unit): DrawnProbe[] {
  return trials.flatMap(({ probes, source }) => {
    const key = caseKey(source);
    return probes.map((probe) => ({ probe, draw: unit === 'case' ? key : probe.question }));
  });
}

export function isCorrect({ probe }: DrawnProbe): boolean {
  return probe.outcome === 'correct';
}

export function estimateRate<T extends Pick<DrawnProbe, 'draw'> & Partial<DrawnProbe>>(
  items: readonly T[],
  unit: Unit,
  counts: (item: T) => boolean,
): Rate | null {
  if (items.length === 0) return null;
  const score = (item: T): number => Number(counts(item));
  const draws = [...groupBy(items, ({ draw }) => draw).values()];
  const clusters = draws.map((draw) => ({ count: sumBy(draw, score), total: draw.length }));
  // A case that was asked twice holds no more questions than it did once.
  const askedOnce = draws.map((draw) => {
    const total = new Set(draw.map(({ probe }, index) => probe?.id ?? index)).size;
    return { count: (sumBy(draw, score) * total) / draw.length, total };
  });
  const means = clusters.map(({ count, total }) => count / total);
  const rate = meanBy(means, Number);
  const { low, high } = unit === 'case' ? bettingInterval(means) : clopperPearson(sum(means), means.length);
  // One case says nothing of how cases differ, and the range over questions is exact already.
  const likely = unit === 'case' && clusters.length > 1 ? likelyInterval(askedOnce) : { low, high };
  return {
    count: sumBy(clusters, ({ count }) => count),
    total: items.length,
    rate,
    low,
    high,
    likelyLow: Math.max(low, Math.min(rate, likely.low)),
    likelyHigh: Math.min(high, Math.max(rate, likely.high)),
  };
}

const WELL_FORMED: readonly Outcome[] = ['correct', 'wrong', 'abstained'];

export function estimateRates(observations: readonly DrawnProbe[], unit: Unit): Rates | null {
  const recallOf = (keep: (probe: ProbeResult) => boolean): Rate | null =>
    estimateRate(
      observations.filter(({ probe }) => keep(probe)),
      unit,
      isCorrect,
    );
  const correct = recallOf(() => true);
  const valid = estimateRate(observations, unit, ({ probe }) => WELL_FORMED.includes(probe.outcome));
  const confabulation = estimateRate(observations, unit, ({ probe }) => probe.outcome === 'wrong');
  if (!correct || !valid || !confabulation) return null;
  return {
    correct,
    valid,
    recall: recallOf(({ kind }) => kind !== 'guard'),
    exact: recallOf(({ kind }) => kind === 'exact'),
    gist: recallOf(({ kind }) => kind === 'gist'),
    guard: recallOf(({ kind }) => kind === 'guard'),
    confabulation,
  };
}

export function tally(probes: readonly ProbeResult[]): Record<Outcome, number> {
  const counts = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<Outcome, number>;
  for (const { outcome } of probes) counts[outcome]++;
  return counts;
}

/** Compares two finished arms; null unless they were asked the same questions about the same transcripts. */
export function compareWithText(
  arm: readonly DrawnProbe[],
  text: readonly DrawnProbe[],
  unit: Unit,
): ArmSummary['versusText'] {
  const isPaired =
    arm.length === text.length && arm.every(({ probe }, index) => probe.case === text[index]?.probe.case);
  if (!isPaired || arm.length === 0) return null;
  const gains = arm.map((own, index) => ({
    draw: own.draw,
    gain: Number(isCorrect(own)) - Number(text[index]?.probe.outcome === 'correct'),
  }));
  const differences = [...groupBy(gains, ({ draw }) => draw).values()].map((draw) => sumBy(draw, ({ gain }) => gain));
  return {
    difference: sum(differences) / arm.length,
    p: signFlipTest(differences),
    test: unit === 'question' && differences.length === arm.length ? 'McNemar' : 'sign-flip',
  };
}

const DEPTHS = ['0-25%', '25-50%', '50-75%', '75-100%'];

// Pruning keeps the first 300 characters of a result, and a summariser is shown the first 2,000.
const OFFSETS = [
  { below: 300, name: '0-299' },
  { below: 2000, name: '300-1999' },
  { below: Infinity, name: '2000+' },
];

const VALUE_OF: Record<Split, (probe: ProbeResult) => string | undefined> = {
  shape: probeGroup,
  role: ({ place }) => place?.role,
  depth: ({ place }) => place && DEPTHS[Math.min(DEPTHS.length - 1, Math.floor(place.depth * DEPTHS.length))],
  offset: ({ place }) => place && OFFSETS.find(({ below }) => place.offset < below)?.name,
  rounds: ({ place }) => place?.rounds?.toString(),
  page: ({ spot }) => spot && String(spot.page),
  broken: ({ spot }) => spot && (spot.broken ? 'across rows' : 'in one row'),
};

export function survivalShare(probes: readonly ProbeResult[]): number | null {
  return shareOf(probes.filter(({ kind }) => kind === 'exact').map(({ present }) => present));
}

/** Recall and survival by each property of a probe. Without a `unit` the arm is not scored, and has survival only. */
export function splitRecall(observations: readonly DrawnProbe[], unit: Unit | null): Record<Split, Slice[]> {
  const slicesOf = (split: Split): Slice[] =>
    [...groupBy(observations, ({ probe }) => VALUE_OF[split](probe))]
      .map(([value, group]) => ({
        value,
        probes: group.length,
        recall: unit && estimateRate(group, unit, isCorrect),
        survival: survivalShare(group.map(({ probe }) => probe)),
      }))
      .sort((a, b) => a.value.localeCompare(b.value, 'en', { numeric: true }));
  return Object.fromEntries(SPLITS.map((split) => [split, slicesOf(split)])) as Record<Split, Slice[]>;
}

/** Of the lines of code that are otherwise right, how many have the right indentation. */
export function indentationRate(observations: readonly DrawnProbe[], unit: Unit): Rate | null {
  const lines = observations.filter(({ probe }) => probeGroup(probe) === CODE_LINE && probe.outcome === 'correct');
  const indentation = (line: string): string => line.slice(0, line.length - line.trimStart().length);
  return estimateRate(lines, unit, ({ probe }) => indentation(probe.given) === indentation(probe.expected));
}
