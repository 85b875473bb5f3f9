import { counted, dollars, duration } from '../base/display.js';
import type { ArmSummary, ScoredArm } from '../core/results/arm-summary.js';
import type { Conclusion } from '../core/results/conclusion.js';
import type { Estimate, Summary } from '../core/results/summary.js';
import { ASSUMED_PRICE } from '../run/spend/call-cost.js';
import { wordAll } from './reasons.js';

/** An arm with its reasons in words, beside their codes. */
export function wordReasons(arm: ScoredArm): ArmSummary {
  return { ...arm, reasons: wordAll(arm.reasonCodes), gateReasons: wordAll(arm.gateReasonCodes) };
}

/** Who read the run, with a word of warning if its figures are projected. */
export function qualifiedReader({ reader, deadlineMs }: Summary): string {
  return deadlineMs === null ? reader : `${reader} (projection at ${duration(deadlineMs)})`;
}

export function reportTitle(summary: Summary): string {
  return `pxrecall ${summary.command}: ${qualifiedReader(summary)}`;
}

export function describeCost({ calls, usd }: Pick<Estimate, 'calls' | 'usd'>): string {
  const isFixed = calls.least === calls.greatest;
  const some = `${isFixed ? '' : 'about '}${counted(calls.typical, 'call')}`;
  if (!usd) return `${some}, at an unknown price`;
  return usd.greatest === 0
    ? `${some}, with no charge that pxrecall counts`
    : `${some} ${isFixed ? 'for about' : 'and'} ${dollars(usd.typical)}`;
}

export function spentLine({ calls, spentUsd, possiblySpentUsd, assumedUsd, status }: Summary): string[] {
  if (status === 'planned') return [];
  const unbilledUsd = possiblySpentUsd - assumedUsd;
  const { input, output } = ASSUMED_PRICE;
  const sentences = [
    `${counted(calls, 'call')} answered${spentUsd === null ? '' : `, ${dollars(spentUsd)} spent`}.`,
    assumedUsd > 0 &&
      `A model with no known price is counted at an assumed $${input} in and $${output} out for a million tokens, which makes ${dollars(assumedUsd)}.`,
    unbilledUsd > 1e-9 &&
      `Attempts without a bill may have cost up to ${dollars(unbilledUsd)}${spentUsd === null ? '' : ' more'}.`,
  ];
  return [sentences.filter(Boolean).join(' ')];
}

/** What a live `resume` or `recheck` would do. */
export function leftLine({ status, left, pending }: Summary, destination: string | undefined): string {
  if (status === 'complete') return 'This run is finished, so there is nothing to resume.';
  const where = `With --live it would use ${destination ?? 'a host that you have yet to name (--base-url)'}.`;
  if (status === 'planned') return where;
  const toCollect = pending > 0 ? `, and ${counted(pending, 'request')} to collect` : '';
  return `Left: ${left ? describeCost(left) : 'the whole run'}${toCollect}. Nothing was sent. ${where}`;
}

export function fullHeadline({ title, headline }: Conclusion): string {
  return `${title}. ${headline}`;
}

/** A run's reader, with the snapshot that served it where that alone tells it from another of `all`. */
export function readerWithSnapshot({ reader, servedModels }: Summary, all: readonly Summary[]): string {
  const hasTwin = all.some((other) => other.reader === reader && other.servedModels.join() !== servedModels.join());
  return hasTwin && servedModels.length > 0 ? servedModels.join(', ') : reader;
}
