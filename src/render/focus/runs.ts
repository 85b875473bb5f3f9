import { MIN_RUN } from './design.js';

/** One number of a run, and where it starts in the text. */
export interface RunNumber {
  start: number;
  text: string;
}

/** A short decimal number, a byte, or a longer group of hex digits. */
const NUMBER = String.raw`-?\d{1,3}(?:\.\d{1,3})?%?|[\da-f]{2}|[\dA-F]{2}|[\da-f]{4,16}|[\dA-F]{4,16}`;
const CELL = new RegExp(String.raw`(?<![^\s,([{<|="'\x60])(?:${NUMBER})(?=[\s,;)\]}>|"'\x60\\]|[.:](?!\S)|$)`, 'g');
const THOUSANDS = /^\d{1,3}(?:,\d{3})+$/;

/**
 * The runs of numbers in a text, each within one line: a hex dump, an array of bytes, or a row of a table. A reader has
 * nothing but the gaps to tell where one of these numbers ends.
 */
export function* findRuns(text: string): Generator<RunNumber[]> {
  let previous: RunNumber[] = [];
  let isWaiting = false;
  for (const row of findRows(text)) {
    const [start = 0, end] = [row[0]?.start, endOf(row)];
    const written = text.slice(start, end);
    const hasCommas = written.includes(',');
    const isWords = !/\d/.test(written) && row.length < MIN_RUN.withCommas;
    const isArguments = hasCommas && /\w\($/.test(text.slice(Math.max(0, start - 2), start));
    // "Be" and "face" are hex too, and commas also stand in `1,000,000,000` and `rgba(0, 0, 0, 1)`.
    if (isWords || isArguments || THOUSANDS.test(written)) continue;
    const isLong = row.length >= (hasCommas ? MIN_RUN.withCommas : MIN_RUN.withSpaces);
    // Two numbers are a run only as columns: with more of them in the line above or below.
    const isBelow = previous.length > 0 && text.slice(endOf(previous), start).split('\n', 3).length === 2;
    // A listing's line number and the key or item that opens the line are no columns.
    const isColumn = isBelow && !hasCommas && !/[,:]/.test(text.charAt(end));
    if (isColumn && isWaiting) yield previous;
    if (isLong || isColumn) yield row;
    isWaiting = !isLong && !isColumn;
    previous = hasCommas ? [] : row;
  }
}

/** Two or more cells with only blanks, or a comma, between them. */
function* findRows(text: string): Generator<RunNumber[]> {
  let row: RunNumber[] = [];
  for (const { 0: cell, index } of text.matchAll(CELL)) {
    if (!/^[,:]?[ \t]*$/.test(text.slice(endOf(row), index))) {
      if (row.length > 1) yield row;
      row = [];
    }
    row.push({ start: index, text: cell });
  }
  if (row.length > 1) yield row;
}

function endOf(row: readonly RunNumber[]): number {
  const last = row.at(-1);
  return last === undefined ? 0 : last.start + last.text.length;
}
