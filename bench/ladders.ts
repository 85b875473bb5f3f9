import { meanBy } from '../src/base/numbers.js';
import { seededRandom } from '../src/base/random.js';
import { CERTIFY_LIMITS } from '../src/methods/certify/criteria.js';
import type { Row } from './row.js';
import { simulateSearch } from './simulated-search.js';

const RUNS = 1000;
const CORRELATIONS = [0, 0.1, 0.3, 1];
const USUAL_CORRELATION = 0.1;
// The trials per arm that a fixed grid needs for the same guarantee and 90% power, at a correlation of 0.3.
const SAFE_GRID_TRIALS = 213;

/** Hex recall, cheapest arm first. A clear ladder has the information bound on its mean calls at the usual correlation. */
const LADDERS: Record<string, { recalls: number[]; bound?: number; only?: string }> = {
  step: { recalls: [0.25, 0.25, 0.25, 0.75, 0.75, 0.75, 0.99, 0.99, 0.99], bound: 59 },
  hopeless: { recalls: [0, 0, 0, 0, 0.125, 0.375, 0.125, 0.5, 0.5, 0.5], bound: 9 },
  smooth: { recalls: [0.05, 0.2, 0.45, 0.65, 0.8, 0.87, 0.96, 0.98, 0.99, 0.995], bound: 87 },
  dip: { recalls: [0.1, 0.4, 0.7, 0.98, 0.8, 0.85, 0.7, 0.97, 0.99, 0.99], bound: 60 },
  border: { recalls: [0.5, 0.7, 0.85, 0.88, 0.89, 0.92, 0.95, 0.97, 0.98, 0.99] },
  edge: { recalls: Array(10).fill(0.899) },
  // The likeliest false certificate: one limit is just broken, and no other can stop the arm.
  names: { recalls: Array(10).fill(0.899), only: 'name' },
};

function rowsFor(name: string, correlation: number): Row[] {
  const { recalls = [], bound, only } = LADDERS[name] ?? {};
  const random = seededRandom('ladders', name, correlation);
  const runs = Array.from({ length: RUNS }, () => simulateSearch(recalls, correlation, random, only));
  const isGood = (recall = 0): boolean => recall >= CERTIFY_LIMITS.recall;
  const falsely = meanBy(runs, ({ certified }) => Number(certified !== undefined && !isGood(recalls[certified])));
  const best = meanBy(runs, ({ certified = -1 }) =>
    Number(certified === recalls.findIndex((recall) => isGood(recall))),
  );
  const calls = meanBy(runs, (one) => one.calls);
  const cell = `simulated ${name} ladder, correlation ${correlation}`;
  const grid = SAFE_GRID_TRIALS * recalls.length;
  const rows: Row[] = [
    {
      name: `${cell}: false certification`,
      value: falsely,
      atMost: CERTIFY_LIMITS.alpha,
      note: `best arm ${(100 * best).toFixed(1)}%, ${calls.toFixed(0)} calls`,
    },
  ];
  // Power is promised only where probes are not all-or-nothing.
  if (bound !== undefined && correlation < 1) {
    rows.push({ name: `${cell}: best arm found`, value: best, atLeast: 0.95 });
  }
  if (bound !== undefined && correlation === USUAL_CORRELATION) {
    rows.push({
      name: `${cell}: calls over the safe grid's`,
      value: calls / grid,
      atMost: 0.1,
      note: `${calls.toFixed(0)} against ${grid}; lower bound ${bound}`,
    });
  }
  return rows;
}

export async function run(): Promise<Row[]> {
  return Object.keys(LADDERS).flatMap((name) => CORRELATIONS.flatMap((correlation) => rowsFor(name, correlation)));
}
