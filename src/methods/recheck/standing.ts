import type { ScoredArm } from '../../core/results/arm-summary.js';
import { decidingRecheck, type PastRecheck, type TestedSize } from '../../core/results/recheck.js';
import type { LadderStep } from '../../core/results/summary.js';
import type { Reason } from '../../wording/reasons.js';
import type { Judgement } from '../method.js';
import { brokenLimits } from './judge.js';

/** The other sizes at which it was rechecked, each by its latest verdict. One that cannot be read did not hold. */
function otherSizes(rechecks: readonly PastRecheck[]): TestedSize[] {
  return [...new Set(rechecks.flatMap(({ chars }) => chars ?? []))].flatMap((chars) => {
    const past = decidingRecheck(rechecks, chars);
    return past ? { chars: past.recheck?.caseChars ?? chars, held: past.verdict === 'intact' } : [];
  });
}

/** A certificate's figures as they stand today, after its rechecks. */
export function afterRechecks(judged: Judgement, rechecks: PastRecheck[]): Judgement {
  const { certified, certification } = judged;
  if (!certification) return judged;
  const sizes = [...certification.sizes, ...otherSizes(rechecks)].sort((a, b) => a.chars - b.chars);
  const standing = { ...judged, rechecks, certification: { ...certification, sizes } };
  const deciding = decidingRecheck(rechecks);
  if (!deciding) return standing;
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
      sizes: [],
      steps: certification.steps.map((step) => (step.arm === certified ? { ...step, outcome } : step)),
    },
  });
  // A recheck that cannot be read may be the one that found it broken.
  if (deciding.recheck === null) return withdrawn('undecided', 'undecided', [{ code: 'undecided' }]);
  if (deciding.verdict === 'broken') return withdrawn('broken', 'broken', brokenLimits(deciding.recheck));
  if (savings !== undefined && savings <= 0) return withdrawn('none', 'noSaving', [{ code: 'noSaving' }]);
  return { ...standing, arms: change({}) };
}
