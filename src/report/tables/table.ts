import { percent } from '../../base/display.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { ArmSummary, Rate } from '../../core/results/arm-summary.js';
import type { Tone } from '../../core/results/conclusion.js';
import type { Summary } from '../../core/results/summary.js';
import { rateWithRange } from '../../wording/figures.js';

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

export function rateColumn<Row>(name: string, rate: (row: Row) => Rate | null | undefined): Column<Row> {
  return [`${name} (95% range)`, (row) => rateCell(rate(row))];
}

export function rateCell(rate: Rate | null | undefined): string {
  return rate ? rateWithRange(rate) : NO_VALUE;
}

export function countCell(rate: Rate | null | undefined): string {
  return rate ? `${rate.count}/${rate.total}` : NO_VALUE;
}

export const TONES: Partial<Record<string, Tone>> = {
  pass: 'good',
  GO: 'good',
  certified: 'good',
  intact: 'good',
  cleared: 'good',
  broken: 'bad',
  limited: 'bad',
  unreadable: 'open',
  fail: 'bad',
  STOP: 'bad',
  none: 'bad',
  dropped: 'bad',
  noSaving: 'bad',
  inconclusive: 'open',
  PILOT: 'open',
  undecided: 'open',
  notDelivered: 'open',
  incomplete: 'open',
};

export function resultCell(code: string | null, why: readonly string[] = [], word = code): Result | undefined {
  return code === null || word === null ? undefined : { word, tone: TONES[code], why: why.join(', ') };
}

export const STEP_WORDS = {
  certified: 'certified',
  broken: 'broken',
  dropped: 'not shown safe',
  noSaving: 'saves nothing',
  notDelivered: 'pages not delivered',
  undecided: 'undecided',
};

export function stepCell(outcome: keyof typeof STEP_WORDS): Result | undefined {
  return resultCell(outcome, [], STEP_WORDS[outcome]);
}

/** What came of an arm, under the one name that every table and chart gives it. */
export function armResult(
  { certification, conclusion }: Summary,
  { arm, verdict, savings, gate }: ArmSummary,
): Result | undefined {
  const outcome = certification?.steps.find((step) => step.arm === arm)?.outcome;
  if (outcome) return stepCell(outcome);
  // A gate is the user's own test, so it stands in place of the bar.
  if (gate) return resultCell(gate, arm !== TEXT_ARM && (savings ?? 0) <= 0 ? ['no saving'] : []);
  const result = resultCell(verdict, verdict === 'fail' && (savings ?? 0) <= 0 ? ['no saving'] : []);
  // The bar allows no miss at all, so an arm that fails it can still be the one to go on with.
  return result?.tone === 'bad' && arm === conclusion.arm ? { ...result, word: 'near pass', tone: 'open' } : result;
}

export function cellText(cell: Cell): string {
  return typeof cell === 'string' ? cell : [cell.word, cell.why].filter(Boolean).join(': ');
}
