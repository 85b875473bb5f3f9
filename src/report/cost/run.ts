import { counted, dollars } from '../../base/display.js';
import type { ArmSummary } from '../../core/arm-summary.js';
import { savingRange } from '../../core/cost.js';
import type { Summary } from '../../core/summary.js';
import { signedShares } from '../../wording/replay.js';
import { buildTable, type Table } from '../tables/table.js';
import { POLICIES_EXPLAINED, policyColumns } from './savings.js';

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
