import { sumBy } from '../base/numbers.js';
import type { ReplayedSaving, RunReplay } from '../core/results/replay.js';
import { addDollars, billOf, dearestFirst, isRequest, itemise } from './bill/bill.js';
import { type Charge, rereadUsdOn, savedOn } from './bill/charge.js';
import type { CanDeploy } from './offer.js';
import { paysFrom, type Scenario } from './replay/scenario.js';
import type { ArmSaving, Bill, CostFigures, SessionCost } from './summary.js';
import type { TalliedSession, Tally } from './tally.js';

const DAY_MS = 86_400_000;

function savingUnder(scenario: number, charges: readonly Charge[], tally: Tally, { inputUsd }: Bill): ReplayedSaving {
  const { arm, policy } = tally.scenarios[scenario] as Scenario;
  const isReplayed = charges.some((charge) => !Number.isNaN(savedOn(charge, scenario, 0)));
  const gross = sumBy(charges, (charge) => savedOn(charge, scenario, 0) || 0);
  const rereadUsd = sumBy(charges, (charge) => rereadUsdOn(charge, scenario));
  const savedUsd = isReplayed ? addDollars([gross, -tally.options.rereads * rereadUsd]) : null;
  const grossSavedUsd = isReplayed ? addDollars([gross]) : null;
  return {
    arm,
    policy,
    savedUsd,
    savedShare: savedUsd === null || !inputUsd ? null : savedUsd / inputUsd,
    grossSavedUsd,
    breakEvenRereads: rereadUsd > 0 ? Math.max(0, (grossSavedUsd ?? 0) / rereadUsd) : null,
  };
}

function savingsOf(charges: readonly Charge[], tally: Tally, bill: Bill): ReplayedSaving[] {
  return tally.scenarios.map((_, scenario) => savingUnder(scenario, charges, tally, bill));
}

function periodOf(charges: readonly Charge[]): CostFigures['period'] {
  const from = charges.reduce((first, { time = first }) => Math.min(first, time), Infinity);
  const to = charges.reduce((last, { time = last }) => Math.max(last, time), -Infinity);
  if (from > to) return null;
  const days = Math.floor(to / DAY_MS) - Math.floor(from / DAY_MS) + 1;
  return { from: new Date(from).toISOString(), to: new Date(to).toISOString(), days };
}

function sessionCost({ id, project, files, format, charges }: TalliedSession, tally: Tally): SessionCost {
  const bill = itemise(charges, tally.options.isRepriced);
  const startedAt = periodOf(charges)?.from ?? null;
  const arms = savingsOf(charges, tally, bill);
  return { session: id, project: project ?? null, files: [...files], format, startedAt, ...bill, arms };
}

function gapsOf(charges: readonly Charge[], unreadFiles: string[]): CostFigures['gaps'] {
  const models = [...new Set(charges.flatMap(({ kind, model }) => (kind === 'request' && model.prices ? model : [])))];
  return {
    unknownImageBilling: models.filter(({ pages }) => !pages).map(({ id }) => id),
    assumedImageBilling: models.filter(({ described }) => described?.assumedFrom).map(({ id }) => id),
    unpricedTiers: [...new Set(charges.flatMap(({ tariff }) => tariff?.unpricedTier ?? []))],
    maybeImaged: [...new Set(charges.flatMap(({ marks, file }) => (marks?.packing ? file : [])))],
    unreadFiles,
  };
}

export function costFigures(
  tallied: readonly TalliedSession[],
  tally: Tally,
  canDeploy: CanDeploy,
  unreadFiles: string[],
): Pick<CostFigures, 'sessions' | 'total' | 'period' | 'rereads' | 'arms' | 'gaps'> {
  const { isRepriced, rereads } = tally.options;
  const charges = tallied.flatMap((session) => session.charges);
  const total = itemise(charges, isRepriced);
  const arms = tally.scenarios.map((scenario, index): ArmSaving => {
    const sendable = charges.filter((charge) => canDeploy(scenario.arm, charge));
    const deployable = savingUnder(index, sendable, tally, total);
    return {
      ...savingUnder(index, charges, tally, total),
      paysFrom: paysFrom(scenario),
      deployable: deployable.savedUsd === null ? null : deployable,
    };
  });
  // A file that is unreadable, or plain text, has no replies to count, and may have cost anything.
  const atLeast = total.atLeast || unreadFiles.length > 0 || tallied.some(({ format }) => format === 'text');
  return {
    sessions: dearestFirst(tallied.map((session) => sessionCost(session, tally))),
    total: { ...total, atLeast },
    period: periodOf(charges),
    rereads,
    arms,
    gaps: gapsOf(charges, unreadFiles),
  };
}

export function runReplay(tally: Tally): RunReplay {
  const sessions = tally.finish().filter(({ charges }) => charges.some(isRequest));
  const charges = sessions.flatMap((session) => session.charges);
  const bill = billOf(charges);
  return {
    sessions: sessions.length,
    requests: bill.requests,
    inputUsd: bill.inputUsd,
    rereads: tally.options.rereads,
    arms: savingsOf(charges, tally, bill),
    maybeImaged: charges.some(({ marks }) => marks?.packing),
  };
}
