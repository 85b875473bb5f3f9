import { TEXT_ARM } from '../../core/protocol.js';
import type { LadderStep, ScoredArm } from '../../core/summary.js';
import type { Ledger } from '../../journal/ledger.js';
import { summariseArm, withFrontier } from '../../scoring/arm-summary.js';
import { runBilling } from '../../scoring/billing.js';
import { tally } from '../../scoring/rates.js';
import type { Judgement } from '../method.js';
import { Certifier } from './certifier.js';
import { estimateCertify } from './estimate.js';
import { CONTROL_CASES } from './schedule.js';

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
  const { verdict, certification, trials } = certifier.state();
  const { ladder, excluded, steps, obstacle } = certification;
  const scope = { protocol, unit: 'case' as const, billing: runBilling(trials, protocol) };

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
    notes: [],
    trials,
    samples: arms.flatMap(({ arm }) => certifier.planningTrials(arm)),
  };
}
