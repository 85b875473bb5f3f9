import type { Markish } from '@observablehq/plot';
import stringWidth from 'string-width';
import { percent, printable } from '../../base/display.js';
import type { Summary } from '../../core/results/summary.js';
import { tokenSavingFigure } from '../../wording/figures.js';
import { card, type Markup } from '../html/markup.js';
import { rateCell } from '../tables/table.js';
import { type Canvas, CHAR_WIDTH, type LegendEntry, legend, responsive, truncateName, WIDTHS } from './canvas.js';
import { type ArmPoint, type Extent, type RecallData, recallData } from './recall-data.js';

const DOMINATED_FILL = 'var(--shade)';
const LINE_HEIGHT = 15;
const MARGIN = { left: 44, top: 18, bottom: 40 };
const INSET = 12;

function describePoint({ arm, rate }: ArmPoint): string {
  return printable(`${arm.arm}: ${rateCell(rate)}, saving ${tokenSavingFigure(arm)}`);
}

/** Shades the area that costs more and recalls less than an arm on the frontier. */
function dominatedArea({ plot }: Canvas, { points }: RecallData, { maxShare, minRate }: Extent): Markish {
  const corners = points.filter(({ arm }) => arm.frontier).map(({ share, rate }) => [share, rate.rate]);
  const edge = [...corners, ...corners.slice(-1).map(([, level]) => [maxShare, level])];
  return plot.areaY(edge, { x: '0', y1: '1', y2: minRate, curve: 'step-after', fill: DOMINATED_FILL });
}

/** Each name has a line of its own above the chart, so that no two collide however the points cluster. */
function nameMarks(
  { plot }: Canvas,
  { points }: RecallData,
  toPixels: (share: number) => number,
  width: number,
): Markish[] {
  return points.map(({ arm, share, rate }, index) => {
    // The score tells apart the arms that cost the same.
    const score = ` ${percent(rate.rate)}`;
    const name = truncateName(arm.arm, Math.floor(width / CHAR_WIDTH) - score.length - 1) + score;
    const dx = Math.min(-2, width - toPixels(share) - CHAR_WIDTH * stringWidth(name));
    const dy = -LINE_HEIGHT * (points.length - index);
    return [
      plot.vector([share], {
        x: share,
        y: 1,
        length: -dy,
        anchor: 'start',
        shape: 'spike',
        r: 0,
        stroke: 'var(--faint)',
        strokeWidth: 1,
        strokeDasharray: '1 3',
      }),
      plot.ruleX([share], { y1: 1, y2: rate.likelyHigh, stroke: 'var(--faint)', strokeDasharray: '1 3' }),
      plot.text([name], {
        x: share,
        y: 1,
        dx,
        dy: dy - 6,
        textAnchor: 'start',
        fill: 'var(--ink)',
        stroke: 'var(--card)',
      }),
    ];
  });
}

function pointMarks({ plot }: Canvas, { points }: RecallData): Markish[] {
  const at = { x: 'share', y: ({ rate }: ArmPoint): number => rate.rate };
  const colour = ({ marker }: ArmPoint): string => marker.colour;
  const frontier = points.filter(({ arm }) => arm.frontier);
  const range = {
    y1: ({ rate }: ArmPoint): number => rate.likelyLow,
    y2: ({ rate }: ArmPoint): number => rate.likelyHigh,
  };
  return [
    plot.ruleX(points, { x: 'share', ...range, stroke: colour, strokeOpacity: 0.45, strokeWidth: 4 }),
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

function chart(canvas: Canvas, data: RecallData, extent: Extent, width: number): Markup {
  const { plot, draw } = canvas;
  const { metric, reader, points, thresholds } = data;
  const isWide = width > WIDTHS.half;
  const marginTop = MARGIN.top + LINE_HEIGHT * points.length;
  const x = { domain: [0, extent.maxShare], range: [MARGIN.left + INSET, width - 2 * INSET], clamp: true };
  const basis = [...new Set(points.map(({ arm }) => arm.savingsBasis))].sort().join(' or ');
  const label = `${isWide ? 'Input tokens, as a share of plain text' : 'Tokens against text'} (${basis})`;
  const axis = { fill: 'var(--muted)', tickSize: 0, tickFormat: '.0%', labelArrow: false };
  return draw(`${metric} against tokens, ${reader}. ${points.map(describePoint).join('. ')}.`, {
    width,
    height: marginTop + (isWide ? 330 : 270),
    marginTop,
    marginLeft: MARGIN.left,
    marginBottom: MARGIN.bottom,
    x,
    y: { domain: [extent.minRate, 1], insetBottom: INSET },
    marks: [
      dominatedArea(canvas, data, extent),
      plot.gridY({ ticks: 5, stroke: 'var(--line)', strokeOpacity: 1 }),
      plot.axisY({ ...axis, ticks: 5, label: null }),
      plot.axisX({ ...axis, ticks: isWide ? 10 : 3, label, labelAnchor: 'center' }),
      plot.ruleY(thresholds, { y: 'level', stroke: 'var(--ink)', strokeDasharray: '5 4', strokeOpacity: 0.6 }),
      nameMarks(canvas, data, plot.scale({ x }).apply, width),
      pointMarks(canvas, data),
    ],
  });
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
    { name: data.thresholds.map(({ name }) => name).join(', '), colour: 'var(--ink)', swatch: 'dashed' },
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
