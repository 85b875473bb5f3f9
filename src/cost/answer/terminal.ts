import { terminalAnswer } from '../../report/terminal.js';
import type { CostSummary } from '../summary.js';
import { spendingLines } from './spending.js';
import { billTables, policiesTable, savingsTable, sessionsTable, sourceLine } from './tables.js';

const MOST_SESSIONS = 10;

export function terminalCost(summary: CostSummary, verbose = false): string {
  const { conclusion, notes, total } = summary;
  const tables = [...policiesTable(summary), ...billTables(summary), ...sessionsTable(summary, MOST_SESSIONS)];
  return terminalAnswer(
    {
      conclusion,
      subject: verbose || total.usd === null ? conclusion.basis : spendingLines(summary),
      table: savingsTable(summary)[0],
      notes,
      details: { tables, notes: [] },
      footer: [`${sourceLine(summary)}${verbose || total.usd === null ? '' : ' --verbose itemises the bill.'}`],
    },
    verbose,
  );
}
