import { type CertifyLimits, TEXT_ARM } from '../../core/protocol.js';
import type { ArmSummary, LadderStep } from '../../core/summary.js';
import type { Ledger } from '../../journal/ledger.js';
import { summariseArm, withFrontier } from '../../scoring/arm-summary.js';
import { faultReasons } from '../../scoring/bar.js';
import { runBilling } from '../../scoring/billing.js';
import { tally } from '../../scoring/rates.js';
import type { Judgement } from '../sweep/judge.js';
import { Certifier } from './certifier.js';
import { estimateCertify } from './estimate.js';
import { CONTROL_CASES } from './schedule.js';

function verdictOf(step: LadderStep, arm: ArmSummary): Pick<ArmSummary, 'verdict' | 'reasons'> {
  if (arm.delivery.length > 0) return { verdict: 'inconclusive', reasons: faultReasons(arm.delivery) };
  if (step.outcome === 'certified') return { verdict: 'pass', reasons: [] };
  if (step.outcome === 'dropped') return { verdict: 'fail', reasons: [`not shown safe: ${step.weakest}`] };
  if (step.outcome === 'noSaving') return { verdict: 'fail', reasons: ['saves nothing'] };
  return { verdict: 'inconclusive', reasons: ['not decided'] };
}

export function judgeCertify(ledger: Ledger, limits: CertifyLimits, deadlineMs: number | undefined): Judgement {
  const { protocol, live } = ledger.manifest;
  const certifier = new Certifier(ledger, limits, deadlineMs);
  const { verdict, certification, trials } = certifier.standing();
  const { ladder, excluded, steps, obstacle } = certification;
  const scope = { protocol, unit: 'case' as const, billing: runBilling(trials, protocol) };

  const arms = [TEXT_ARM, ...ladder, ...excluded].map((arm): ArmSummary => {
    const own = trials.filter((trial) => trial.arm === arm);
    if (arm === TEXT_ARM) return summariseArm(arm, own, { ...scope, planned: CONTROL_CASES });
    const step = steps.find((taken) => taken.arm === arm && taken.trials > 0);
    if (step === undefined) {
      return { ...summariseArm(arm, certifier.planningTrials(arm), { ...scope, planned: 0 }), outcomes: tally([]) };
    }
    const isCutShort = obstacle === 'unfinished' && step === steps.at(-1);
    const summary = summariseArm(arm, own, { ...scope, planned: step.trials + Number(isCutShort) });
    return { ...summary, ...verdictOf(step, summary) };
  });
  return {
    unit: 'case',
    estimate: live ? null : estimateCertify(certification, (arm) => certifier.planningTrials(arm)),
    controlFailed: obstacle === 'controlFailed',
    candidate: null,
    arms: withFrontier(arms),
    verdict: live ? verdict : null,
    certified: verdict === 'certified' ? (steps.at(-1)?.arm ?? null) : null,
    certification,
    isComplete: obstacle !== 'unfinished',
    trials,
    samples: arms.flatMap(({ arm }) => certifier.planningTrials(arm)),
  };
}
