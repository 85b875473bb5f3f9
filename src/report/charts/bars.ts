import { sumBy } from '../../base/numbers.js';
import type { Markup } from '../html/markup.js';
import { type Canvas, CHAR_WIDTH, truncateName } from './canvas.js';

export interface BarRow {
  name: string;
  /** The figure in words, which takes the place of an axis. */
  figure: string;
  /** The segments of a stacked bar. */
  parts: { size: number; colour: string }[];
  /** A second figure on the same scale, drawn as a tick. */
  tick?: number;
}

const ROW_HEIGHT = 34;
// No segment is drawn smaller than this share of its bar, so that one miss in thousands still shows.
const LEAST_SHARE = 0.005;

/** One bar a row, with its name and figure above it. */
export function barChart({ plot, draw }: Canvas, title: string, rows: readonly BarRow[], width: number): Markup {
  const blocks = rows.flatMap(({ parts }, row) => {
    const least = LEAST_SHARE * sumBy(parts, ({ size }) => size);
    return parts.flatMap(({ size, colour }) => (size > 0 ? { size: Math.max(size, least), colour, row } : []));
  });
  const y = (_: BarRow, row: number): number => row;
  const nameOf = ({ name, figure }: BarRow): string =>
    truncateName(name, Math.floor(width / CHAR_WIDTH) - figure.length - 2);
  return draw(`${title}. ${rows.map(({ name, figure }) => `${name}: ${figure}`).join('. ')}.`, {
    width,
    height: rows.length * ROW_HEIGHT,
    margin: 0,
    x: { axis: null, inset: 2 },
    y: { type: 'band', axis: null, padding: 0 },
    marks: [
      plot.gridY({ dy: 7, stroke: 'var(--line)', strokeOpacity: 1 }),
      plot.barX(blocks, { x: 'size', y: 'row', fill: 'colour', insetTop: 20, insetBottom: 6 }),
      plot.tickX(rows, { x: 'tick', y, stroke: 'var(--ink)', strokeWidth: 2, insetTop: 18, insetBottom: 4 }),
      plot.text(rows, { y, dy: -7, text: nameOf, frameAnchor: 'left' }),
      plot.text(rows, { y, dy: -7, dx: -2, text: 'figure', frameAnchor: 'right', fill: 'var(--muted)' }),
    ],
  });
}
