import { exactPercent } from '../../base/display.js';
import { isControl } from '../../core/protocol.js';
import type { ArmSummary, Rate, Summary } from '../../core/summary.js';
import { RESULT_TONES } from '../html/tables.js';
import type { LegendEntry } from './canvas.js';

export interface ArmPoint {
  arm: ArmSummary;
  /** Input tokens over those of the transcript as text. */
  share: number;
  rate: Rate;
  look: LegendEntry & { swatch: 'circle' | 'diamond2' | 'triangle' | 'square' };
}

/** What the main chart shows. */
export interface RecallData {
  measure: 'Recall' | 'Right answers';
  /** Cheapest first. */
  points: ArmPoint[];
  /** From the highest down. */
  bars: { name: string; level: number }[];
}

export interface Extent {
  mostShare: number;
  leastRate: number;
}

// Shapes repeat what the colours say, for those who cannot tell red from green.
const SHAPES = { good: 'circle', bad: 'diamond2', open: 'triangle' } as const;

function lookOf({ arm, gate, verdict }: ArmSummary, { certification }: Summary): ArmPoint['look'] {
  const result = gate ?? (isControl(arm) ? null : verdict);
  if (result === null) return { name: 'control', colour: 'var(--muted)', swatch: 'square' };
  const tone = RESULT_TONES.get(result) ?? 'open';
  const certified = { good: 'certified', bad: 'not certified', open: 'undecided' };
  return { name: certification && !gate ? certified[tone] : result, colour: `var(--${tone})`, swatch: SHAPES[tone] };
}

export function recallData(summary: Summary): RecallData {
  const { gateLimits, certification, arms } = summary;
  const limits = { GO: gateLimits?.go?.correct, PILOT: gateLimits?.pilot?.correct };
  const gates = Object.entries(limits).flatMap(([name, level]) => (level === undefined ? [] : [{ name, level }]));
  const bars = gates.length > 0 && !certification ? gates : [{ name: 'bar', level: certification?.limits.recall ?? 1 }];
  // A gate counts guards too, so its limits can be drawn only against all answers.
  const countsAll = bars === gates || arms.every(({ rates }) => !rates?.recall);
  return {
    measure: countsAll ? 'Right answers' : 'Recall',
    points: arms
      .flatMap((arm) => {
        const rate = countsAll ? arm.rates?.correct : arm.rates?.recall;
        // The frontier is judged on savings, which are billed where there is a bill.
        return rate && arm.savings !== null ? [{ arm, rate, share: 1 - arm.savings, look: lookOf(arm, summary) }] : [];
      })
      .sort((a, b) => a.share - b.share),
    bars: bars
      .map(({ name, level }) => ({ name: `${name} ${exactPercent(level)}`, level }))
      .sort((a, b) => b.level - a.level),
  };
}

/** Axes that hold all of these charts, so that they can be compared by eye. */
export function extentOf(charts: readonly RecallData[]): Extent {
  const points = charts.flatMap((chart) => chart.points);
  const levels = [
    ...points.map(({ rate }) => rate.low),
    ...charts.flatMap(({ bars }) => bars.map(({ level }) => level)),
  ];
  return {
    mostShare: Math.max(1, ...points.map(({ share }) => share)) * 1.04,
    leastRate: Math.floor(Math.min(0.8, ...levels) * 5) / 5,
  };
}
