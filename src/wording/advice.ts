import { sumBy } from '../base/numbers.js';
import type { ArmSummary } from '../core/arm-summary.js';
import type { Figures } from '../core/summary.js';
import type { Outcome } from '../core/task.js';
import type { NextStep } from './next-step.js';
import { anotherRun } from './next-step.js';

const LONGER_TIMEOUT = { timeout: ['--timeout', '1800'] };

/** The way on, where `arms` failed for another cause than a page that is hard to read. */
export function adviceOnCause(summary: Figures, arms: readonly ArmSummary[]): NextStep | undefined {
  const gateReasons = arms.flatMap(({ gateReasonCodes }) => gateReasonCodes);
  const isOnlySlow = ({ gateReasonCodes: reasons }: ArmSummary): boolean =>
    reasons.length > 0 && reasons.every(({ code }) => code === 'tooSlow');
  if (arms.some(isOnlySlow)) {
    const advice =
      'The answers were good enough, and only latency missed its limit. Lower the effort, or raise "p95Ms" in the gate.';
    return anotherRun(advice, summary, { effort: ['--effort', 'low'] });
  }
  const count = (outcome: Outcome): number => sumBy(arms, ({ outcomes }) => outcomes[outcome]);
  const misread = count('wrong') + count('abstained') + count('unparsed');
  if (count('refused') > Math.max(misread, count('truncated'))) {
    return anotherRun(
      'Most misses were refusals, which no larger page will cure. Try another model or other logs.',
      summary,
    );
  }
  if (count('truncated') <= misread) return undefined;
  return arms.some(({ timeouts }) => timeouts > 0) || gateReasons.some(({ code }) => code === 'neverInTime')
    ? anotherRun('Most misses were timeouts, so allow more time.', summary, LONGER_TIMEOUT)
    : anotherRun('Most misses hit the output cap. Lower the effort, or raise "maxOutputTokens".', summary, {
        effort: ['--effort', 'low'],
      });
}
