import { dollars, percent } from '../../base/display.js';
import { type Policy, type ReplayedSaving, savingRange } from '../../core/cost.js';
import { span } from '../../wording/replay.js';
import type { Column } from '../tables/table.js';

/** In the order of the tables: the two grids side by side, the more cautious first. */
export const POLICY_NAMES: Record<Policy, string> = { 'strict-grid': 'strict grid', grid: 'grid', payback: 'payback' };

export const POLICIES_EXPLAINED =
  'The grid repacks at the 8th request, the 28th, and then every 25. The strict grid does too, but never inside a run ' +
  'of tool calls. Payback repacks whenever that pays within 20 requests, which takes hindsight.';

export const PRUNE_EXPLAINED =
  'prune deletes old tool calls and their results, with every value in them, so it is never recommended.';

function savingCell(saving: ReplayedSaving | undefined): string {
  const { savedUsd = null, savedShare = null } = saving ?? {};
  if (savedUsd === null) return 'unknown';
  return `${dollars(Math.abs(savedUsd))}${savedUsd < 0 ? ' loss' : ''} (${percent(savedShare ?? 0)})`;
}

/** For a table whose rows are arms. */
export function policyColumns(savings: readonly ReplayedSaving[]): Column<string>[] {
  return Object.entries(POLICY_NAMES).map(([policy, name]) => [
    name,
    (arm): string => savingCell(savings.find((one) => one.arm === arm && one.policy === policy)),
  ]);
}

export function rangeCell(savings: readonly ReplayedSaving[], arm: string): string | undefined {
  const range = savingRange(savings, arm);
  const amount = (usd: number): string => (usd < 0 ? `${dollars(-usd)} loss` : dollars(usd));
  return range && span(amount(range.low.usd), amount(range.high.usd));
}

export function armNames(savings: readonly ReplayedSaving[]): string[] {
  return [...new Set(savings.map(({ arm }) => arm))];
}
