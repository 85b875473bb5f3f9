import type { Model } from '../core/model.js';
import { ratesFor } from '../models/prices.js';
import { priceListOf } from '../models/tariffs.js';

/** Dollars for one token of each kind. */
export type Rates = Record<'uncached' | 'cacheRead' | 'output', number>;

/** A model's standard rates today, by the size of the prompt. Nothing for a model with no price. */
export function rateCardOf(model: Model): ((promptTokens: number) => Rates) | undefined {
  const tariff = priceListOf(model)?.({});
  if (tariff === undefined) return undefined;
  return (promptTokens) => {
    const { input, cacheRead, output } = ratesFor(tariff, promptTokens);
    return { uncached: input, cacheRead, output };
  };
}
