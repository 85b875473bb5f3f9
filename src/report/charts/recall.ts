import type { Markish } from '@observablehq/plot';
import { percent, printable } from '../../base/display.js';
import type { Summary } from '../../core/summary.js';
import { card, type Markup, markup } from '../html/markup.js';
import { rateCell, savingsCell } from '../tables/table.js';
import {
  type Canvas,
  CHAR_WIDTH,
  type LegendEntry,
  LINE_HEIGHT,
  legend,
  responsive,
  truncateName,
  WIDTHS,
} from './canvas.js';
import { isTangled, type Label, placeLabels } from './labels.js';
import { type ArmPoint, type Extent, type RecallData, recallData } from './recall-data.js';

const DOMINATED_FILL = 'var(--shade)';
const MARGIN = { left: 40, top: 30, bottom: 44 };
const INSET = 14;
/** Past this many arms, or this share of the chart covered by their names, points get numbers and a key instead. */
const MAX_NAMED = { arms: 13, coverage: 0.13 };

/** The chart in pixels. Labels are placed before Plot draws, so Plot's own scales are not used. */
interface ChartLayout {
  width: number;
  height: number;
  right: number;
  bottom: number;
  x(share: number): number;
  y(rate: number): number;
}

function layOut({ thresholds, points }: RecallData, { maxShare, minRate }: Extent, width: number): ChartLayout {
  const height = (width === WIDTHS.full ? 400 : 340) + (points.length > 10 ? 100 : 0);
  const right = width - 8 - CHAR_WIDTH * Math.max(...thresholds.map(({ name }) => name.length));
  const bottom = height - MARGIN.bottom;
  return {
    width,
    height,
    right,
    bottom,
    x: (share) => MARGIN.left + INSET + (Math.max(0, share) / maxShare) * (right - MARGIN.left - 2 * INSET),
    y: (rate) => bottom - INSET - ((rate - minRate) / (1 - minRate)) * (bottom - MARGIN.top - 2 * INSET),
  };
}

function labelPoints(
  { points, thresholds }: RecallData,
  { x, y, right, bottom }: ChartLayout,
): { labels: Label[]; isNumbered: boolean } {
  const frame = { left: MARGIN.left, right, top: LINE_HEIGHT + 2, bottom };
  const lines = [
    ...points.map(({ share, rate }) => ({
      left: x(share) - 1,
      right: x(share) + 1,
      top: y(rate.high),
      bottom: y(rate.low),
    })),
    ...thresholds.map(({ level }) => ({ ...frame, top: y(level) - 1, bottom: y(level) + 1 })),
  ];
  const place = (texts: readonly string[]): Label[] =>
    placeLabels(
      points.map(({ share, rate }, index) => ({ x: x(share), y: y(rate.rate), text: texts[index] ?? '' })),
      { frame, lines },
    ).filter((label) => label !== undefined);
  const names = points.map(({ arm }) => truncateName(arm.arm));
  const coverage = (names.join('').length * CHAR_WIDTH * LINE_HEIGHT) / ((right - frame.left) * (bottom - frame.top));
  const named = coverage > MAX_NAMED.coverage || points.length > MAX_NAMED.arms ? [] : place(names);
  if (named.length === points.length && !isTangled(named)) return { labels: named, isNumbered: false };
  return { labels: place(points.map((_, index) => String(index + 1))), isNumbered: true };
}

