import { counted, dollars, duration } from '../base/display.js';
import type { Summary } from '../core/summary.js';

/** Names the run, and who read it. */
export function titleOf({ command, reader, deadlineMs }: Summary): string {
  return `pxrecall ${command}: ${reader}${deadlineMs === null ? '' : ` (projection at ${duration(deadlineMs)})`}`;
}

export function spentLine({ calls, spentUsd, status, arms }: Summary): string[] {
  if (status === 'planned') return [];
  const unpriced = arms.some(({ usage }) => usage) ? ', at an unknown price' : '';
  return [`${counted(calls, 'call')} answered${spentUsd === null ? unpriced : `, ${dollars(spentUsd)} spent`}.`];
}
