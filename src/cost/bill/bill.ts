import { groupBy } from '../../base/collections.js';
import { sum, sumBy } from '../../base/numbers.js';
import { type Usage, uncachedTokens } from '../../core/usage/usage.js';
import { type Dollars, inputUsd, totalUsd } from '../../models/prices.js';
import { auditOf } from '../audit/audit.js';
import type { Bill, ItemisedBill } from '../summary.js';
import { type Charge, dollarsOf, lacksOutput, lacksPrice, usdOf } from './charge.js';

/** Null for no amounts. Rounding to a billionth of a dollar takes out the noise of adding. */
export function addDollars(amounts: readonly number[]): number | null {
  return amounts.length === 0 ? null : Math.round(sum(amounts) * 1e9) / 1e9 || 0;
}

export function dearestFirst<Item extends Bill>(items: Item[]): Item[] {
  return items.sort((a, b) => (b.usd ?? -1) - (a.usd ?? -1) || b.requests - a.requests);
}

/** A sum of tokens with a prompt among them stands for one request at least. */
export function isRequest({ kind, usage }: Charge): boolean {
  return kind === 'request' || (kind === 'sum' && usage.input > 0);
}

export function billOf(charges: readonly Charge[]): Bill {
  const tokens = (of: (usage: Usage) => number): number => sumBy(charges, ({ usage }) => of(usage));
  const priced = charges.filter(({ tariff }) => tariff);
  const dollars = priced.reduce(addCharge, { uncached: 0, cacheRead: 0, cacheWrite: 0, output: 0, fees: 0 });
  const usd = (amount: number): number => addDollars([amount]) ?? 0;
  const missing = {
    usage: charges.filter(({ kind }) => kind === 'missing').length,
    price: charges.filter(lacksPrice).length,
  };
  const unfinished = charges.filter(lacksOutput).length;
  const usdByKind = {
    uncached: usd(dollars.uncached),
    cacheRead: usd(dollars.cacheRead),
    cacheWrite: usd(dollars.cacheWrite),
    output: usd(dollars.output),
    fees: usd(dollars.fees),
  };
  return {
    requests: charges.filter(isRequest).length,
    usage: {
      uncached: tokens(uncachedTokens),
      cacheRead: tokens(({ cacheRead }) => cacheRead),
      cacheWrite: tokens(({ cacheWrite }) => cacheWrite),
      output: tokens(({ output }) => output),
    },
    ...(priced.length > 0
      ? { usd: usd(totalUsd(dollars)), inputUsd: usd(inputUsd(dollars)), usdByKind }
      : { usd: null, inputUsd: null, usdByKind: null }),
    atLeast: missing.usage + missing.price > 0 || unfinished > 0,
    missing,
    unfinished,
  };
}

/** In place, since a list of every request's dollars would take tens of megabytes. */
function addCharge(total: Dollars, charge: Charge): Dollars {
  const { uncached, cacheRead, cacheWrite, output, fees } = dollarsOf(charge) as Dollars;
  total.uncached += uncached;
  total.cacheRead += cacheRead;
  total.cacheWrite += cacheWrite;
  total.output += output;
  total.fees += fees;
  return total;
}

export function itemise(charges: readonly Charge[], isRepriced: boolean): ItemisedBill {
  const stated = charges.filter(({ statedUsd }) => statedUsd !== undefined);
  const gaps = stated.flatMap((charge) =>
    !isRepriced && charge.tariff ? (charge.statedUsd ?? 0) - usdOf(charge) : [],
  );
  const byModel = [...groupBy(charges, ({ kind, model }) => (kind === 'missing' ? undefined : model.id))];
  return {
    ...billOf(charges),
    ...auditOf(charges),
    statedUsd: addDollars(stated.map(({ statedUsd = 0 }) => statedUsd)),
    statedGapUsd: addDollars(gaps),
    models: dearestFirst(byModel.map(([model, own]) => ({ model, ...billOf(own) }))),
  };
}
