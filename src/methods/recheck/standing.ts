import type { ScoredArm } from '../../core/arm-summary.js';
import type { PastRecheck } from '../../core/recheck.js';
import { decidingRecheck } from '../../core/recheck.js';
import type { LadderStep } from '../../core/summary.js';
import type { Reason } from '../../wording/reasons.js';
import type { Judgement } from '../method.js';
import { brokenLimits } from './judge.js';

/** A certificate's figures as they stand today, after its rechecks. */
export function afterRechecks(judged: Judgement, rechecks: PastRecheck[]): Judgement {
  const { certified, certification } = judged;
  const deciding = decidingRecheck(rechecks);
  if (!certification || !deciding) return { ...judged, rechecks };
  const savings = deciding.recheck?.billChange?.savingsNow;
  const change = (fields: Partial<ScoredArm>): ScoredArm[] =>
    judged.arms.map((arm) =>
      arm.arm === certified ? { ...arm, ...(savings !== undefined && { savings }), ...fields } : arm,
    );
  const withdrawn = (
    verdict: Judgement['verdict'],
    outcome: LadderStep['outcome'],
    reasonCodes: Reason[],
  ): Judgement => ({
    ...judged,
    rechecks,
    verdict,
    certified: null,
    arms: change({
      verdict: verdict === 'undecided' ? 'inconclusive' : 'fail',
      reasonCodes,
      gate: null,
      frontier: false,
    }),
    certification: {
      ...certification,
      targets: [],
      steps: certification.steps.map((step) => (step.arm === certified ? { ...step, outcome } : step)),
    },
  });
  // A recheck that cannot be read may be the one that found it broken.
  if (deciding.recheck === null) return withdrawn('undecided', 'undecided', [{ code: 'undecided' }]);
  if (deciding.verdict === 'broken') return withdrawn('broken', 'broken', brokenLimits(deciding.recheck));
  if (savings !== undefined && savings <= 0) return withdrawn('none', 'noSaving', [{ code: 'noSaving' }]);
  return { ...judged, rechecks, arms: change({}) };
}
