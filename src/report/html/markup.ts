import { printable } from '../../base/display.js';

/** HTML that is safe to insert. Any other value is text, and is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function toHtml(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(toHtml).join('');
  return printable(String(content)).replace(/[&<>"]/g, (sign) => ENTITIES[sign] ?? sign);
}

/** A template whose values stay text. Attribute values go in double quotes. */
export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part + toHtml(values[index])).join(''));
}

export function pngAddress(png: Uint8Array): Markup {
  return new Markup(`data:image/png;base64,${Buffer.from(png).toString('base64')}`);
}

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
