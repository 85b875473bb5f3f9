import { groupBy } from '../base/collections.js';
import { shareOf } from '../base/numbers.js';
import type { ArmSummary, DeliveryFault, ProbeResult } from '../core/summary.js';
import { familyOf } from '../core/task.js';

const FAULT_REASONS: Record<DeliveryFault, string> = {
  pagesNotDelivered: 'pages not delivered',
  textNotDelivered: 'text not delivered as text',
  modelChanged: 'the serving model changed',
};

const MISSES = ['wrong', 'abstained', 'refused', 'truncated', 'unparsed'] as const;

/** Choosing sources is hard as text too, so there only an invalid reply points at the setup. */
function isSound({ kind, outcome }: ProbeResult): boolean {
  return outcome === 'correct' || (kind === 'select' && (outcome === 'wrong' || outcome === 'abstained'));
}

/** Whether plain text itself did too badly to be a yardstick: under 90% in all, or no better than half in one shape. */
export function controlFails(probes: readonly ProbeResult[]): boolean {
  const scored = probes.filter(({ outcome }) => outcome !== 'unscored');
  const shareRight = (some: readonly ProbeResult[]): number => shareOf(some.map(isSound)) ?? 1;
  // One slip in a shape that was asked once or twice says nothing about the shape.
  const families = [...groupBy(scored, familyOf).values()].filter((family) => family.length >= 3);
  return shareRight(scored) < 0.9 || families.some((family) => shareRight(family) <= 0.5);
}

export function faultReasons(faults: readonly DeliveryFault[]): string[] {
  return faults.map((fault) => FAULT_REASONS[fault]);
}

/** With no bill for text to set it against, an arm's own bill can still exceed its prediction by the whole saving. */
function billErasesSaving({ savings, savingsBasis, input }: ArmSummary, textTokens: number): boolean {
  return (
    savingsBasis === 'predicted' && input !== null && input.billed - input.predicted >= (savings ?? 0) * textTokens
  );
}

/** The acceptance bar: every probe right, and a positive saving. */
export function applyBar(
  arm: ArmSummary,
  { controlFailed, textTokens }: { controlFailed: boolean; textTokens: number },
): Pick<ArmSummary, 'verdict' | 'reasons'> {
  if (arm.delivery.length > 0) return { verdict: 'inconclusive', reasons: faultReasons(arm.delivery) };
  if (arm.rates === null) return { verdict: 'inconclusive', reasons: ['not finished'] };
  const misses = MISSES.filter((miss) => arm.outcomes[miss] > 0).map((miss) => `${arm.outcomes[miss]} ${miss}`);
  if ((arm.savings ?? 0) <= 0) return { verdict: 'fail', reasons: [...misses, 'saves nothing'] };
  if (misses.length === 0 && billErasesSaving(arm, textTokens)) {
    return { verdict: 'inconclusive', reasons: ['billed as much as text is predicted to cost'] };
  }
  if (misses.length === 0) return { verdict: 'pass', reasons: [] };
  if (controlFailed) return { verdict: 'inconclusive', reasons: ['the text control failed too'] };
  return { verdict: 'fail', reasons: misses };
}
