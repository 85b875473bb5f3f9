import { groupBy } from '../base/collections.js';
import { shareOf } from '../base/numbers.js';
import type { Gate, GateLimits } from '../core/options.js';
import type { ScoredArm } from '../core/results/arm-summary.js';
import type { ProbeResult } from '../core/results/summary.js';
import { probeGroup } from '../core/task.js';
import type { Reason } from '../wording/reasons.js';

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
  const families = [...groupBy(scored, probeGroup).values()].filter((family) => family.length >= 3);
  return shareRight(scored) < 0.9 || families.some((family) => shareRight(family) <= 0.5);
}

/** With no bill for text to set it against, an arm's own bill can still exceed its prediction by the whole saving. */
function billErasesSaving({ savings, savingsBasis, input }: ScoredArm, textTokens: number): boolean {
  return (
    savingsBasis === 'predicted' && input !== null && input.billed - input.predicted >= (savings ?? 0) * textTokens
  );
}

/** The acceptance bar: every probe right, and a positive saving. */
export function applyBar(
  arm: ScoredArm,
  { controlFailed, textTokens }: { controlFailed: boolean; textTokens: number },
): Pick<ScoredArm, 'verdict' | 'reasonCodes'> {
  if (arm.delivery.length > 0) return { verdict: 'inconclusive', reasonCodes: arm.delivery.map((code) => ({ code })) };
  if (arm.rates === null) return { verdict: 'inconclusive', reasonCodes: [{ code: 'unfinished' }] };
  const misses = MISSES.filter((outcome) => arm.outcomes[outcome] > 0).map(
    (outcome): Reason => ({ code: 'misses', outcome, count: arm.outcomes[outcome] }),
  );
  if ((arm.savings ?? 0) <= 0) return { verdict: 'fail', reasonCodes: [...misses, { code: 'noSaving' }] };
  if (misses.length === 0 && billErasesSaving(arm, textTokens)) {
    return { verdict: 'inconclusive', reasonCodes: [{ code: 'billErasesSaving' }] };
  }
  if (misses.length === 0) return { verdict: 'pass', reasonCodes: [] };
  if (controlFailed) return { verdict: 'inconclusive', reasonCodes: [{ code: 'controlFailed' }] };
  return { verdict: 'fail', reasonCodes: misses };
}

type Measured = Pick<ScoredArm, 'rates' | 'latency' | 'sourceConfusions'> & {
  /** Replies from a batch or a packet have no latency, so its limit does not apply to them. */
  isTimed: boolean;
};

const CRITICAL_CONFUSIONS_TO_STOP = 2;

function* shortfalls({ rates, latency, isTimed }: Measured, limits: GateLimits): Generator<Reason> {
  if (rates === null) return;
  for (const rate of ['correct', 'valid'] as const) {
    const [{ count, total }, least = 0] = [rates[rate], limits[rate]];
    if (count / total < least) yield { code: 'belowGate', rate, count, total, least };
  }
  if (limits.p95Ms === undefined || !isTimed) return;
  if (latency === null) yield { code: 'neverInTime' };
  else if (latency.p95Ms > limits.p95Ms) yield { code: 'tooSlow', p95Ms: latency.p95Ms, most: limits.p95Ms };
}

export function applyGate(arm: Measured, gate: Gate | undefined): Pick<ScoredArm, 'gate' | 'gateReasonCodes'> {
  if (arm.rates === null || (!gate?.go && !gate?.pilot)) return { gate: null, gateReasonCodes: [] };
  const critical = arm.sourceConfusions
    .filter(({ critical, count }) => critical && count >= CRITICAL_CONFUSIONS_TO_STOP)
    .map(({ expected, given, count }): Reason => ({ code: 'criticalConfusion', sources: { expected, given, count } }));
  if (critical.length > 0) return { gate: 'STOP', gateReasonCodes: critical };

  const goMisses = gate.go && [...shortfalls(arm, gate.go)];
  if (goMisses?.length === 0) return { gate: 'GO', gateReasonCodes: [] };
  const pilotMisses = gate.pilot && [...shortfalls(arm, gate.pilot)];
  if (pilotMisses?.length === 0) return { gate: 'PILOT', gateReasonCodes: goMisses ?? [] };
  return { gate: 'STOP', gateReasonCodes: pilotMisses ?? goMisses ?? [] };
}
