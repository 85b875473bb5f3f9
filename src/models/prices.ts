import type { Cost, Model } from '../core/model.js';
import { passesOf, type Usage, uncachedTokens } from '../core/usage/usage.js';
import { priceListOf, type Tariff, type TokenPrices } from './tariffs.js';

/** Dollars by what they paid for. `fees` are those beside tokens, as for web searches. */
export type Dollars = Record<'uncached' | 'cacheRead' | 'cacheWrite' | 'output' | 'fees', number>;

export function ratesFor({ rates }: Tariff, promptTokens: number): TokenPrices {
  return rates.findLast(({ above }) => promptTokens > above) ?? rates[0];
}

/** What one pass of a model costs. Its `passes` are left to the caller, since they may be another model's. */
export function priceUsage(usage: Usage, tariff: Tariff, promptTokens: number = usage.input): Dollars {
  const { cacheWrite, cacheWrite1h = 0, cacheWrite12h = 0, searches = 0 } = usage;
  const rates = ratesFor(tariff, promptTokens);
  return {
    uncached: uncachedTokens(usage) * rates.input,
    cacheRead: usage.cacheRead * rates.cacheRead,
    cacheWrite:
      (cacheWrite - cacheWrite1h - cacheWrite12h) * rates.cacheWrite +
      cacheWrite1h * rates.cacheWrite1h +
      cacheWrite12h * rates.cacheWrite12h,
    output: usage.output * rates.output,
    fees: searches * (tariff.searchUsd ?? 0) + (tariff.requestUsd ?? 0),
  };
}

export function inputUsd({ uncached, cacheRead, cacheWrite }: Dollars): number {
  return uncached + cacheRead + cacheWrite;
}

export function totalUsd(dollars: Dollars): number {
  return inputUsd(dollars) + dollars.output + dollars.fees;
}

/**
 * What a call costs today, or nothing when no price is known. A charge that the provider states is taken as it is; with
 * no price to work from, it has to stand for the uncached cost too.
 */
export function costOf(model: Model, usage: Usage, options: { batch?: boolean } = {}): Cost | undefined {
  const { usd } = usage;
  const prices = priceListOf(model);
  if (prices === undefined) return usd === undefined ? undefined : { usd, uncachedUsd: usd };

  // Until a reply says otherwise, a call costs what the region that it asks for does.
  const asked = model.body?.inference_geo;
  const region = usage.region ?? (typeof asked === 'string' ? asked : undefined);
  const call = { ...usage, region, serviceTier: options.batch ? 'batch' : usage.serviceTier };
  const cost: Cost = { usd: 0, uncachedUsd: 0 };
  for (const pass of [{ ...call, model: undefined }, ...passesOf(call)]) {
    // An advisor with no price still has to count towards the cost limit.
    const tariff = ((pass.model !== undefined && priceListOf({ id: pass.model }, true)) || prices)(pass);
    // A user's own client may leave the cached tokens out of the input.
    const cacheWrite = Math.max(pass.cacheWrite, (pass.cacheWrite1h ?? 0) + (pass.cacheWrite12h ?? 0));
    const input = Math.max(pass.input, pass.cacheRead + cacheWrite);
    const dollars = priceUsage({ ...pass, input, cacheWrite }, tariff);
    cost.usd += totalUsd(dollars);
    cost.uncachedUsd += input * ratesFor(tariff, input).input + dollars.output + dollars.fees;
    if (usd === undefined && tariff.unpricedTier !== undefined) cost.unpricedTier = tariff.unpricedTier;
  }
  return usd === undefined ? cost : { ...cost, usd };
}
