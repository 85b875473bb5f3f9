import { dollars, duration, percent, whole } from '../../base/display.js';
import { sum } from '../../base/numbers.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { ArmSummary } from '../../core/results/arm-summary.js';
import type { Summary } from '../../core/results/summary.js';
import { OUTCOMES } from '../../core/task.js';
import { card, type Markup } from '../html/markup.js';
import { type BarRow, barChart } from './bars.js';
import { type Canvas, type LegendEntry, legend, responsive, WIDTHS } from './canvas.js';

/** A chart with one bar for each arm that has the figure. */
interface ArmChart {
  title: string;
  /** The name and colour of each part of a bar. */
  parts: Record<string, string>;
  tick?: string;
  note?: string;
  row(arm: ArmSummary, summary: Summary): { sizes: number[]; figure: string; tick?: number } | null;
}

const ARM_CHARTS = {
  tokens: {
    title: 'Predicted tokens a case',
    parts: { pages: 'var(--accent)', factsheet: 'var(--abstained)', text: 'var(--faint)' },
    tick: 'the transcript as text',
    row: ({ arm, tokens, proxy, predictedSavings: saved }, { cases }) => {
      if (tokens === null) return null;
      const { total, image, sheet } = tokens;
      const change =
        arm === TEXT_ARM || saved === null ? '' : `, ${percent(Math.abs(saved))} ${saved < 0 ? 'more' : 'less'}`;
      return {
        sizes: [image, sheet, total - image - sheet],
        figure: whole(total) + change,
        tick: proxy?.unpackedTokens ?? cases.textTokens,
      };
    },
  },
  outcomes: {
    title: 'Outcomes per arm',
    parts: Object.fromEntries(OUTCOMES.map((outcome) => [outcome, `var(--${outcome})`])),
    note: 'A wrong answer is a confident one: the model gave a value, and nothing marks it as a guess.',
    row: ({ outcomes, rates }) => {
      const total = sum(Object.values(outcomes));
      if (total === 0) return null;
      const figure = rates ? `${whole(outcomes.correct)}/${whole(total)} right` : 'unfinished';
      return { sizes: OUTCOMES.map((outcome) => outcomes[outcome] / total), figure };
    },
  },
  bill: {
    title: 'Input tokens a call',
    parts: { billed: 'var(--soft)' },
    tick: 'predicted',
    row: ({ input }) =>
      input && {
        sizes: [input.billed],
        tick: input.predicted,
        figure: `${whole(input.billed)} / ${whole(input.predicted)}`,
      },
  },
  cost: {
    title: 'Cost a case',
    parts: { 'billed, with output': 'var(--soft)' },
    // The arms of a search run for different numbers of cases, so their totals cannot be compared.
    row: ({ cost, rates, trials }) =>
      cost && rates && { sizes: [cost.usd / trials.done], figure: dollars(cost.usd / trials.done) },
  },
  latency: {
    title: 'Latency',
    parts: { median: 'var(--soft)' },
    tick: '95th percentile',
    row: ({ latency }) =>
      latency && {
        sizes: [latency.medianMs],
        tick: latency.p95Ms,
        figure: `${duration(latency.medianMs)} / ${duration(latency.p95Ms)}`,
      },
  },
} satisfies Record<string, ArmChart>;

export function armCard(canvas: Canvas, summary: Summary, name: keyof typeof ARM_CHARTS, width: number): Markup[] {
  const { title, parts, tick, note, row }: ArmChart = ARM_CHARTS[name];
  const colours = Object.values(parts);
  const rows = summary.arms.flatMap((arm): BarRow[] => {
    const bar = row(arm, summary);
    const segments = colours.map((colour, index) => ({ colour, size: bar?.sizes[index] ?? 0 }));
    return bar ? [{ ...bar, name: arm.arm, parts: segments }] : [];
  });
  if (rows.length === 0) return [];
  const entries = Object.entries(parts)
    .filter((_, index) => rows.some((one) => one.parts[index]?.size))
    .map(([part, colour]): LegendEntry => ({ name: part, colour, swatch: 'block' }));
  if (tick) entries.push({ name: tick, colour: 'var(--ink)', swatch: 'vertical' });
  const chart = (own: number): Markup => barChart(canvas, `${title}, ${summary.reader}`, rows, own);
  const body = [legend(entries), width === WIDTHS.third ? chart(width) : responsive(width, chart)];
  return [card({ title, reader: summary.reader, body, note })];
}
