import type { Markish } from '@observablehq/plot';
import { counted, dollars, whole } from '../../base/display.js';
import { savingOf } from '../../core/results/replay.js';
import { type Canvas, CHAR_WIDTH, type LegendEntry, legend, responsive, WIDTHS } from '../../report/charts/canvas.js';
import { card, type Markup } from '../../report/html/markup.js';
import { outcome } from '../../wording/replay.js';
import type { CostSummary } from '../summary.js';
import { billedDollars } from './spending.js';
import { gridSavings, sessionName } from './tables.js';
import type { Timeline } from './timeline.js';

type DollarPoint = [x: number, usd: number];

/** Dollars from 0 up, against a count from 0 on. */
interface DollarChart {
  description: string;
  label: string;
  extent: DollarPoint;
  marks(isNarrow: boolean): Markish[];
}

const MOST_POINTS = 600;
const ARM_COLOURS = ['var(--accent)', 'var(--open)', 'var(--refused)', 'var(--unparsed)'];

function drawChart({ plot, draw }: Canvas, { description, label, extent: [right, top], marks }: DollarChart): Markup {
  const muted = { fill: 'var(--muted)', tickSize: 0, tickPadding: 8 };
  return responsive(WIDTHS.full, (width) => {
    const isNarrow = width < WIDTHS.half;
    const ticks = Math.min(isNarrow ? 4 : 8, right);
    return draw(description, {
      width,
      height: isNarrow ? 240 : 300,
      marginLeft: 16 + CHAR_WIDTH * (dollars(top).length + 1),
      marginRight: 20,
      marginTop: 24,
      marginBottom: 42,
      x: { domain: [0, right] },
      y: { domain: [0, top], nice: 4 },
      marks: [
        plot.gridY({ ticks: 4, stroke: 'var(--line)', strokeOpacity: 1 }),
        plot.axisY({ ...muted, ticks: 4, label: null, text: dollars }),
        plot.axisX({ ...muted, ticks, text: whole, label, labelAnchor: 'center', labelArrow: false }),
        ...marks(isNarrow),
      ],
    });
  });
}

/** Each arm's saving falls in a straight line as the rereads rise. Nothing when no arm saves at any rate. */
export function rereadsCard(canvas: Canvas, summary: CostSummary): Markup[] {
  const { plot } = canvas;
  const { rereads, best } = summary;
  const lines = gridSavings(summary).flatMap(
    ({ arm, savedUsd, grossSavedUsd, breakEvenRereads, deployable }, index) => {
      if (!grossSavedUsd || !breakEvenRereads) return [];
      const colour = arm === best?.arm ? 'var(--good)' : (ARM_COLOURS[index % ARM_COLOURS.length] as string);
      const swatch: LegendEntry['swatch'] = deployable === null ? 'dashed' : 'horizontal';
      return { name: arm, colour, swatch, start: grossSavedUsd, end: breakEvenRereads, charged: savedUsd ?? 0 };
    },
  );
  if (lines.length === 0) return [];
  const right = Math.max(1.5 * rereads, ...lines.map(({ end }) => 1.1 * end));
  const chart = drawChart(canvas, {
    description: `Saving against rereads. ${lines.map(({ name, end }) => `${name} pays until ${Math.floor(end)} per 100`).join('. ')}.`,
    label: 'extra requests for each 100 packed',
    extent: [right, Math.max(...lines.map(({ start }) => start))],
    marks: () => [
      plot.ruleX([rereads], { stroke: 'var(--faint)' }),
      plot.text([`${rereads} charged`], {
        x: rereads,
        frameAnchor: 'top',
        dx: 2,
        dy: -20,
        textAnchor: 'start',
        fill: 'var(--muted)',
      }),
      lines.map(({ colour, swatch, start, end, charged }) => [
        plot.line(
          [
            [0, start],
            [end, 0],
          ],
          { stroke: colour, strokeWidth: 1.8, strokeDasharray: swatch === 'dashed' ? '6 4' : undefined },
        ),
        plot.dot(charged > 0 ? [[rereads, charged]] : [], { fill: colour, r: 3.5 }),
      ]),
    ],
  });
  const dashed = lines.some(({ swatch }) => swatch === 'dashed')
    ? ' A dashed arm cannot be deployed for these logs.'
    : '';
  const note = `Past the point where its line ends, an arm loses money.${dashed}`;
  const title = 'The saving, by how much the agent rereads';
  return [card({ title, reader: 'estimated', body: [legend(lines), chart], note })];
}

