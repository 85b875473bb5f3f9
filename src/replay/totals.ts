import { groupBy } from '../base/collections.js';
import { sum, sumBy } from '../base/numbers.js';
import {
  type Bill,
  type CostFigures,
  type ItemisedBill,
  type ReplayedSaving,
  type RunReplay,
  type SessionCost,
  savingRange,
  type Timeline,
} from '../core/cost.js';
import { paysFrom, type Scenario } from './scenario.js';
import { type Charge, priceOf, type TalliedSession, type Tally } from './tally.js';

/** Null for no amounts. Rounding to a billionth of a dollar takes out the noise of adding. */
function addDollars(amounts: readonly number[]): number | null {
  return amounts.length === 0 ? null : Math.round(sum(amounts) * 1e9) / 1e9 || 0;
}

function dearestFirst<Item extends Bill>(items: Item[]): Item[] {
  return items.sort((a, b) => (b.usd ?? -1) - (a.usd ?? -1) || b.requests - a.requests);
}

function billOf(charges: readonly Charge[]): Bill {
  const tokens = (kind: keyof Bill['usage']): number => sumBy(charges, ({ usage }) => usage[kind]);
  const prices = charges.flatMap((charge) => priceOf(charge) ?? []);
  return {
    requests: charges.length,
    usage: {
      uncached: tokens('uncached'),
      cacheRead: tokens('cacheRead'),
      cacheWrite: tokens('cacheWrite'),
      output: tokens('output'),
    },
    usd: addDollars(prices.map(({ usd }) => usd)),
    inputUsd: addDollars(prices.map(({ inputUsd }) => inputUsd)),
  };
}

function itemise(charges: readonly Charge[], isRepriced: boolean): ItemisedBill {
  const gaps = charges.flatMap((charge) => {
    const price = isRepriced ? undefined : priceOf(charge);
    return price && charge.statedUsd !== undefined ? charge.statedUsd - price.usd : [];
  });
  const byModel = [...groupBy(charges, ({ model }) => model.id)];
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

function sessionCost(id: string, { files, format, charges }: TalliedSession, tally: Tally): SessionCost {
  const bill = itemise(charges, tally.options.isRepriced);
  const start = new Date(charges.reduce((first, { time = first }) => Math.min(first, time), Number.POSITIVE_INFINITY));
  const arms = savingsOf(charges, tally.scenarios, bill);
  return { session: id, files: [...files], format, startedAt: start.toJSON(), ...bill, arms };
}

function findBest(charges: readonly Charge[], arms: readonly ReplayedSaving[]): CostFigures['best'] {
  const score = ({ arm }: ReplayedSaving): [number, number] => {
    const range = savingRange(arms, arm);
    const payback = arms.find((one) => one.arm === arm && one.policy === 'payback');
    return [(range?.low.usd ?? 0) + (range?.high.usd ?? 0), payback?.savedUsd ?? 0];
  };
  const [best] = arms
    .filter(({ savedUsd }) => savedUsd !== null)
    .sort((a, b) => score(b)[0] - score(a)[0] || score(b)[1] - score(a)[1]);
  if (best === undefined) return null;
  // Only a model whose image billing is known can be certified.
  const known = charges.filter(({ model }) => model.pages && model.rates);
  const logs = groupBy(known.length > 0 ? known : charges, ({ model, file }) => `${model.id}\n${file}`);
  const scenario = arms.findIndex(({ arm, policy }) => arm === best.arm && policy === 'grid');
  const [most] = [...logs.values()]
    .map((own) => ({ charge: own[0], saved: sumBy(own, ({ saved }) => saved[scenario] || 0), requests: own.length }))
    .sort((a, b) => b.saved - a.saved || b.requests - a.requests);
  return most?.charge ? { arm: best.arm, model: most.charge.model.id, log: most.charge.file } : null;
}

function allCharges({ sessions }: Tally): Charge[] {
  return [...sessions.values()].flatMap(({ charges }) => charges);
}

export function costFigures(tally: Tally): Pick<CostFigures, 'sessions' | 'total' | 'arms' | 'best' | 'gaps'> {
  const { scenarios, sessions, options } = tally;
  const charges = allCharges(tally);
  const total = itemise(charges, options.isRepriced);
  const arms = savingsOf(charges, scenarios, total).map((saving, index) => {
    const scenario = scenarios[index];
    return { ...saving, paysFrom: scenario ? paysFrom(scenario, saving.savedUsd) : null };
  });
  const models = [...new Set(charges.map(({ model }) => model))];
  return {
    sessions: dearestFirst([...sessions].map(([id, session]) => sessionCost(id, session, tally))),
    total,
    arms,
    best: findBest(charges, arms),
    gaps: {
      unknownImageBilling: models.filter(({ rates, pages }) => rates && !pages).map(({ id }) => id),
      assumedImageBilling: models.filter(({ rates, assumedFrom }) => rates && assumedFrom).map(({ id }) => id),
      unpricedTiers: [...tally.unpricedTiers],
      maybeImaged: [...tally.maybeImaged],
    },
  };
}

export function runReplay(tally: Tally): RunReplay {
  const charges = allCharges(tally);
  const bill = billOf(charges);
  return {
    sessions: tally.sessions.size,
    requests: bill.requests,
    inputUsd: bill.inputUsd,
    arms: savingsOf(charges, tally.scenarios, bill),
    maybeImaged: tally.maybeImaged.size > 0,
  };
}

/** A session's requests in order of time, those of its sub-agents included. */
export function timelineOf({ sessions, scenarios }: Tally, session: string, arm: string | null): Timeline {
  const charges = (sessions.get(session)?.charges ?? []).toSorted((a, b) => (a.time && b.time ? a.time - b.time : 0));
  const usd = (charge: Charge): number => priceOf(charge)?.usd ?? 0;
  const replays = scenarios.flatMap((scenario, index) => {
    if (scenario.arm !== arm || !charges.some(({ saved }) => Number.isFinite(saved[index]))) return [];
    const requests = charges.map((charge) => ({
      usd: usd(charge) - (charge.saved[index] || 0),
      isRepack: charge.repacks?.includes(index) ?? false,
    }));
    return { policy: scenario.policy, requests };
  });
  const requests = charges.map((charge) => ({ usd: usd(charge), isCacheMiss: charge.isCacheMiss }));
  return { arm, requests, replays };
}
