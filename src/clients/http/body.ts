import { throwIfError } from './provider-error.js';

/** Stands for the `[DONE]` that closes a Chat Completions stream. */
export const DONE = Symbol('done');

/** Rebuilds from a stream's events the body that a plain call would have got. It stops at the closing event. */
export type Assemble = (events: AsyncIterable<unknown>) => Promise<unknown>;

// Far above any real reply; it keeps a runaway server from filling the memory.
const MAX_REPLY_BYTES = 128 * 1024 * 1024;

export function cutShort(): Error {
  return new Error('The stream ended before the reply did.');
}

/** With no output and no bill, nothing shows that a model was reached. */
export function hollow(): Error {
  return new Error('The reply has neither output nor usage.');
}

async function* linesOf(response: Response, maxBytes: number): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partial = '';
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.byteLength;
    if (bytes > maxBytes) throw new Error(`The reply is larger than ${maxBytes / 1024 / 1024} MB.`);
    const [first = '', ...others] = decoder.decode(chunk, { stream: true }).split('\n');
    partial += first;
    for (const next of others) {
      yield partial;
      partial = next;
    }
  }
  yield partial + decoder.decode();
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

function parseChecked(text: string): unknown {
  const body = parseJson(text);
  throwIfError(body);
  return body;
}

/** The JSON body of a response. An error object is thrown, whatever the status. */
export async function readJson(response: Response): Promise<unknown> {
  return parseChecked(await response.text());
}

export async function* readJsonLines(response: Response): AsyncGenerator<unknown> {
  for await (const line of linesOf(response, Number.POSITIVE_INFINITY)) {
    if (/\S/.test(line)) yield parseJson(line);
  }
}

/**
 * A reply's body, plain or streamed. The body itself says which: gateways stream unasked, ignore a request to stream,
 * and leave out the content type, all of which defeat the SDKs' own parsers.
 */
export async function readBody(response: Response, assemble: Assemble): Promise<unknown> {
  const lines = linesOf(response, MAX_REPLY_BYTES);
  try {
    let line = await lines.next();
    while (!line.done && !/\S/.test(line.value)) line = await lines.next();
    let text: string = line.done ? '' : line.value;
    if (/^(?:event|data|id|retry)?:/.test(text)) return await assemble(eventsOf(text, lines));
    for await (const next of lines) text += `\n${next}`;
    return parseChecked(text);
  } finally {
    await lines.return(undefined);
  }
}

async function* eventsOf(first: string, rest: AsyncIterable<string>): AsyncGenerator<unknown> {
  const dataOf = (line: string): string => (line.startsWith('data:') ? `${line.slice('data:'.length)}\n` : '');
  const parse = (data: string): unknown => (data.trim() === '[DONE]' ? DONE : parseChecked(data));
  let data = dataOf(first);
  for await (const line of rest) {
    data += dataOf(line);
    if (/\S/.test(line) || !/\S/.test(data)) continue;
    yield parse(data);
    data = '';
  }
  if (/\S/.test(data)) yield parse(data);
}
