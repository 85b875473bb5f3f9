import type { Conclusion } from '../../core/results/conclusion.js';
import type { Summary } from '../../core/results/summary.js';
import { type Content, type Markup, markup } from './markup.js';

/** A line must not break at the hyphen of a flag or a range. */
export function prose(line: string): Content {
  return line.split(/((?<![\w-])--[a-z][a-z-]{1,20}|\d+-\d+%)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith('--')
      ? markup`<code class="unbroken">${part}</code>`
      : markup`<span class="unbroken">${part}</span>`;
  });
}

export function list(lines: readonly string[]): Markup {
  return markup`<ul>${lines.map((line) => markup`<li>${prose(line)}</li>`)}</ul>`;
}

export function verdictBlock(summary: Pick<Summary, 'conclusion' | 'notes'>, heading: 'h1' | 'h3'): Markup {
  const { title, tone, headline } = summary.conclusion;
  return markup`<div class="verdict ${tone}"><${heading}>${title}</${heading}><p>${prose(headline)}</p></div>\n${notesBlock(summary.notes)}`;
}

export function notesBlock(notes: readonly string[]): Content {
  return notes.length > 0 && markup`<div class="notes" role="note"><h2>Before you act on this</h2>${list(notes)}</div>`;
}

/** The next step, and what the conclusion rests on. `more` adds to the latter. */
export function groundsBlock(
  { basis, next, command, alternatives = [] }: Conclusion,
  more: readonly string[] = [],
): Markup {
  const steps = [{ advice: next.join(' '), command }, ...alternatives].map(
    (step) =>
      markup`<p>${prose(step.advice)}</p>${step.command && markup`<code class="command" tabindex="0">${prose(step.command)}</code>`}`,
  );
  return markup`<div class="grounds">${next.length > 0 && markup`<div><h2>What to do next</h2>${steps}</div>`}
<div><h2>What it rests on</h2>${list([...basis, ...more])}</div></div>`;
}

export function provenance({ folder, client, protocolHash, promptHash, corpusHash }: Summary): Markup {
  const facts = { Run: folder, Client: client, Protocol: protocolHash, Prompt: promptHash, Corpus: corpusHash };
  return markup`<dl>${Object.entries(facts).map(([name, fact]) => markup`<dt>${name}</dt><dd><code>${fact}</code></dd>`)}</dl>`;
}
