import { type Content, type Markup, markup } from './markup.js';

export interface Card {
  title: Content;
  /** Who read the pages. It goes wherever numbers do, so that a cut-out cannot mislead. */
  reader: string;
  body: Content;
  note?: Content;
}

export function card({ title, reader, body, note }: Card): Markup {
  return markup`<div class="card"><div class="heading"><h3>${title}</h3><p class="aside">${reader}</p></div>
${body}${note && markup`<p class="aside">${note}</p>`}</div>\n`;
}

export function grid(cards: readonly Markup[], columns: 'halves' | 'thirds' | 'runs'): Markup[] {
  return cards.length === 0 ? [] : [markup`<div class="grid ${columns}">${cards}</div>`];
}

export function folded(title: string, content: readonly Markup[]): Markup[] {
  if (content.length === 0) return [];
  return [markup`<details class="card"><summary>${title}</summary><div class="stack">${content}</div></details>`];
}

/** Content that may be larger than the screen, and can then be scrolled by keyboard. */
export function scroller(label: string, content: Content): Markup {
  return markup`<div class="scroll" tabindex="0" role="group" aria-label="${label}">${content}</div>`;
}
