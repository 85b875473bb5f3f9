import type { Anthropic } from '@anthropic-ai/sdk';
import type { HttpOptions } from '../http/connection.js';
import { type Fetch, keyOf, NO_TIMEOUT_MS, openSession, type Session } from '../http/session.js';

/** Anthropic's SDK, with its retries off and nothing taken from the environment. */
export function anthropicSession({ connection, gateway }: HttpOptions): Session<Anthropic> {
  // A gateway that needs an older version also looks for the key where that version put it.
  const pinned = gateway.anthropicVersion
    ? { 'anthropic-version': gateway.anthropicVersion, 'x-api-key': keyOf(connection) }
    : {};
  return openSession<Anthropic>(connection, async () => {
    const sdk = await import('@anthropic-ai/sdk');
    class Isolated extends sdk.Anthropic {
      declare readonly _options: { defaultHeaders: Record<string, string | null | undefined> };

      constructor(fetch: Fetch) {
        super({
          baseURL: connection.baseUrl,
          apiKey: keyOf(connection),
          fetch,
          maxRetries: 0,
          timeout: NO_TIMEOUT_MS,
          streamIdleTimeout: null,
          logLevel: 'off',
          openTelemetry: false,
        });
        // No option keeps ANTHROPIC_CUSTOM_HEADERS out, so what it added is replaced.
        this._options.defaultHeaders = { 'x-stainless-timeout': null, ...pinned };
      }
    }
    return (fetch: Fetch): Anthropic => new Isolated(fetch);
  });
}
