import type { Reason } from '../core/notes.js';
import type { Gate, GateLimits } from '../core/options.js';
import type { ScoredArm } from '../core/summary.js';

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
