import { meanBy } from '../src/base/numbers.js';
import { seededRandom } from '../src/base/random.js';
import { bettingInterval } from '../src/scoring/stats/intervals.js';
import { caseChance } from './beta.js';
import type { Row } from './row.js';

const PROBES = 8;

/** How often the interval on `cases` simulated cases holds the true rate, and how wide it is. */
export function coverage(
  cell: { rate: number; correlation: number; cases: number },
  runs: number,
): { covered: number; width: number } {
  const { rate, correlation, cases } = cell;
  const random = seededRandom('intervals', rate, correlation, cases);
  const score = (): number => {
    const chance = caseChance(random, rate, correlation);
    return meanBy(Array.from({ length: PROBES }), () => Number(random.fraction() < chance));
  };
  const intervals = Array.from({ length: runs }, () => bettingInterval(Array.from({ length: cases }, score)));
  return {
    covered: meanBy(intervals, ({ low, high }) => Number(low <= rate && rate <= high)),
    width: meanBy(intervals, ({ low, high }) => high - low),
  };
}

export async function run(): Promise<Row[]> {
  return [3, 10, 30, 100].map((cases) => {
    const cells = [0.5, 0.9, 0.99].flatMap((rate) =>
      [0, 0.3, 1].map((correlation) => coverage({ rate, correlation, cases }, 1000)),
    );
    return {
      name: `least coverage of the 95% interval, ${cases} simulated cases`,
      value: Math.min(...cells.map(({ covered }) => covered)),
      atLeast: 0.95,
      note: `mean width ${meanBy(cells, ({ width }) => width).toFixed(2)}`,
    };
  });
}
