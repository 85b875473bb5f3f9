import { InputError } from '../base/errors.js';
import {
  hasTooManyValues,
  isTooDeep,
  type JsonObject,
  MAX_DEPTH,
  MAX_VALUES,
  parseObject,
  type Repair,
  scanObject,
} from './json.js';

/** A longer line is scanned before it is parsed, since it could nest deep enough to fill the heap. */
const LONGEST_UNSCANNED = 1_000_000;

/** A tally of the parts of a file that could not be read as records. */
export interface Skipped {
  count: number;
  chars: number;
  /** Where the first of them starts. */
  line: number;
}

/**
 * Finds the top-level JSON objects in a text, whether they stand one to a line, are pretty-printed or sit in an array,
 * and tallies everything else. A text can come in several pieces, each cut between records.
 */
export class RecordSplitter {
  recordChars = 0;
  /** Records that open as JSON and do not parse. */
  readonly damaged: Skipped = { count: 0, chars: 0, line: 0 };
  /** Lines that are not JSON at all. */
  readonly noise: Skipped = { count: 0, chars: 0, line: 0 };
  /** How many of those are Markdown code fences. */
  fences = 0;
  #linesBefore = 0;

  /** `name` is used in errors. */
  constructor(readonly name: string) {}

  split(text: string): JsonObject[] {
    const { name } = this;
    if (hasTooManyValues(text) && /^[ \t]*[[{]/m.test(text.slice(0, 8192))) {
      throw new InputError(`${name} holds more JSON values than the limit of ${MAX_VALUES}. Give a part of it.`);
    }
    const records: JsonObject[] = [];
    for (let at = skipGap(text, 0, name); at < text.length; at = skipGap(text, at, name)) {
      if (!opensRecord(text, at)) {
        if (text.startsWith('```', at)) this.fences++;
        at = this.#skip(this.noise, text, at, lineEnd(text, at));
        continue;
      }
      const { record, end } = parseLine(text, at, name) ?? parseScanned(text, at, name);
      if (record) {
        records.push(record);
        this.recordChars += end - at;
      } else this.#skip(this.damaged, text, at, end);
      at = end;
    }
    this.#linesBefore += countLines(text, text.length);
    return records;
  }

  #skip(skipped: Skipped, text: string, start: number, end: number): number {
    if (skipped.count++ === 0) skipped.line = this.#linesBefore + countLines(text, start) + 1;
    skipped.chars += end - start;
    return end;
  }
}

interface Parsed {
  /** Absent if it is damaged. */
  record?: JsonObject;
  end: number;
}

/** Nearly every record is a line of sound JSON, which needs no scan. */
function parseLine(text: string, start: number, name: string): Parsed | undefined {
  if (start > 0 && text.charAt(start - 1) !== '\n') return undefined;
  const end = lineEnd(text, start);
  const line = text.slice(start, end).trimEnd();
  const record = line.length <= LONGEST_UNSCANNED && line.endsWith('}') ? parseObject(line) : undefined;
  if (line.length > 2 * MAX_DEPTH && isTooDeep(record)) throw tooDeepError(name);
  return record && { record, end };
}

function parseScanned(text: string, start: number, name: string): Parsed {
  const scan = scanObject(text, start);
  if (scan.status === 'tooDeep') throw tooDeepError(name);
  if (scan.status !== 'closed') return { end: endOfDamage(text, start) };
  return { record: parseObject(sliceRepaired(text, start, scan.end, scan.repairs)), end: scan.end };
}

function countLines(text: string, end: number): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

function sliceRepaired(text: string, start: number, end: number, repairs: readonly Repair[]): string {
  const pieces = repairs.map(
    (repair, index) => text.slice(repairs[index - 1]?.end ?? start, repair.start) + repair.text,
  );
  return pieces.join('') + text.slice(repairs.at(-1)?.end ?? start, end);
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
