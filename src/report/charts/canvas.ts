import type * as Plot from '@observablehq/plot';
import stringWidth from 'string-width';
import { printable } from '../../base/display.js';
import { clipped } from '../../base/text.js';
import { Markup, markup } from '../html/markup.js';

/** Charts are set in an 11 px monospaced font, so that the room a label takes is known without a browser. */
export const CHAR_WIDTH = 6.7;

/** The inner width of a card, in pixels. On a phone every card is as wide as `third`. */
export const WIDTHS = { full: 1022, half: 490, third: 310 } as const;

/** A name on one line, cut to fit. */
export function truncateName(name: string, columns: number): string {
  const line = printable(name).replace(/\s/g, ' ');
  let chars = columns;
  while (chars > 1 && stringWidth(clipped(line, chars)) > columns) chars--;
  return clipped(line, chars);
}

export interface Canvas {
  plot: typeof Plot;
  /** Static SVG, with `description` for those who cannot see it. */
  draw(description: string, options: Plot.PlotOptions): Markup;
}

export async function loadCanvas(): Promise<Canvas> {
  // The worker build is the same library in one file, which loads several times faster.
  const [plot, { parseHTML }] = await Promise.all([import('@observablehq/plot'), import('linkedom/worker')]);
  const { document } = parseHTML('<html><body></body></html>');
  return {
    plot,
    draw(description, options): Markup {
      const svg = plot.plot({ ...options, document, className: 'chart' });
      // The page's policy allows only its own style sheet.
      svg.querySelector('style')?.remove();
      const drawing = new Markup(svg.outerHTML.replace(/^<svg/, ''));
      return markup`<svg role="img" aria-label="${description}"${drawing}`;
    },
  };
}

/** A chart laid out twice, since text that is scaled down to a phone cannot be read. */
export function responsive(width: number, chart: (width: number) => Markup): Markup {
  return markup`<div class="wide">${chart(width)}</div><div class="narrow">${chart(WIDTHS.third)}</div>`;
}

const SWATCHES = {
  block: 'M1 2h12v10H1z',
  square: 'M3 3h8v8H3z',
  circle: 'M2.5 7a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0',
  diamond2: 'M7 1.5 12.5 7 7 12.5 1.5 7z',
  triangle: 'M7 2 12.5 11.5h-11z',
  ring: 'M.5 7a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M2 7a5 5 0 1 1 10 0a5 5 0 1 1-10 0',
  thick: 'M4.5 0h5v14h-5z',
  vertical: 'M6 0h2v14H6z',
  horizontal: 'M0 6h14v2H0z',
  dashed: 'M0 6h5v2H0zM9 6h5v2H9z',
};

export interface LegendEntry {
  name: string;
  colour: string;
  swatch: keyof typeof SWATCHES;
}

export function legend(entries: readonly LegendEntry[]): Markup {
  return markup`<ul class="legend">${entries.map(
    ({ name, colour, swatch }) =>
      markup`<li><svg viewBox="0 0 14 14" aria-hidden="true"><path fill="${colour}" d="${SWATCHES[swatch]}"/></svg>${name}</li>`,
  )}</ul>`;
}
