import { duration } from '../../base/display.js';
import type { Split, Summary } from '../../core/summary.js';
import { armCard } from '../charts/arms.js';
import { type Canvas, WIDTHS } from '../charts/canvas.js';
import { evidenceCards } from '../charts/evidence.js';
import { recallCard } from '../charts/recall.js';
import { type Extent, recallData, sharedExtent } from '../charts/recall-data.js';
import { titleOf } from '../heading.js';
import { glyphTable, sourcesTable } from '../tables/misses.js';
import {
  armsTable,
  billTable,
  compactionTable,
  gateTable,
  ladderTable,
  outcomesTable,
  refetchTable,
  sheetTable,
  splitTable,
} from '../tables/run.js';
import type { Table } from '../tables/table.js';
import { folded, grid } from './cards.js';
import type { Excerpts } from './excerpts.js';
import { type Markup, markup } from './markup.js';
import { missList } from './misses.js';
import { htmlPage, type Section } from './page.js';
import { sampleCards } from './samples.js';
import { type TableLook, tableCards } from './tables.js';
import { groundsBlock, provenance, verdictBlock } from './verdict.js';

/** The summary with all that has to stand beside its numbers in `reader`. */
export function attributed(summary: Summary, label?: string): Summary {
  const projection = summary.deadlineMs === null ? '' : ` (projection at ${duration(summary.deadlineMs)})`;
  return { ...summary, reader: `${label ? `${label}: ` : ''}${summary.reader}${projection}` };
}

/** Recall against tokens, or tokens alone while no arm has a score. */
export function mainCard(canvas: Canvas, summary: Summary, frame: { extent: Extent; width: number }): Markup[] {
  const recall = recallCard(canvas, summary, frame);
  return recall.length > 0 ? recall : armCard(canvas, summary, 'tokens', frame.width);
}

/** A critical confusion names the catalogue's sources after its colon. */
function withoutSources(summary: Summary): Summary {
  const arms = summary.arms.map((arm) => ({
    ...arm,
    sourceConfusions: [],
    gateReasons: [...new Set(arm.gateReasons.map((reason) => reason.replace(/:.*/s, '')))],
  }));
  return { ...summary, arms };
}

/** A run's figures. Without a canvas they are tables only, and without `quotes` they name no source. */
export function figureSections(run: Summary, { canvas, quotes }: { canvas?: Canvas; quotes: boolean }): Section[] {
  const summary = quotes ? run : withoutSources(run);
  const tables = (makers: ((summary: Summary) => Table[])[], look?: TableLook): Markup[] =>
    makers.flatMap((make) => tableCards(make(summary), summary.reader, look));
  const splits = (names: Split[]): Markup[] =>
    names.flatMap((split) => tableCards(splitTable(summary, split), summary.reader, 'heat'));
  const isDry = summary.status === 'planned';
  const charts = isDry ? undefined : canvas;
  // In a dry run, survival is all or nothing unless something was compacted.
  const hasSplits = !isDry || summary.arms.some(({ compaction }) => compaction);
  const bills = (['bill', 'cost', 'latency'] as const).flatMap((name) =>
    charts ? armCard(charts, summary, name, WIDTHS.third) : [],
  );
  return [
    {
      id: 'results',
      title: 'Results',
      content: [
        ...tables([armsTable, gateTable]),
        ...(charts ? armCard(charts, summary, 'outcomes', WIDTHS.full) : []),
        ...tables([outcomesTable, compactionTable, refetchTable]),
      ],
    },
    {
      id: 'search',
      title: 'Search',
      content: [...tables([ladderTable]), ...(charts ? evidenceCards(charts, summary) : [])],
    },
    {
      id: 'breakdown',
      title: 'Breakdown',
      content: [
        ...(hasSplits ? [...splits(['shape']), ...grid(splits(['depth', 'role']), 'halves')] : []),
        ...folded('By offset in the turn, page and row break', hasSplits ? splits(['offset', 'page', 'broken']) : []),
        ...tables([glyphTable], 'glyphs'),
        ...tables([sourcesTable]),
        ...(isDry ? tables([sheetTable]) : folded('What the factsheet held', tables([sheetTable]))),
      ],
    },
    { id: 'cost', title: 'Cost and time', content: [...grid(bills, 'thirds'), ...tables([billTable])] },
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

/** Without `excerpts`, it holds nothing from the transcripts. */
export function htmlReport(canvas: Canvas, run: Summary, excerpts: Excerpts | null): string {
  const summary = attributed(run);
  const figures = figureSections(summary, { canvas, quotes: excerpts !== null });
  return htmlPage({
    title: titleOf(run),
    subject: `${summary.command}: ${summary.reader}`,
    opening: [
      verdictBlock(summary, 'h1'),
      groundsBlock(summary),
      mainCard(canvas, summary, { extent: sharedExtent([recallData(summary)]), width: WIDTHS.full }),
      disclosure([summary], excerpts),
    ],
    sections: [
      ...figures.slice(0, 1),
      { id: 'pages', title: 'Pages', content: sampleCards(excerpts?.pages ?? []) },
      ...figures.slice(1),
      { id: 'misses', title: 'Misses', content: excerpts ? missList(excerpts, summary.reader) : [] },
    ],
    footer: provenance(summary),
  });
}
