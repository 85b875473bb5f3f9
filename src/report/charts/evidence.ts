import { counted, whole } from '../../base/display.js';
import type { LadderStep, Summary } from '../../core/results/summary.js';
import { card, grid, type Markup, markup } from '../html/markup.js';
import { STEP_WORDS, TONES } from '../tables/table.js';
import { type Canvas, legend, WIDTHS } from './canvas.js';

const LINES = [
  { series: 'evidence', name: 'progress toward a certificate', colour: 'var(--good)', dashes: undefined },
  { series: 'doubt', name: 'progress toward being dropped (dashed)', colour: 'var(--bad)', dashes: '3 5' },
] as const;

function chart({ plot, draw }: Canvas, step: LadderStep, description: string): Markup {
  const { trials, stakedAfter } = step;
  // Evidence against a certificate counts below zero.
  const lowest = step.evidence.reduce((min, value) => Math.min(min, value), 0);
  const muted = { fill: 'var(--muted)', tickSize: 0, label: null };
  return draw(description, {
    width: WIDTHS.third,
    height: 130,
    marginLeft: 34,
    marginRight: 24,
    marginTop: 10,
    marginBottom: 24,
    x: { domain: [0, trials] },
    y: { domain: [Math.max(-1, lowest), 1], clamp: true },
    marks: [
      plot.axisX([...new Set([0, Math.floor(trials / 2), trials])], { ...muted, tickPadding: 8, text: whole }),
      plot.axisY([0, 1], { ...muted, tickPadding: 6, text: (level: number) => `${level * 100}%` }),
      plot.ruleY([0, 1], { stroke: 'var(--faint)' }),
      plot.ruleX(stakedAfter === null ? [] : [stakedAfter], { stroke: 'var(--soft)', strokeWidth: 2 }),
      LINES.map(({ series, colour, dashes }) => {
        const points = [0, ...step[series]].map((value, trial) => [trial, value]);
        return [
          plot.line(points, { stroke: colour, strokeWidth: 1.8, strokeDasharray: dashes }),
          plot.dot(points.slice(-1), { fill: colour, r: 3 }),
        ];
      }),
    ],
  });
}

/** The evidence of a search, trial by trial: one small chart for each arm that was tested. */
export function evidenceCards(canvas: Canvas, summary: Summary): Markup[] {
  const { certification, reader } = summary;
  const charts = (certification?.steps ?? []).flatMap((step) => {
    if (step.trials === 0) return [];
    const result = STEP_WORDS[step.outcome];
    const after = `after ${counted(step.trials, 'trial')}`;
    return markup`<figure><figcaption><code>${step.arm}</code><br><span class="tag ${TONES[step.outcome]}">${result}</span> <span class="aside">${after}</span></figcaption>
${chart(canvas, step, `Evidence by trial for ${step.arm}, ${reader}: ${result} ${after}.`)}</figure>`;
  });
  if (charts.length === 0) return [];
  const key = legend([
    ...LINES.map(({ name, colour }) => ({ name, colour, swatch: 'horizontal' as const })),
    { name: 'a share of alpha is staked', colour: 'var(--soft)', swatch: 'vertical' },
  ]);
  const note =
    "Trials run from left to right, each arm on its own scale. An arm's turn ends when either line reaches 100%.";
  return [card({ title: 'Evidence, trial by trial', reader, body: [key, grid(charts, 'thirds')], note })];
}
