import { counted, dollars, percent } from '../../base/display.js';
import type { ArmSummary } from '../../core/results/arm-summary.js';
import { type ReplayedSaving, savingOf } from '../../core/results/replay.js';
import type { Summary } from '../../core/results/summary.js';
import { replayedSaving, rereadsCharged } from '../../wording/replay.js';
import { buildTable, type Column, type Table } from './table.js';

type Replayed = Pick<Summary, 'replay' | 'model'>;

export function savedCell(usd: number | null | undefined): string | undefined {
  if (usd === null || usd === undefined) return undefined;
  return usd < 0 ? `${dollars(-usd)} loss` : dollars(usd);
}

/** For a table with a row for each arm. */
export const SAVING_COLUMNS: Column<ReplayedSaving>[] = [
  ['arm', ({ arm }) => arm],
  ['saved', ({ savedUsd }) => savedCell(savedUsd) ?? 'unknown'],
  ['if nothing is reread', ({ grossSavedUsd }) => savedCell(grossSavedUsd)],
  ['pays until', ({ breakEvenRereads: rate }) => !!rate && `${counted(Math.floor(rate), 'reread')} per 100`],
];

export function replayedCell({ replay }: Replayed, { arm }: ArmSummary): string | undefined {
  const saving = replayedSaving(replay, arm);
  return saving && percent(saving.share);
}

export function replayTable({ replay, model }: Replayed, arms: readonly ArmSummary[]): Table[] {
  if (!replay?.inputUsd) return [];
  return buildTable(
    'Saved over the logged sessions, estimated',
    arms.flatMap(({ arm }) => savingOf(replay.arms, arm) ?? []),
    SAVING_COLUMNS,
    `The input of ${counted(replay.requests, 'request')} comes to ${dollars(replay.inputUsd)} on ${model}. ${rereadsCharged(replay.rereads)}`,
  );
}
