import { groupBy } from '../../base/collections.js';
import { whole } from '../../base/display.js';
import type { Analysis, ProbeResult, Summary } from '../../core/results/summary.js';
import { OUTCOMES } from '../../core/task.js';
import { tokenSavingFigure } from '../../wording/figures.js';
import { findDifferences } from '../tables/actions.js';
import { isMiss } from '../tables/misses.js';
import { type Markup, markup, pngAddress, scroller } from './markup.js';

const MOST_MISSES = 10_000;
export const MOST_CROPPED = { misses: 200, rows: 4 };

export interface Miss {
  run: Summary;
  probe: ProbeResult;
  /** At a moment of the `next` task: the call that was made with text. */
  text?: ProbeResult;
  /** Each row that the value was drawn in, enlarged. */
  crops?: RowCrop[];
  /** Why some or all of its rows have no crop. */
  uncropped?: 'tooManyMisses' | 'tooManyRows' | 'reportFull' | 'pageUnreadable';
}

export interface RowCrop {
  page: number;
  png: Uint8Array;
  /** In pixels of the page. */
  width: number;
}

/** An arm's first page, or a proxy's middle one. It has no `png` when the file is gone or the report is full. */
export interface SamplePage {
  run: Summary;
  arm: string;
  width: number;
  height: number;
  png?: Uint8Array;
}

/** All that a report quotes from the transcripts. */
export interface Excerpts {
  /** The first of `missCount`. Wherever the list is cut, each arm keeps a fair share. */
  misses: Miss[];
  missCount: number;
  pages: SamplePage[];
}

/** One item from each list in turn. */
function inTurns<Item>(lists: readonly (readonly Item[])[], most: number): Item[] {
  const items: Item[] = [];
  let open = lists;
  for (let turn = 0; open.length > 0 && items.length < most; turn++) {
    open = open.filter(({ length }) => length > turn);
    for (const list of open) items.push(list[turn] as Item);
  }
  return items.slice(0, most);
}

/** Arms take turns, and within an arm outcomes do, so that a rare kind of miss is never crowded out. */
export function chooseMisses(analyses: readonly Analysis[]): Pick<Excerpts, 'misses' | 'missCount'> {
  let missCount = 0;
  const moments = analyses.map(({ summary: run, probes }) => findDifferences(probes).map((one) => ({ run, ...one })));
  const arms = analyses.flatMap(({ summary: run, probes }) =>
    [...groupBy(probes, (probe) => (isMiss(probe) ? probe.arm : undefined)).values()].map((missed) => {
      missCount += missed.length;
      const byOutcome = groupBy(missed, ({ outcome }) => outcome);
      const kinds = OUTCOMES.map((outcome) => byOutcome.get(outcome) ?? []);
      return inTurns(kinds, MOST_MISSES).map((probe) => ({ run, probe }));
    }),
  );
  return { misses: inTurns<Miss>([...arms, ...moments], MOST_MISSES), missCount: missCount + moments.flat().length };
}

function sampleCard({ run, arm: name, width, height, png }: SamplePage): Markup[] {
  const arm = run.arms.find((one) => one.arm === name);
  if (!arm?.tokens) return [];
  const { total, sheet, pages } = arm.tokens;
  const facts = {
    saving: tokenSavingFigure(arm),
    tokens: `${whole(total)} a case`,
    ...(sheet > 0 && { factsheet: `${whole(sheet)} of them` }),
    pages: `${Number(pages.toFixed(1))} a case`,
    'this page': `${width} × ${height} px`,
  };
  const which = `${arm.proxy ? 'A' : 'The first'} page of ${name}`;
  const page = png
    ? scroller(which, markup`<img alt="${which}" width="${width}" height="${height}" src="${pngAddress(png)}">`)
    : markup`<p class="aside">This page is not in the report. The pages are written to pages/ in the run folder.</p>`;
  return [
    markup`<div class="card sample"><div><h3>${name}</h3>
<dl>${Object.entries(facts).map(([term, fact]) => markup`<dt>${term}</dt><dd>${fact}</dd>`)}</dl>
<p class="aside">${run.reader}</p></div>${page}</div>\n`,
  ];
}

export function sampleCards(pages: readonly SamplePage[]): Markup[] {
  if (pages.length === 0) return [];
  return [
    markup`<p>A page of each arm that has pages, at true size. Scroll a page to see the rest of it.</p>`,
    ...pages.flatMap(sampleCard),
  ];
}
