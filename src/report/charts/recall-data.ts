import { exactPercent } from '../../base/display.js';
import type { ArmSummary, Rate } from '../../core/results/arm-summary.js';
import type { Summary } from '../../core/results/summary.js';
import { armResult } from '../tables/table.js';
import type { LegendEntry } from './canvas.js';

export interface ArmPoint {
  arm: ArmSummary;
  /** Input tokens over those of the transcript as text. */
  share: number;
  rate: Rate;
  marker: LegendEntry & { swatch: 'circle' | 'diamond2' | 'triangle' | 'square' };
}

/** What the main chart shows. */
export interface RecallData {
  reader: string;
  metric: 'Recall' | 'Right answers';
  /** Cheapest first. */
  points: ArmPoint[];
  /** The levels that an arm must reach, highest first. */
  thresholds: { name: string; level: number }[];
}

/** The far ends of the two axes. */
export interface Extent {
  maxShare: number;
  minRate: number;
}

// Symbols repeat what the colours say, for those who cannot tell red from green.
const SYMBOLS = { good: 'circle', bad: 'diamond2', open: 'triangle' } as const;

function markerFor(arm: ArmSummary, summary: Summary): ArmPoint['marker'] {
  const result = armResult(summary, arm);
  if (result === undefined) return { name: 'control', colour: 'var(--muted)', swatch: 'square' };
  const { word, tone = 'open' } = result;
  return { name: word, colour: `var(--${tone})`, swatch: SYMBOLS[tone] };
}

export function recallData(summary: Summary): RecallData {
  const { gateLimits, certification, arms, reader } = summary;
  const limits = { GO: gateLimits?.go?.correct, PILOT: gateLimits?.pilot?.correct };
  const gates = Object.entries(limits).flatMap(([name, level]) => (level === undefined ? [] : [{ name, level }]));
  const thresholds =
    gates.length > 0 && !certification
      ? gates
      : [{ name: certification ? 'limit' : 'bar', level: certification?.limits.recall ?? 1 }];
  // A gate counts guards too, so its limits can be drawn only against all answers.
  const countsAll = thresholds === gates || arms.every(({ rates }) => !rates?.recall);
  return {
    reader,
    metric: countsAll ? 'Right answers' : 'Recall',
    points: arms
      .flatMap((arm) => {
        const rate = countsAll ? arm.rates?.correct : arm.rates?.recall;
        // The frontier is judged on savings, which are billed where there is a bill.
        return rate && arm.savings !== null
          ? [{ arm, rate, share: 1 - arm.savings, marker: markerFor(arm, summary) }]
          : [];
      })
      .sort((a, b) => a.share - b.share),
    thresholds: thresholds
      .map(({ name, level }) => ({ name: `${name} ${exactPercent(level)}`, level }))
      .sort((a, b) => b.level - a.level),
  };
}

/** Axes that hold all of these charts, so that they can be compared by eye. */
export function sharedExtent(charts: readonly RecallData[]): Extent {
  const points = charts.flatMap((chart) => chart.points);
  const levels = [
    ...points.map(({ rate }) => rate.low),
    ...charts.flatMap(({ thresholds }) => thresholds.map(({ level }) => level)),
  ];
  return {
    maxShare: Math.max(1, ...points.map(({ share }) => share)) * 1.04,
    minRate: Math.floor(Math.min(0.8, ...levels) * 5) / 5,
  };
}
