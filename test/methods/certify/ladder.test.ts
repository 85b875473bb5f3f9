import { describe, expect, it } from 'vitest';
import { simulateSearch } from '../../../bench/simulated-search.js';
import { seededRandom } from '../../../src/base/random.js';
import { loadCaseSource } from '../../../src/config/cases.js';
import { CERTIFY_LIMITS, criteriaFor, failureShares } from '../../../src/methods/certify/criteria.js';
import { CriterionTest, walkLadder } from '../../../src/methods/certify/ladder.js';
import { FLAWLESS, TRACES, WEALTH } from '../../scoring/stats/reference-values.js';

function walk(failures, { rules = {}, evidence = {} } = {}) {
  const criteria = [{ name: 'hex recall', limit: 0.1, probes: 8 }];
  return walkLadder(
    failures.map((_, index) => String(index)),
    { ...CERTIFY_LIMITS, criteria, ...rules },
    {
      failures: (arm, trial) => [failures[arm][(trial - 1) % failures[arm].length] / 8],
      delivered: () => true,
      saves: () => true,
      ...evidence,
    },
  );
}

const visited = ({ steps }) => steps.map(({ outcome, trials, stake }) => [outcome, trials, stake]);

describe('a criterion', () => {
  it.each(WEALTH)('keeps its wealth and screening sum (%#)', (limit, probes, failures, wealth, screen) => {
    const score = new CriterionTest({ name: '', limit, probes });
    for (const failed of failures) score.add(failed / probes, 1e-9);
    expect(Math.exp(score.logWealth)).toBeCloseTo(wealth, 9);
    expect(score.screen).toBeCloseTo(screen, 9);
  });

  it.each(FLAWLESS)('with limit %f and stake %f passes after %i flawless trials', (limit, stake, trials) => {
    expect(new CriterionTest({ name: '', limit, probes: 8 }).flawlessTrialsToPass(stake)).toBe(trials);
  });

  it.each([0.01, 0.05, 0.1, 0.3])('cannot gain on average at its limit of %f', (limit) => {
    const wealthAfter = (failed) => {
      const score = new CriterionTest({ name: '', limit, probes: 8 });
      score.add(failed, 1e-9);
      return Math.exp(score.logWealth);
    };
    expect(wealthAfter(1)).toBeGreaterThan(0);
    expect(limit * wealthAfter(1) + (1 - limit) * wealthAfter(0)).toBeCloseTo(1, 12);
  });

  it('judges each shape alone, and fails a guard on anything but a clear decline', () => {
    const probe = (kind, shape, outcome) => ({ kind, shape, outcome });
    const probes = [
      probe('exact', 'hex', 'wrong'),
      probe('exact', 'hex', 'refused'),
      probe('exact', 'port', 'correct'),
      probe('exact', 'port', 'correct'),
      probe('gist', 'number', 'abstained'),
      probe('guard', 'codename', 'wrong'),
      probe('guard', 'port', 'refused'),
      probe('guard', 'name', 'unparsed'),
      probe('guard', 'path', 'correct'),
    ];
    const criteria = criteriaFor(probes, { ...CERTIFY_LIMITS, invention: 0.02 });
    const failures = failureShares(probes, criteria);
    expect(criteria.map(({ name, limit }, index) => [name, limit, failures[index]])).toEqual([
      ['gist recall', 0.1, 1],
      ['hex recall', 0.1, 1],
      ['port recall', 0.1, 0],
      ['confabulation', 0.05, 0.25],
      ['invention', 0.02, 0.75],
    ]);
  });
});

