import { countTo } from '../../base/collections.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { LadderStep } from '../../core/results/summary.js';
import type { CaseSlot } from '../../journal/records.js';

/** A failure rate that an arm has to be shown to stay under. */
export interface Criterion {
  name: string;
  limit: number;
  /** That of the other shapes, where a shape may have its own. */
  commonLimit?: number;
  /** How many probes of a trial bear on it. */
  probes: number;
}

export interface LadderRules {
  criteria: readonly Criterion[];
  alpha: number;
  trialsPerArm: number;
  totalTrials: number;
}

export interface Evidence {
  /** The share of probes that an arm's trial failed, per criterion; undefined while it is unanswered. */
  failures(arm: string, trial: number): readonly number[] | undefined;
  /** Whether the pages of an arm's first `trials` trials reached the model. */
  delivered(arm: string, trials: number): boolean;
  /** Whether they cost less input than text would; undefined while the bill is not in. */
  saves(arm: string, trials: number): boolean | undefined;
}

/** What the last step needs in order to go on: its bill, or its next trials, of which `fewest` could settle it. */
export type Need = { for: 'bill' } | { for: 'trials'; fewest: number; room: number };

export interface LadderResult {
  verdict: 'certified' | 'none' | 'undecided';
  steps: LadderStep[];
  need?: Need;
}

/** Text cases that `certify` runs first, and cases per arm that it also sends as text for the bill. */
export const CONTROL_CASES = 4;

const LEAST_BET = 0.9;
const WARM_UP_TRIALS = CONTROL_CASES;
// Screening drifts down for an arm that fails less than this share of its limit, and up for the rest.
const SCREEN_SHARE = 0.75;
// A screening total can equal its threshold exactly, and rounding must not decide which side it falls on.
const TOLERANCE = 1e-9;

/** One criterion's two running totals. */
export class CriterionTest {
  screen = 0;
  logWealth = 0;
  passed = false;

  /** Any fixed bet up to 1 keeps the guarantee. Under a tight limit failures have to be rare, so a larger one pays. */
  readonly #bet: number;
  /** The share of failures at which the screen stands still. */
  readonly #allowance: number;

  constructor(readonly criterion: Criterion) {
    const { limit, commonLimit = limit } = criterion;
    // A shape's limit is widened because it often fails, so it gets a small bet, and no more margin than the others.
    const isWidened = limit > commonLimit;
    this.#bet = isWidened ? 1 - limit : Math.max(LEAST_BET, 1 - limit);
    this.#allowance = isWidened ? limit - (1 - SCREEN_SHARE) * commonLimit : SCREEN_SHARE * limit;
  }

  /** Once there is a stake, bets that the criterion holds. If it does not, the wealth cannot grow on average. */
  add(failed: number, stake: number | null): void {
    this.screen += failed - this.#allowance;
    if (stake === null || this.passed) return;
    this.logWealth += this.#logReturn(failed);
    this.passed = this.logWealth >= -Math.log(stake);
  }

  get doubt(): number {
    return this.screen / (1 + 2 / this.criterion.probes);
  }

  evidence(stake: number | null): number {
    return this.passed ? 1 : stake === null ? 0 : this.logWealth / -Math.log(stake);
  }

