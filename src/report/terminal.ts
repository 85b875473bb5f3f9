import { isDeepStrictEqual } from 'node:util';
import stringWidth from 'string-width';
import { counted, printable } from '../base/display.js';
import type { Conclusion } from '../core/results/conclusion.js';
import type { Analysis, Comparison } from '../core/results/summary.js';
import { fullHeadline, spentLine } from '../wording/lines.js';
import { decisiveNotes } from '../wording/notes.js';
import { describeRun } from '../wording/scope.js';
import { answerTable, comparisonAnswerTable } from './tables/answer.js';
import { comparisonLines, comparisonTables } from './tables/comparison.js';
import { runTables } from './tables/list.js';
import { cellText, type Table } from './tables/table.js';

const MOST_MISSES = 20;
const MOST_NOTES = 2;

/** A name from outside can hold a line feed, which must not start a line that looks like ours. */
export function terminalLines(lines: readonly string[]): string {
  return lines.map((line) => line.replaceAll('\n', '\\n')).join('\n');
}

function terminalTable({ title, head, rows, note }: Table): string {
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

function terminalNext({ next, command, alternatives = [] }: Conclusion): string {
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
  details?: { tables: readonly Table[]; notes: readonly string[] };
  footer?: readonly string[];
}

export function terminalAnswer(
  { conclusion, subject, table, notes, details = { tables: [], notes: [] }, footer = [] }: Answer,
  verbose = false,
): string {
  const shown = verbose ? [...new Set([...notes, ...details.notes])] : notes.slice(0, MOST_NOTES);
  const unshown = notes.length - shown.length;
  const pointer = unshown > 0 ? [`--verbose shows ${counted(unshown, 'more note')}.`] : [];
  const blocks = [
    terminalLines([fullHeadline(conclusion), ...[subject || []].flat()]),
    table ? terminalTable({ ...table, title: '' }) : '',
    ...(verbose ? details.tables.map(terminalTable) : []),
    terminalLines([...shown, ...pointer].map((note) => `  ${note}`)),
    terminalNext(conclusion),
    terminalLines(footer),
  ];
  return `${printable(blocks.filter(Boolean).join('\n\n'))}\n`;
}

export interface Shown {
  verbose?: boolean;
  /** The last lines, such as where the report is. */
  footer?: readonly string[];
}

export function terminalReport(analysis: Analysis, { verbose, footer = [] }: Shown = {}): string {
  const { summary } = analysis;
  const { conclusion, notes, noteCodes } = summary;
  const subject = describeRun(summary);
  const table = answerTable(summary);
  const tables = verbose
    ? runTables(analysis, MOST_MISSES).filter((other) => !isDeepStrictEqual(other.rows, table?.rows))
    : [];
  const details = { tables, notes: [...notes, ...conclusion.basis.filter((line) => line !== subject)] };
  const answer = { conclusion, subject, table, notes: decisiveNotes(noteCodes), details };
  return terminalAnswer({ ...answer, footer: [...spentLine(summary), ...footer] }, verbose);
}

export function terminalComparison(comparison: Comparison, { verbose, footer }: Shown = {}): string {
  const { conclusion, runs, aggregates } = comparison;
  const [pool] = aggregates;
  const isOnePool = pool?.conclusion.headline === conclusion.headline;
  const ofRuns = runs.flatMap((run) => decisiveNotes(run.noteCodes).map((note) => `${run.folder}: ${note}`));
  const answer: Answer = {
    conclusion,
    subject: pool && isOnePool ? `${counted(runs.length, 'run')} judged as one. ${describeRun(pool)}` : undefined,
    table: pool && isOnePool ? answerTable(pool) : comparisonAnswerTable(comparison),
    notes: [...comparison.notes, ...ofRuns],
    details: { tables: comparisonTables(comparison), notes: comparisonLines(comparison) },
    footer,
  };
  return terminalAnswer(answer, verbose);
}
