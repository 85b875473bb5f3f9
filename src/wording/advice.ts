import { packObstacle } from '../arms/deployable.js';
import { parseBuiltIn } from '../arms/names.js';
import { sumBy } from '../base/numbers.js';
import type { Protocol } from '../core/protocol.js';
import type { ArmSummary } from '../core/results/arm-summary.js';
import type { Figures } from '../core/results/summary.js';
import type { Outcome } from '../core/task.js';
import { anotherRun, type Changes, type NextStep, withArms } from './next-step.js';

const LONGER_TIMEOUT = { timeout: ['--timeout', '1800'] };
const LOWER_EFFORT = { effort: ['--effort', 'low'] };

/** The way on, where `arms` failed for another cause than a page that is hard to read. */
export function adviceOnCause(summary: Figures, arms: readonly ArmSummary[]): NextStep | undefined {
  const gateReasons = arms.flatMap(({ gateReasonCodes }) => gateReasonCodes);
  const isOnlySlow = ({ gateReasonCodes: reasons }: ArmSummary): boolean =>
    reasons.length > 0 && reasons.every(({ code }) => code === 'tooSlow');
  if (arms.some(isOnlySlow)) {
    const advice =
      'The answers were good enough, and only latency missed its limit. Raise "p95Ms" in the gate, or lower the effort';
    return anotherRun(advice, summary, LOWER_EFFORT);
  }
  const count = (outcome: Outcome): number => sumBy(arms, ({ outcomes }) => outcomes[outcome]);
  const misread = count('wrong') + count('abstained') + count('unparsed');
  if (count('refused') > Math.max(misread, count('truncated'))) {
    return anotherRun(
      'Most misses were refusals, which no larger page will cure. Try another model or other logs',
      summary,
    );
  }
  if (count('truncated') <= misread) return undefined;
  return arms.some(({ timeouts }) => timeouts > 0) || gateReasons.some(({ code }) => code === 'neverInTime')
    ? anotherRun('Most misses were timeouts, so allow more time', summary, LONGER_TIMEOUT)
    : anotherRun('Most misses hit the output cap. Raise "maxOutputTokens", or lower the effort', summary, LOWER_EFFORT);
}

/** Pages that `pack` serves, from dense to large. */
export const USUAL_PAGES = ['focus-7', '5x8+reflow', '9x12+reflow'];

/** pxpipe draws this for every model that it serves, and no larger font. */
export const LARGEST_PXPIPE_PAGE = 'jetbrains-14+reflow';

/** For an agent that only pxpipe can pack for. With no `arm` to start from, all its pages are tried. */
export function certifyForPxpipe(summary: Figures, arm?: string, changes: Changes = {}): NextStep {
  const arms = arm ? withArms([...new Set([arm, '5x8+reflow', LARGEST_PXPIPE_PAGE])]) : { arms: [] };
  return anotherRun(
    'Your agent goes through pxpipe, so certify a page that it draws',
    summary,
    { ...changes, ...arms, target: ['--target', 'pxpipe'], page: [] },
    { method: 'certify', suffix: arm ? undefined : 'pxpipe' },
  );
}

/** Whether `pack` serves an arm, or the user already runs it, as a proxy or as code of their own. */
export function isDeployable(arm: string, protocol: Protocol): boolean {
  const builtIn = parseBuiltIn(arm, protocol);
  return builtIn === undefined || packObstacle(builtIn) === undefined;
}
