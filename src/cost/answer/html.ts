import type { Canvas } from '../../report/charts/canvas.js';
import { folded, markup } from '../../report/html/markup.js';
import { htmlPage } from '../../report/html/page.js';
import { tableCards } from '../../report/html/tables.js';
import { groundsBlock, list, notesBlock, verdictBlock } from '../../report/html/verdict.js';
import type { CostSummary, Timeline } from '../summary.js';
import { timelineCard } from './chart.js';
import { kindsTable, modelsTable, savingsTable, sessionsTable, sourceLine } from './tables.js';

const MOST_SESSIONS = 100;
const MOST_WARNINGS = 200;

export function htmlCost(canvas: Canvas, summary: CostSummary, timeline: Timeline | undefined): string {
  const prices = summary.repricedAs === null ? 'list prices' : `priced as ${summary.repricedAs}`;
  const [dearest] = summary.sessions;
  const warnings = summary.warnings.slice(0, MOST_WARNINGS);
  return htmlPage({
    title: `pxrecall cost: ${summary.conclusion.title}`,
    subject: `cost: ${prices}`,
    opening: [
      verdictBlock({ ...summary, notes: [] }, 'h1'),
      groundsBlock(summary.conclusion),
      notesBlock(summary.notes),
      timeline && dearest && timelineCard(canvas, timeline, dearest),
    ],
    sections: [
      { id: 'savings', title: 'Savings', content: tableCards(savingsTable(summary), `estimated, ${prices}`) },
      {
        id: 'bill',
        title: 'Bill',
        content: [
          ...tableCards(
            [...kindsTable(summary), ...modelsTable(summary), ...sessionsTable(summary, MOST_SESSIONS, true)],
            prices,
          ),
          ...folded('Files that were skipped or read in part', warnings.length > 0 ? [list(warnings)] : []),
        ],
      },
    ],
    footer: markup`${sourceLine(summary)} This file names your logs and projects, but holds none of their text.`,
  });
}
