import { percent } from '../../base/display.js';
import type { ArmSummary, Rate, Tone } from '../../core/summary.js';

/** A verdict or a gate. HTML shows it as a tag in the colour of its tone. */
export interface Result {
  word: string;
  tone?: Tone;
  why?: string;
}

export type Cell = string | Result;

/** Plain text in rows and columns. Each kind of report escapes it in its own way. */
export interface Table {
  title: string;
  head: string[];
  rows: Cell[][];
  note?: string;
}

export type Column<Row> = [name: string, cell: (row: Row) => Cell | null | undefined | false];

/** A column with nothing in it is left out, and so is a table without rows. */
export function buildTable<Row>(
  title: string,
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  note?: string,
): Table[] {
  const filled = columns
    .map(([name, cell]) => ({ name, cells: rows.map((row) => cell(row) || NO_VALUE) }))
    .filter(({ cells }) => cells.some((cell) => cell !== NO_VALUE));
  if (filled.length < 2) return [];
  return [
    {
      title,
      head: filled.map(({ name }) => name),
      rows: rows.map((_, row) => filled.map(({ cells }) => cells[row] ?? '')),
      note,
    },
  ];
}

export const NO_VALUE = '-';

export function shareCell(share: number | null | undefined): string {
  return share === null || share === undefined ? NO_VALUE : percent(share);
}

/** The interval is rounded outward, so that it never claims more than was shown. */
function intervalCell({ low, high }: Rate): string {
  return `${Math.floor(low * 100 + 1e-9)}-${Math.ceil(high * 100 - 1e-9)}%`;
}

export function rateCell(rate: Rate | null | undefined): string {
  return rate ? `${percent(rate.rate)} (${intervalCell(rate)})` : NO_VALUE;
}

export function countCell(rate: Rate | null | undefined): string {
  return rate ? `${rate.count}/${rate.total}` : NO_VALUE;
}

export function savingsCell({ savings, savingsBasis }: ArmSummary): string {
  return savings === null ? 'unknown' : `${percent(savings)} ${savingsBasis}`;
}

export const TONES: Partial<Record<string, Tone>> = {
  pass: 'good',
  GO: 'good',
  certified: 'good',
  intact: 'good',
  cleared: 'good',
  broken: 'bad',
  unreadable: 'open',
  fail: 'bad',
  STOP: 'bad',
  none: 'bad',
  dropped: 'bad',
  noSaving: 'bad',
  inconclusive: 'open',
  PILOT: 'open',
  undecided: 'open',
  incomplete: 'open',
};

export function resultCell(code: string | null, why: readonly string[] = [], word = code): Result | undefined {
  return code === null || word === null ? undefined : { word, tone: TONES[code], why: why.join(', ') };
}

export function cellText(cell: Cell): string {
  return typeof cell === 'string' ? cell : [cell.word, cell.why].filter(Boolean).join(': ');
}
