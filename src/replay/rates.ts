import type { Usage } from '../core/client.js';
import type { Model } from '../core/model.js';
import { costOf } from '../models/prices.js';
import type { LoggedUsage } from '../transcripts/usage.js';
import { promptTokens } from './chains.js';

/** Dollars per token of each kind. */
export type Rates = Record<keyof LoggedUsage, number> & {
  /** The service tier, when the standard one stands in for it. */
  unpricedTier?: string;
};

/** A model's rates. They depend on the size of the prompt, since a long context can cost more. */
export type RateCard = (prompt: number, serviceTier?: string) => Rates;

/** Prompts that round to the same multiple of this share their rates, unless a tier starts between them. */
const SIZE_STEP = 4096;
const PROBED_OUTPUT = 1_000_000;

/** Nothing for a model with no price. A replay prices millions of requests, so it reads the rates off `costOf` once. */
export function rateCardOf(model: Model): RateCard | undefined {
  if (probeRates(model, 1) === undefined) return undefined;
  const byTier = new Map<string | undefined, Map<number, Rates>>();
  return (prompt, serviceTier) => {
    const known = byTier.get(serviceTier) ?? new Map<number, Rates>();
    byTier.set(serviceTier, known);
    const at = (size: number): Rates => {
      const rates = known.get(size) ?? (probeRates(model, Math.max(1, size), serviceTier) as Rates);
      known.set(size, rates);
      return rates;
    };
    const below = prompt - (prompt % SIZE_STEP);
    return at(below).uncached === at(below + SIZE_STEP).uncached ? at(below) : at(Math.round(prompt));
  };
}

function probeRates(model: Model, input: number, serviceTier?: string): Rates | undefined {
  const plain: Usage = { input, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0, serviceTier };
  const uncached = costOf(model, plain);
  if (uncached === undefined) return undefined;
  const usd = (tokens: Partial<Usage>): number => costOf(model, { ...plain, ...tokens })?.usd ?? 0;
  // Rounding takes out the noise of the division, so that equal rates compare as equal.
  const per = (tokens: number, dollars: number): number => Number((dollars / tokens).toPrecision(10));
  return {
    uncached: per(input, uncached.usd),
    cacheRead: per(input, usd({ cacheRead: input })),
    cacheWrite: per(input, usd({ cacheWrite: input })),
    cacheWrite1h: per(input, usd({ cacheWrite: input, cacheWrite1h: input })),
    output: per(PROBED_OUTPUT, usd({ output: PROBED_OUTPUT }) - uncached.usd),
    unpricedTier: uncached.unpricedTier,
  };
}

export function priceUsage(
  usage: LoggedUsage,
  card: RateCard,
  serviceTier?: string,
): { usd: number; inputUsd: number } {
  const rates = card(promptTokens(usage), serviceTier);
  const inputUsd =
    usage.uncached * rates.uncached +
    usage.cacheRead * rates.cacheRead +
    (usage.cacheWrite - usage.cacheWrite1h) * rates.cacheWrite +
    usage.cacheWrite1h * rates.cacheWrite1h;
  return { usd: inputUsd + usage.output * rates.output, inputUsd };
}
