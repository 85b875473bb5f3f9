import { InputError } from '../base/errors.js';
import { type JsonObject, MAX_DEPTH, parseObject, type Repair, scanObject } from './json.js';

/** A log of 100 MB holds a few million values. Many more would exhaust the heap. */
const MAX_VALUES = 30_000_000;

/** A tally of the parts of a file that could not be read as records. */
export interface Skipped {
  count: number;
  chars: number;
  /** Where the first of them starts in the text. */
  offset: number;
}

export interface SplitText {
  records: JsonObject[];
  recordChars: number;
  /** Records that open as JSON and do not parse. */
  damaged: Skipped;
  /** Lines that are not JSON at all. */
  noise: Skipped;
  /** How many of those are Markdown code fences. */
  fences: number;
}

/**
 * The top-level JSON objects in a text, whether they stand one to a line, are pretty-printed or sit in an array, and a
 * tally of everything else.
 */
export function splitRecords(text: string, name: string): SplitText {
  const none = (): Skipped => ({ count: 0, chars: 0, offset: 0 });
  const split: SplitText = { records: [], recordChars: 0, damaged: none(), noise: none(), fences: 0 };
  let values = 0;
  for (let at = skipGap(text, 0, name); at < text.length; at = skipGap(text, at, name)) {
    if (!opensRecord(text, at)) {
      if (text.startsWith('```', at)) split.fences++;
      at = addSkipped(split.noise, at, lineEnd(text, at));
      continue;
    }
    const scan = scanObject(text, at);
    if (scan.status === 'tooDeep') throw tooDeepError(name);
    if (scan.status !== 'closed') {
      at = addSkipped(split.damaged, at, endOfDamage(text, at));
      continue;
    }
    values += scan.values;
    if (values > MAX_VALUES) {
      throw new InputError(`${name} holds more JSON values than the limit of ${MAX_VALUES}. Give a part of it.`);
    }
    const record = parseObject(sliceRepaired(text, at, scan.end, scan.repairs));
    if (record) {
      split.records.push(record);
      split.recordChars += scan.end - at;
    } else addSkipped(split.damaged, at, scan.end);
    at = scan.end;
  }
  return split;
}

function sliceRepaired(text: string, start: number, end: number, repairs: readonly Repair[]): string {
  const pieces = repairs.map(
    (repair, index) => text.slice(repairs[index - 1]?.end ?? start, repair.start) + repair.text,
  );
  return pieces.join('') + text.slice(repairs.at(-1)?.end ?? start, end);
}

function addSkipped(skipped: Skipped, start: number, end: number): number {
  if (skipped.count++ === 0) skipped.offset = start;
  skipped.chars += end - start;
  return end;
}

function tooDeepError(name: string): InputError {
  return new InputError(`${name} has JSON nested deeper than the limit of ${MAX_DEPTH} levels. Remove that record.`);
}

/** Skips what may stand between records: white space, an enclosing array, and a terminal's colour codes. */
function skipGap(text: string, start: number, name: string): number {
  let depth = 0;
  let at = start;
  for (; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '\x1b') at += /^\[[0-?]*[@-~]/.exec(text.slice(at + 1, at + 32))?.[0].length ?? 0;
    else if (char === '[') depth++;
    else if (char === ']') depth--;
    else if (char > ' ' && !',\u00A0\uFEFF'.includes(char)) break;
    if (depth > MAX_DEPTH) throw tooDeepError(name);
  }
  return at;
}

function opensRecord(text: string, at: number): boolean {
  return text.charAt(at) === '{' && /^\{\s*(?:["}]|$)/.test(text.slice(at, at + 256));
}

function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** A damaged record ends with its line or, if it was pretty-printed, at the next `{` that is indented no further. */
function endOfDamage(text: string, start: number): number {
  const end = lineEnd(text, start);
  if (text.slice(start, end).trim() !== '{') return end;
  const indent = Math.min(start - text.lastIndexOf('\n', start) - 1, 8);
  const next = new RegExp(`\\n[ \\t]{0,${indent}}\\{`, 'g');
  next.lastIndex = end;
  return next.exec(text)?.index ?? text.length;
}