/** Thinned evenly when there are more points than pixels. The last always stays. */
function thinned(points: readonly DollarPoint[]): DollarPoint[] {
  const stride = Math.ceil(points.length / MOST_POINTS);
  return points.filter((_, index) => index % stride === 0 || index === points.length - 1);
}

function runningTotals(amounts: readonly number[]): DollarPoint[] {
  let total = 0;
  return amounts.map((usd, index) => {
    total += usd;
    return [index + 1, total];
  });
}

export function timelineCard(canvas: Canvas, { title, session, arm, requests }: Timeline): Markup {
  const { plot } = canvas;
  const billed = runningTotals(requests.map(({ usd }) => usd));
  const packed = arm ? runningTotals(requests.map(({ packedUsd }) => packedUsd)) : [];
  const where = (points: DollarPoint[], isMarked: (request: Timeline['requests'][number]) => unknown): DollarPoint[] =>
    thinned(requests.flatMap((request, index) => (isMarked(request) ? points.slice(index, index + 1) : [])));
  const shrinks = (kind: string): DollarPoint[] => where(billed, ({ marks }) => marks?.shrink === kind);
  const savedUsd = savingOf(session.arms, arm ?? '')?.savedUsd ?? 0;
  const billedName = `as billed: ${billedDollars(session.usd, session)}`;
  const rows: [name: string, colour: string, swatch: LegendEntry['swatch'], points: DollarPoint[]][] = [
    [billedName, 'var(--ink)', 'horizontal', thinned([[0, 0], ...billed])],
    [`with ${arm}: ${outcome(savedUsd)}`, 'var(--good)', 'horizontal', arm ? thinned([[0, 0], ...packed]) : []],
    ['would repack', 'var(--good)', 'circle', where(packed, ({ wouldRepack }) => wouldRepack)],
    ['reread', 'var(--open)', 'vertical', where(billed, ({ marks }) => marks?.isReread)],
    ['repack', 'var(--accent)', 'ring', shrinks('repack')],
    ['compaction', 'var(--refused)', 'ring', shrinks('compaction')],
    ['cache miss', 'var(--bad)', 'triangle', where(billed, ({ marks }) => marks?.miss)],
  ];
  const series = rows.flatMap(([name, colour, swatch, points]) =>
    points.length > 0 ? { name, colour, swatch, points } : [],
  );
  const chart = drawChart(canvas, {
    description: `Running cost over ${counted(requests.length, 'request')}. ${series.map(({ name }) => name).join('. ')}.`,
    label: 'requests',
    extent: [requests.length, Math.max(billed.at(-1)?.[1] ?? 0, packed.at(-1)?.[1] ?? 0)],
    marks: (isNarrow) =>
      series.map(({ points, colour, swatch }) => {
        const r = isNarrow ? 2 : 3;
        if (swatch === 'horizontal') return plot.line(points, { stroke: colour, strokeWidth: 1.8 });
        if (swatch === 'vertical')
          return plot.ruleX(points, { x: ([x]) => x, y1: 0, y2: 0, insetTop: -10, stroke: colour });
        if (swatch === 'ring') return plot.dot(points, { stroke: colour, r: 2 * r + 1 });
        return plot.dot(points, { symbol: swatch === 'triangle' ? swatch : 'circle', fill: colour, r });
      }),
  });
  const note = 'Input and output, sub-agents included. The rereads that the log holds are marked along the foot.';
  return card({ title, reader: sessionName(session), body: [legend(series), chart], note });
}
