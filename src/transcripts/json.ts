import { isObject, parseOrNothing } from '../base/json.js';

/** A JSON object from a log. Logs change with each release, so every field is optional and checked where it is read. */
export type JsonObject = Readonly<Record<string, unknown>>;

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The objects in a list; none if it is not a list. */
export function asObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** A list as it is, and any other value as a list of one. */
export function asList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [value];
}

export function asString(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Whether a value can be a count of tokens or of dollars. */
export function isAmount(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER;
}

export function asNumber(value: unknown): number {
  return isAmount(value) ? value : 0;
}

export function parseObject(text: string): JsonObject | undefined {
  const value = parseOrNothing(text);
  return isObject(value) ? value : undefined;
}

/** Real logs nest about ten deep. The limit keeps every walk of a record off the end of the stack. */
export const MAX_DEPTH = 500;

export function isTooDeep(value: unknown, depth: number = 1): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (depth > MAX_DEPTH) return true;
  if (Array.isArray(value)) return value.some((item) => isTooDeep(item, depth + 1));
  for (const key in value) if (isTooDeep((value as JsonObject)[key], depth + 1)) return true;
  return false;
}

/** A log of 100 MB holds a few million values. Many more would exhaust the heap. */
export const MAX_VALUES = 30_000_000;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LINE_FEED = 0x0a;

/** A stretch of text that JSON forbids, and what takes its place. */
export interface Repair {
  start: number;
  end: number;
  text: string;
}

type JsonScan = { status: 'closed'; end: number; repairs: Repair[] } | { status: 'broken' | 'tooDeep' };

/**
 * Finds the end of the JSON object that opens at `start`, without building it. It gives up at the first bracket or line
 * break that JSON forbids, so a record that was cut short does not swallow the ones after it.
 */
export function scanObject(text: string, start: number): JsonScan {
  const open: string[] = [];
  const repairs: Repair[] = [];
  let previous = ':';
  for (let at = start; at < text.length; at++) {
    const char = text.charAt(at);
    if (char <= ' ') continue;
    if (char === '"') {
      if (!'{[,:'.includes(previous)) break;
      at = closingQuote(text, at);
      if (at < 0) break;
    } else if (char === '{' || char === '[') {
      if (previous !== ':' && previous !== '[' && !(previous === ',' && open.at(-1) === '[')) break;
      if (open.push(char) > MAX_DEPTH) return { status: 'tooDeep' };
    } else if (char === '}' || char === ']') {
      // Deleting the last message of a log in an editor leaves a comma behind.
      const comma = previous === ',' ? text.lastIndexOf(',', at) : -1;
      if (comma >= 0) repairs.push({ start: comma, end: comma + 1, text: '' });
      open.pop();
      if (open.length === 0) return { status: 'closed', end: at + 1, repairs };
    } else if (char === 'N' || char === 'I') {
      // Python writes these for numbers that are not finite, as in the scores of an Inspect log.
      const { length } = /^(?:NaN|Infinity)/.exec(text.slice(at, at + 8))?.[0] ?? '';
      if (length > 0)
        repairs.push({ start: text.charAt(at - 1) === '-' ? at - 1 : at, end: at + length, text: 'null' });
    }
    previous = char;
  }
  return { status: 'broken' };
}

function closingQuote(text: string, opening: number): number {
  for (let at = opening + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at;
    if (code === LINE_FEED) break;
    if (code === BACKSLASH && text.charCodeAt(at + 1) !== LINE_FEED) at++;
  }
  return -1;
}

/** Whether JSON holds more values than the limit. None is built. */
export function hasTooManyValues(text: string): boolean {
  if (text.length <= MAX_VALUES) return false;
  let values = 0;
  for (let at = 0; at < text.length && values <= MAX_VALUES; at++) {
    const char = text.charAt(at);
    if (char === '"') at = Math.max(at, closingQuote(text, at));
    else if (char === ',' || char === '[' || char === '{') values++;
  }
  return values > MAX_VALUES;
}

/** The object that a string holds as JSON, as the arguments of a call often do. */
export function embeddedObject(text: string): JsonObject | undefined {
  const object = /^\s*\{/.test(text) && !hasTooManyValues(text) ? parseObject(text.trim()) : undefined;
  return isTooDeep(object) ? undefined : object;
}
