import { capitalised } from '../../base/text.js';
import { isControl } from '../../core/protocol.js';
import type { ArmSummary, Summary } from '../../core/summary.js';
import { verdictOf } from '../../methods/conclude.js';
import { spentLine } from '../heading.js';
import { type Content, type Markup, markup } from './markup.js';

export type Tone = 'good' | 'bad' | 'open';

/** The verdict in a few words. A dry run's has no tone. */
type Title = [words: string, tone?: Tone];

const GATES = [
  ['GO', 'good'],
  ['PILOT', 'open'],
  ['STOP', 'bad'],
] as const;

/** A declared gate is the user's own test, so its best result leads, with the cheapest arm that has it. */
function gateTitle(arms: readonly ArmSummary[]): Title | undefined {
  const cheapestFirst = arms.toSorted((a, b) => (b.savings ?? 0) - (a.savings ?? 0));
  for (const [level, tone] of GATES) {
    const arm = cheapestFirst.find(({ gate }) => gate === level)?.arm;
    if (arm !== undefined) return [level === 'STOP' ? 'Stopped at the gate' : `${level} for ${arm}`, tone];
  }
  return undefined;
}

function sweepTitle({ arms, candidate, controlFailed }: Summary): Title {
  const tested = arms.filter(({ arm }) => !isControl(arm));
  if (tested.length === 0) return gateTitle(arms) ?? ['Controls only', 'open'];
  if (tested.every(({ verdict }) => verdict === 'inconclusive') || controlFailed) return ['Inconclusive', 'open'];
  return gateTitle(tested) ?? (candidate === null ? ['No arm passed', 'bad'] : [`Candidate: ${candidate}`, 'good']);
}

function titleFor(summary: Summary): Title {
  if (summary.status === 'planned') return ['Dry run: nothing was sent'];
  if (summary.deadlineMs !== null) return ['Projection', 'open'];
  if (summary.verdict === 'certified') return [`Certified: ${summary.certified}`, 'good'];
  if (summary.verdict === 'none') return ['None certified', 'bad'];
  if (summary.status === 'incomplete') return [summary.certification ? 'Undecided so far' : 'Incomplete', 'open'];
  return summary.certification ? ['Undecided', 'open'] : sweepTitle(summary);
}

/** A line must not break at the hyphen of a flag or an interval. */
function prose(line: string): Content {
  return line.split(/((?<![\w-])--[a-z][a-z-]{1,20}|\(\d+-\d+%\))/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith('--')
      ? markup`<code class="unbroken">${part}</code>`
      : markup`<span class="unbroken">${part}</span>`;
  });
}

function list(lines: readonly string[]): Markup {
  return markup`<ul>${lines.map((line) => markup`<li>${prose(line)}</li>`)}</ul>`;
}

export function verdictBlock(summary: Summary, heading: 'h1' | 'h3'): Markup {
  const [words, tone] = titleFor(summary);
  const { headline } = verdictOf(summary);
  const rest = ['. ', ': '].some((stop) => headline.startsWith(words + stop))
    ? headline.slice(words.length + 2).replace(/^(on|some|the) /, capitalised)
    : headline;
  const notes =
    summary.notes.length > 0 &&
    markup`<div class="notes" role="note"><h2>Before you act on this</h2>${list(summary.notes)}</div>`;
  return markup`<div class="verdict ${tone}"><${heading}>${words}</${heading}><p>${prose(rest)}</p></div>\n${notes}`;
}

export function groundsBlock(summary: Summary): Markup {
  const { basis, next } = verdictOf(summary);
  return markup`<div class="grounds"><div><h2>What it rests on</h2>${list([...basis, ...spentLine(summary)])}</div>
${next.length > 0 && markup`<div><h2>What to do next</h2>${list(next)}</div>`}</div>`;
}

export function provenance({ folder, client, protocolHash, promptHash, corpusHash }: Summary): Markup {
  const facts = { Run: folder, Client: client, Protocol: protocolHash, Prompt: promptHash, Corpus: corpusHash };
  return markup`<dl>${Object.entries(facts).map(([name, fact]) => markup`<dt>${name}</dt><dd><code>${fact}</code></dd>`)}</dl>`;
}
