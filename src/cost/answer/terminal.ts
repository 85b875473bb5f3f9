import { terminalAnswer } from '../../report/terminal.js';
import type { CostSummary } from '../summary.js';
import { spendingLines } from './spending.js';
import {
  kindsTable,
  missesTable,
  modelsTable,
  policiesTable,
  savingsTable,
  sessionsTable,
  shrinksTable,
  sourceLine,
} from './tables.js';

const MOST_SESSIONS = 10;

export function terminalCost(summary: CostSummary, verbose = false): string {
  const { conclusion, notes, total } = summary;
  const tables = [policiesTable, kindsTable, missesTable, shrinksTable, modelsTable].flatMap((table) => table(summary));
  return terminalAnswer(
    {
      conclusion,
      subject: verbose || total.usd === null ? conclusion.basis : spendingLines(summary),
      table: savingsTable(summary)[0],
      notes,
      details: { tables: [...tables, ...sessionsTable(summary, MOST_SESSIONS)], notes: [] },
      footer: [`${sourceLine(summary)}${verbose || total.usd === null ? '' : ' --verbose itemises the bill.'}`],
    },
    verbose,
  );
}
