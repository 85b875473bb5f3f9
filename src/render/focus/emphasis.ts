import { createRequire } from 'node:module';
import { memoised } from '../../base/collections.js';
import { capitalised } from '../../base/text.js';
import { MAX_WHOLE_BODY_WORD, MIN_ENLARGED_LENGTH, type StyleName } from './design.js';
import { findRuns, type RunNumber } from './runs.js';

type Vocabulary = typeof import('gpt-tokenizer/encoding/o200k_base');

export const WORD_STYLES = ['body', 'name', 'lineNumber', 'large', 'digit', 'gap'] as const satisfies StyleName[];

export type WordStyle = (typeof WORD_STYLES)[number];

/** How each character of a text is to be set. */
export interface Emphasis {
  /** Its place in `WORD_STYLES`. */
  styles: Uint8Array;
  /** Where a word starts that should not be split, its length. */
  wordLengths: Uint32Array;
  /** The same for the first sight of many words that make one value: a path, a version, a UUID. */
  nameLengths: Uint32Array;
}

/** A run of Latin letters and digits. */
interface StyledWord {
  start: number;
  length: number;
  style: WordStyle;
}

const LARGE = WORD_STYLES.indexOf('large');
const DIGIT = WORD_STYLES.indexOf('digit');
const GAP = WORD_STYLES.indexOf('gap');
const LETTERS = String.raw`A-Za-z\d\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f`;
/** Words with what joins them, as in `src/a_b.ts`. */
const COMPOUND = new RegExp(String.raw`[${LETTERS}]+(?:[-_./\\]{1,3}[${LETTERS}]+){0,40}`, 'g');
const WORD = new RegExp(`[${LETTERS}]+`, 'g');
/** `parseHTMLFile` has the parts `parse`, `HTML` and `File`. */
const PART = /\p{Lu}?\P{Lu}+|\p{Lu}+(?!\P{Lu})/gu;
const CAMEL_CASE = /\p{Ll}\p{Lu}/u;
const PATH_OR_SNAKE_CASE = /[_/\\]|\.[a-z]{1,4}$/;
// No word this long can be guessed, and the tokenizer is slow on long runs of letters.
const MAX_COMMON_WORD = 64;
const MAX_LINE_NUMBER_INDENT = 8;

// The vocabulary is slow to load, so it waits for the first page.
const load = createRequire(import.meta.url);

/**
 * Marks what is hard to guess in a text. A reader repairs a blurred word from the language,
 * or from an earlier sight of it. It can do neither for a value with digits, or for a new name.
 */
export function emphasise(text: string, firstFocus: boolean = false): Emphasis {
  const styles = new Uint8Array(text.length);
  const [wordLengths, nameLengths] = [new Uint32Array(text.length), new Uint32Array(text.length)];
  const mark = (start: number, length: number, style: WordStyle): void => {
    if (style !== 'body') styles.fill(WORD_STYLES.indexOf(style), start, start + length);
    // A body space between two large words would be no wider than the gaps between their letters.
    if (style === 'large' && styles[start - 2] === LARGE && text[start - 1] === ' ') styles[start - 1] = LARGE;
    if (style !== 'body' || length <= MAX_WHOLE_BODY_WORD) wordLengths[start] = length;
  };
  const seenWords = new Set<string>();
  const isCommon = memoised(isCommonPart);
  const isRare = (word: string): boolean => word.length > MAX_COMMON_WORD || !word.match(PART)?.every(isCommon);
  const firstStyle = (word: string, isInName: boolean): WordStyle => {
    const isNew = !seenWords.has(word);
    seenWords.add(word);
    if (isValue(word) || (isNew && isRare(word))) return 'large';
    return isInName || (isNew && CAMEL_CASE.test(word)) ? 'name' : 'body';
  };

  // Most compounds come again and again, so each is taken apart once.
  const repeats = new Map<string, StyledWord[]>();
  const countsOn = createLineCounter(text);
  for (const { 0: compound, index } of text.matchAll(COMPOUND)) {
    const known = countsOn(compound, index)
      ? [{ start: 0, length: compound.length, style: 'lineNumber' } as const]
      : repeats.get(compound);
    if (known !== undefined) {
      for (const { start, length, style } of known) mark(index + start, length, style);
      continue;
    }
    const isName = PATH_OR_SNAKE_CASE.test(compound);
    if (isName || /\d/.test(compound)) nameLengths[index] = compound.length;
    const words: StyledWord[] = [];
    for (const { 0: word, index: start } of compound.matchAll(WORD)) {
      mark(index + start, word.length, firstStyle(word, isName));
      words.push({ start, length: word.length, style: isValue(word) ? 'large' : 'body' });
    }
    repeats.set(compound, words);
  }
  for (const run of firstFocus ? [] : findRuns(text)) markRun(text, run, { styles, wordLengths, nameLengths });
  return { styles, wordLengths, nameLengths };
}

/** Every number of a run is whole and in one size, its letters included, with a wide gap before it unless it is large. */
function markRun(text: string, run: readonly RunNumber[], { styles, wordLengths }: Emphasis): void {
  for (const [at, { start, text: cell }] of run.entries()) {
    const previous = run[at - 1];
    const isGroup = cell.length >= MIN_ENLARGED_LENGTH && /^\w+$/.test(cell);
    if (WORD_STYLES[styles[start] as number] !== 'lineNumber') {
      styles.fill(isGroup ? LARGE : DIGIT, start, start + cell.length);
    }
    wordLengths[start] = cell.length;
    if (previous === undefined) continue;
    const isBetweenGroups = isGroup && styles[previous.start] === LARGE;
    if (!isBetweenGroups) styles[start - 1] = GAP;
    else if (text[start - 1] === ' ' && styles[start - 2] === LARGE) styles[start - 1] = LARGE;
  }
}

/** Tells a number that opens a line and is one more than the last that did, as in a listing. It can be guessed. */
function createLineCounter(text: string): (word: string, index: number) => boolean {
  let next = Number.NaN;
  return (word, index) => {
    if (word.charAt(0) > '9' || !/^\d{1,7}$/.test(word)) return false;
    if (!/\n *$/.test(text.slice(Math.max(0, index - MAX_LINE_NUMBER_INDENT - 1), index))) return false;
    const expected = next;
    next = Number(word) + 1;
    return Number(word) === expected;
  };
}

function isValue(word: string): boolean {
  return word.length >= MIN_ENLARGED_LENGTH && /\d/.test(word);
}

/** A part of a word is common if it is short, or is one o200k token in one of its usual forms. */
function isCommonPart(part: string): boolean {
  if (part.length < MIN_ENLARGED_LENGTH) return true;
  const tokenizer: Vocabulary = load('gpt-tokenizer/encoding/o200k_base');
  const lower = part.toLowerCase();
  return [` ${lower}`, lower, ` ${capitalised(lower)}`].some((form) => tokenizer.countTokens(form) === 1);
}
