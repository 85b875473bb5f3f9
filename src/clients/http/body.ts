import { createParser } from 'eventsource-parser';
import { throwIfError } from './provider-error.js';

/** Stands for the `[DONE]` that closes a Chat Completions stream. */
export const DONE = Symbol('done');

/**
 * Rebuilds from a stream's events the body that a plain call would have got. After an error event that is
 * `{ error, usage }`, with the usage only if no output came after it.
 */
export type Assemble = (events: AsyncIterable<unknown>) => Promise<unknown>;

// Far above any real reply; it keeps a runaway server from filling the memory.
const MAX_REPLY_BYTES = 128 * 1024 * 1024;

export function cutStreamError(): Error {
  return new Error('The stream ended before the reply did.');
}

/** With no output and no bill, nothing shows that a model was reached. */
export function emptyReplyError(): Error {
  return new Error('The reply has neither output nor usage.');
}

async function* readText(response: Response, maxBytes = Infinity): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.byteLength;
    if (bytes > maxBytes) throw new Error(`The reply is larger than ${maxBytes / 1024 / 1024} MB.`);
    yield decoder.decode(chunk, { stream: true });
  }
  // Ends a last line or event that the server left open.
  yield '\n\n';
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (!/\S/.test(text)) throw new Error('The reply is empty.');
    if (!/^\s*</.test(text)) throw new Error('The reply is not valid JSON.');
    throw new Error('The reply is an HTML page. Check the base URL, its /v1, and any proxy.');
  }
}

/** The JSON body of a response. An error object is thrown, whatever the status. */
export async function readJson(response: Response): Promise<unknown> {
  return throwIfError(parseJson(await response.text()));
}

export async function* readJsonLines(response: Response): AsyncGenerator<unknown> {
  let unfinished = '';
  for await (const text of readText(response)) {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop() ?? '';
    yield* lines.filter((line) => /\S/.test(line)).map(parseJson);
  }
}

/**
 * A reply's body, plain or streamed. The body itself says which: gateways stream unasked, ignore a request to stream,
 * and leave out the content type, all of which defeat the SDKs' own parsers.
 */
export async function readBody(response: Response, assemble: Assemble): Promise<unknown> {
  const chunks = readText(response, MAX_REPLY_BYTES);
  let text = '';
  for await (const chunk of chunks) {
    const isStart = text.length < 'event:'.length;
    text = isStart ? (text + chunk).trimStart() : text + chunk;
    if (isStart && /^(?:event|data|id|retry)?:/.test(text)) return await assemble(readEvents(text, chunks));
  }
  return parseJson(text);
}

async function* readEvents(start: string, rest: AsyncIterator<string>): AsyncGenerator<unknown> {
  const received: string[] = [];
  const parser = createParser({ onEvent: ({ data }): number => received.push(data.trim()) });
  for (let text: string | undefined = start; text !== undefined; text = (await rest.next()).value) {
    parser.feed(text);
    for (const data of received.splice(0).filter(Boolean)) yield data === '[DONE]' ? DONE : parseJson(data);
  }
}
