import { sum } from '../../base/numbers.js';

export interface Interval {
  low: number;
  high: number;
}

const TAIL = 0.025;

// Small stakes suit many noisy cases; the full stake suits few or uniform ones, which is the usual run.
const BETS = [0.02, 0.05, 0.1, 0.2, 0.35, 0.55, 0.8]
  .map((bet) => ({ bet, weight: 0.5 / 7 }))
  .concat({ bet: 1, weight: 0.5 });

/** The greatest mean from 0 to 1 that is ruled out, where every smaller one is too. */
function greatestRuledOut(isRuledOut: (mean: number) => boolean): number {
  let low = 0;
  let high = 1;
  for (let step = 0; step < 44; step++) {
    const middle = (low + high) / 2;
    if (isRuledOut(middle)) low = middle;
    else high = middle;
  }
  return low;
}

function bettingLowerBound(scores: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const score of scores) counts.set(score, (counts.get(score) ?? 0) + 1);
  const tally = [...counts];
  const wealth = (mean: number, bet: number): number =>
    Math.exp(sum(tally.map(([score, count]) => count * Math.log(1 - bet + (bet * score) / mean))));
  return greatestRuledOut((mean) => sum(BETS.map(({ bet, weight }) => weight * wealth(mean, bet))) >= 1 / TAIL);
}

/**
 * A 95% interval for the mean of independent scores from 0 to 1, whatever their distribution: the means against which
 * a mix of fixed bets does not multiply its money by 40.
 */
export function bettingInterval(scores: readonly number[]): Interval {
  return { low: bettingLowerBound(scores), high: 1 - bettingLowerBound(scores.map((score) => 1 - score)) };
}

/** The exact lower bound on a chance that gave `successes` in `trials`, wrong with probability `tail`. */
export function binomialLowerBound(successes: number, trials: number, tail: number): number {
  return successes === 0 ? 0 : greatestRuledOut((chance) => atLeast(successes, trials, chance) <= tail);
}

/** Clopper-Pearson at 95%. A fractional count, from repeated questions, is rounded outward. */
export function clopperPearson(successes: number, trials: number): Interval {
  return {
    low: binomialLowerBound(Math.floor(successes), trials, TAIL),
    high: 1 - binomialLowerBound(trials - Math.ceil(successes), trials, TAIL),
  };
}

/** Summed in logarithms, since a single term underflows from about a thousand trials. */
function atLeast(successes: number, trials: number, chance: number): number {
  const logOdds = Math.log1p(-chance) - Math.log(chance);
  let logTerm = trials * Math.log(chance);
  let total = 0;
  for (let count = trials; count >= successes; count--) {
    total += Math.exp(logTerm);
    logTerm += Math.log(count / (trials - count + 1)) + logOdds;
  }
  return total;
}
