import { counted } from '../../base/display.js';
import type { Comparison, Summary } from '../../core/results/summary.js';
import { spentLine } from '../../wording/lines.js';
import { type Canvas, WIDTHS } from '../charts/canvas.js';
import { recallData, sharedExtent } from '../charts/recall-data.js';
import { comparisonTables, labelled } from '../tables/comparison.js';
import { type Excerpts, sampleCards } from './excerpts.js';
import { folded, grid, markup } from './markup.js';
import { missList } from './misses.js';
import { htmlPage } from './page.js';
import { attributed, disclosure, figureSections, mainCard } from './run.js';
import { tableCards } from './tables.js';
import { groundsBlock, provenance, verdictBlock } from './verdict.js';

/** Past this many, a run has its verdict and its rows here, and the rest in its own report. */
const MOST_IN_FULL = 8;

/** Several runs side by side. */
export function htmlComparison(canvas: Canvas, comparison: Comparison, excerpts: Excerpts | null): string {
  const { runs, aggregates } = comparison;
  const named = new Map(labelled(comparison).map(({ label, summary }) => [summary, attributed(summary, label)]));
  const nameOf = (run: Summary): string => named.get(run)?.reader ?? run.reader;
  const all = [...named.values()];
  const preferred = [...aggregates, ...runs].slice(0, MOST_IN_FULL);
  const inFull = [...named].flatMap(([run, summary]) => (preferred.includes(run) ? [summary] : []));
  const frame = { extent: sharedExtent(inFull.map(recallData)), width: WIDTHS.half };
  const readers = [...new Set(runs.map((run) => attributed(run).reader))].join('; ');
  const verdicts = all.map(
    (
      summary,
    ) => markup`<div class="card"><div class="stack"><h2>${summary.reader}</h2>${verdictBlock(summary, 'h3')}</div>
<div>${inFull.includes(summary) && mainCard(canvas, summary, frame)}</div>${groundsBlock({ ...summary.conclusion, next: [] }, spentLine(summary))}</div>`,
  );
  const details = inFull.flatMap((summary) =>
    folded(
      summary.reader,
      figureSections(summary).flatMap(({ content }) => content),
    ),
  );
  const omitted = all.length - inFull.length;
  return htmlPage({
    title: `pxrecall: ${comparison.conclusion.title}`,
    subject: 'comparison',
    opening: [
      verdictBlock(comparison, 'h1'),
      groundsBlock(comparison.conclusion),
      grid(verdicts, 'runs'),
      omitted > 0 &&
        markup`<p>Charts and details are left out for ${counted(omitted, 'run')}: each run's folder has its own report.</p>`,
      disclosure(runs, excerpts),
    ],
    sections: [
      { id: 'results', title: 'Results', content: tableCards(comparisonTables(comparison), readers) },
      { id: 'runs', title: 'Each run', content: details },
      { id: 'pages', title: 'Pages', content: sampleCards(excerpts?.pages ?? []) },
      { id: 'misses', title: 'Misses', content: excerpts ? missList(excerpts, readers, nameOf) : [] },
    ],
    footer: runs.map(provenance),
  });
}
