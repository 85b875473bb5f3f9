import type { Anthropic } from '@anthropic-ai/sdk';
import type { SdkFactory, SdkOptions } from '../http/session.js';

/** Anthropic's SDK, with its retries off and nothing taken from the environment. */
export async function loadAnthropic(version?: string): Promise<SdkFactory<Anthropic>> {
  const sdk = await import('@anthropic-ai/sdk');
  class Isolated extends sdk.Anthropic {
    declare readonly _options: { defaultHeaders: Record<string, string | null | undefined> };

    constructor(options: SdkOptions) {
      super({ ...options, maxRetries: 0, streamIdleTimeout: null, openTelemetry: false });
      // A gateway that needs an older version also looks for the key where that version put it.
      const pinned = version ? { 'anthropic-version': version, 'x-api-key': options.apiKey } : {};
      // No option keeps ANTHROPIC_CUSTOM_HEADERS out, so what it added is replaced.
      this._options.defaultHeaders = { 'x-stainless-timeout': null, ...pinned };
    }
  }
  return (options: SdkOptions): Anthropic => new Isolated(options);
}
