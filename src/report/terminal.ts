import stringWidth from 'string-width';
import { counted, printable } from '../base/display.js';
import type { Conclusion } from '../core/conclusion.js';
import type { Analysis, Comparison, Summary } from '../core/summary.js';
import { fullHeadline, reportTitle, spentLine } from '../wording/lines.js';
import { comparisonLines, comparisonTables } from './tables/comparison.js';
import { runTables } from './tables/list.js';
import type { Table } from './tables/table.js';
import { cellText } from './tables/table.js';

const MOST_MISSES = 20;
const MOST_NOTES = 2;

/** A name from outside can hold a line feed, which must not start a line that looks like ours. */
export function terminalLines(lines: readonly string[]): string {
  return lines.map((line) => line.replaceAll('\n', '\\n')).join('\n');
}

export function terminalTable({ title, head, rows, note }: Table): string {
  const lines = [head, ...rows].map((row) => row.map((cell) => printable(cellText(cell)).replace(/[\n\t]/g, ' ')));
  const widths = head.map((_, column) => Math.max(...lines.map((row) => stringWidth(row[column] ?? ''))));
  const aligned = lines.map((row) =>
    row.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell))).join('  '),
  );
  return terminalLines([
    ...(title ? [title] : []),
    ...aligned.map((line) => `  ${line.trimEnd()}`),
    ...(note ? [`  ${note}`] : []),
  ]);
}

export function terminalPage(blocks: readonly string[]): string {
  return `${printable(blocks.filter(Boolean).join('\n\n'))}\n`;
}

export function terminalNext({ next, command, alternatives = [] }: Conclusion): string {
  if (next.length === 0) return '';
  const others = alternatives.flatMap((other) => [other.advice, `  ${other.command}`]);
  return terminalLines([`Next: ${next.join(' ')}`, ...(command ? [`  ${command}`] : []), ...others]);
}

/** What a command prints. It fits one screen, unless it is verbose. */
export interface Answer {
  conclusion: Conclusion;
  /** What was measured, in a line or a few under the verdict. */
  subject?: string | readonly string[];
  /** The one table that supports the verdict. */
  table?: Table;
  /** The notes that would change the decision, the gravest first. */
  notes: readonly string[];
  /** What only `--verbose` prints. */
  details: { tables: readonly Table[]; notes: readonly string[] };
  footer?: readonly string[];
}

export function terminalAnswer(
  { conclusion, subject, table, notes, details, footer = [] }: Answer,
  verbose = false,
): string {
  const shown = verbose ? [...new Set([...notes, ...details.notes])] : notes.slice(0, MOST_NOTES);
  const unshown = notes.length - shown.length;
  const pointer = unshown > 0 ? [`--verbose shows ${counted(unshown, 'more note')}.`] : [];
  return terminalPage([
    terminalLines([fullHeadline(conclusion), ...[subject || []].flat()]),
    table ? terminalTable({ ...table, title: '' }) : '',
    ...(verbose ? details.tables.map(terminalTable) : []),
    terminalLines([...shown, ...pointer].map((note) => `  ${note}`)),
    terminalNext(conclusion),
    terminalLines(footer),
  ]);
}

/** It comes last, since the end is what stays on a screen. */
function answer({ conclusion, notes }: Pick<Summary, 'conclusion' | 'notes'>, more: readonly string[] = []): string[] {
  return [
    terminalLines([fullHeadline(conclusion), ...[...conclusion.basis, ...more].map((line) => `  ${line}`)]),
    terminalLines(notes.map((note) => `Note: ${note}`)),
    terminalNext(conclusion),
  ];
}

export function terminalReport(analysis: Analysis): string {
  const { summary } = analysis;
  const tables = runTables(analysis, MOST_MISSES).filter(({ rank }) => rank === 'main');
  return terminalPage([
    terminalLines([reportTitle(summary)]),
    ...tables.map(terminalTable),
    ...answer(summary, spentLine(summary)),
  ]);
}

export function terminalComparison(comparison: Comparison): string {
  const tables = comparisonTables(comparison).map(terminalTable);
  return terminalPage([...tables, terminalLines(comparisonLines(comparison)), ...answer(comparison)]);
}
