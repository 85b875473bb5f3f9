import type { Dispatcher } from 'undici';
import type { Failure } from '../../core/client.js';
import { timedOut, unbilled } from '../failure.js';
import { classify } from './classify.js';
import { type Connection, customise, fetchOk, openDispatcher } from './connection.js';

/** The constructor options that all three SDKs take. */
export interface SdkOptions {
  baseURL: string;
  apiKey: string;
  fetch(url: string | URL | Request, init?: RequestInit): Promise<Response>;
  timeout: number;
  logLevel: 'off';
}

export type SdkFactory<Sdk> = (options: SdkOptions) => Sdk;

// The SDKs insist on a time limit of their own. This is the longest that a timer takes, so the signal decides.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** An SDK and its sockets, loaded on first use. */
export interface Session<Sdk> {
  /** Loads the SDK ahead of the first attempt, which reports it if that fails. */
  prepare(): Promise<void>;
  /** Runs `work` once. Whatever it throws comes back as a failure. */
  attempt<Result>(signal: AbortSignal, work: (sdk: Sdk) => Promise<Result>): Promise<Result | Failure>;
  close(): Promise<void>;
}

export function openSession<Sdk>(
  connection: Connection,
  loadSdk: () => Promise<SdkFactory<Sdk>>,
  toFailure = (error: unknown): Failure => classify(error, connection),
): Session<Sdk> {
  let opening: Promise<Dispatcher> | undefined;
  let loading: Promise<SdkFactory<Sdk>> | undefined;
  const load = (): Promise<[Dispatcher, SdkFactory<Sdk>]> => {
    opening ??= openDispatcher(connection);
    loading ??= loadSdk();
    return Promise.all([opening, loading]);
  };
  return {
    async prepare(): Promise<void> {
      await load().catch(() => undefined);
    },
    async attempt<Result>(signal: AbortSignal, work: (sdk: Sdk) => Promise<Result>): Promise<Result | Failure> {
      // The SDKs wrap or drop what their fetch throws, so each attempt has a fetch of its own that keeps it.
      let thrown: unknown;
      let hasSent = false;
      try {
        signal.throwIfAborted();
        const [dispatcher, createSdk] = await load();
        const fetch: SdkOptions['fetch'] = (url, init) => {
          hasSent = true;
          return fetchOk(...customise(String(url), { ...init, signal }, connection), dispatcher).catch(
            (error: unknown) => {
              thrown = error;
              throw error;
            },
          );
        };
        const sdk = createSdk({
          baseURL: connection.baseUrl,
          // The SDKs refuse an empty key, or look for another in the environment.
          apiKey: connection.apiKey || 'none',
          // Without `Response`, openai probes the fetch with a request of its own before an upload.
          fetch: Object.assign(fetch, { Response }),
          timeout: NO_TIMEOUT_MS,
          logLevel: 'off',
        });
        return await work(sdk);
      } catch (error) {
        const failed = signal.aborted ? timedOut() : toFailure(thrown ?? error);
        return hasSent ? failed : unbilled(failed);
      }
    },
    async close(): Promise<void> {
      const closing = opening;
      opening = undefined;
      await (await closing?.catch(() => undefined))?.destroy();
    },
  };
}
