import { type Random, seededRandom } from '../src/base/random.js';
import { type Outcome, type ProbeKind, probeGroup } from '../src/core/task.js';
import { CERTIFY_LIMITS, criteriaFor, failureShares } from '../src/methods/certify/criteria.js';
import { CONTROL_CASES, type Evidence, trialsAhead, walkLadder } from '../src/methods/certify/ladder.js';
import { full } from '../src/tasks/planted/full.js';
import { caseChance } from './beta.js';

/** How often each group of probes fails for every failure of a hex probe. */
const HARDNESS: Record<string, number> = {
  hex: 1,
  base62: 1,
  camel: 0.4,
  name: 0.4,
  path: 0.25,
  port: 0.15,
  number: 0.15,
  semver: 0.15,
  gist: 0.1,
  guard: 0.1,
};

const PROBES = full
  .makeCase({ random: seededRandom(1), chars: 0, background: () => ({ turns: [] }) })
  .probes.map((probe) => ({ kind: probe.kind, shape: probe.shape, hardness: HARDNESS[probeGroup(probe)] ?? 1 }));

const CONFIDENT_SHARE = 0.8;
const criteria = criteriaFor(PROBES, CERTIFY_LIMITS);
const rules = { ...CERTIFY_LIMITS, criteria };

function outcomeOf(random: Random, kind: ProbeKind, chance: number): Outcome {
  const draw = random.fraction();
  if (draw >= chance) return 'correct';
  return kind === 'guard' || draw < chance * CONFIDENT_SHARE ? 'wrong' : 'abstained';
}

/**
 * One search by the product's own ladder over simulated arms with these hex recalls, or with these recalls of the `only`
 * shape that fails. `calls` counts the text control, each bill, and every trial that could have been in flight when an
 * arm's turn ended.
 */
export function simulateSearch(
  recalls: readonly number[],
  correlation: number,
  random: Random,
  only?: string,
): { certified?: number; calls: number } {
  const arms = recalls.map((_, index) => String(index));
  const drawn: number[][][] = recalls.map(() => []);
  const draw = (recall: number): number[] => {
    const chance = caseChance(random, 1 - recall, correlation);
    const probes = PROBES.map(({ kind, shape, hardness }) => ({
      kind,
      shape,
      outcome: outcomeOf(random, kind, chance * (only ? Number(kind === 'exact' && shape === only) : hardness)),
    }));
    return failureShares(probes, criteria);
  };
  const evidence: Evidence = {
    failures(arm, trial) {
      const own = drawn[Number(arm)] ?? [];
      own[trial - 1] ??= draw(recalls[Number(arm)] ?? 0);
      return own[trial - 1];
    },
    delivered: () => true,
    saves: () => true,
  };
  const { verdict, steps } = walkLadder(arms, rules, evidence);

  let calls = CONTROL_CASES;
  for (const { arm, trials, stake } of steps) {
    const withoutLast: Evidence['failures'] = (other, trial) =>
      other === arm && trial === trials ? undefined : evidence.failures(other, trial);
    const before = walkLadder(arms, rules, { ...evidence, failures: withoutLast });
    const step = before.steps.at(-1);
    const surplus = before.need?.for === 'trials' && step ? trialsAhead(before.need, step) - 1 : 0;
    calls += trials + surplus + (stake === null ? 0 : CONTROL_CASES);
  }
  return { certified: verdict === 'certified' ? steps.length - 1 : undefined, calls };
}
