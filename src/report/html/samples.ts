import { whole } from '../../base/display.js';
import { savingsCell } from '../tables/table.js';
import { scroller } from './cards.js';
import type { SamplePage } from './excerpts.js';
import { type Markup, markup, pngAddress } from './markup.js';

function sampleCard({ run, arm: name, width, height, png }: SamplePage): Markup[] {
  const arm = run.arms.find((one) => one.arm === name);
  if (!arm?.tokens) return [];
  const { total, sheet, pages } = arm.tokens;
  const facts = {
    savings: savingsCell(arm),
    tokens: `${whole(total)} a case`,
    ...(sheet > 0 && { factsheet: `${whole(sheet)} of them` }),
    pages: `${Number(pages.toFixed(1))} a case`,
    'this page': `${width} × ${height} px`,
  };
  const page = png
    ? scroller(
        `The first page of ${name}`,
        markup`<img alt="The first page of ${name}" width="${width}" height="${height}" src="${pngAddress(png)}">`,
      )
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
    markup`<p>Each arm's first page, at true size. Scroll a page to see the rest of it.</p>`,
    ...pages.flatMap(sampleCard),
  ];
}
