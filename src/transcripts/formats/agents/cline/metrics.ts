import type { Usage } from '../../../../core/usage/usage.js';
import { asNumber, asObject, asString, type JsonObject } from '../../../json.js';
import { camelCaseUsage, count, type RequestFields, usageBesideCache, usageIncludingCache } from '../../../usage.js';

const CACHE_LIFETIME_MS = 5 * 60_000;

/** Cline passes on OpenAI's count of the prompt, which includes cached tokens. */
export function countsAsOpenai({ providerId }: JsonObject): boolean {
  return asString(providerId).startsWith('openai');
}

/** Reads the `metrics` of a history's replies, in order. The extension has `tokens`, and the command line does not. */
export class MetricsReader {
  /** The extension adds cache writes to cache reads. */
  mixesCacheCounts = false;
  #before = { cached: 0, time: 0 };

  read({ tokens, cost, ...counts }: JsonObject, model: JsonObject, time: unknown): RequestFields {
    const usage = tokens ? this.#readTokens(asObject(tokens), model, asNumber(time)) : camelCaseUsage(counts);
    return { model: model.modelId ?? model.id, time, usage, statedUsd: cost };
  }

  #readTokens(tokens: JsonObject, model: JsonObject, time: number): Usage {
    const cached = count(tokens.cached);
    // Claude, which charges for writes, reads what the request before it left in the cache, and writes the rest.
    const isWarm = this.#before.cached <= cached && time - this.#before.time < CACHE_LIFETIME_MS;
    const left = isWarm ? this.#before.cached : 0;
    const cacheRead = /claude/i.test(asString(model.modelId)) ? left : cached;
    this.#before = { cached, time };
    this.mixesCacheCounts ||= cached > 0;
    const counts = { input: tokens.prompt, cacheRead, cacheWrite: cached - cacheRead, output: tokens.completion };
    return countsAsOpenai(model) ? usageIncludingCache(counts) : usageBesideCache(counts);
  }
}
