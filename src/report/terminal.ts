import stringWidth from 'string-width';
import { printable } from '../base/display.js';
import type { Analysis, Comparison } from '../core/summary.js';
import { verdictOf } from '../methods/conclude.js';
import { spentLine, titleOf } from './heading.js';
import { comparisonLines, comparisonTables } from './tables/comparison.js';
import { missesTable, sourcesTable } from './tables/misses.js';
import {
  armsTable,
  billTable,
  compactionTable,
  gateTable,
  ladderTable,
  refetchTable,
  sheetTable,
  splitTable,
} from './tables/run.js';
import type { Table } from './tables/table.js';

const MOST_MISSES = 20;

export function terminalTable({ title, head, rows, note }: Table): string {
  const lines = [head, ...rows].map((row) => row.map((cell) => printable(cell).replace(/[\n\t]/g, ' ')));
  const widths = head.map((_, column) => Math.max(...lines.map((row) => stringWidth(row[column] ?? ''))));
  const aligned = lines.map((row) =>
    row.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell))).join('  '),
  );
  return [title, ...aligned.map((line) => `  ${line.trimEnd()}`), ...(note ? [`  ${note}`] : [])].join('\n');
}

function page(blocks: readonly string[]): string {
  return `${printable(blocks.filter(Boolean).join('\n\n'))}\n`;
}

export function terminalReport({ summary, probes }: Analysis): string {
  const { headline, basis, next } = verdictOf(summary);
  const hasCompaction = summary.arms.some(({ compaction }) => compaction);
  const tables = [
    ...armsTable(summary),
    ...ladderTable(summary),
    ...gateTable(summary),
    ...billTable(summary),
    ...compactionTable(summary),
    ...(hasCompaction ? [...splitTable(summary, 'role'), ...splitTable(summary, 'offset')] : []),
    ...refetchTable(summary),
    ...(summary.status === 'planned' ? sheetTable(summary) : []),
    ...sourcesTable(summary),
    ...(summary.cases.source === 'catalogue' ? missesTable(probes, MOST_MISSES) : []),
  ];
  return page([
    titleOf(summary),
    ...tables.map(terminalTable),
    [headline, ...[...basis, ...spentLine(summary)].map((line) => `  ${line}`)].join('\n'),
    summary.notes.map((note) => `Note: ${note}`).join('\n'),
    next.map((step) => `Next: ${step}`).join('\n'),
  ]);
}

export function terminalComparison(comparison: Comparison): string {
  return page([...comparisonTables(comparison).map(terminalTable), comparisonLines(comparison).join('\n')]);
}
