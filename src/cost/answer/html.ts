import type { Canvas } from '../../report/charts/canvas.js';
import { folded, markup } from '../../report/html/markup.js';
import { htmlPage } from '../../report/html/page.js';
import { tableCards } from '../../report/html/tables.js';
import { groundsBlock, list, notesBlock, verdictBlock } from '../../report/html/verdict.js';
import type { CostSummary } from '../summary.js';
import { rereadsCard, timelineCard } from './charts.js';
import { billTables, policiesTable, savingsTable, sessionsTable, sourceLine } from './tables.js';
import type { Timeline } from './timeline.js';

const MOST_SESSIONS = 100;
const MOST_WARNINGS = 200;

export function htmlCost(canvas: Canvas, summary: CostSummary, timelines: readonly Timeline[]): string {
  const prices = summary.repricedAs === null ? 'list prices' : `priced as ${summary.repricedAs}`;
  const warnings = summary.warnings.slice(0, MOST_WARNINGS);
  return htmlPage({
    title: `pxrecall cost: ${summary.conclusion.title}`,
    subject: `cost: ${prices}`,
    opening: [
      verdictBlock({ ...summary, notes: [] }, 'h1'),
      groundsBlock(summary.conclusion),
      notesBlock(summary.notes),
    ],
    sections: [
      {
        id: 'savings',
        title: 'Savings',
        content: [
          ...tableCards(savingsTable(summary), `estimated, ${prices}`),
          ...rereadsCard(canvas, summary),
          ...tableCards(policiesTable(summary), `estimated, ${prices}`),
        ],
      },
      { id: 'bill', title: 'Bill', content: tableCards(billTables(summary), prices) },
      {
        id: 'sessions',
        title: 'Sessions',
        content: [
          ...timelines.map((timeline) => timelineCard(canvas, timeline)),
          ...tableCards(sessionsTable(summary, MOST_SESSIONS), prices),
          ...folded('Files that were skipped or read in part', warnings.length > 0 ? [list(warnings)] : []),
        ],
      },
    ],
    footer: markup`${sourceLine(summary)} This file names your logs and projects, but holds none of their text.`,
  });
}
