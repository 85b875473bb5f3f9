import type { Usage } from '../core/client.js';
import type { Cost, Model, Price } from '../core/model.js';
import { findListing, loadPriceData } from './listing.js';

type Tokens = Omit<Usage, 'reasoning' | 'usd'>;

const BATCH_SHARE = 0.5;
// `on_demand` is Groq's word for it.
const STANDARD_TIERS = ['default', 'standard', 'auto', 'on_demand', 'batch'];

interface Rates {
  dollars(tokens: Tokens): number;
  /** The service tiers that `dollars` prices, beside the standard one. */
  tiers: readonly (string | undefined)[];
}

/**
 * What a call costs, or nothing when no price is known. A charge that the provider states is taken as it is; with no
 * price to work from, it has to stand for the uncached cost too.
 */
export function costOf(model: Model, usage: Usage, options: { batch?: boolean } = {}): Cost | undefined {
  const { usd, serviceTier = 'default' } = usage;
  const rates = model.price === undefined ? listRates(model) : ownRates(model.price);
  if (rates === undefined) return usd === undefined ? undefined : { usd, uncachedUsd: usd };

  const share = options.batch || serviceTier === 'batch' ? BATCH_SHARE : 1;
  const cacheWrite = Math.max(usage.cacheWrite, usage.cacheWrite1h ?? 0);
  // Some gateways leave the cached tokens out of the input.
  const tokens = { ...usage, cacheWrite, input: Math.max(usage.input, usage.cacheRead + cacheWrite) };
  const uncached = rates.dollars({ ...tokens, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 });
  const cached = usage.cacheRead + cacheWrite > 0 ? rates.dollars(tokens) : uncached;
  const isPriced = usd !== undefined || STANDARD_TIERS.includes(serviceTier) || rates.tiers.includes(serviceTier);
  return { usd: usd ?? cached * share, uncachedUsd: uncached * share, ...(!isPriced && { unpricedTier: serviceTier }) };
}

function ownRates(price: Price): Rates {
  const dollars = ({ input, cacheRead, cacheWrite, cacheWrite1h = 0, output }: Tokens): number => {
    const perMillion =
      (input - cacheRead - cacheWrite) * price.input +
      cacheRead * (price.cacheRead ?? price.input) +
      (cacheWrite - cacheWrite1h) * (price.cacheWrite ?? price.input) +
      cacheWrite1h * (price.cacheWrite1h ?? 2 * price.input) +
      output * price.output;
    return perMillion / 1e6;
  };
  return { dollars, tiers: [] };
}

function listRates(model: Model): Rates | undefined {
  const listing = findListing(model);
  if (listing === undefined) return undefined;
  const { calcPrice } = loadPriceData();
  const dollars = (tokens: Tokens): number => {
    const usage = {
      input_tokens: tokens.input,
      cache_read_tokens: tokens.cacheRead,
      cache_write_tokens: tokens.cacheWrite,
      cache_write_1h_tokens: tokens.cacheWrite1h ?? 0,
      output_tokens: tokens.output,
    };
    const priceContext = { service_tier: tokens.serviceTier ?? 'default' };
    return calcPrice(usage, listing.spelling, { providerId: listing.providerId, priceContext })?.total_price ?? 0;
  };
  return { dollars, tiers: listing.info.price_variants?.map(({ when }) => when.service_tier) ?? [] };
}
