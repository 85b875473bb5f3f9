import { whole } from '../../base/display.js';
import { clipped } from '../../base/text.js';
import type { Spot } from '../../core/arm.js';
import type { ProbeResult, Summary } from '../../core/results/summary.js';
import { CODE_LINE, type Outcome, probeGroup } from '../../core/task.js';
import { type DiffUnit, markDifferences, showLine } from './difference.js';
import { type Excerpts, type Miss, MOST_CROPPED, type RowCrop } from './excerpts.js';
import { type Content, type Markup, markup, pngAddress, scroller } from './markup.js';
import { describeMoment, introduceMoments } from './moments.js';

// With the pictures' share, this keeps the file under 10 MB.
const MOST_TEXT_BYTES = 5_500_000;
const MOST_QUESTION_CHARS = 400;
const MOST_VALUE_CHARS = 200;
const MOST_NAME_CHARS = 80;
// A crop of more of the page than this would be hard to read on a phone if it shrank to fit, so it scrolls.
const MOST_FITTED_WIDTH = 280;
const SCROLL_HINT = markup`<p class="aside narrow">Scroll sideways for the rest.</p>`;

const UNCROPPED: Record<NonNullable<Miss['uncropped']>, string> = {
  tooManyMisses: `Only the first ${MOST_CROPPED.misses} misses have crops.`,
  tooManyRows: `Only its first ${MOST_CROPPED.rows} rows are shown.`,
  reportFull: 'This file has no room for its crop.',
  pageUnreadable: 'A crop is missing, because its page is gone or damaged.',
};

const SILENCES: Partial<Record<Outcome, string>> = { refused: 'refused', truncated: 'cut short' };

/** Names a run in a joint report. */
export type RunNamer = (run: Summary) => string;

type Facet = [name: string, valueFor: (miss: Miss) => string];

function diffUnit({ kind, shape, expected, given }: ProbeResult): DiffUnit {
  if (shape === CODE_LINE) return 'line';
  if (kind === 'select') return 'id';
  // Letters that two phrases happen to share say nothing about how the page was read.
  return kind === 'gist' || /\s/.test(expected + given) ? 'word' : 'character';
}

function compared(probe: ProbeResult): [Content, Content] {
  const { kind, shape, expected, given, outcome } = probe;
  if (outcome === 'wrong' && kind !== 'guard') return markDifferences(expected, given, diffUnit(probe));
  const isLine = shape === CODE_LINE && kind !== 'guard';
  return [isLine ? showLine(expected) : clipped(expected, MOST_VALUE_CHARS), clipped(given, MOST_VALUE_CHARS)];
}

function values(probe: ProbeResult): [Content, Content] {
  const { kind, expected, given, outcome, refusalCategory } = probe;
  const isSelect = kind === 'select';
  const [wanted, got] = compared(probe);
  const silence = SILENCES[outcome] ?? (isSelect && outcome === 'abstained' ? 'deferred' : 'nothing');
  return [
    expected === '' ? markup`<i>${isSelect ? 'no source' : 'never stated'}</i>` : wanted,
    given === ''
      ? markup`<i>${silence}${refusalCategory && `: ${clipped(refusalCategory, MOST_NAME_CHARS)}`}</i>`
      : got,
  ];
}

function whereDrawn({ page, broken, pieces }: Spot): string {
  const last = pieces?.at(-1)?.page ?? page;
  return last === page ? `page ${page}${broken ? ', across rows' : ''}` : `across pages ${page} to ${last}`;
}

function context({ run, probe }: Miss, nameOf: RunNamer | undefined): string {
  const facts = [
    nameOf?.(run),
    probe.arm,
    probe.kind !== 'call' && probeGroup(probe),
    // In a search each arm has cases of its own, which are named after it.
    `case ${probe.case.replace(`${probe.arm}#`, '')}`,
    probe.spot && whereDrawn(probe.spot),
    probe.present === false && (probe.place ? 'not in this arm' : 'not in the log'),
    probe.inSheet && 'on the factsheet',
  ];
  return facts.flatMap((fact) => (fact ? clipped(fact, MOST_NAME_CHARS) : [])).join(' · ');
}

/** Why an answer has no place on the pages of its arm. Nothing, where `context` or the expected value says it. */
function whyUnplaced({ run, probe }: Miss): string | undefined {
  const arm = run.arms.find(({ arm }) => arm === probe.arm);
  if (!arm?.tokens?.pages || probe.spot || probe.kind === 'guard' || probe.present === false) return undefined;
  if (probe.action === 'fails' && !arm.proxy) return 'No crop: only places near the logged edit are recorded.';
  if (!probe.place) return 'No crop: the answer is worked out from several passages, and stands in none of them.';
  if (arm.proxy) return 'No crop: a proxy does not say where it draws a value.';
  return 'No crop: this arm gives no place on a page for the value.';
}

