import { createRequire } from 'node:module';
import type { MatchLogic, ModelInfo } from '@pydantic/genai-prices';
import type { Model, RequestLimits } from '../core/model.js';
import { FAMILIES } from './families.js';
import { parseModelName, standardName, withoutWindow } from './names.js';
import { NEW_MODELS } from './price-table.js';
import { matchFamily } from './relatives.js';

/** A model's entry in the price data. */
export interface Listing {
  providerId: string;
  /** The id that the data finds it by. */
  spelling: string;
  info: ModelInfo;
}

/** Resellers, known by the way that they write an id. */
const RESELLERS = { aws: /^(?:[a-z-]{2,8}\.)?(?:anthropic|openai)\./, cloudflare: /(?:^|\/)@cf\// };

/** The hosts that take fewer images in a request than their models do. */
const IMAGE_LIMITS: readonly (readonly [RegExp, number])[] = [
  [/\.(?:openai|cognitiveservices)\.azure\.com|\.azure\.com\/openai|\/azure-openai\//, 50],
  [/(?:^|[ /])@cf\//, 32],
];

const load = createRequire(import.meta.url);
const listings = new Map<string, Listing | undefined>();

/** Loaded on first use, so that commands which price nothing start sooner. */
export function loadPriceData(): typeof import('@pydantic/genai-prices') {
  return load('@pydantic/genai-prices');
}

/**
 * The entry of this very model: its reseller's, its vendor's, or its host's. A relative's is never taken. A log does not
 * name its host, so `anyVendor` looks under the vendor that the id suggests too.
 */
export function findListing(
  { id, baseUrl }: Pick<Model, 'id' | 'baseUrl'>,
  anyVendor: boolean = false,
): Listing | undefined {
  const key = `${anyVendor} ${baseUrl} ${id}`;
  if (!listings.has(key)) listings.set(key, search(withoutWindow(id), baseUrl, anyVendor));
  return listings.get(key);
}

function search(id: string, baseUrl: string | undefined, anyVendor: boolean): Listing | undefined {
  const { bare, undated, tagged } = parseModelName(id);
  // A gateway's tag, such as `:free` or `:extended`, names another price.
  if (tagged) return undefined;
  const { calcPrice, findProvider } = loadPriceData();
  const providers = [
    Object.entries(RESELLERS).find(([, pattern]) => pattern.test(id))?.[0],
    matchFamily(id)?.family.priceList,
    baseUrl && findProvider({ providerApiUrl: baseUrl })?.id,
    ...(anyVendor ? [...FAMILIES.map(({ priceList }) => priceList), findProvider({ modelId: bare })?.id] : []),
  ];
  const name = standardName(id);
  for (const providerId of new Set(providers)) {
    if (!providerId) continue;
    for (const spelling of new Set([id.replace(/^.*\/(?=@cf\/)/, ''), bare, undated, name])) {
      const info = calcPrice({}, spelling, { providerId })?.model;
      // The data also matches by prefix, which would price `claude-opus-4-10` as `claude-opus-4-1`.
      const isSame = info && [info.id, ...exactNames(info.match)].some((listed) => standardName(listed) === name);
      if (isSame) return { providerId, spelling, info };
    }
  }
  return undefined;
}

function exactNames(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(exactNames);
  return 'equals' in match ? [match.equals] : [];
}

/** What a request to a model at its `baseUrl` may hold. `ownMaxImages` is the user's, which outranks the host's. */
export function requestLimits(model: Model, ownMaxImages?: number): RequestLimits {
  const hostImages = IMAGE_LIMITS.find(([host]) => host.test(`${model.baseUrl} ${model.id}`))?.[1];
  return {
    tokens:
      model.contextWindow ??
      findListing(model)?.info.context_window ??
      NEW_MODELS.get(standardName(model.id))?.contextWindow,
    bytes: model.maxRequestBytes,
    images: ownMaxImages ?? hostImages ?? model.maxImages,
    largeImages: model.billing.rule === 'anthropic' ? { side: 2000, images: 20 } : undefined,
  };
}
