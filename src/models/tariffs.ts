import type { ModelPrice } from '@pydantic/genai-prices';
import { memoised } from '../base/collections.js';
import type { Model, Price } from '../core/model.js';
import type { Usage } from '../core/usage/usage.js';
import { findListing, type Listing, loadPriceData } from './listing.js';
import { parseModelName, standardName } from './names.js';
import {
  LONG_CONTEXT,
  listedTime,
  NEW_MODELS,
  REGION_FACTORS,
  REGIONAL_ID,
  SEARCH_USD,
  TIER_FACTORS,
  WRITE_FACTORS,
} from './price-table.js';

/** Dollars for one token of each kind, in a request whose prompt is longer than `above`. */
export type TokenPrices = Required<Price> & { cacheWrite12h: number; above: number };

/** What one model charges, in one service tier and region, at one time. */
export interface Tariff {
  /** The shortest prompts first. */
  rates: [TokenPrices, ...TokenPrices[]];
  /** Absent when the fee is unknown. */
  searchUsd?: number;
  requestUsd?: number;
  /** The service tier, when the standard one stands in for it. */
  unpricedTier?: string;
}

/** A model's tariffs. `time` is in milliseconds, and now by default. */
export type PriceList = (terms: Pick<Usage, 'serviceTier' | 'region'>, time?: number) => Tariff;

/** A tariff in dollars per million tokens, before any factor. */
type Listed = Omit<Tariff, 'rates'> & { steps: [above: number, price: Price][]; factor: number };

const BATCH_SHARE = 0.5;
// `on_demand` is Groq's word for it.
const STANDARD_TIERS = ['default', 'standard', 'auto', 'on_demand', 'batch'];
/** Prices change on a day, or on the half hour where there are peak hours. */
const PERIOD_MS = { day: 86_400_000, halfHour: 1_800_000 };

const ownLists = new WeakMap<Price, PriceList>();
const publishedLists = new Map<string, PriceList | undefined>();

/** Nothing for a model with no price. With `anyVendor`, a model of no known family takes that of whoever lists it. */
export function priceListOf(
  model: Pick<Model, 'id' | 'baseUrl' | 'price'>,
  anyVendor: boolean = false,
): PriceList | undefined {
  const { id, baseUrl, price } = model;
  if (price !== undefined) {
    // The user's price is the one that they pay, so no tier or region changes it.
    const own = ownLists.get(price) ?? remembered((tier) => toTariff(flat(price), tier, {}, 1), Infinity);
    ownLists.set(price, own);
    return own;
  }
  const key = `${anyVendor} ${baseUrl} ${id}`;
  if (!publishedLists.has(key)) publishedLists.set(key, publishedList(id, findListing(model, anyVendor)));
  return publishedLists.get(key);
}

/** Logs hold millions of requests and a look-up is slow, so it is made once for each tier, region and period. */
function remembered(lookUp: (tier: string, region: string, time: number) => Tariff, periodMs: number): PriceList {
  const tariffs = memoised((tier: string) =>
    memoised((region: string) => memoised((start: number) => lookUp(tier, region, start))),
  );
  return ({ serviceTier = 'default', region = '' }, time = Date.now()) =>
    tariffs(serviceTier)(region)(time - (time % periodMs));
}

function publishedList(id: string, listing: Listing | undefined): PriceList | undefined {
  const name = standardName(id);
  const added = parseModelName(id).tagged ? undefined : NEW_MODELS.get(name);
  const listedAt = listing
    ? (tier: string, time: number): Listed => readListing(listing, tier, listedTime(name, time))
    : added &&
      ((): Listed => ({
        ...flat(added.price, REGIONAL_ID.test(id) ? REGION_FACTORS.get('us') : 1),
        searchUsd: SEARCH_USD,
      }));
  if (listedAt === undefined) return undefined;
  const listedTiers = listing?.info.price_variants?.map(({ when }) => [when.service_tier, 1]) ?? [];
  const tiers = { ...TIER_FACTORS.find(([models]) => models.test(name))?.[1], ...Object.fromEntries(listedTiers) };
  const hasPeaks = JSON.stringify(listing?.info.prices ?? '').includes('time_of_date');
  return remembered(
    (tier, region, time) =>
      toTariff(withLongContext(listedAt(tier, time), name), tier, tiers, REGION_FACTORS.get(region) ?? 1),
    hasPeaks ? PERIOD_MS.halfHour : PERIOD_MS.day,
  );
}

