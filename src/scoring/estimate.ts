import { sumBy } from '../base/numbers.js';
import type { CostRange } from '../core/model.js';
import type { Summary } from '../core/summary.js';
import type { ScoredTrial } from './scored-trials.js';

export type Estimate = NonNullable<Summary['estimate']>;
type Scenario = keyof CostRange;

/** A trial, and how many like it a run takes in each case. */
export interface WeightedTrial {
  trial: ScoredTrial;
  times: CostRange;
}

export function range(value: (which: Scenario) => number): CostRange {
  return { least: value('least'), typical: value('typical'), greatest: value('greatest') };
}

export function estimate(shares: readonly WeightedTrial[]): Estimate {
  const consulted = [
    ...new Map(
      shares.flatMap(({ trial }) => trial.record?.consulted.map((one) => [one.id, one] as const) ?? []),
    ).values(),
  ];
  const over = (which: Scenario, perTrial: (trial: ScoredTrial) => number): number =>
    sumBy(shares, ({ trial, times }) => {
      const rounds = trial.record?.shown?.refetch && which !== 'least' ? 2 : 1;
      return times[which] * rounds * perTrial(trial);
    });
  const inputOf = ({ record, source }: ScoredTrial): number =>
    sumBy(
      record?.requests ?? [],
      ({ promptTokens }) => promptTokens + (record?.shown?.tokens.total ?? source.textTokens),
    );
  const isPriced = shares.every(({ trial }) => trial.record?.estimate) && consulted.every((one) => one.estimate);
  const usd = (which: Scenario): number =>
    over(which, ({ record }) => record?.estimate?.[which] ?? 0) + sumBy(consulted, (one) => one.estimate?.[which] ?? 0);
  return {
    calls: range((which) => Math.round(over(which, ({ exchanges }) => exchanges.length)) + consulted.length),
    inputTokens: range((which) => Math.round(over(which, inputOf)) + sumBy(consulted, ({ tokens }) => tokens)),
    usd: isPriced ? range(usd) : null,
  };
}

export function estimateSweep(trials: readonly ScoredTrial[]): Estimate {
  return estimate(trials.map((trial) => ({ trial, times: range(() => 1) })));
}