describe('the ladder', () => {
  it.each(TRACES)('reproduces recorded trace %#', (failures, expected) => {
    expect(visited(walk(failures))).toEqual(expected);
  });

  it('says none only when every arm was turned down', () => {
    expect(walk([[8], [4]]).verdict).toBe('none');
    expect(walk([[8], [0]], { rules: { trialsPerArm: 10 } }).verdict).toBe('undecided');
    expect(walk([[8], [0]], { rules: { totalTrials: 2 } }).verdict).toBe('undecided');
    expect(walk([[8], [4]], { evidence: { delivered: (arm) => arm !== '0' } }).verdict).toBe('undecided');
  });

  it('passes over an arm that saves nothing without spending alpha on it', () => {
    expect(visited(walk([[0], [0]], { evidence: { saves: (arm) => arm === '1' } }))).toEqual([
      ['noSaving', 4, null],
      ['certified', 36, 0.05],
    ]);
  });

  it('gives each arm half of the alpha that is left, and the last arm all of it', () => {
    const failsLate = [0, 0, 0, 0, 8, 8, 8];
    const stakes = walk([failsLate, failsLate, failsLate]).steps.map(({ stake }) => stake);
    expect(stakes).toEqual([0.025, 0.0125, 0.0125]);
  });

  it('certifies only once every criterion has passed, and counts no trial from before the stake', () => {
    const criteria = [0.1, 0.05].map((limit) => ({ name: String(limit), limit, probes: 8 }));
    const result = walk([[0]], { rules: { criteria }, evidence: { failures: () => [0, 0] } });
    expect(visited(result)).toEqual([['certified', 4 + 62, 0.05]]);
  });

  it('drops an arm that fails only a later criterion, and names it', () => {
    const criteria = ['hex', 'name'].map((name) => ({ name, limit: 0.1, probes: 8 }));
    const { steps } = walk([[0]], { rules: { criteria }, evidence: { failures: () => [0, 0.5] } });
    expect(steps).toMatchObject([{ outcome: 'dropped', weakest: 'name' }]);
  });

  it('withholds the certificate from an arm whose saving is gone by the end', () => {
    expect(walk([[0]], { evidence: { saves: (_, trials) => trials < 20 } }).steps[0].outcome).toBe('noSaving');
  });

  it('withholds the certificate when pages went missing after the stake', () => {
    const result = walk([[0]], { evidence: { delivered: (_, trials) => trials < 20 } });
    expect([result.verdict, result.steps[0].outcome]).toEqual(['undecided', 'notDelivered']);
  });

  it('rarely certifies a simulated arm just under the limit, even when whole cases fail together', () => {
    const random = seededRandom('edge');
    const runs = Array.from({ length: 200 }, () => simulateSearch(Array(4).fill(0.899), 1, random));
    expect(runs.filter(({ certified }) => certified !== undefined).length).toBeLessThanOrEqual(10);
  });
});

describe('with a lowered limit on base62', () => {
  const { probes } = loadCaseSource({ task: 'full' }, []).example;

  /** How many of 100 searches certify a reader that is confidently wrong about these shares of each shape. */
  function certificates(base62, wrong) {
    const limits = { ...CERTIFY_LIMITS, shapes: { base62 } };
    const criteria = criteriaFor(probes, limits);
    const random = seededRandom(base62);
    const answer = ({ kind, shape }) => ({
      kind,
      shape,
      outcome: kind === 'exact' && random.fraction() < (wrong[shape] ?? 0) ? 'wrong' : 'correct',
    });
    const evidence = { failures: () => failureShares(probes.map(answer), criteria) };
    const searches = Array.from({ length: 100 }, () => walk([[]], { rules: { criteria }, evidence }));
    return searches.filter(({ verdict }) => verdict === 'certified').length;
  }

  it.each([
    [0.6, 0.3],
    [0.2, 0.6],
    [0, 1],
  ])('of %f, a reader that misreads %f of it and nothing else is certified', (limit, base62) => {
    expect(certificates(limit, { base62 })).toBeGreaterThan(90);
  });

  it.each([
    [0.6, { base62: 0.45 }],
    [0, { hex: 0.12 }],
    [0.6, { hex: 0.07, camel: 0.07, path: 0.07, name: 0.07, number: 0.07, port: 0.07, semver: 0.07 }],
  ])('of %f, a reader that misreads %j is not', (limit, wrong) => {
    expect(certificates(limit, wrong)).toBeLessThanOrEqual(5);
  });
});
