import { counted, whole } from '../../base/display.js';
import { clipped } from '../../base/text.js';
import type { ProbeResult, Summary } from '../../core/summary.js';
import type { Outcome } from '../../core/task.js';
import { probeGroup } from '../../core/task.js';
import { markDifferences } from './difference.js';
import type { Excerpts, Miss } from './excerpts.js';
import { type Content, type Markup, markup, pngAddress, scroller } from './markup.js';

// With the pictures' share, this keeps the file under 10 MB.
const MOST_TEXT_BYTES = 5_500_000;
const MOST_QUESTION_CHARS = 400;
const MOST_VALUE_CHARS = 200;
const MOST_NAME_CHARS = 80;

const SILENCES: Partial<Record<Outcome, string>> = { refused: 'refused', truncated: 'cut short' };

/** Names a run in a joint report. */
export type RunNamer = (run: Summary) => string;

type Facet = [name: string, valueFor: (miss: Miss) => string];

function values({ kind, expected, given, outcome, refusalCategory }: ProbeResult): [Content, Content] {
  const isSelect = kind === 'select';
  const [wanted, got] =
    outcome === 'wrong' && kind !== 'guard'
      ? markDifferences(expected, given, isSelect ? 'id' : 'character')
      : [clipped(expected, MOST_VALUE_CHARS), clipped(given, MOST_VALUE_CHARS)];
  const silence = SILENCES[outcome] ?? (isSelect && outcome === 'abstained' ? 'deferred' : 'nothing');
  return [
    expected === '' ? markup`<i>${isSelect ? 'no source' : 'never stated'}</i>` : wanted,
    given === ''
      ? markup`<i>${silence}${refusalCategory && `: ${clipped(refusalCategory, MOST_NAME_CHARS)}`}</i>`
      : got,
  ];
}

function context({ run, probe }: Miss, nameOf: RunNamer | undefined): string {
  const facts = [
    nameOf?.(run),
    probe.arm,
    probeGroup(probe),
    `case ${probe.case}`,
    probe.spot && `page ${probe.spot.page}${probe.spot.broken ? ', across rows' : ''}`,
    probe.present === false && 'not in this arm',
    probe.inSheet && 'on the factsheet',
  ];
  return facts.flatMap((fact) => (fact ? clipped(fact, MOST_NAME_CHARS) : [])).join(' · ');
}

function description(miss: Miss, nameOf: RunNamer | undefined): Markup {
  const { outcome, question, written } = miss.probe;
  const [expected, given] = values(miss.probe);
  const tag = markup`<b class="tag ${outcome === 'wrong' ? 'bad' : 'open'}">${outcome}</b>`;
  return markup`<div><p class="aside">${tag} ${context(miss, nameOf)}<p>${clipped(question, MOST_QUESTION_CHARS)}<dl><dt>expected<dd>${expected}<dt>given<dd>${given}${written && markup`<dt>reply<dd>${written}`}</dl></div>`;
}

function picture({ crop, probe }: Miss): Content {
  const image =
    crop && markup`<img alt="The page where the value was drawn, with its place in yellow" src="${pngAddress(crop)}">`;
  return image && probe.spot?.broken ? scroller('Crop of the page', image) : image;
}

function filter([name, valueFor]: Facet, misses: readonly Miss[]): Markup {
  const options = [...new Set(misses.map(valueFor))].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return markup`<label>${name}<select name="${name}"><option value="">all</option>${options.map(
    (value) => markup`<option value="${value}">${value}</option>`,
  )}</select></label>`;
}

function introduction(listed: readonly Miss[], missCount: number): string {
  const crops = listed.filter(({ crop }) => crop).length;
  return [
    listed.length < missCount
      ? `${whole(listed.length)} of ${whole(missCount)} misses are listed, taken from each arm in turn; probes.csv has them all.`
      : `${whole(missCount)} ${missCount === 1 ? 'miss' : 'misses'}.`,
    ...(crops > 0 ? [`${counted(crops, 'enlarged crop')} of the pages, with the value's place in yellow.`] : []),
  ].join(' ');
}

export function missList({ misses, missCount }: Excerpts, readers: string, nameOf?: RunNamer): Markup[] {
  if (missCount === 0) return [];
  const facets: Facet[] = [
    ...(nameOf ? [['run', ({ run }): string => nameOf(run)] satisfies Facet] : []),
    ['arm', ({ probe }): string => probe.arm],
    ['shape', ({ probe }): string => probeGroup(probe)],
    ['outcome', ({ probe }): string => probe.outcome],
  ];
  const items: Markup[] = [];
  let bytes = 0;
  for (const miss of misses) {
    const data = facets.map(([name, valueFor]) => markup` data-${name}="${valueFor(miss)}"`);
    const isWide = miss.crop && miss.probe.spot?.broken;
    const text = markup`<li${isWide && markup` class="broken"`}${data}>${description(miss, nameOf)}`;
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
