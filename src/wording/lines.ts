import { counted, dollars, duration } from '../base/display.js';
import type { ArmSummary, ScoredArm } from '../core/arm-summary.js';
import type { Conclusion } from '../core/conclusion.js';
import type { Summary } from '../core/summary.js';
import { wordAll } from './reasons.js';

/** An arm with its reasons in words, beside their codes. */
export function wordReasons(arm: ScoredArm): ArmSummary {
  return { ...arm, reasons: wordAll(arm.reasonCodes), gateReasons: wordAll(arm.gateReasonCodes) };
}

/** Names the run, and who read it. */
export function reportTitle({ command, reader, deadlineMs }: Summary): string {
  return `pxrecall ${command}: ${reader}${deadlineMs === null ? '' : ` (projection at ${duration(deadlineMs)})`}`;
}

export function spentLine({ calls, spentUsd, possiblySpentUsd, status, arms }: Summary): string[] {
  if (status === 'planned') return [];
  const unpriced = arms.some(({ usage }) => usage) ? ', at an unknown price' : '';
  const spent = spentUsd === null ? unpriced : `, ${dollars(spentUsd)} spent`;
  const possibly =
    possiblySpentUsd > 0
      ? ` Attempts without a bill may have cost up to ${dollars(possiblySpentUsd)}${spentUsd === null ? '' : ' more'}.`
      : '';
  return [`${counted(calls, 'call')} answered${spent}.${possibly}`];
}

/** What a live `resume` would do. */
export function leftLines({ status, left, estimate, pending }: Summary, destination: string | undefined): string[] {
  if (status === 'complete') return ['This run is finished, so there is nothing to resume.'];
  const { calls, usd } = left ?? estimate ?? {};
  const cost = usd ? `typically ${dollars(usd.typical)} and at most ${dollars(usd.greatest)}` : 'at an unknown cost';
  return [
    `Left: ${calls ? `about ${counted(calls.typical, 'call')}, ${cost}` : 'the whole run'}${pending > 0 ? `, and ${counted(pending, 'request')} to collect` : ''}.`,
    `Nothing was sent. With --live it would use ${destination ?? 'a host that you have yet to name (--base-url)'}.`,
  ];
}

export function fullHeadline({ title, headline }: Conclusion): string {
  return `${title}. ${headline}`;
}

/** A run's reader, with the snapshot that served it where that alone tells it from another of `all`. */
export function readerWithSnapshot({ reader, servedModels }: Summary, all: readonly Summary[]): string {
  const hasTwin = all.some((other) => other.reader === reader && other.servedModels.join() !== servedModels.join());
  return hasTwin && servedModels.length > 0 ? servedModels.join(', ') : reader;
}
