import { exactPercent, whole } from '../base/display.js';
import type { Gate, GateLimits } from '../core/protocol.js';
import type { ArmSummary, Rate } from '../core/summary.js';

type Measured = Pick<ArmSummary, 'rates' | 'latency' | 'sourceConfusions'> & {
  /** Replies from a batch or a packet have no latency, so its limit does not apply to them. */
  isTimed: boolean;
};

const CRITICAL_CONFUSIONS_TO_STOP = 2;

function shortfall(name: string, { count, total }: Rate, least: number | undefined): string[] {
  return least !== undefined && count / total < least
    ? [`${count} of ${total} ${name}, under ${exactPercent(least)}`]
    : [];
}

function slowness({ latency, isTimed }: Measured, most: number | undefined): string[] {
  if (most === undefined || !isTimed) return [];
  if (latency === null) return ['no call was answered in time'];
  return latency.p95Ms > most ? [`p95 latency ${whole(latency.p95Ms)} ms, over ${whole(most)} ms`] : [];
}

function misses(arm: Measured, { correct, valid, p95Ms }: GateLimits): string[] {
  if (arm.rates === null) return [];
  return [
    ...shortfall('correct', arm.rates.correct, correct),
    ...shortfall('valid', arm.rates.valid, valid),
    ...slowness(arm, p95Ms),
  ];
}

export function applyGate(arm: Measured, gate: Gate | undefined): Pick<ArmSummary, 'gate' | 'gateReasons'> {
  if (arm.rates === null || (!gate?.go && !gate?.pilot)) return { gate: null, gateReasons: [] };
  const critical = arm.sourceConfusions
    .filter(({ critical, count }) => critical && count >= CRITICAL_CONFUSIONS_TO_STOP)
    .map(({ expected, given, count }) => `critical confusion: ${given} taken for ${expected} ${count} times`);
  if (critical.length > 0) return { gate: 'STOP', gateReasons: critical };

  const goMisses = gate.go && misses(arm, gate.go);
  if (goMisses?.length === 0) return { gate: 'GO', gateReasons: [] };
  const pilotMisses = gate.pilot && misses(arm, gate.pilot);
  if (pilotMisses?.length === 0) return { gate: 'PILOT', gateReasons: goMisses ?? [] };
  return { gate: 'STOP', gateReasons: pilotMisses ?? goMisses ?? [] };
}
