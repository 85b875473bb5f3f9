import stringWidth from 'string-width';
import { printable } from '../base/display.js';
import type { Conclusion } from '../core/conclusion.js';
import type { Analysis, Comparison, Summary } from '../core/summary.js';
import { fullHeadline, reportTitle, spentLine } from '../wording/lines.js';
import { comparisonLines, comparisonTables } from './tables/comparison.js';
import { runTables } from './tables/list.js';
import type { Table } from './tables/table.js';
import { cellText } from './tables/table.js';

const MOST_MISSES = 20;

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
  return terminalLines([title, ...aligned.map((line) => `  ${line.trimEnd()}`), ...(note ? [`  ${note}`] : [])]);
}

export function terminalPage(blocks: readonly string[]): string {
  return `${printable(blocks.filter(Boolean).join('\n\n'))}\n`;
}

export function terminalNext({ next, command }: Conclusion): string {
  return next.length === 0 ? '' : terminalLines([`Next: ${next.join(' ')}`, ...(command ? [`  ${command}`] : [])]);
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
