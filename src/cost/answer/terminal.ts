import { terminalNext, terminalPage, terminalTable } from '../../report/terminal.js';
import type { CostSummary } from '../summary.js';
import { modelsTable, savingsTable, sessionsTable, sourceLine } from './tables.js';

const MOST_SESSIONS = 10;

export function terminalCost(summary: CostSummary): string {
  const { headline, basis } = summary.conclusion;
  const tables = [...savingsTable(summary), ...modelsTable(summary), ...sessionsTable(summary, MOST_SESSIONS, false)];
  return terminalPage([
    [headline, ...basis.map((line) => `  ${line}`)].join('\n'),
    terminalNext(summary.conclusion),
    summary.notes.map((note) => `Note: ${note}`).join('\n'),
    ...tables.map(terminalTable),
    sourceLine(summary),
  ]);
}
