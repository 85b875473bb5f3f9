import { capitalised } from '../../base/text.js';
import { type CostSummary, FRAMING_TOKENS, type Timeline } from '../../core/cost.js';
import type { Canvas } from '../charts/canvas.js';
import { folded, type Markup, markup } from '../html/markup.js';
import { htmlPage } from '../html/page.js';
import { tableCards } from '../html/tables.js';
import { list, notesBlock, prose, verdictBlock } from '../html/verdict.js';
import { timelineCard } from './chart.js';
import { POLICIES_EXPLAINED } from './savings.js';
import { modelsTable, savingsTable, sessionsTable, sourceLine } from './tables.js';

const MOST_SESSIONS = 100;
const MOST_WARNINGS = 200;

const TERMS = {
  arm: 'A way to send old history. prune blanks out old tool results. The others draw the history as pages, which are images of text, and are named for their font: 5x8 has characters of 5 by 8 pixels, and focus-7 has rows 7 pixels high. With reflow the lines run on to fill each row, and with factsheet some exact values are sent as text too.',
  request:
    'One call to the model. It sends the whole history again, so a long session pays for its old text many times.',
  cache:
    'The provider keeps the start of a request, and charges far less to read it again. Writing to the cache can cost extra.',
  'cache miss': 'A request that read under half of the one before it from the cache.',
  'input cost': 'The part of the bill that is for what was sent. An arm does not change the rest, which is for output.',
  repack: `Replacing more of the old history. It breaks the cache from there on, so it costs money first and saves later. Each repack to pages is charged for its last, part-filled page, any factsheet, and ${FRAMING_TOKENS} tokens that say what the pages are.`,
  policy: `The rule for when to repack. ${POLICIES_EXPLAINED}`,
  'pays from':
    'The number of requests after which a session is ahead on average, on whichever grid takes longer. Where the sessions ended behind, it is projected from the longest.',
  compaction: "The agent's own summing up of its history. The count of requests starts again after it.",
  'list prices': "The vendors' prices by the token. A subscription or a discount changes what you really paid.",
};

function answer(summary: CostSummary): Markup {
  const { basis, next, command } = summary.conclusion;
  return markup`${verdictBlock({ ...summary, notes: [] }, 'h1')}
<div class="grounds even"><div><h2>What to do next</h2><p>${next.map(prose)}</p><code class="command" tabindex="0">${prose(command)}</code></div>
<div><h2>What it rests on</h2>${list(basis)}</div></div>
${notesBlock(summary.notes)}`;
}

export function htmlCost(canvas: Canvas, summary: CostSummary, timeline: Timeline | undefined): string {
  const prices = summary.repricedAs === null ? 'list prices' : `priced as ${summary.repricedAs}`;
  const terms = Object.entries(TERMS).map(
    ([term, meaning]) => markup`<dt>${capitalised(term)}</dt><dd>${meaning}</dd>`,
  );
  const [dearest] = summary.sessions;
  const warnings = summary.warnings.slice(0, MOST_WARNINGS);
  return htmlPage({
    title: `pxrecall cost: ${summary.conclusion.title}`,
    subject: `cost: ${prices}`,
    opening: [answer(summary), timeline && dearest && timelineCard(canvas, timeline, dearest)],
    sections: [
      { id: 'savings', title: 'Savings', content: tableCards(savingsTable(summary), `estimated, ${prices}`) },
      {
        id: 'bill',
        title: 'Bill',
        content: [
          ...tableCards([...modelsTable(summary), ...sessionsTable(summary, MOST_SESSIONS, true)], prices),
          ...folded('Files that were skipped or read in part', warnings.length > 0 ? [list(warnings)] : []),
        ],
      },
      { id: 'terms', title: 'Terms', content: [markup`<div class="card"><dl class="terms">${terms}</dl></div>`] },
    ],
    footer: markup`${sourceLine(summary)} This file names your logs, but holds none of their text.`,
  });
}
