import type { Collected, DeferredClient, Failure, Reply, Request, Submission, Ticket } from '../../core/client.js';
import { failure, unbilled } from '../failure.js';
import { filterToRefusal } from './classify.js';
import type { ProviderError } from './provider-error.js';
import { openSession } from './session.js';
import { type HttpOptions, requestBody, toFailure, type Wire } from './wire.js';

/** One vendor's batch endpoints. Any of its calls may throw. */
export interface BatchApi<Sdk = unknown, Entry = unknown> {
  wire: Wire<Sdk>;
  /** Hosts that speak the wire's API, but not these endpoints. */
  refusedHosts?: RegExp;
  limits: DeferredClient['limits'];
  toEntry(id: string, body: unknown): Entry;
  /** Does what comes before the batch exists, such as an upload, and gives the call that creates it. */
  prepare(sdk: Sdk, entries: Entry[], tag: string, options: HttpOptions): Promise<() => Promise<Ticket>>;
  find(sdk: Sdk, submission: Submission): Promise<Ticket | null>;
  collect(sdk: Sdk, ticket: string, requestIds: readonly string[], options: HttpOptions): Promise<Collected>;
  discard?(sdk: Sdk, ticket: string): Promise<undefined>;
}

export function batchClient(api: BatchApi, options: HttpOptions): DeferredClient {
  const session = openSession(options.connection, () => api.wire.loadSdk(options));
  const unstreamed = { ...options, gateway: { ...options.gateway, stream: false } };
  const toEntry = (request: Request): unknown => api.toEntry(request.id, requestBody(request, api.wire, unstreamed));
  return {
    name: api.wire.name,
    polls: true,
    limits: { ...api.limits },
    // With the separator after it.
    bytesOf: (request: Request): number => Buffer.byteLength(JSON.stringify(toEntry(request))) + 1,
    async submit({ tag }: Submission, requests: readonly Request[], signal: AbortSignal): Promise<Ticket | Failure> {
      let isPrepared = false;
      const result = await session.attempt(signal, async (sdk) => {
        const create = await api.prepare(sdk, requests.map(toEntry), tag, options);
        isPrepared = true;
        return create();
      });
      return result.status === 'failed' && !isPrepared ? unbilled(result) : result;
    },
    find: (submission: Submission, signal: AbortSignal): Promise<Ticket | Failure | null> =>
      session.attempt(signal, (sdk) => api.find(sdk, submission)),
    collect: (ticket: string, requestIds: readonly string[], signal: AbortSignal): Promise<Collected | Failure> =>
      session.attempt(signal, (sdk) => api.collect(sdk, ticket, requestIds, options)),
    discard: (ticket: string, signal: AbortSignal): Promise<Failure | undefined> =>
      session.attempt(signal, async (sdk) => api.discard?.(sdk, ticket)),
    close: session.close,
  };
}

export function itemError(error: ProviderError, wire: Wire, options: HttpOptions): Reply {
  return filterToRefusal(toFailure(error, wire, options));
}

/** An item that expired or was cancelled is not billed. One that is missing for no stated reason may be. */
export function notRun(state: string): Failure {
  const failed = failure('transient', `The batch ended without running this request (${state}).`);
  return state === 'expired' || state === 'cancelled' ? unbilled(failed) : failed;
}

/** Closing a batch on part of its results would pay for the rest twice. */
export function checkDownload(received: number, expected: number): void {
  if (received < expected) throw new Error(`Only ${received} of the batch's ${expected} results were downloaded.`);
}
