import { createRequire } from 'node:module';
import type { MatchLogic, ModelInfo } from '@pydantic/genai-prices';
import type { Usage } from '../core/client.js';
import type { Cost, Model, Price } from '../core/model.js';
import { FAMILIES, familyOf } from './families.js';
import { type ModelName, parseModelName } from './names.js';

type PriceData = typeof import('@pydantic/genai-prices');
type Tokens = Pick<Usage, 'input' | 'cacheRead' | 'cacheWrite' | 'output'>;

// Loaded on first use, so that commands which price nothing start sooner.
const load = createRequire(import.meta.url);

const BATCH_SHARE = 0.5;

/**
 * What a call costs, or nothing when no price is known. A charge that the provider states is taken as it is; with no
 * price to work from, it has to stand for the uncached cost too.
 */
export function costOf(model: Model, usage: Usage, options: { batch?: boolean } = {}): Cost | undefined {
  const share = options.batch ? BATCH_SHARE : 1;
  const dollars = (tokens: Tokens): number | undefined =>
    model.price === undefined ? listPrice(model, tokens) : statedPrice(model.price, tokens);
  const { cacheRead, cacheWrite, output } = usage;
  // Some gateways leave the cached tokens out of the input.
  const input = Math.max(usage.input, cacheRead + cacheWrite);

  const uncached = dollars({ input, cacheRead: 0, cacheWrite: 0, output });
  if (uncached === undefined) return usage.usd === undefined ? undefined : { usd: usage.usd, uncachedUsd: usage.usd };
  const cached = cacheRead + cacheWrite > 0 ? dollars({ input, cacheRead, cacheWrite, output }) : undefined;
  return { usd: usage.usd ?? (cached ?? uncached) * share, uncachedUsd: uncached * share };
}

function statedPrice(price: Price, { input, cacheRead, cacheWrite, output }: Tokens): number {
  const perMillion =
    (input - cacheRead - cacheWrite) * price.input +
    cacheRead * (price.cacheRead ?? price.input) +
    cacheWrite * (price.cacheWrite ?? price.input) +
    output * price.output;
  return perMillion / 1e6;
}

function listPrice(model: Model, tokens: Tokens): number | undefined {
  const providerId = priceListOf(model);
  const name = parseModelName(model.id);
  // A gateway's tag, such as `:free` or `:extended`, names another price.
  if (providerId === undefined || name.tagged) return undefined;
  const { calcPrice }: PriceData = load('@pydantic/genai-prices');
  const usage = {
    input_tokens: tokens.input,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
  };
  for (const spelling of new Set([name.bare, name.undated, name.canonical])) {
    const found = calcPrice(usage, spelling, { providerId });
    if (found !== null && isSameModel(found.model, name)) return found.total_price;
  }
  return undefined;
}

/** A model that we do not know has a list price only on a vendor's own host: anywhere else it may be self-hosted. */
function priceListOf({ id, baseUrl }: Model): string | undefined {
  const host = baseUrl?.replace(/\/$/, '');
  return (familyOf(id) ?? FAMILIES.find((family) => family.baseUrl === host))?.priceList;
}

/** The price data also matches by prefix, which would price `claude-opus-4-10` as `claude-opus-4-1`. */
function isSameModel(listed: ModelInfo, { canonical }: ModelName): boolean {
  return [listed.id, ...exactNames(listed.match)].some((name) => parseModelName(name).canonical === canonical);
}

function exactNames(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(exactNames);
  return 'equals' in match ? [match.equals] : [];
}