function whyUncropped(miss: Miss): Content {
  const { uncropped, probe } = miss;
  const reason = uncropped ? UNCROPPED[uncropped] : whyUnplaced(miss);
  if (reason === undefined) return undefined;
  const files = [...new Set([probe.pageFile, ...(probe.pieceFiles ?? [])])].filter((file) => file !== undefined);
  const where = files.length > 0 && markup` It was drawn on <code>${files.join(' and ')}</code> in the run folder.`;
  return markup`<p class="aside">${reason}${where}`;
}

function description(miss: Miss, nameOf: RunNamer | undefined): Markup {
  if (miss.text)
    return markup`<div>${describeMoment(miss.probe, miss.text, context(miss, nameOf))}${whyUncropped(miss)}</div>`;
  const { outcome, question, shape } = miss.probe;
  // An indented line differs from its reply only in the white space that was trimmed.
  const written = miss.probe.written !== miss.probe.given.trim() && miss.probe.written;
  const [expected, given] = values(miss.probe);
  const tag = markup`<b class="tag ${outcome === 'wrong' ? 'bad' : 'open'}">${outcome}</b>`;
  return markup`<div><p class="aside">${tag} ${context(miss, nameOf)}<p>${clipped(question, MOST_QUESTION_CHARS)}<dl${shape === CODE_LINE && markup` class="code"`}><dt>expected<dd>${expected}<dt>given<dd>${given}${written && markup`<dt>reply<dd>${written}`}</dl>${whyUncropped(miss)}</div>`;
}

function isWide({ width }: RowCrop): boolean {
  return width > MOST_FITTED_WIDTH;
}

function picture({ crops = [] }: Miss): Content {
  const figures = crops.map((crop, index) => {
    const before = crops[index - 1];
    const image = markup`<img alt="The page where the value was drawn, with its place in yellow" src="${pngAddress(crop.png)}">`;
    const caption =
      before &&
      (before.page === crop.page ? 'It goes on in a later row:' : `It goes on at the top of page ${crop.page}:`);
    return [
      caption && markup`<p class="aside">${caption}</p>`,
      isWide(crop) ? [scroller('Crop of the page', image), SCROLL_HINT] : image,
    ];
  });
  return crops.length > 0 && markup`<div class="crops">${figures}</div>`;
}

function filter([name, valueFor]: Facet, misses: readonly Miss[]): Markup {
  const options = [...new Set(misses.map(valueFor))].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return markup`<label>${name}<select name="${name}"><option value="">all</option>${options.map(
    (value) => markup`<option value="${value}">${value}</option>`,
  )}</select></label>`;
}

function introduction(listed: readonly Miss[], missCount: number): string {
  if (listed.every(({ text }) => text)) return introduceMoments(listed.length, missCount);
  const crops = listed.filter(({ crops }) => crops?.length).length;
  const sentences = [
    listed.length < missCount
      ? `${whole(listed.length)} of ${whole(missCount)} misses are listed, taken from each arm in turn; probes.csv has them all.`
      : `${whole(missCount)} ${missCount === 1 ? 'miss' : 'misses'}.`,
    crops > 0 &&
      `${whole(crops)} ${crops === 1 ? 'has' : 'have'} an enlarged crop of the page, with the value's place in yellow.`,
    listed.some(({ probe }) => probe.shape === CODE_LINE) &&
      'In a line of code, a dot stands for a space. Indentation alone makes no miss.',
  ];
  return sentences.filter(Boolean).join(' ');
}

export function missList({ misses, missCount }: Excerpts, readers: string, nameOf?: RunNamer): Markup[] {
  if (missCount === 0) return [];
  const facets: Facet[] = [
    ...(nameOf ? [['run', ({ run }): string => nameOf(run)] satisfies Facet] : []),
    ['arm', ({ probe }): string => probe.arm],
    ['shape', ({ probe }): string => probeGroup(probe)],
    ['outcome', ({ probe }): string => probe.action ?? probe.outcome],
  ];
  const items: Markup[] = [];
  let bytes = 0;
  for (const miss of misses) {
    const data = facets.map(([name, valueFor]) => markup` data-${name}="${valueFor(miss)}"`);
    const isLong = miss.probe.shape === CODE_LINE || !!miss.text || miss.crops?.some(isWide);
    const text = markup`<li${isLong && markup` class="long"`}${data}>${description(miss, nameOf)}`;
    bytes += Buffer.byteLength(text.source);
    if (bytes > MOST_TEXT_BYTES) break;
    items.push(markup`${text}${picture(miss)}\n`);
  }
  const listed = misses.slice(0, items.length);
  return [
    markup`<div class="heading"><p>${introduction(listed, missCount)}</p><p class="aside">${readers}</p></div>
<div id="filters" hidden>${facets.map((facet) => filter(facet, listed))}<output class="aside" aria-live="polite"></output></div>
<ol id="miss-list">${items}</ol><button id="more" type="button" hidden>Show more</button>`,
  ];
}
