import { groupBy } from '../../base/collections.js';
import type { CostRange } from '../../core/model.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { ScoredArm } from '../../core/results/arm-summary.js';
import type { Certification, Estimate, LadderStep } from '../../core/results/summary.js';
import type { Ledger } from '../../journal/ledger.js';
import { summariseArm, withFrontier } from '../../scoring/arm-summary.js';
import { runBilling } from '../../scoring/delivery.js';
import { estimate, partialDryRunNotes, range, spreadOver } from '../../scoring/estimate.js';
import { tally } from '../../scoring/rates.js';
import { meanChars } from '../../scoring/scored-trials.js';
import type { Judgement } from '../method.js';
import { Certifier } from './certifier.js';
import { CONTROL_CASES, flawlessTrials, MAX_TRIALS_AHEAD } from './ladder.js';
import { targetsFor, unusableNotes } from './target.js';

// An arm that fails every probe is dropped after 2 trials; one that is plainly too dense after about 4.
const FEWEST_TO_DROP = 2;
const USUAL_TO_DROP = 4;
// A good arm still slips now and then.
const USUAL_OVER_FLAWLESS = 1.25;

function armVerdict(step: LadderStep, arm: ScoredArm): Pick<ScoredArm, 'verdict' | 'reasonCodes'> {
  if (arm.delivery.length > 0) return { verdict: 'inconclusive', reasonCodes: arm.delivery.map((code) => ({ code })) };
  if (step.outcome === 'certified') return { verdict: 'pass', reasonCodes: [] };
  if (step.outcome === 'dropped')
    return { verdict: 'fail', reasonCodes: [{ code: 'notShownSafe', criterion: step.weakest }] };
  if (step.outcome === 'noSaving') return { verdict: 'fail', reasonCodes: [{ code: 'noSaving' }] };
  return { verdict: 'inconclusive', reasonCodes: [{ code: 'undecided' }] };
}

export function judgeCertify([ledger]: readonly [Ledger, ...Ledger[]], deadlineMs: number | undefined): Judgement {
  const { protocol, live } = ledger.manifest;
  const certifier = new Certifier(ledger, deadlineMs);
  const { verdict, certification: search, trials } = certifier.state();
  const asked = groupBy(trials, ({ arm }) => (arm === TEXT_ARM ? undefined : arm));
  const failures = Object.fromEntries([...asked].map(([arm, own]) => [arm, certifier.failureRates(own)]));
  const certified = verdict === 'certified' ? (search.steps.at(-1)?.arm ?? null) : null;
  const earnedAt = meanChars(asked.get(certified ?? '') ?? []);
  const sizes = certified === null ? [] : [{ chars: earnedAt, held: true }];
  const certification = { ...search, failures, sizes, targets: targetsFor(certified, protocol) };
  const { ladder, excluded, steps, obstacle } = certification;
  const scope = {
    protocol,
    unit: 'case' as const,
    billing: runBilling(trials, protocol),
    textRatio: certification.textRatio,
  };

  const arms = [TEXT_ARM, ...ladder, ...excluded].map((arm): ScoredArm => {
    const own = trials.filter((trial) => trial.arm === arm);
    if (arm === TEXT_ARM) return summariseArm(arm, own, { ...scope, planned: CONTROL_CASES });
    const step = steps.find((taken) => taken.arm === arm && taken.trials > 0);
    if (step === undefined) {
      return { ...summariseArm(arm, certifier.planningTrials(arm), { ...scope, planned: 0 }), outcomes: tally([]) };
    }
    const isCutShort = obstacle === 'unfinished' && step === steps.at(-1);
    const summary = summariseArm(arm, own, { ...scope, planned: step.trials + Number(isCutShort) });
    return { ...summary, ...armVerdict(step, summary) };
  });
  const samples = arms.flatMap(({ arm }) => certifier.planningTrials(arm));
  const notes = live ? [] : partialDryRunNotes(samples, CONTROL_CASES * arms.length);
  return {
    unit: 'case',
    estimate: live || notes.length > 0 ? null : estimateDryRun(certification, certifier),
    left: live && obstacle === 'unfinished' ? estimateCertify(certification, certifier) : null,
    controlFailed: obstacle === 'controlFailed',
    candidate: null,
    arms: withFrontier(arms),
    verdict: live ? verdict : null,
    certified,
    certification,
    isComplete: obstacle !== 'unfinished',
    notes: [...notes, ...unusableNotes(certified ? [certified] : live ? [] : ladder.slice(0, 1), protocol)],
    trials,
    samples,
  };
}

/** The control's bill can let more arms in, which the greatest cost has to allow for. */
function estimateDryRun(plan: Certification, certifier: Certifier): Estimate {
  const widest = estimateCertify({ ...plan, ...certifier.order.widest }, certifier);
  if (plan.ladder.length === 0) return widest;
  const { calls, inputTokens, usd, limitUsd } = estimateCertify(plan, certifier);
  return {
    limitUsd,
    calls: { ...calls, greatest: widest.calls.greatest },
    inputTokens: { ...inputTokens, greatest: widest.inputTokens.greatest },
    usd: usd && widest.usd && { ...usd, greatest: widest.usd.greatest },
  };
}

/**
 * Least: every arm fails at once. Typical: the cheaper half is dropped and the next arm certified. Greatest: the trial
 * limit is used up on the dearest arms, and every arm takes a stake.
 */
function estimateCertify(plan: Certification, certifier: Certifier): Estimate {
  const { limits, criteria, steps } = plan;
  // In a run that has begun, only the arm being tested and those after it are left.
  const current = steps.at(-1);
  const ladder = plan.ladder.slice(Math.max(0, steps.length - 1));
  const middle = current?.stake ? 0 : Math.floor(ladder.length / 2);
  const toCertify = Math.min(limits.trialsPerArm, USUAL_OVER_FLAWLESS * flawlessTrials(criteria, limits.alpha / 2));
  const armTrials = (index: number): CostRange => {
    const leftByDearerArms = limits.totalTrials - (ladder.length - 1 - index) * limits.trialsPerArm;
    const whole: CostRange = {
      least: FEWEST_TO_DROP,
      typical: index < middle ? USUAL_TO_DROP : index === middle ? toCertify : 0,
      greatest: Math.max(0, Math.min(limits.trialsPerArm, leftByDearerArms)) + MAX_TRIALS_AHEAD,
    };
    return index > 0 || !current ? whole : range((which) => Math.max(1, whole[which] - current.trials));
  };
  const textRounds: CostRange = { least: 1, typical: 2, greatest: 1 + ladder.length };
  if (ladder.length === 0) return estimate([]);
  const textTrials = range((which) => (textRounds[which] - Number(current !== undefined)) * CONTROL_CASES);
  return estimate([
    ...spreadOver(certifier.planningTrials(TEXT_ARM), textTrials),
    ...ladder.flatMap((arm, index) => spreadOver(certifier.planningTrials(arm), armTrials(index))),
  ]);
}
