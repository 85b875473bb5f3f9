import stringWidth from 'string-width';
import { sumBy } from '../../base/numbers.js';
import type { Markup } from '../html/markup.js';
import { type Canvas, CHAR_WIDTH, truncateName, WIDTHS } from './canvas.js';

export interface BarRow {
  name: string;
  /** The figure in words, which takes the place of an axis. */
  figure: string;
  /** The segments of a stacked bar. */
  parts: { size: number; colour: string }[];
  /** A second figure on the same scale, drawn as a tick. */
  tick?: number;
}

const GAP = 14;

/** One bar a row. Its name and figure stand at either end, or above it where there is little room. */
export function barChart({ plot, draw }: Canvas, title: string, rows: readonly BarRow[], width: number): Markup {
  const isInline = width > WIDTHS.half;
  const { pitch, textAt, barAt, thickness } = isInline
    ? { pitch: 26, textAt: 13, barAt: 6, thickness: 14 }
    : { pitch: 34, textAt: 9, barAt: 19, thickness: 8 };
  const named = rows.map((row, index) => {
    const columns = isInline ? undefined : Math.floor(width / CHAR_WIDTH) - row.figure.length - 1;
    return { ...row, name: truncateName(row.name, columns), top: index * pitch };
  });
  const margin = (texts: string[]): number =>
    isInline ? GAP + CHAR_WIDTH * Math.max(...texts.map((text) => stringWidth(text))) : 1;
  const left = margin(named.map(({ name }) => name));
  const span = width - left - margin(named.map(({ figure }) => figure));
  const lengths = rows.flatMap(({ parts, tick = 0 }) => [tick, sumBy(parts, ({ size }) => size)]);
  const longest = Math.max(...lengths) || 1;
  const x = (value: number): number => left + (span * value) / longest;
  const blocks = named.flatMap(({ parts, top }) =>
    parts.flatMap(({ size, colour }, index) => {
      const start = sumBy(parts.slice(0, index), (part) => part.size);
      // At least 2 px wide, so that one miss in thousands still shows.
      const x1 = Math.max(left, Math.min(x(start), x(start + size) - 2));
      return size > 0 ? [{ x1, x2: x(start + size), y1: top + barAt, y2: top + barAt + thickness, colour }] : [];
    }),
  );
  const ticks = named.flatMap(({ tick, top }) =>
    tick === undefined ? [] : [{ x: x(tick), y1: top + barAt - 2, y2: top + barAt + thickness + 2 }],
  );
  const y = ({ top }: { top: number }): number => top + textAt;
  return draw(`${title}. ${rows.map(({ name, figure }) => `${name}: ${figure}`).join('. ')}.`, {
    width,
    height: rows.length * pitch,
    x: { type: 'identity', axis: null },
    y: { type: 'identity', axis: null },
    marks: [
      plot.ruleY(named, {
        y: ({ top }) => top + barAt + thickness / 2,
        x1: left,
        x2: left + span,
        stroke: 'var(--line)',
      }),
      plot.rect(blocks, { x1: 'x1', x2: 'x2', y1: 'y1', y2: 'y2', fill: 'colour' }),
      plot.ruleX(ticks, { x: 'x', y1: 'y1', y2: 'y2', stroke: 'var(--ink)', strokeWidth: 2 }),
      plot.text(named, { x: 1, y, text: 'name', textAnchor: 'start' }),
      plot.text(named, { x: width - 2, y, text: 'figure', textAnchor: 'end', fill: 'var(--muted)' }),
    ],
  });
}