  flawlessTrialsToPass(stake: number): number {
    return this.passed ? 0 : Math.ceil((-Math.log(stake) - this.logWealth) / this.#logReturn(0));
  }

  #logReturn(failed: number): number {
    return Math.log(1 - this.#bet + (this.#bet * (1 - failed)) / (1 - this.criterion.limit));
  }
}

/** The trials that a flawless arm needs for a certificate at this stake. */
export function flawlessTrials(criteria: readonly Criterion[], stake: number): number {
  return (
    WARM_UP_TRIALS + Math.max(...criteria.map((criterion) => new CriterionTest(criterion).flawlessTrialsToPass(stake)))
  );
}

interface ArmAttempt {
  arm: string;
  criteria: readonly Criterion[];
  /** The stake on offer. */
  stake: number;
  maxTrials: number;
}

function highest(scores: readonly CriterionTest[], value: (score: CriterionTest) => number): CriterionTest {
  return scores.reduce((best, score) => (value(score) > value(best) ? score : best));
}

function testArm(
  { arm, criteria, stake, maxTrials }: ArmAttempt,
  evidence: Evidence,
): { step: LadderStep; need?: Need } {
  const scores = criteria.map((criterion) => new CriterionTest(criterion));
  const step: LadderStep = {
    arm,
    outcome: 'undecided',
    trials: 0,
    stake: null,
    stakedAfter: null,
    weakest: null,
    evidence: [],
    doubt: [],
  };
  const end = (outcome: LadderStep['outcome']): { step: LadderStep } => ({
    step: { ...step, outcome: evidence.delivered(arm, step.trials) ? outcome : 'notDelivered' },
  });

  while (step.trials < maxTrials) {
    const failures = evidence.failures(arm, step.trials + 1);
    if (failures === undefined) {
      const fewest =
        step.stake === null
          ? Math.max(1, WARM_UP_TRIALS - step.trials)
          : Math.max(...scores.map((score) => score.flawlessTrialsToPass(stake)));
      return { step, need: { for: 'trials', fewest, room: maxTrials - step.trials } };
    }
    step.trials++;
    for (const [index, score] of scores.entries()) score.add(failures[index] ?? 1, step.stake);

    const mostDoubted = highest(scores, (score) => score.doubt);
    const leastProven = highest(scores, (score) => -score.evidence(step.stake));
    const isDropped = mostDoubted.doubt >= 1 - TOLERANCE;
    step.evidence.push(leastProven.evidence(step.stake));
    step.doubt.push(mostDoubted.doubt);
    step.weakest = (isDropped || step.stake === null ? mostDoubted : leastProven).criterion.name;
    if (scores.every((score) => score.passed)) return end(evidence.saves(arm, step.trials) ? 'certified' : 'noSaving');
    if (isDropped) return end('dropped');

    if (step.stake === null && step.trials >= WARM_UP_TRIALS && mostDoubted.screen <= TOLERANCE) {
      // No bet has been placed yet, so an arm turned away here uses up none of alpha.
      const saves = evidence.saves(arm, step.trials);
      if (saves === undefined) return { step, need: { for: 'bill' } };
      if (!saves || !evidence.delivered(arm, step.trials)) return end('noSaving');
      step.stake = stake;
      step.stakedAfter = step.trials;
    }
  }
  return end('undecided');
}

/**
 * Walks the arms in order until one is certified. The stakes add up to at most alpha, which bounds the chance of
 * certifying any arm that breaks a limit. The result depends only on each arm's trials in their own order.
 */
export function walkLadder(arms: readonly string[], rules: LadderRules, evidence: Evidence): LadderResult {
  const steps: LadderStep[] = [];
  let alphaLeft = rules.alpha;
  let trialsLeft = rules.totalTrials;
  for (const [index, arm] of arms.entries()) {
    if (trialsLeft === 0) return { verdict: 'undecided', steps };
    const stake = index === arms.length - 1 ? alphaLeft : alphaLeft / 2;
    const maxTrials = Math.min(rules.trialsPerArm, trialsLeft);
    const { step, need } = testArm({ arm, criteria: rules.criteria, stake, maxTrials }, evidence);
    steps.push(step);
    if (need) return { verdict: 'undecided', steps, need };
    if (step.outcome === 'certified') return { verdict: 'certified', steps };
    alphaLeft -= step.stake ?? 0;
    trialsLeft -= step.trials;
  }
  const allRejected = steps.every(({ outcome }) => outcome === 'dropped' || outcome === 'noSaving');
  return { verdict: allRejected ? 'none' : 'undecided', steps };
}

export const MAX_TRIALS_AHEAD = 8;

/** How many trials to keep outstanding: few at first and few near a drop, since those past the last one are wasted. */
export function trialsAhead({ fewest, room }: Need & { for: 'trials' }, step: LadderStep): number {
  const beforeDrop = Math.ceil(MAX_TRIALS_AHEAD * (1 - Math.max(0, step.doubt.at(-1) ?? 0)));
  return Math.min(beforeDrop, 1 + Math.floor(step.trials / 4), step.stake === null ? room : fewest, room);
}

export function controlSlots(): CaseSlot[] {
  return countTo(CONTROL_CASES).map((number) => ({ case: `control-${number}`, arms: [TEXT_ARM] }));
}
