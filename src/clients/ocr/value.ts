import { distance } from 'fastest-levenshtein';
import { findIdentifiers } from '../../identifiers/find.js';
import { foldLookAlikes } from './cue.js';
import type { Reading } from './rows.js';

const OPENING = /^[\s"'`“‘([{<*]+/;
// A comma belongs to a value only inside a number.
const TOKEN = /^(?:[^\s"'`“”‘’()[\]{}<>«»;,↵]|(?<=\d),(?=\d{3}(?!\d)))+/;
const CLOSING = /[.:!?*]+$/;

const VERSION = /^v?\d{1,3}(?:\.\d{1,3}){2}(?=\.|$)/;

/**
 * On a reflowed page the next line runs on from a value's full stop, with the misread `↵` between them, as in
 * `48213.4The`. So a value ends at its first dot, unless it has one of these shapes.
 */
const DOTTED_SHAPES = [
  /^[^.]*[/\\].*?\.(?:(?:test|spec)\.)?[^./\\]+(?=\.|$)/,
  /^v?\d{1,3}(?:\.\d{1,3}){3}(?=\.|$)/,
  VERSION,
  /^[$€£][\d,]+\.\d\d/,
];

// No value is longer, and this keeps a huge line from being searched to its end.
const REACH = 1000;
const MIN_ENTRY_LENGTH = 4;
const LENGTH_SLACK = 2;
const ENTRY_ERROR_SHARE = 0.25;
// Two letters or digits of one case, other than a 0 or an 8 read as one of its likenesses.
const UNLIKELY_SWAP = /^(?!0[5689ae]|8[356s])(?:[\da-z]{2}|[A-Z]{2})$/;

/** The value at `offset` in exact text: the identifier that starts there, or else the next token. */
export function exactValue(text: string, offset: number): string {
  const following = text.slice(offset, offset + REACH);
  // What comes before can decide what counts as an identifier, as "port" does.
  const before = text.slice(Math.max(0, offset - REACH), offset);
  const start = before.length + following.search(/\S/);
  return findIdentifiers(before + following).find(({ index }) => index === start)?.value ?? leadingToken(following);
}

/** The value at `offset` in what was read from pages, put right by the factsheet's entries where they can. */
export function readValue(
  { text, reflowed }: Reading,
  offset: number,
  cue: string,
  entries: readonly string[],
): string {
  const following = text.slice(offset, offset + REACH);
  const value = reflowed ? withoutRunOn(leadingToken(following), cue) : leadingToken(following);
  return nearestEntry(value, following, entries) ?? value;
}

export function nextLine(text: string, offset: number): string {
  return text.slice(offset, offset + REACH).split('\n')[1] ?? '';
}

/** The token that `text` starts with, less quotes and closing punctuation. */
function leadingToken(text: string): string {
  return (TOKEN.exec(text.replace(OPENING, ''))?.[0] ?? '').replace(CLOSING, '');
}

/** A token from a reflowed page, less the line that may have run on after it. */
function withoutRunOn(token: string, cue: string): string {
  // A version and a mark that is read as a digit look just like an address, so only the cue tells them apart.
  const shapes = /\bversion\b/i.test(cue) ? [VERSION, ...DOTTED_SHAPES] : DOTTED_SHAPES;
  return shapes.map((shape) => shape.exec(token)?.[0]).find(Boolean) ?? token.replace(/(?<=.)\..*/, '');
}

/** The one factsheet entry that `value` is most likely a misreading of. `following` is the page's text from there on. */
function nearestEntry(value: string, following: string, entries: readonly string[]): string | undefined {
  if (entries.includes(value)) return value;
  // Tesseract may have split the value, or joined it to what follows.
  const unspaced = following.replace(OPENING, '').replace(/\s/g, '');
  const candidates = entries
    .filter((entry) => entry.length >= Math.max(MIN_ENTRY_LENGTH, value.length / 2))
    .map((entry) => {
      const errors = errorsAtStart(entry, unspaced);
      return { entry, errors, fit: entry.length - 3 * errors };
    })
    .filter(({ entry, errors }) => errors <= ENTRY_ERROR_SHARE * entry.length)
    .sort((a, b) => b.fit - a.fit);
  const [best, second] = candidates;
  return best === undefined || best.fit === second?.fit || isNearMiss(best.entry, value) ? undefined : best.entry;
}

/**
 * A sheet may hold a value's near miss and not the value. When two strings differ only by one or two swaps that
 * Tesseract does not make, they are two values, and the reading stands.
 */
function isNearMiss(entry: string, value: string): boolean {
  if (entry.length !== value.length) return false;
  const swaps = entry.split('').flatMap((wanted, index) => (wanted === value[index] ? [] : [wanted + value[index]]));
  return (
    swaps.length <= 2 &&
    swaps.every((pair) => UNLIKELY_SWAP.test(pair) && foldLookAlikes(pair)[0] !== foldLookAlikes(pair)[1])
  );
}

/** Edits between the entry and the start of the text. One look-alike for another counts as half. */
function errorsAtStart(entry: string, text: string): number {
  let least = Infinity;
  for (let length = entry.length - LENGTH_SLACK; length <= entry.length + LENGTH_SLACK; length++) {
    const start = text.slice(0, length);
    least = Math.min(least, (distance(entry, start) + distance(foldLookAlikes(entry), foldLookAlikes(start))) / 2);
  }
  return least;
}