function flat(price: Price, factor = 1): Listed {
  return { steps: [[0, price]], factor };
}

function readListing({ spelling, providerId, info }: Listing, tier: string, timestamp: Date): Listed {
  const look = (service_tier: string, at: Date): ModelPrice =>
    loadPriceData().calcPrice({}, spelling, { providerId, timestamp: at, priceContext: { service_tier } })
      ?.model_price ?? {};
  const prices = look(tier, timestamp);
  const starts = Object.values(prices).flatMap((one) => (typeof one === 'object' ? one.tiers : []));
  const steps = [...new Set([0, ...starts.map(({ start }) => start)])]
    .sort((a, b) => a - b)
    .map((above): Listed['steps'][number] => [above, priceAbove(prices, above)]);
  const fee = (perThousand: unknown): number | undefined =>
    typeof perThousand === 'number' ? perThousand / 1000 : undefined;
  // The data dates a tier from when its price was checked. Before that, it stood in the same ratio to the standard one.
  const { constraint } = info.price_variants?.find(({ when }) => when.service_tier === tier) ?? {};
  const checked = constraint?.type === 'start_date' ? new Date(constraint.start_date) : timestamp;
  const input = (of: string): number => priceAbove(look(of, checked), 0).input;
  const factor = timestamp < checked ? input(tier) / input('default') : 1;
  return { steps, factor, searchUsd: fee(prices.web_searches_kcount), requestUsd: fee(prices.requests_kcount) };
}

function priceAbove(prices: ModelPrice, above: number): Price {
  const rate = (key: string): number | undefined => {
    const listed = prices[`${key}_mtok`];
    if (typeof listed !== 'object') return listed;
    return listed.tiers.findLast(({ start }) => start <= above)?.price ?? listed.base;
  };
  return {
    input: rate('input') ?? 0,
    output: rate('output') ?? 0,
    cacheRead: rate('cache_read'),
    cacheWrite: rate('cache_write'),
    cacheWrite1h: rate('cache_write_1h'),
  };
}

function withLongContext(listed: Listed, name: string): Listed {
  const above = LONG_CONTEXT.models.find(([models]) => models.test(name))?.[1];
  const [base, long] = listed.steps;
  if (above === undefined || base === undefined || long !== undefined) return listed;
  const dearer = { ...scaled(base[1], LONG_CONTEXT.input), output: base[1].output * LONG_CONTEXT.output };
  return { ...listed, steps: [base, [above, dearer]] };
}

function scaled(price: Price, factor: number): Required<Price> {
  const { input, output, cacheRead = input, cacheWrite = input } = price;
  const { cacheWrite1h = WRITE_FACTORS.cacheWrite1h * input } = price;
  return {
    input: input * factor,
    output: output * factor,
    cacheRead: cacheRead * factor,
    cacheWrite: cacheWrite * factor,
    cacheWrite1h: cacheWrite1h * factor,
  };
}

/** `tiers` has the factor of each service tier that has a price. */
function toTariff(listed: Listed, tier: string, tiers: Record<string, number>, regionFactor: number): Tariff {
  const { steps, factor, ...fees } = listed;
  const known = Object.hasOwn(tiers, tier) ? tiers[tier] : undefined;
  const perToken = (factor * regionFactor * (tier === 'batch' ? BATCH_SHARE : (known ?? 1))) / 1e6;
  const rates = steps.map(([above, price]): TokenPrices => {
    const each = scaled(price, perToken);
    return { ...each, cacheWrite12h: WRITE_FACTORS.cacheWrite12h * each.input, above };
  });
  const isPriced = known !== undefined || STANDARD_TIERS.includes(tier);
  return { ...fees, rates: rates as Tariff['rates'], unpricedTier: isPriced ? undefined : tier };
}
