import { groupBy } from '../base/collections.js';
import { sum, sumBy } from '../base/numbers.js';
import type { ReplayedSaving, RunReplay } from '../core/replay.js';
import { type Usage, uncachedTokens } from '../core/usage/usage.js';
import { type Dollars, inputUsd, totalUsd } from '../models/prices.js';
import { type Charge, dollarsOf, lacksPrice, usdOf } from './bill/charge.js';
import { paysFrom, type Scenario } from './replay/scenario.js';
import {
  type Bill,
  type CostFigures,
  type ItemisedBill,
  leadingArm,
  prunes,
  type SessionCost,
  type Timeline,
} from './summary.js';
import type { TalliedSession, Tally } from './tally.js';

/** Null for no amounts. Rounding to a billionth of a dollar takes out the noise of adding. */
function addDollars(amounts: readonly number[]): number | null {
  return amounts.length === 0 ? null : Math.round(sum(amounts) * 1e9) / 1e9 || 0;
}

function dearestFirst<Item extends Bill>(items: Item[]): Item[] {
  return items.sort((a, b) => (b.usd ?? -1) - (a.usd ?? -1) || b.requests - a.requests);
}

/** A sum of tokens with a prompt among them stands for one request at least. */
function isRequest({ kind, usage }: Charge): boolean {
  return kind === 'request' || (kind === 'sum' && usage.input > 0);
}

function billOf(charges: readonly Charge[]): Bill {
  const tokens = (of: (usage: Usage) => number): number => sumBy(charges, ({ usage }) => of(usage));
  const prices = charges.flatMap((charge) => dollarsOf(charge) ?? []);
  const usd = (kind: keyof Dollars): number => addDollars(prices.map((dollars) => dollars[kind])) ?? 0;
  const missing = {
    usage: charges.filter(({ kind }) => kind === 'missing').length,
    price: charges.filter(lacksPrice).length,
  };
  return {
    requests: charges.filter(isRequest).length,
    usage: {
      uncached: tokens(uncachedTokens),
      cacheRead: tokens(({ cacheRead }) => cacheRead),
      cacheWrite: tokens(({ cacheWrite }) => cacheWrite),
      output: tokens(({ output }) => output),
    },
    usd: addDollars(prices.map(totalUsd)),
    inputUsd: addDollars(prices.map(inputUsd)),
    usdByKind:
      prices.length === 0
        ? null
        : {
            uncached: usd('uncached'),
            cacheRead: usd('cacheRead'),
            cacheWrite: usd('cacheWrite'),
            output: usd('output'),
            fees: usd('fees'),
          },
    atLeast: missing.usage + missing.price > 0,
    missing,
  };
}

function itemise(charges: readonly Charge[], isRepriced: boolean): ItemisedBill {
  const gaps = charges.flatMap((charge) =>
    !isRepriced && charge.tariff && charge.statedUsd !== undefined ? charge.statedUsd - usdOf(charge) : [],
  );
  const byModel = [...groupBy(charges, ({ kind, model }) => (kind === 'missing' ? undefined : model.id))];
  return {
    ...billOf(charges),
    statedUsd: addDollars(charges.flatMap(({ statedUsd }) => statedUsd ?? [])),
    statedGapUsd: addDollars(gaps),
    models: dearestFirst(byModel.map(([model, own]) => ({ model, ...billOf(own) }))),
  };
}

function savingsOf(charges: readonly Charge[], scenarios: readonly Scenario[], { inputUsd }: Bill): ReplayedSaving[] {
  return scenarios.map(({ arm, policy }, index) => {
    const savedUsd = addDollars(charges.map(({ saved }) => saved[index] ?? Number.NaN).filter(Number.isFinite));
    return { arm, policy, savedUsd, savedShare: savedUsd === null || !inputUsd ? null : savedUsd / inputUsd };
  });
}

function sessionCost({ id, project, files, format, charges }: TalliedSession, tally: Tally): SessionCost {
  const bill = itemise(charges, tally.options.isRepriced);
  const start = new Date(charges.reduce((first, { time = first }) => Math.min(first, time), Number.POSITIVE_INFINITY));
  const arms = savingsOf(charges, tally.scenarios, bill);
  return { session: id, project: project ?? null, files: [...files], format, startedAt: start.toJSON(), ...bill, arms };
}

function findBest(charges: readonly Charge[], arms: readonly ReplayedSaving[]): CostFigures['best'] {
  const leader = leadingArm(arms.filter(({ arm }) => !prunes(arm)));
  if (leader === undefined || leader.meanUsd <= 0) return null;
  const scenario = arms.findIndex(({ arm, policy }) => arm === leader.arm && policy === 'grid');
  const logs = groupBy(charges, ({ model, file, saved }) =>
    Number.isFinite(saved[scenario]) ? `${model.id}\n${file}` : undefined,
  );
  const [most] = [...logs.values()]
    .map((own) => ({ charge: own[0], saved: sumBy(own, ({ saved }) => saved[scenario] || 0), requests: own.length }))
    .sort((a, b) => b.saved - a.saved || b.requests - a.requests);
  return most?.charge ? { arm: leader.arm, model: most.charge.model.id, log: most.charge.file } : null;
}

export function costFigures(
  tallied: readonly TalliedSession[],
  tally: Tally,
): Pick<CostFigures, 'sessions' | 'total' | 'arms' | 'best' | 'gaps'> {
  const { scenarios, options } = tally;
  const charges = tallied.flatMap((session) => session.charges);
  const total = itemise(charges, options.isRepriced);
  const arms = savingsOf(charges, scenarios, total).map((saving, index) => {
    const scenario = scenarios[index];
    return { ...saving, paysFrom: scenario ? paysFrom(scenario, saving.savedUsd) : null };
  });
  const models = [...new Set(charges.flatMap(({ kind, model }) => (kind === 'request' && model.prices ? model : [])))];
  // A file of plain text has no replies to count, and may have cost anything.
  const atLeast = total.atLeast || tallied.some(({ format }) => format === 'text');
  return {
    sessions: dearestFirst(tallied.map((session) => sessionCost(session, tally))),
    total: { ...total, atLeast },
    arms,
    best: findBest(charges, arms),
    gaps: {
      unknownImageBilling: models.filter(({ pages }) => !pages).map(({ id }) => id),
      assumedImageBilling: models.filter(({ assumedFrom }) => assumedFrom).map(({ id }) => id),
      unpricedTiers: [...new Set(charges.flatMap(({ tariff }) => tariff?.unpricedTier ?? []))],
      maybeImaged: [...tally.maybeImaged],
    },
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
    arms: savingsOf(charges, tally.scenarios, bill),
    maybeImaged: tally.maybeImaged.size > 0,
  };
}

/** A session's requests in order of time, those of its sub-agents included. */
export function timelineOf(session: TalliedSession, { scenarios }: Tally, arm: string | null): Timeline {
  const charges = session.charges
    .filter(({ kind }) => kind !== 'missing')
    .sort((a, b) => (a.time && b.time ? a.time - b.time : 0));
  const replays = scenarios.flatMap((scenario, index) => {
    if (scenario.arm !== arm || !charges.some(({ saved }) => Number.isFinite(saved[index]))) return [];
    const requests = charges.map((charge) => ({
      usd: usdOf(charge) - (charge.saved[index] || 0),
      isRepack: charge.repacks?.includes(index) ?? false,
    }));
    return { policy: scenario.policy, requests };
  });
  const requests = charges.map((charge) => ({ usd: usdOf(charge), isCacheMiss: charge.isCacheMiss }));
  return { arm, requests, replays };
}