function ticks(from: number, to: number, most: number): number[] {
  const unit = 10 ** Math.floor(Math.log10((to - from) / most));
  const step =
    [1, 2, 2.5, 5, 10].map((times) => times * unit).find((size) => (to - from) / size <= most + 1e-9) ?? unit;
  const first = Math.ceil(from / step - 1e-9);
  return Array.from({ length: Math.floor(to / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}

function axes({ plot }: Canvas, { metric, points }: RecallData, extent: Extent, layout: ChartLayout): Markish[] {
  const { x, y, right, bottom, width, height } = layout;
  const shares = ticks(0, extent.maxShare, width > WIDTHS.half ? 11 : 4.5);
  const rates = ticks(extent.minRate, 1, 5);
  const muted = { fill: 'var(--muted)' };
  const tick = (share: number): string => `${Math.round(share * 100)}%`;
  const basis = [...new Set(points.map(({ arm }) => arm.savingsBasis))].sort().join(' or ');
  const xTitle = width > WIDTHS.half ? 'Input tokens, as a share of plain text' : 'Tokens against text';
  return [
    plot.ruleY(rates, { y, x1: MARGIN.left, x2: right, stroke: 'var(--line)' }),
    plot.text(rates, { y, x: MARGIN.left - 6, text: tick, textAnchor: 'end', ...muted }),
    plot.ruleX(shares, { x, y1: bottom - INSET, y2: bottom - INSET + 5, stroke: 'var(--faint)' }),
    plot.text(shares, { x, y: bottom + 8, text: tick, ...muted }),
    plot.text([metric], { x: 2, y: 8, textAnchor: 'start', ...muted }),
    plot.text([`${xTitle} (${basis})`], { x: width / 2, y: height - 10, ...muted }),
  ];
}

/** Shades the area that costs more and recalls less than an arm on the frontier. */
function dominatedArea({ plot }: Canvas, { points }: RecallData, { x, y, right, bottom }: ChartLayout): Markish {
  const corners = points.filter(({ arm }) => arm.frontier).map(({ share, rate }) => [x(share), y(rate.rate)]);
  const edge = [...corners, ...corners.slice(-1).map(([, level]) => [right, level])];
  return plot.areaY(edge, { x: '0', y1: '1', y2: bottom - INSET, curve: 'step-after', fill: DOMINATED_FILL });
}

function thresholdMarks({ plot }: Canvas, { thresholds }: RecallData, { y, right }: ChartLayout): Markish[] {
  const highest = y(thresholds[0]?.level ?? 1);
  return thresholds.flatMap(({ name, level }, index) => [
    plot.ruleY([y(level)], {
      x1: MARGIN.left,
      x2: right,
      stroke: 'var(--ink)',
      strokeDasharray: '5 4',
      strokeOpacity: 0.6,
    }),
    plot.text([name], { x: right + 6, y: Math.max(y(level), highest + index * LINE_HEIGHT), textAnchor: 'start' }),
  ]);
}

function describePoint({ arm, rate }: ArmPoint): string {
  return printable(`${arm.arm}: ${rateCell(rate)}, saving ${savingsCell(arm)}`);
}

function pointMarks({ plot }: Canvas, { points }: RecallData, { x, y }: ChartLayout): Markish[] {
  const at = { x: ({ share }: ArmPoint): number => x(share), y: ({ rate }: ArmPoint): number => y(rate.rate) };
  const colour = ({ marker }: ArmPoint): string => marker.colour;
  const frontier = points.filter(({ arm }) => arm.frontier);
  const range = {
    y1: ({ rate }: ArmPoint): number => y(rate.likelyLow),
    y2: ({ rate }: ArmPoint): number => y(rate.likelyHigh),
  };
  return [
    plot.ruleX(points, { x: at.x, ...range, stroke: colour, strokeOpacity: 0.45, strokeWidth: 4 }),
    plot.dot(frontier, { ...at, r: 8.5, stroke: 'var(--accent)', fill: 'var(--card)', strokeWidth: 1.5 }),
    plot.dot(points, {
      ...at,
      r: 4.5,
      fill: colour,
      symbol: ({ marker }: ArmPoint) => marker.swatch,
      title: describePoint,
    }),
  ];
}

function labelMarks({ plot }: Canvas, labels: readonly Label[]): Markish[] {
  const leaders = labels.flatMap(({ leader }) =>
    leader ? [{ x1: leader[0].x, y1: leader[0].y, x2: leader[1].x, y2: leader[1].y }] : [],
  );
  return [
    plot.link(leaders, { x1: 'x1', y1: 'y1', x2: 'x2', y2: 'y2', stroke: 'var(--muted)', strokeWidth: 0.7 }),
    plot.text(labels, {
      x: ({ box }: Label) => (box.left + box.right) / 2,
      y: ({ box }: Label) => (box.top + box.bottom) / 2,
      text: 'text',
      fill: 'var(--ink)',
      stroke: 'var(--card)',
    }),
  ];
}

function chart(canvas: Canvas, data: RecallData, extent: Extent, width: number): Markup {
  const layout = layOut(data, extent, width);
  const { labels, isNumbered } = labelPoints(data, layout);
  const svg = canvas.draw(
    `${data.metric} against tokens, ${data.reader}. ${data.points.map(describePoint).join('. ')}.`,
    {
      width,
      height: layout.height,
      x: { type: 'identity', axis: null },
      y: { type: 'identity', axis: null },
      marks: [
        dominatedArea(canvas, data, layout),
        axes(canvas, data, extent, layout),
        thresholdMarks(canvas, data, layout),
        pointMarks(canvas, data, layout),
        labelMarks(canvas, labels),
      ],
    },
  );
  const key = data.points.map(({ arm }, index) => markup`<li><b>${index + 1}</b>${arm.arm}</li>`);
  return markup`${svg}${isNumbered && markup`<ol class="key">${key}</ol>`}`;
}

function footnote({ arms, certification }: Summary, { points }: RecallData, { minRate }: Extent): string {
  const absent = arms.length - points.length;
  const notes = [
    minRate > 0 && `The scale starts at ${percent(minRate)}.`,
    certification && 'The limit holds for each kind of value, so an arm above it overall can still fall short.',
    absent > 0 && `${absent} of ${arms.length} arms ${absent === 1 ? 'has' : 'have'} no score to draw.`,
  ];
  return notes.filter(Boolean).join(' ');
}

/** The main chart: recall against tokens. There is none until an arm has a score. */
export function recallCard(
  canvas: Canvas,
  summary: Summary,
  { extent, width }: { extent: Extent; width: number },
): Markup[] {
  const data = recallData(summary);
  if (data.points.length === 0) return [];
  const entries: LegendEntry[] = [
    ...new Map(data.points.map(({ marker }) => [marker.name, marker])).values(),
    { name: '95% range', colour: 'var(--faint)', swatch: 'thick' },
  ];
  if (data.points.some(({ arm }) => arm.frontier)) {
    entries.push(
      { name: 'no arm beats it on both recall and tokens', colour: 'var(--accent)', swatch: 'ring' },
      { name: 'beaten on both', colour: DOMINATED_FILL, swatch: 'block' },
    );
  }
  const body = [responsive(width, (own) => chart(canvas, data, extent, own)), legend(entries)];
  const note = footnote(summary, data, extent);
  return [card({ title: `${data.metric} against tokens`, reader: data.reader, body, note })];
}
