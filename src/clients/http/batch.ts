import type { Failure, Reply, Request } from '../../core/client.js';
import { failure } from '../failure.js';
import { classify, orRefusal } from './classify.js';
import type { HttpOptions } from './connection.js';
import { throwIfError } from './provider-error.js';
import { replyIn, type Wire } from './wire.js';

/** A batch has no connection to stream over. */
export function withoutStreaming(options: HttpOptions): HttpOptions {
  return { ...options, gateway: { ...options.gateway, stream: false } };
}

/** The bytes of a request's entry and its separator, found without encoding its pages. */
export function entryBytes(request: Request, entryOf: (request: Request) => unknown): number {
  let pageBytes = 0;
  const context = request.context.map((part) => {
    if (part.type === 'text') return part;
    pageBytes += 4 * Math.ceil(part.png.byteLength / 3);
    return { ...part, png: new Uint8Array() };
  });
  return Buffer.byteLength(JSON.stringify(entryOf({ ...request, context }))) + pageBytes + 1;
}

/** The reply in one item of a batch. A damaged item fails alone. */
export function itemReply(body: unknown, wire: Wire<unknown>, options: HttpOptions): Reply {
  try {
    throwIfError(body);
    return replyIn(body, wire, options);
  } catch (error) {
    return itemError(error, options);
  }
}

export function itemError(error: unknown, { connection }: HttpOptions): Reply {
  return orRefusal(classify(error, connection));
}

export function notRun(state: string): Failure {
  return failure('transient', `The batch ended without running this request (${state}).`);
}

/** Closing a batch on part of its results would pay for the rest twice. */
export function checkDownload(received: number, expected: number): void {
  if (received < expected) throw new Error(`Only ${received} of the batch's ${expected} results were downloaded.`);
}
