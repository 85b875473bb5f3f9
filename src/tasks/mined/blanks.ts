import type { Identifier } from '../../identifiers/find.js';

/** A value cut out of its passage. */
export interface Blank {
  value: string;
  shape: string;
  /** The text before the value, on one line. It occurs once in the transcript. */
  cue: string;
  /** The passage on one line, with `BLANK` in place of the value. */
  passage: string;
}

export const BLANK = '<BLANK>';

const CUE_SIZES = [32, 64, 128];
const MIN_CUE_CHARS = 10;
const TAIL = /^.{0,19}\S(?= |$)|^.{1,20}/u;

/** Cuts values out of one transcript; a value that makes no fair question gives undefined. */
export function createBlankCutter(text: string): (identifier: Identifier, turnText: string) => Blank | undefined {
  const squeezedText = squeeze(text);
  return ({ value, shape, index }, turnText) => {
    const tail = textAfter(turnText, index + value.length);
    // If the text after the blank also occurs inside the value, the question does not say where the value ends.
    if (tail !== '' && value.includes(squeeze(tail))) return undefined;
    for (const size of CUE_SIZES) {
      const lead = textBefore(turnText, index, size);
      if (isGuessable(value, lead + tail) || (lead + tail).includes(BLANK)) return undefined;
      if (squeeze(lead).length < MIN_CUE_CHARS || !occursOnce(squeezedText, squeeze(lead))) continue;
      return occursOnce(text, value) ? { value, shape, cue: lead.trimEnd(), passage: lead + BLANK + tail } : undefined;
    }
    return undefined;
  };
}

/** Whether `shown` holds the value, or half of it in words and numbers, as `user_id` is in "the user's id". */
export function isGuessable(value: string, shown: string): boolean {
  const haystack = shown.toLowerCase();
  const pieces = splitWords(value);
  // The pieces of a hash are a character or two long, and any text holds those.
  const given = pieces.filter((piece) => piece.length > 2 && haystack.includes(piece.toLowerCase()));
  return haystack.includes(value.toLowerCase()) || given.join('').length * 2 >= pieces.join('').length;
}

/** The words and numbers that a value is made of. */
export function splitWords(value: string): string[] {
  return value.match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+|\d+/gu) ?? [];
}

/** Up to `size` characters before `index`, from the start of a word where there is one. */
function textBefore(text: string, index: number, size: number): string {
  const lead = text.slice(Math.max(0, index - size), index);
  return oneLine(index > size ? lead.replace(/^\S*\s(?=.*\S)|^[\uDC00-\uDFFF]?\w*/s, '') : lead).trimStart();
}

/** The few words from `index` on, or the start of a long one. It is empty only at the end of a turn. */
function textAfter(text: string, index: number): string {
  return TAIL.exec(oneLine(text.slice(index, index + 400)))?.[0].trimEnd() ?? '';
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ');
}

/** Drops white space and case, since a page does not keep every space, nor OCR every capital. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, '').toLowerCase();
}

function occursOnce(text: string, part: string): boolean {
  return !text.includes(part, text.indexOf(part) + 1);
}
