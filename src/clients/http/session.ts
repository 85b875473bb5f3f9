import type { Failure } from '../../core/client.js';
import { timedOut } from '../failure.js';
import { classify } from './classify.js';
import type { Connection } from './connection.js';
import { openTransport, type Transport } from './transport.js';

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** The SDKs insist on a time limit of their own. This is the longest that a timer takes, so the signal decides. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** The SDKs refuse an empty key, or look for another in the environment. */
export function keyOf(connection: Connection): string {
  return connection.apiKey || 'none';
}

/** An SDK on our transport, loaded on first use. */
export interface Session<Sdk> {
  /** Loads the SDK ahead of the first attempt, which reports it if that fails. */
  prepare(): Promise<void>;
  /** Runs `work` once. Whatever it throws comes back as a failure. */
  attempt<Result>(signal: AbortSignal, work: (sdk: Sdk) => Promise<Result>): Promise<Result | Failure>;
  close(): Promise<void>;
}

/** `load` imports an SDK and gives the function that sets it up on a fetch. */
export function openSession<Sdk>(connection: Connection, load: () => Promise<(fetch: Fetch) => Sdk>): Session<Sdk> {
  let opening: Promise<Transport> | undefined;
  let loading: ReturnType<typeof load> | undefined;
  const ready = (): Promise<[Transport, (fetch: Fetch) => Sdk]> => {
    opening ??= openTransport(connection);
    loading ??= load();
    return Promise.all([opening, loading]);
  };
  return {
    async prepare(): Promise<void> {
      await ready().catch(() => undefined);
    },
    async attempt<Result>(signal: AbortSignal, work: (sdk: Sdk) => Promise<Result>): Promise<Result | Failure> {
      // The SDKs wrap or drop what their fetch throws, so each attempt has a fetch of its own that keeps it.
      let thrown: unknown;
      try {
        signal.throwIfAborted();
        const [transport, setUp] = await ready();
        const fetch: Fetch = (url, init = {}) =>
          transport.send(String(url), init, signal).catch((error: unknown) => {
            thrown = error;
            throw error;
          });
        // Without `Response`, openai probes the fetch with a request of its own before an upload.
        return await work(setUp(Object.assign(fetch, { Response })));
      } catch (error) {
        return signal.aborted ? timedOut() : classify(thrown ?? error, connection);
      }
    },
    async close(): Promise<void> {
      const closing = opening;
      opening = undefined;
      const transport = await closing?.catch(() => undefined);
      await transport?.close();
    },
  };
}
