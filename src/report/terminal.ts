import stringWidth from 'string-width';
import { printable } from '../base/display.js';
import type { Analysis, Comparison } from '../core/summary.js';
import { comparisonLines, comparisonTables } from './tables/comparison.js';
import { runTables } from './tables/list.js';
import type { Table } from './tables/table.js';
import { cellText } from './tables/table.js';
import { reportTitle, spentLine } from './wording.js';

const MOST_MISSES = 20;

export function terminalTable({ title, head, rows, note }: Table): string {
  const lines = [head, ...rows].map((row) => row.map((cell) => printable(cellText(cell)).replace(/[\n\t]/g, ' ')));
  const widths = head.map((_, column) => Math.max(...lines.map((row) => stringWidth(row[column] ?? ''))));
  const aligned = lines.map((row) =>
    row.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell))).join('  '),
  );
  return [title, ...aligned.map((line) => `  ${line.trimEnd()}`), ...(note ? [`  ${note}`] : [])].join('\n');
}

export function terminalPage(blocks: readonly string[]): string {
  return `${printable(blocks.filter(Boolean).join('\n\n'))}\n`;
}

export function terminalReport(analysis: Analysis): string {
  const { summary } = analysis;
  const { headline, basis, next } = summary.conclusion;
  const tables = runTables(analysis, MOST_MISSES).filter(({ rank }) => rank === 'main');
  return terminalPage([
    reportTitle(summary),
    ...tables.map(terminalTable),
    [headline, ...[...basis, ...spentLine(summary)].map((line) => `  ${line}`)].join('\n'),
    summary.notes.map((note) => `Note: ${note}`).join('\n'),
    next.map((step) => `Next: ${step}`).join('\n'),
  ]);
}

export function terminalComparison(comparison: Comparison): string {
  return terminalPage([...comparisonTables(comparison).map(terminalTable), comparisonLines(comparison).join('\n')]);
}
