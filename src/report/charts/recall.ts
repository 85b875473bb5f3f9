import type { Markish } from '@observablehq/plot';
import { percent, printable, whole } from '../../base/display.js';
import type { Summary } from '../../core/summary.js';
import { card } from '../html/cards.js';
import { type Markup, markup } from '../html/markup.js';
import { rateCell, savingsCell } from '../tables/table.js';
import { type Canvas, type LegendEntry, LINE_HEIGHT, legend, responsive, WIDTHS } from './canvas.js';
import type { Label } from './labels.js';
import { type ArmPoint, type Extent, type RecallData, recallData } from './recall-data.js';
import { INSET, type Layout, labelsOf, layoutOf, MARGIN } from './recall-layout.js';

const BEATEN = 'var(--shade)';

function ticks(from: number, to: number, most: number): number[] {
  const unit = 10 ** Math.floor(Math.log10((to - from) / most));
  const step =
    [1, 2, 2.5, 5, 10].map((times) => times * unit).find((size) => (to - from) / size <= most + 1e-9) ?? unit;
  const first = Math.ceil(from / step - 1e-9);
  return Array.from({ length: Math.floor(to / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}

function axes({ plot }: Canvas, { measure, points }: RecallData, extent: Extent, layout: Layout): Markish[] {
  const { x, y, right, bottom, width, height } = layout;
  const shares = ticks(0, extent.mostShare, width > WIDTHS.half ? 11 : 4.5);
  const rates = ticks(extent.leastRate, 1, 5);
  const muted = { fill: 'var(--muted)' };
  const tick = (share: number): string => `${Math.round(share * 100)}%`;
  const basis = [...new Set(points.map(({ arm }) => arm.savingsBasis))].sort().join(' or ');
  const across = width > WIDTHS.half ? 'Input tokens, as a share of plain text' : 'Tokens against text';
  return [
    plot.ruleY(rates, { y, x1: MARGIN.left, x2: right, stroke: 'var(--line)' }),
    plot.text(rates, { y, x: MARGIN.left - 6, text: tick, textAnchor: 'end', ...muted }),
    plot.ruleX(shares, { x, y1: bottom - INSET, y2: bottom - INSET + 5, stroke: 'var(--faint)' }),
    plot.text(shares, { x, y: bottom + 8, text: tick, ...muted }),
    plot.text([measure], { x: 2, y: 8, textAnchor: 'start', ...muted }),
    plot.text([`${across} (${basis})`], { x: width / 2, y: height - 10, ...muted }),
  ];
}

/** Shades all that costs more and recalls less than some arm. */
function beatenMarks({ plot }: Canvas, { points }: RecallData, { x, y, right, bottom }: Layout): Markish {
  const corners = points.filter(({ arm }) => arm.frontier).map(({ share, rate }) => [x(share), y(rate.rate)]);
  const edge = [...corners, ...corners.slice(-1).map(([, level]) => [right, level])];
  return plot.areaY(edge, { x: '0', y1: '1', y2: bottom - INSET, curve: 'step-after', fill: BEATEN });
}

function barMarks({ plot }: Canvas, { bars }: RecallData, { y, right }: Layout): Markish[] {
  const highest = y(bars[0]?.level ?? 1);
  return bars.flatMap(({ name, level }, index) => [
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

function described({ arm, rate }: ArmPoint): string {
  return printable(`${arm.arm}: ${rateCell(rate)}, savings ${savingsCell(arm)}`);
}

function pointMarks({ plot }: Canvas, { points }: RecallData, { x, y }: Layout): Markish[] {
  const at = { x: ({ share }: ArmPoint): number => x(share), y: ({ rate }: ArmPoint): number => y(rate.rate) };
  const colour = ({ look }: ArmPoint): string => look.colour;
  const unbeaten = points.filter(({ arm }) => arm.frontier);
  const ends = { y1: ({ rate }: ArmPoint): number => y(rate.low), y2: ({ rate }: ArmPoint): number => y(rate.high) };
  return [
    plot.ruleX(points, {
      x: at.x,
      ...ends,
      stroke: colour,
      strokeOpacity: 0.4,
      strokeWidth: 2.5,
    }),
    plot.dot(unbeaten, { ...at, r: 8.5, stroke: 'var(--accent)', fill: 'var(--card)', strokeWidth: 1.5 }),
    plot.dot(points, { ...at, r: 4.5, fill: colour, symbol: ({ look }: ArmPoint) => look.swatch, title: described }),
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

function chart(
  canvas: Canvas,
  data: RecallData,
  extent: Extent,
  { width, reader }: { width: number; reader: string },
): Markup {
  const layout = layoutOf(data, extent, width);
  const { labels, isKeyed } = labelsOf(data, layout);
  const svg = canvas.draw(`${data.measure} against tokens, ${reader}. ${data.points.map(described).join('. ')}.`, {
    width,
    height: layout.height,
    x: { type: 'identity', axis: null },
    y: { type: 'identity', axis: null },
    marks: [
      beatenMarks(canvas, data, layout),
      axes(canvas, data, extent, layout),
      barMarks(canvas, data, layout),
      pointMarks(canvas, data, layout),
      labelMarks(canvas, labels),
    ],
  });
  const key = data.points.map(({ arm }, index) => markup`<li><b>${index + 1}</b>${arm.arm}</li>`);
  return markup`${svg}${isKeyed && markup`<ol class="key">${key}</ol>`}`;
}

function noteOn({ arms, cases, certification }: Summary, { points }: RecallData, { leastRate }: Extent): string {
  const absent = arms.length - points.length;
  const notes = [
    `As text, a case is about ${whole(cases.textTokens)} tokens.`,
    leastRate > 0 && `The scale starts at ${percent(leastRate)}.`,
    certification && 'The bar holds for each kind of value, so an arm above it overall can still fall short.',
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
  const { reader } = summary;
  const entries: LegendEntry[] = [
    ...new Map(data.points.map(({ look }) => [look.name, look])).values(),
    { name: '95% interval', colour: 'var(--faint)', swatch: 'upright' },
  ];
  if (data.points.some(({ arm }) => arm.frontier)) {
    entries.push(
      { name: 'no arm beats it on both recall and tokens', colour: 'var(--accent)', swatch: 'ring' },
      { name: 'beaten on both', colour: BEATEN, swatch: 'block' },
    );
  }
  const body = [responsive(width, (own) => chart(canvas, data, extent, { width: own, reader })), legend(entries)];
  return [card({ title: `${data.measure} against tokens`, reader, body, note: noteOn(summary, data, extent) })];
}
