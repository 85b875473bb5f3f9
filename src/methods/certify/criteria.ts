import { groupBy } from '../../base/collections.js';
import { meanBy } from '../../base/numbers.js';
import type { CertifyLimits } from '../../core/options.js';
import type { ProbeResult } from '../../core/results/summary.js';
import { type Probe, probeGroup } from '../../core/task.js';
import type { Ledger } from '../../journal/ledger.js';
import type { Criterion } from './ladder.js';

type Asked = Pick<Probe, 'kind' | 'shape'>;

export interface ProbeCriterion extends Criterion {
  shape?: string;
  covers(probe: Asked): boolean;
  fails(probe: Pick<ProbeResult, 'outcome'>): boolean;
}

/** Recall of each shape and of gist, confabulation and invention, for a task whose cases have these probes. */
export function criteriaFor(probes: readonly Asked[], limits: CertifyLimits): ProbeCriterion[] {
  const isMiss: ProbeCriterion['fails'] = ({ outcome }) => outcome !== 'correct';
  const isMadeUp: ProbeCriterion['fails'] = ({ outcome }) => outcome === 'wrong';
  const ownLimits = new Map(Object.entries(limits.shapes ?? {}));
  const recallOf = (probe: Asked): number => ownLimits.get(probeGroup(probe)) ?? limits.recall;
  const answerable = probes.filter((probe) => probe.kind !== 'guard' && recallOf(probe) > 0);
  const allowing = (recall: number): number => Number((1 - recall).toPrecision(12));
  const confabulatedKind = probes.some(({ kind }) => kind === 'exact') ? 'exact' : 'gist';
  // A misread value is nearly always given with confidence, so counting a lowered shape would take its allowance back.
  const isStrict = (probe: Asked): boolean => probe.kind === confabulatedKind && recallOf(probe) >= limits.recall;
  const criteria: Omit<ProbeCriterion, 'probes'>[] = [
    ...[...groupBy(answerable, probeGroup).keys()].sort().map((family) => ({
      name: `${family} recall`,
      shape: family,
      limit: allowing(ownLimits.get(family) ?? limits.recall),
      commonLimit: allowing(limits.recall),
      covers: (probe: Asked): boolean => probeGroup(probe) === family,
      fails: isMiss,
    })),
    {
      name: 'confabulation',
      limit: limits.confabulation,
      covers: probes.some(isStrict) ? isStrict : ({ kind }): boolean => kind === confabulatedKind,
      fails: isMadeUp,
    },
    // A guard has no limit on recall, so whatever is not a clear "not stated" counts here, a refusal included.
    { name: 'invention', limit: limits.invention, covers: ({ kind }) => kind === 'guard', fails: isMiss },
  ];
  return criteria.map((criterion) => ({ ...criterion, probes: probes.filter(criterion.covers).length }));
}

/** The share of a trial's probes that failed, for each criterion. */
export function failureShares(
  probes: readonly (Asked & Pick<ProbeResult, 'outcome'>)[],
  criteria: readonly ProbeCriterion[],
): number[] {
  return criteria.map(({ covers, fails }) => meanBy(probes.filter(covers), (probe) => Number(fails(probe))));
}

/** Whether every case has the same kinds and shapes as the first, a guard and something to recall among them. */
export function canCertify(cases: readonly (readonly Asked[])[]): boolean {
  const mixes = cases.map((probes) => [...new Set(probes.map(probeGroup))].sort());
  const [first = []] = mixes;
  return first.includes('guard') && first.length > 1 && mixes.every((mix) => mix.join() === first.join());
}

export const CERTIFY_LIMITS: CertifyLimits = {
  recall: 0.9,
  confabulation: 0.05,
  invention: 0.05,
  alpha: 0.05,
  trialsPerArm: 400,
  totalTrials: 800,
};

/** What a search or a recheck holds its arms to. Every case has the same mix of probes, so the first gives the criteria. */
export function readCriteria({ manifest, cases }: Ledger): { limits: CertifyLimits; criteria: ProbeCriterion[] } {
  const limits = { ...CERTIFY_LIMITS, ...manifest.protocol.certify };
  const [firstCase] = cases.values();
  return { limits, criteria: criteriaFor(firstCase?.probes ?? [], limits) };
}
