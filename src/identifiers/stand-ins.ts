import { createHash } from 'node:crypto';
import { sha256 } from '../base/hash.js';
import { findGenerated } from './generated.js';
import { classify } from './shapes.js';
import { type Replaced, replaceSpans, type Span } from './spans.js';

const [DIGITS, HEX] = ['0123456789', '0123456789abcdef'];
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();

/** A stand-in is drawn from the first of these that can spell its value. */
const ALPHABETS = [
  ...[DIGITS, HEX, HEX.toUpperCase(), `${HEX}ABCDEF`, LOWER, UPPER, `${UPPER}234567`],
  ...[DIGITS + UPPER.replace(/[ILOU]/g, ''), DIGITS + LOWER, DIGITS + UPPER, LOWER + UPPER, DIGITS + LOWER + UPPER],
].map((letters) => ({ letters, foreign: new RegExp(`[^${letters}]`) }));

const SEPARATORS = /%2[BF]|[^A-Za-z\d]/g;
/** Where a UUID's version and variant stand among its digits. */
const UUID_MARKS = [12, 16];
const MOST_DRAWS = 64;

/** What questions and answers name, in lower case and without separators. */
export interface Kept {
  whole: string;
  words: readonly string[];
}

const bare = (text: string): string => text.replace(SEPARATORS, '').toLowerCase();

export function keeping(texts: readonly string[]): Kept {
  const words = texts.flatMap((text) => [...text.split(/\s/), ...text.split(SEPARATORS)]).map(bare);
  return { whole: texts.map(bare).join('\n'), words: [...new Set(words)].filter(({ length }) => length >= 4) };
}

/** Marks the characters that a short commit id or a card's last digits name. Inside a value, a short word is chance. */
function keptPlaces(body: string, { words }: Kept): Uint8Array {
  const places = new Uint8Array(body.length);
  for (const word of words) {
    const at = body.endsWith(word) ? body.length - word.length : body.indexOf(word);
    if (at === 0 || (at > 0 && word.length >= 8) || body.endsWith(word)) places.fill(1, at, at + word.length);
  }
  return places;
}

/**
 * All that a stand-in knows of its value. Anyone can work out the stand-in of a guess, so a great many values have to
 * share each: a number gives its last four digits, as a receipt does, encoded text 4 bits of a hash, and the rest 20.
 */
function traceOf(value: string, body: string): string {
  if (/^\D{0,2}\d+$/.test(body)) return body.slice(-4);
  const decoded = /^[\da-f]+$/.test(body) ? Buffer.from(body, 'hex') : Buffer.from(value, 'base64');
  return sha256(body).slice(0, /[^\t-\r -~]/.test(decoded.toString('latin1')) ? 5 : 1);
}

function standInFor(value: string, kept: Kept): string {
  const written = value.replace(SEPARATORS, '');
  const body = written.toLowerCase();
  const { letters = '' } = ALPHABETS.find(({ foreign }) => !foreign.test(written)) ?? {};
  const [shape, trace, stays] = [classify(value), traceOf(value, body), keptPlaces(body, kept)];
  if (shape === 'uuid') for (const at of UUID_MARKS) stays[at] = 1;
  for (let draw = 1; ; draw++) {
    const seed = [trace, body.length, letters.length, draw].join();
    const bytes = createHash('shake256', { outputLength: body.length }).update(seed).digest();
    bytes.forEach((byte, at) => {
      bytes[at] = stays[at] ? written.charCodeAt(at) : letters.charCodeAt(byte % letters.length);
    });
    let used = 0;
    const standIn = value.replace(/%2[BF]|([A-Za-z\d]+)/g, (separator, part?: string) => {
      used += part?.length ?? 0;
      return part ? bytes.toString('latin1', used - part.length, used) : separator;
    });
    // With a leading zero, a number would no longer be one in JSON.
    const isAlike = classify(standIn) === shape && !(letters === DIGITS && standIn.startsWith('0'));
    if (isAlike || draw === MOST_DRAWS) return standIn;
  }
}

/**
 * The text with a stand-in of the same shape and length for each long generated value, since no pattern tells a key
 * from a hash. A value gets the same one wherever it stands.
 */
export function withStandIns(text: string, kept: Kept = keeping([])): Replaced {
  const isNamed = ({ start, end }: Span): boolean => kept.whole.includes(bare(text.slice(start, end)));
  const spans = findGenerated(text).filter((span) => !isNamed(span));
  return replaceSpans(text, spans, (value) => standInFor(value, kept));
}
