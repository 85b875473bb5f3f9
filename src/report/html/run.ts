import { hasActions } from '../../core/results/arm-summary.js';
import type { Summary } from '../../core/results/summary.js';
import { qualifiedReader, reportTitle, spentLine } from '../../wording/lines.js';
import { armCard } from '../charts/arms.js';
import { type Canvas, WIDTHS } from '../charts/canvas.js';
import { evidenceCards } from '../charts/evidence.js';
import { recallCard } from '../charts/recall.js';
import { type Extent, recallData, sharedExtent } from '../charts/recall-data.js';
import { type PlacedTable, runTables } from '../tables/list.js';
import { type Excerpts, sampleCards } from './excerpts.js';
import { folded, grid, type Markup, markup } from './markup.js';
import { missList } from './misses.js';
import { htmlPage, type Section } from './page.js';
import { tableCards } from './tables.js';
import { groundsBlock, provenance, verdictBlock } from './verdict.js';

/** The summary with the run's label and any projection added to `reader`, which every card shows beside its numbers. */
export function attributed(summary: Summary, label?: string): Summary {
  return { ...summary, reader: `${label ? `${label}: ` : ''}${qualifiedReader(summary)}` };
}

/** Recall against tokens, or tokens alone while no arm has a score. */
export function mainCard(canvas: Canvas, summary: Summary, frame: { extent: Extent; width: number }): Markup[] {
  // A recheck has one arm and no bar on its overall recall; its table of limits says more. `next` measures no recall.
  if (summary.recheck || hasActions(summary.arms)) return [];
  const recall = recallCard(canvas, summary, frame);
  return recall.length > 0 ? recall : armCard(canvas, summary, 'tokens', frame.width);
}

/** A run's figures. Without a canvas they are tables only. */
export function figureSections(summary: Summary, canvas?: Canvas): Section[] {
  const all = runTables({ summary, probes: [] });
  const tables = (section: PlacedTable['section']): Markup[] => {
    const own = all.filter((table) => table.section === section);
    const cards = (isMinor: boolean): Markup[] =>
      tableCards(
        own.filter(({ rank }) => (rank === 'minor') === isMinor),
        summary.reader,
      );
    return [...cards(false), ...folded('More tables', cards(true))];
  };
  const charts = summary.status === 'planned' ? undefined : canvas;
  const bills = (['bill', 'cost', 'latency'] as const).flatMap((name) =>
    charts ? armCard(charts, summary, name, WIDTHS.third) : [],
  );
  const outcomes = charts && !hasActions(summary.arms) ? armCard(charts, summary, 'outcomes', WIDTHS.full) : [];
  return [
    { id: 'results', title: 'Results', content: [...tables('results'), ...outcomes] },
    {
      id: 'search',
      title: 'Search',
      content: [...tables('search'), ...(charts ? evidenceCards(charts, summary) : [])],
    },
    { id: 'breakdown', title: 'Breakdown', content: tables('breakdown') },
    { id: 'cost', title: 'Cost and time', content: [...grid(bills, 'thirds'), ...tables('cost')] },
  ];
}

/** Says what the file gives away, for whoever is about to share it. */
export function disclosure(runs: readonly Summary[], excerpts: Excerpts | null): Markup {
  if (excerpts === null) return markup`<p class="aside">Questions, values and pages were left out of this file.</p>`;
  const holds = runs.some(({ cases }) => cases.source === 'logs')
    ? markup`<b>This file holds parts of your log:</b> questions, values and pictures of pages.`
    : 'This file holds questions, values and pictures of pages, which are parts of your log when a run reads one.';
  return markup`<p class="aside">${holds} <code class="unbroken">--no-excerpts</code> leaves them out.</p>`;
}

export function htmlReport(canvas: Canvas, run: Summary, excerpts: Excerpts | null): string {
  const summary = attributed(run);
  const figures = figureSections(summary, canvas);
  return htmlPage({
    title: reportTitle(run),
    subject: `${summary.command}: ${summary.reader}`,
    opening: [
      verdictBlock(summary, 'h1'),
      groundsBlock(summary.conclusion, spentLine(summary)),
      mainCard(canvas, summary, { extent: sharedExtent([recallData(summary)]), width: WIDTHS.full }),
      disclosure([summary], excerpts),
    ],
    sections: [
      ...figures.slice(0, 1),
      { id: 'pages', title: 'Pages', content: sampleCards(excerpts?.pages ?? []) },
      ...figures.slice(1),
      {
        id: 'misses',
        title: hasActions(summary.arms) ? 'Moments that differ' : 'Misses',
        content: excerpts ? missList(excerpts, summary.reader) : [],
      },
    ],
    footer: provenance(summary),
  });
}
