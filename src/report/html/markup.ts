import { printable } from '../../base/display.js';

/** HTML that is safe to insert. Any other value is text, and is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return printable(String(content)).replace(/[&<>"]/g, (sign) => ENTITIES[sign] ?? sign);
}

/** A template whose values stay text. Attribute values go in double quotes. */
export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(''));
}

export function pngAddress(png: Uint8Array): Markup {
  return new Markup(`data:image/png;base64,${Buffer.from(png).toString('base64')}`);
}
