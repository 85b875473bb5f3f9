import { meanBy } from '../../base/numbers.js';
import type { CriterionResult } from '../../core/results/recheck.js';
import type { Criterion } from '../certify/ladder.js';

/** What one case came to. */
export interface Observation {
  /** The share of its probes that failed, per criterion. */
  failures: readonly number[];
  /** A timeout may be the provider's doing, so it counts against `intact` and never toward `broken`. */
  timedOut: boolean;
}

/** How many cases are asked as text before a limit is called broken. */
export const TEXT_CASES = 4;

// The shares of its wealth that each bettor puts on a broken limit. Small ones suit probes that fail together.
const ALARM_BETS = [0.3, 0.5, 0.7];
// Hashes are the first to go when a model reads less well, so their criterion takes this share of the false alarms.
const FIRST_TO_FAIL = { shape: 'hex', share: 0.5 };
// A high bet clears a sound model soonest. It is below 1, so that one failed case cannot zero the e-value.
const CLEARING_BET = 0.95;
const MOST_AHEAD = 4;
const CASES_OVER_FLAWLESS = 4;
const LEAST_CASE_LIMIT = 40;

/** The failure rate that `intact` rules out: three times the limit, or halfway from it to 100% if that is less. */
export function ruledOutRate(limit: number): number {
  return Number(Math.min(3 * limit, (1 + limit) / 2).toPrecision(12));
}

type ShapedCriterion = Criterion & { shape?: string };

/** A criterion's share of alpha for an alarm. The shares add up to 1. */
function alarmShare(criterion: ShapedCriterion, all: readonly ShapedCriterion[]): number {
  if (criterion.shape === FIRST_TO_FAIL.shape) return FIRST_TO_FAIL.share;
  const others = all.filter(({ shape }) => shape !== FIRST_TO_FAIL.shape).length;
  return (others < all.length ? 1 - FIRST_TO_FAIL.share : 1) / others;
}

/** Two bets on one criterion: that its limit is broken, and that it fails less often than `ruledOutRate`. */
class CriterionBets {
  /** The mean wealth of the bettors on a broken limit. While the limit holds, it cannot grow on average. */
  alarm = 1;
  readonly #bettors = ALARM_BETS.map((bet) => ({ bet, wealth: 1 }));
  readonly #ruledOut: number;
  readonly #flawlessReturn: number;
  /** The log of the factor by which the bet on a sound model has yet to grow. */
  #toClear: number;

  constructor(
    private readonly limit: number,
    alpha: number,
    private readonly alarmAlpha: number,
  ) {
    this.#ruledOut = ruledOutRate(limit);
    this.#flawlessReturn = this.#logReturn(0);
    this.#toClear = -Math.log(alpha);
  }

  add(failed: number, timedOut: boolean): void {
    const overLimit = (timedOut ? 0 : failed) / this.limit;
    for (const bettor of this.#bettors) bettor.wealth *= 1 - bettor.bet + bettor.bet * overLimit;
    this.alarm = meanBy(this.#bettors, ({ wealth }) => wealth);
    if (this.#toClear > 0) this.#toClear -= this.#logReturn(failed);
  }

  get result(): CriterionResult {
    return this.alarm >= 1 / this.alarmAlpha ? 'broken' : this.#toClear > 0 ? 'open' : 'cleared';
  }

  /** The flawless cases that it still needs. At 0 it is cleared for good. */
  get casesToClear(): number {
    return Math.max(0, Math.ceil(this.#toClear / this.#flawlessReturn));
  }

  #logReturn(failed: number): number {
    return Math.log(1 - CLEARING_BET + (CLEARING_BET * (1 - failed)) / (1 - this.#ruledOut));
  }
}

/**
 * The sequential test of a recheck. Any one criterion can raise the alarm, so they share alpha. `intact` needs them all,
 * so each has the whole of it. Both bounds are Ville's inequality, and hold for any correlation within a case.
 */
export class RecheckTest {
  cases = 0;
  /** The cases after which a recheck gives up. */
  readonly caseLimit: number;
  readonly #bets: CriterionBets[];

  constructor(criteria: readonly ShapedCriterion[], alpha: number) {
    this.#bets = criteria.map((one) => new CriterionBets(one.limit, alpha, alpha * alarmShare(one, criteria)));
    this.caseLimit = Math.max(LEAST_CASE_LIMIT, CASES_OVER_FLAWLESS * this.casesToClear);
  }

  add({ failures, timedOut }: Observation): void {
    this.cases++;
    for (const [index, bets] of this.#bets.entries()) bets.add(failures[index] ?? 1, timedOut);
  }

  /** In the order of the criteria. */
  get results(): CriterionResult[] {
    return this.#bets.map(({ result }) => result);
  }

  /** Undefined while it needs more cases. */
  get outcome(): 'broken' | 'intact' | 'caseLimit' | undefined {
    if (this.results.includes('broken')) return 'broken';
    if (this.casesToClear === 0) return 'intact';
    return this.cases >= this.caseLimit ? 'caseLimit' : undefined;
  }

  get casesToClear(): number {
    return Math.max(...this.#bets.map((bets) => bets.casesToClear));
  }

  /** How many cases to have outstanding: none that `intact` could do without, and one at a time while an alarm builds. */
  get casesAhead(): number {
    const isSuspect = this.#bets.some(({ alarm }) => alarm > 1);
    return Math.min(isSuspect ? 1 : MOST_AHEAD, 1 + this.cases, this.casesToClear, this.caseLimit - this.cases);
  }
}
