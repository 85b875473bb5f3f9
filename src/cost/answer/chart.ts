import { counted, dollars, whole } from '../../base/display.js';
import type { Policy } from '../../core/replay.js';
import { type Canvas, CHAR_WIDTH, type LegendEntry, legend, responsive, WIDTHS } from '../../report/charts/canvas.js';
import type { Markup } from '../../report/html/markup.js';
import { card } from '../../report/html/markup.js';
import { POLICY_NAMES } from '../../report/replay.js';
import type { SessionCost, Timeline } from '../summary.js';
import { sessionName } from './tables.js';

type Point = [request: number, usd: number];

interface Curve extends LegendEntry {
  dashes?: string;
  points: Point[];
  /** The points of its cache misses or repacks. */
  marked: Point[];
}

const MOST_POINTS = 600;
const MISS_COLOUR = 'var(--bad)';

/** The two ends of the answer's range. */
const LOOKS: [Policy, Pick<Curve, 'colour' | 'swatch' | 'dashes'>][] = [
  ['strict-grid', { colour: 'var(--accent)', swatch: 'dashed', dashes: '6 4' }],
  ['grid', { colour: 'var(--good)', swatch: 'horizontal' }],
];

/** Thinned evenly when there are more points than pixels. The last always stays. */
function thinned(points: readonly Point[]): Point[] {
  const stride = Math.ceil(points.length / MOST_POINTS);
  return points.filter((_, index) => index % stride === 0 || index === points.length - 1);
}

function runningCost<Request extends { usd: number }>(
  requests: readonly Request[],
  isMarked: (request: Request) => boolean,
): Pick<Curve, 'points' | 'marked'> {
  let total = 0;
  const points: Point[] = [[0, 0]];
  const marked: Point[] = [];
  for (const [index, request] of requests.entries()) {
    total += request.usd;
    points.push([index + 1, total]);
    if (isMarked(request)) marked.push([index + 1, total]);
  }
  return { points: thinned(points), marked: thinned(marked) };
}

function chart({ plot, draw }: Canvas, billed: Curve, replays: readonly Curve[], width: number): Markup {
  const curves = [billed, ...replays];
  const isNarrow = width < WIDTHS.half;
  const top = Math.max(...curves.map(({ points }) => points.at(-1)?.[1] ?? 0));
  const muted = { fill: 'var(--muted)', tickSize: 0, tickPadding: 8 };
  const ticks = isNarrow ? 3 : 8;
  const count = billed.points.at(-1)?.[0] ?? 1;
  return draw(`Running cost over ${counted(count, 'request')}. ${curves.map(({ name }) => name).join('. ')}.`, {
    width,
    height: isNarrow ? 240 : 340,
    marginLeft: 16 + CHAR_WIDTH * (dollars(top).length + 1),
    marginRight: 20,
    marginTop: 12,
    marginBottom: 42,
    y: { domain: [0, top], nice: 4 },
    marks: [
      plot.gridY({ ticks: 4, stroke: 'var(--line)', strokeOpacity: 1 }),
      plot.axisY({ ...muted, ticks: 4, label: null, text: dollars }),
      plot.axisX({
        ...muted,
        ticks: Math.min(ticks, count),
        text: whole,
        label: 'requests',
        labelAnchor: 'center',
        labelArrow: false,
      }),
      curves.map(({ points, colour, dashes }) =>
        plot.line(points, { stroke: colour, strokeWidth: 1.8, strokeDasharray: dashes }),
      ),
      replays.map(({ marked, colour }) =>
        plot.dot(marked, { stroke: colour, fill: 'var(--card)', r: isNarrow ? 2 : 3 }),
      ),
      plot.dot(billed.marked, { symbol: 'triangle', fill: MISS_COLOUR, r: isNarrow ? 3 : 4 }),
    ],
  });
}

export function timelineCard(canvas: Canvas, timeline: Timeline, session: SessionCost): Markup {
  const billed: Curve = {
    name: `as billed: ${session.atLeast ? 'at least ' : ''}${dollars(session.usd ?? 0)}`,
    colour: 'var(--ink)',
    swatch: 'horizontal',
    ...runningCost(timeline.requests, ({ isCacheMiss }) => isCacheMiss),
  };
  const replays = LOOKS.flatMap(([policy, look]): Curve[] => {
    const requests = timeline.replays.find((replay) => replay.policy === policy)?.requests;
    const saved = session.arms.find((one) => one.arm === timeline.arm && one.policy === policy)?.savedUsd ?? 0;
    const name = `${POLICY_NAMES[policy]}: ${dollars(Math.abs(saved))} ${saved < 0 ? 'lost' : 'saved'}`;
    return requests ? [{ name, ...look, ...runningCost(requests, ({ isRepack }) => isRepack) }] : [];
  });
  const key = legend([
    billed,
    ...replays,
    { name: 'repack', colour: 'var(--muted)', swatch: 'ring' },
    { name: 'cache miss', colour: MISS_COLOUR, swatch: 'triangle' },
  ]);
  return card({
    title: `Running cost of the dearest session${replays.length > 0 ? `, as billed and with ${timeline.arm}` : ''}`,
    reader: sessionName(session),
    body: [key, responsive(WIDTHS.full, (width) => chart(canvas, billed, replays, width))],
    note: 'Input and output, sub-agents included. Where a line is below the billed one, the arm is ahead.',
  });
}
