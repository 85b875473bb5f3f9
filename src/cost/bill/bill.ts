import { groupBy } from '../../base/collections.js';
import { sum, sumBy } from '../../base/numbers.js';
import { type Usage, uncachedTokens } from '../../core/usage/usage.js';
import { type Dollars, inputUsd, totalUsd } from '../../models/prices.js';
import { auditOf } from '../audit/audit.js';
import type { Bill, ItemisedBill } from '../summary.js';
import { type Charge, dollarsOf, lacksPrice, usdOf } from './charge.js';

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

export function itemise(charges: readonly Charge[], isRepriced: boolean): ItemisedBill {
  const gaps = charges.flatMap((charge) =>
    !isRepriced && charge.tariff && charge.statedUsd !== undefined ? charge.statedUsd - usdOf(charge) : [],
  );
  const byModel = [...groupBy(charges, ({ kind, model }) => (kind === 'missing' ? undefined : model.id))];
  return {
    ...billOf(charges),
    ...auditOf(charges),
    statedUsd: addDollars(charges.flatMap(({ statedUsd }) => statedUsd ?? [])),
    statedGapUsd: addDollars(gaps),
    models: dearestFirst(byModel.map(([model, own]) => ({ model, ...billOf(own) }))),
  };
}
