import { counted, dollars, percent } from '../base/display.js';
import type { ArmSummary } from '../core/arm-summary.js';
import { type Policy, type ReplayedSaving, savingRange } from '../core/replay.js';
import type { Summary } from '../core/summary.js';
import { signedShares, span } from '../wording/replay.js';
import { buildTable, type Column, type Table } from './tables/table.js';

/** In the order of the tables: the two grids side by side, the more cautious first. */
export const POLICY_NAMES: Record<Policy, string> = { 'strict-grid': 'strict grid', grid: 'grid' };

export const POLICIES_EXPLAINED =
  'The grid repacks at the 8th request, the 28th, and then every 25. The strict grid does too, but never inside a run ' +
  'of tool calls.';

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

type Replayed = Pick<Summary, 'replay' | 'model'>;

export function replayedCell({ replay }: Replayed, { arm }: ArmSummary): string | undefined {
  const range = replay && savingRange(replay.arms, arm);
  return range ? signedShares(range) : undefined;
}

export function replayTable({ replay, model }: Replayed, arms: readonly ArmSummary[]): Table[] {
  if (!replay?.inputUsd) return [];
  return buildTable(
    'Saved over the logged sessions, estimated',
    arms.map(({ arm }) => arm).filter((arm) => savingRange(replay.arms, arm)),
    [['arm', (arm) => arm], ...policyColumns(replay.arms)],
    `Shares are of ${dollars(replay.inputUsd)}: the input of ${counted(replay.requests, 'request')}, priced as ${model} with the logged tokens and cache hits. A repack replaces old history, which breaks the cache. ${POLICIES_EXPLAINED}`,
  );
}
