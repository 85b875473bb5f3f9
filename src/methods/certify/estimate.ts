import type { CostRange } from '../../core/model.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { Certification } from '../../core/summary.js';
import { type Estimate, estimate, range, type Share } from '../../scoring/estimate.js';
import type { ScoredTrial } from '../../scoring/scored-trials.js';
import { flawlessTrials, MAX_TRIALS_AHEAD } from './ladder.js';
import { CONTROL_CASES } from './schedule.js';

// An arm that fails every probe is dropped after 2 trials; one that is plainly too dense after about 4.
const FEWEST_TO_DROP = 2;

const USUAL_TO_DROP = 4;

// A good arm still slips now and then.
const USUAL_OVER_FLAWLESS = 1.25;

/**
 * Least: every arm fails at once. Typical: the cheaper half is dropped and the next arm certified. Greatest: the trial
 * limit is used up on the dearest arms, and every arm takes a stake.
 */
export function estimateCertify(plan: Certification, samplesOf: (arm: string) => ScoredTrial[]): Estimate {
  const { ladder, limits, criteria } = plan;
  const middle = Math.floor(ladder.length / 2);
  const toCertify = Math.min(limits.trialsPerArm, USUAL_OVER_FLAWLESS * flawlessTrials(criteria, limits.alpha / 2));
  const armTrials = (index: number): CostRange => {
    const leftByDearerArms = limits.totalTrials - (ladder.length - 1 - index) * limits.trialsPerArm;
    return {
      least: FEWEST_TO_DROP,
      typical: index < middle ? USUAL_TO_DROP : index === middle ? toCertify : 0,
      greatest: Math.max(0, Math.min(limits.trialsPerArm, leftByDearerArms)) + MAX_TRIALS_AHEAD,
    };
  };
  const textRounds: CostRange = { least: 1, typical: 2, greatest: 1 + ladder.length };
  const spread = (arm: string, trials: CostRange): Share[] =>
    samplesOf(arm).map((trial, _, all) => ({ trial, times: range((which) => trials[which] / all.length) }));
  if (ladder.length === 0) return estimate([]);
  return estimate([
    ...spread(
      TEXT_ARM,
      range((which) => textRounds[which] * CONTROL_CASES),
    ),
    ...ladder.flatMap((arm, index) => spread(arm, armTrials(index))),
  ]);
}
