import type { OpenAI } from 'openai';
import { sha256 } from '../../base/hash.js';
import type { Request } from '../../core/client.js';
import type { Billing, Model } from '../../core/model.js';
import type { SdkFactory, SdkOptions } from '../http/session.js';

/** OpenAI's SDK, with its retries off and nothing taken from the environment. */
export async function loadOpenai(): Promise<SdkFactory<OpenAI>> {
  const sdk = await import('openai');
  class Isolated extends sdk.OpenAI {
    constructor(options: SdkOptions) {
      super({ ...options, adminAPIKey: null, organization: null, project: null, maxRetries: 0 });
      // No option keeps OPENAI_CUSTOM_HEADERS out, so what it added is replaced.
      this._options.defaultHeaders = { 'x-stainless-timeout': null };
    }
  }
  return (options: SdkOptions): OpenAI => new Isolated(options);
}

type OpenAiVendor = 'openai' | 'xai';

/** The vendors known to take cache settings, by their billing rules. Others may refuse a field that they do not know. */
const VENDORS: Partial<Record<Billing['rule'], OpenAiVendor>> = { patch: 'openai', tile: 'openai', xai: 'xai' };

interface CacheSettings {
  vendor?: OpenAiVendor;
  /** Keeps the calls that share a context on one server. At most 64 characters, and safe in a header. */
  key?: string;
  /** Sent with every request: left to itself, the server would charge for caching each prompt, question and all. */
  options?: { mode: 'explicit' };
  /** For the last part of a shared context. */
  breakpoint?: { mode: 'explicit' };
}

/** What Responses and Chat Completions may be told about caching. */
export function cacheSettings({ cacheKey }: Request, model: Model): CacheSettings {
  const vendor = VENDORS[model.billing.rule];
  if (vendor === undefined || model.cache === 'none') return {};
  const key = cacheKey === undefined || /^[\w-]{1,64}$/.test(cacheKey) ? cacheKey : sha256(cacheKey);
  if (vendor !== 'openai' || model.cache !== 'explicit') return { vendor, key };
  return { vendor, key, options: { mode: 'explicit' }, breakpoint: { mode: 'explicit' } };
}
