import { groupBy } from '../base/collections.js';
import { meanBy, sumBy } from '../base/numbers.js';
import type { CostRange } from '../core/model.js';
import type { Estimate } from '../core/results/summary.js';
import { scaleInput, textScale } from '../models/text-tokens.js';
import type { Note } from '../wording/notes.js';
import type { ScoredTrial } from './scored-trials.js';

type EstimateLevel = keyof CostRange;

/** A limit that we offer leaves room for replies, or a search, this much longer than usual. */
export const LIMIT_OVER_TYPICAL = 2;

/** A trial, and how many like it a run takes in each case. */
interface WeightedTrial {
  trial: ScoredTrial;
  times: CostRange;
}

export function range(value: (which: EstimateLevel) => number): CostRange {
  return { least: value('least'), typical: value('typical'), greatest: value('greatest') };
}

/** `count` trials of one arm, taken to be like its `samples` in equal shares. */
export function spreadOver(samples: readonly ScoredTrial[], count: CostRange): WeightedTrial[] {
  return samples.map((trial) => ({ trial, times: range((which) => count[which] / samples.length) }));
}

/** Arms share calls to compacting models, so those count once each, times `consultedTimes`. */
export function estimate(shares: readonly WeightedTrial[], consultedTimes = 1): Estimate {
  const consulted = [
    ...new Map(
      shares.flatMap(({ trial }) =>
        (trial.record?.consulted ?? []).flatMap((one) =>
          trial.ledger.settled(one.id) ? [] : [[one.id, one] as const],
        ),
      ),
    ).values(),
  ];
  const over = (which: EstimateLevel, perTrial: (trial: ScoredTrial) => number): number =>
    sumBy(shares, ({ trial, times }) => {
      const rounds = trial.record?.shown?.refetch && which !== 'least' ? 2 : 1;
      return times[which] * rounds * perTrial(trial);
    });
  const inputOf = (which: EstimateLevel, { record, source, ledger }: ScoredTrial): number =>
    sumBy(record?.requests ?? [], ({ promptTokens }) =>
      scaleInput(
        { ...(record?.shown?.tokens ?? { total: source.textTokens }), prompt: promptTokens },
        textScale(ledger.manifest.protocol.model, which),
      ),
    );
  const isPriced =
    shares.every(({ trial }) => trial.record?.estimate && !trial.ledger.manifest.unpriced?.length) &&
    consulted.every((one) => one.estimate);
  const usd = (which: EstimateLevel): number =>
    over(which, ({ record }) => record?.estimate?.[which] ?? 0) +
    consultedTimes * sumBy(consulted, (one) => one.estimate?.[which] ?? 0);
  return {
    calls: range((which) =>
      Math.round(over(which, ({ exchanges }) => exchanges.length) + consultedTimes * consulted.length),
    ),
    inputTokens: range((which) =>
      Math.round(
        over(which, (trial) => inputOf(which, trial)) + consultedTimes * sumBy(consulted, ({ tokens }) => tokens),
      ),
    ),
    usd: isPriced ? range(usd) : null,
    limitUsd:
      Math.min(usd('greatest'), LIMIT_OVER_TYPICAL * usd('typical')) +
      shares.reduce((most, { trial }) => Math.max(most, trial.record?.reserveUsd ?? 0), 0),
  };
}

/** `planned` is the trials of each arm. A dry run that was stopped is scaled up to them, if it reached every arm. */
export function estimateSweep(
  trials: readonly ScoredTrial[],
  arms: readonly string[],
  planned: number,
): Estimate | null {
  const measured = trials.filter(({ record }) => record);
  const byArm = groupBy(measured, ({ arm }) => arm);
  if (planned > 0 && arms.some((arm) => !byArm.has(arm))) return null;
  const count = range(() => planned);
  const shares = [...byArm.values()].flatMap((own) => spreadOver(own, count));
  return estimate(shares, (byArm.size * planned) / measured.length || 1);
}

/** A note for a dry run that measured fewer trials than it planned. */
export function partialDryRunNotes(trials: readonly ScoredTrial[], planned: number): Note[] {
  const measured = trials.filter(({ record }) => record).length;
  return measured < planned ? [{ code: 'partialDryRun', measured, planned }] : [];
}

/** What the trials that are still to be sent would take. One that is not packed yet is taken to be like its arm's first. */
export function estimateLeft(trials: readonly ScoredTrial[]): Estimate | null {
  const packed = trials.filter(({ record }) => record);
  const firsts = new Map(packed.toReversed().map((trial) => [trial.arm, trial]));
  const owed = trials.filter((trial) => trial.ledger.hasCallToMake(trial));
  const weighted = owed.flatMap((own) => {
    const trial = own.record ? own : (firsts.get(own.arm) ?? packed[0]);
    const share = own.record ? meanBy(own.exchanges, ({ final }) => Number(!final)) : 1;
    return trial ? [{ trial, times: range(() => share) }] : [];
  });
  return weighted.length < owed.length ? null : estimate(weighted);
}
