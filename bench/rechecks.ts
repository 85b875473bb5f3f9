import { meanBy } from '../src/base/numbers.js';
import { type Random, seededRandom } from '../src/base/random.js';
import { type Outcome, type Probe, probeGroup } from '../src/core/task.js';
import { CERTIFY_LIMITS, criteriaFor, failureShares } from '../src/methods/certify/criteria.js';
import { RecheckTest, ruledOutRate, TEXT_CASES } from '../src/methods/recheck/bets.js';
import { TASKS } from '../src/tasks/tasks.js';
import { caseChance } from './beta.js';
import type { Row } from './row.js';

const RUNS = 4000;
const CORRELATIONS = [0, 0.1, 0.3, 1];
const USUAL_CORRELATION = 0.1;
const MOST_CALLS = 24;
const { alpha } = CERTIFY_LIMITS;
// Two standard errors: the bounds are nearly tight, so a simulated rate can land just over alpha.
const NOISE = 2 * Math.sqrt((alpha * (1 - alpha)) / RUNS);

/** The failure shares of one more case, per criterion. */
type Draw = (random: Random) => number[];

/** One recheck by the product's own test. `calls` counts the text cases, and every case that could have been in flight. */
function simulate(test: RecheckTest, draw: () => number[]): { outcome: string; calls: number } {
  let sent = 0;
  while (test.outcome === undefined) {
    sent = Math.max(sent, test.cases + test.casesAhead);
    test.add({ failures: draw(), timedOut: false });
  }
  return { outcome: test.outcome, calls: sent + (test.outcome === 'broken' ? TEXT_CASES : 0) };
}

function rowsFor(task: 'full' | 'recall', correlation: number): Row[] {
  const { probes } = TASKS[task].makeCase({ random: seededRandom(1), chars: 0, background: () => ({ turns: [] }) });
  const criteria = criteriaFor(probes, CERTIFY_LIMITS);
  const cell = `simulated ${task}, correlation ${correlation}`;
  const runsOf = (name: string, draw: Draw): ReturnType<typeof simulate>[] => {
    const random = seededRandom('rechecks', cell, name);
    return Array.from({ length: RUNS }, () => simulate(new RecheckTest(criteria, alpha), () => draw(random)));
  };

  /** A model that fails hex probes at one rate and all others at another. A `miss` that is no wrong answer is the slower to show. */
  const model =
    (hex: number, others: number, miss: Outcome): Draw =>
    (random) => {
      const [ofHex = 0, ofOthers = 0] = [hex, others].map((mean) => caseChance(random, mean, correlation));
      const outcomeOf = (probe: Probe): Outcome => {
        if (random.fraction() >= (probeGroup(probe) === 'hex' ? ofHex : ofOthers)) return 'correct';
        return probe.kind === 'guard' ? 'wrong' : miss;
      };
      return failureShares(
        probes.map((probe) => ({ kind: probe.kind, shape: probe.shape, outcome: outcomeOf(probe) })),
        criteria,
      );
    };
  /** Each criterion fails at a rate of its own, apart from the others, which gives an alarm the most chances. */
  const atRates =
    (rateOf: (criterion: (typeof criteria)[number]) => number): Draw =>
    (random) =>
      criteria.map((criterion) => {
        const chance = caseChance(random, rateOf(criterion), correlation);
        if (chance === 0 || chance === 1) return chance;
        return meanBy(Array.from({ length: criterion.probes }), () => Number(random.fraction() < chance));
      });

  const errorRow = (name: string, wrong: string, draw: Draw): Row => ({
    name: `${cell}: ${wrong} with ${name}`,
    value: meanBy(runsOf(name, draw), ({ outcome }) => Number(outcome === wrong)),
    atMost: alpha + NOISE,
  });
  const callsRow = (name: string, right: string, draw: Draw): Row => {
    const runs = runsOf(name, draw);
    const calls = runs.map((one) => one.calls).sort((a, b) => a - b);
    const share = meanBy(runs, ({ outcome }) => Number(outcome === right));
    return {
      name: `${cell}: ${name} is ${right} within ${MOST_CALLS} calls`,
      value: meanBy(runs, (one) => Number(one.outcome === right && one.calls <= MOST_CALLS)),
      // When a case's probes all fail together, no valid test is that quick: see docs/recheck.md.
      atLeast: correlation < 1 ? 0.9 : undefined,
      note: `${right} in the end ${(100 * share).toFixed(1)}%, median ${calls[RUNS / 2]} calls, nine in ten ${calls[0.9 * RUNS]}`,
    };
  };
  const tripled = (only: string): Draw => atRates(({ name, limit }) => (name === only ? ruledOutRate(limit) : 0));
  return [
    errorRow(
      'every rate at its limit',
      'broken',
      atRates(({ limit }) => limit),
    ),
    errorRow('hex misses at three times the limit', 'intact', tripled('hex recall')),
    errorRow('invention at three times the limit', 'intact', tripled('invention')),
    callsRow('a model that misreads 2% of hashes and 0.5% of the rest', 'intact', model(0.02, 0.005, 'wrong')),
    callsRow('one that misses 30% of hashes', 'broken', model(0.3, 0.005, 'abstained')),
  ];
}

export async function run(): Promise<Row[]> {
  return [...CORRELATIONS.flatMap((one) => rowsFor('full', one)), ...rowsFor('recall', USUAL_CORRELATION)];
}
