import { CHAR_WIDTH, fitted, LINE_HEIGHT, WIDTHS } from './canvas.js';
import { isTangled, type Label, placeLabels } from './labels.js';
import type { Extent, RecallData } from './recall-data.js';

export const MARGIN = { left: 40, top: 30, bottom: 44 };
export const INSET = 14;
/** Names give way to numbers and a key when there are more of them, or they would cover more of the chart. */
const MOST_NAMED = { arms: 13, ink: 0.13 };

/** The chart in pixels. Labels are placed before Plot draws, so every mark is given in these. */
export interface Layout {
  width: number;
  height: number;
  right: number;
  bottom: number;
  x(share: number): number;
  y(rate: number): number;
}

export function layoutOf({ bars, points }: RecallData, { mostShare, leastRate }: Extent, width: number): Layout {
  const height = (width === WIDTHS.full ? 400 : 340) + (points.length > 10 ? 100 : 0);
  const right = width - 8 - CHAR_WIDTH * Math.max(...bars.map(({ name }) => name.length));
  const bottom = height - MARGIN.bottom;
  return {
    width,
    height,
    right,
    bottom,
    x: (share) => MARGIN.left + INSET + (Math.max(0, share) / mostShare) * (right - MARGIN.left - 2 * INSET),
    y: (rate) => bottom - INSET - ((rate - leastRate) / (1 - leastRate)) * (bottom - MARGIN.top - 2 * INSET),
  };
}

export function labelsOf(
  { points, bars }: RecallData,
  { x, y, right, bottom }: Layout,
): { labels: Label[]; isKeyed: boolean } {
  const frame = { left: MARGIN.left, right, top: LINE_HEIGHT + 2, bottom };
  const lines = [
    ...points.map(({ share, rate }) => ({
      left: x(share) - 1,
      right: x(share) + 1,
      top: y(rate.high),
      bottom: y(rate.low),
    })),
    ...bars.map(({ level }) => ({ ...frame, top: y(level) - 1, bottom: y(level) + 1 })),
  ];
  const place = (texts: readonly string[]): Label[] =>
    placeLabels(
      points.map(({ share, rate }, index) => ({ x: x(share), y: y(rate.rate), text: texts[index] ?? '' })),
      { frame, lines },
    ).filter((label) => label !== undefined);
  const names = points.map(({ arm }) => fitted(arm.arm));
  const ink = (names.join('').length * CHAR_WIDTH * LINE_HEIGHT) / ((right - frame.left) * (bottom - frame.top));
  const named = ink > MOST_NAMED.ink || points.length > MOST_NAMED.arms ? [] : place(names);
  if (named.length === points.length && !isTangled(named)) return { labels: named, isKeyed: false };
  return { labels: place(points.map((_, index) => String(index + 1))), isKeyed: true };
}
