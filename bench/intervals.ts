import { meanBy } from '../src/base/numbers.js';
import { seededRandom } from '../src/base/random.js';
import { estimateRate } from '../src/scoring/rates.js';
import { caseChance } from './beta.js';
import type { Row } from './row.js';

const PROBES = 8;

interface Cell {
  rate: number;
  correlation: number;
  cases: number;
}

/** How often each range on `cases` simulated cases holds the true rate, and how wide it is. */
export function coverage({ rate, correlation, cases }: Cell, runs: number, probes = PROBES) {
  const random = seededRandom('intervals', rate, correlation, cases);
  const simulateCase = (_: unknown, draw: number) => {
    const chance = caseChance(random, rate, correlation);
    return Array.from({ length: probes }, () => ({ draw: String(draw), isRight: random.fraction() < chance }));
  };
  const rates = Array.from({ length: runs }, () =>
    estimateRate(Array.from({ length: cases }, simulateCase).flat(), 'case', ({ isRight }) => isRight),
  ).filter((one) => one !== null);
  return {
    covered: meanBy(rates, ({ low, high }) => Number(low <= rate && rate <= high)),
    width: meanBy(rates, ({ low, high }) => high - low),
    likelyCovered: meanBy(rates, ({ likelyLow, likelyHigh }) => Number(likelyLow <= rate && rate <= likelyHigh)),
    likelyWidth: meanBy(rates, ({ likelyLow, likelyHigh }) => likelyHigh - likelyLow),
  };
}

export async function run(): Promise<Row[]> {
  return [3, 10, 30, 100].flatMap((cases) => {
    const cells = (correlations: number[]) =>
      correlations.flatMap((correlation) =>
        [0.5, 0.9, 0.99].flatMap((rate) =>
          [8, 24].map((probes) => coverage({ rate, correlation, cases }, 1000, probes)),
        ),
      );
    const [weak, full] = [cells([0, 0.1, 0.3]), cells([1])];
    const all = [...weak, ...full];
    return [
      {
        name: `least coverage of the guaranteed range, ${cases} simulated cases`,
        value: Math.min(...all.map(({ covered }) => covered)),
        atLeast: 0.95,
        note: `mean width ${meanBy(weak, ({ width }) => width).toFixed(2)}`,
      },
      {
        name: `least coverage of the likely range up to a correlation of 0.3, ${cases} simulated cases`,
        value: Math.min(...weak.map(({ likelyCovered }) => likelyCovered)),
        atLeast: 0.93,
        note: `mean width ${meanBy(weak, ({ likelyWidth }) => likelyWidth).toFixed(2)}`,
      },
      { name: 'the same at full correlation', value: Math.min(...full.map(({ likelyCovered }) => likelyCovered)) },
    ];
  });
}
