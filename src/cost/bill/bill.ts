import { groupBy } from '../../base/collections.js';
import { sum } from '../../base/numbers.js';
import { uncachedTokens } from '../../core/usage/usage.js';
import { type Dollars, inputUsd, totalUsd } from '../../models/prices.js';
import { auditOf } from '../audit/audit.js';
import type { Bill, ItemisedBill } from '../summary.js';
import { type Charge, dollarsOf, lacksPrice, usdOf } from './charge.js';

const DOLLAR_KINDS = ['uncached', 'cacheRead', 'cacheWrite', 'output', 'fees'] as const;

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

/** One pass that keeps nothing, since it runs over every request several times. */
export function billOf(charges: readonly Charge[]): Bill {
  const usage = { uncached: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  const usd: Dollars = { ...usage, fees: 0 };
  const missing = { usage: 0, price: 0 };
  let [requests, isPriced] = [0, false];
  for (const charge of charges) {
    if (isRequest(charge)) requests++;
    if (charge.kind === 'missing') missing.usage++;
    if (lacksPrice(charge)) missing.price++;
    usage.uncached += uncachedTokens(charge.usage);
    usage.cacheRead += charge.usage.cacheRead;
    usage.cacheWrite += charge.usage.cacheWrite;
    usage.output += charge.usage.output;
    const dollars = dollarsOf(charge);
    if (!dollars) continue;
    isPriced = true;
    for (const kind of DOLLAR_KINDS) usd[kind] += dollars[kind];
  }
  const [total, input] = [totalUsd(usd), inputUsd(usd)].map((amount) => addDollars(isPriced ? [amount] : []));
  for (const kind of DOLLAR_KINDS) usd[kind] = addDollars([usd[kind]]) ?? 0;
  return {
    requests,
    usage,
    usd: total ?? null,
    inputUsd: input ?? null,
    usdByKind: isPriced ? usd : null,
    atLeast: missing.usage + missing.price > 0,
    missing,
  };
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
