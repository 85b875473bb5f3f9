import { type Segment, splitAtMultiword } from './multiword.js';
import { classify } from './shapes.js';

export interface Identifier {
  value: string;
  /** `hex`, `path`, `camel` and so on. */
  shape: string;
  /** Where it starts in the text. */
  index: number;
}

const BREAK = String.raw`\s\0-\x1f"'\x60<>|;,=()[\]{}!?&^«»·\u200b\u2013-\u2026\u2190-\u2bff\u3000-\u303f\uff00-\uff20`;

/** Characters that end a word, except in these settings. */
const JOINS = [
  String.raw`(?<=(?<![\w.])\d{1,3}(?:[.,]\d{2,3}){0,5}),(?=(?:\d\d,){0,3}\d{3}(?![\w-]))`, // 2,075 and 1,00,000
  String.raw`(?<=[€$£][\d.]{1,15}),(?=\d\d(?!\w))|(?<=\d),(?=\d\d€)`, // €12,50
  String.raw`(?<=/)(?:\[{1,2}[\w.-]{1,40}\]{1,2}|\([\w-]{1,40}\)|\{\w{1,40}\})`, // app/[id]/page.tsx
  String.raw`(?<=\$)\{\w{1,40}\}(?=/)|(?<=/\$)\{\w{1,40}\}`, // a variable in a path
  String.raw`(?<=/[\w-]{1,40})=(?=[\w-]{1,40}/)`, // logs/day=12/part.csv
  String.raw`(?<=[\w+/]{10})={1,2}(?![\w=+/$([{>-])`, // base64 padding
].join('|');

const WORD = `[^${BREAK}]+(?:(?:${JOINS})[^${BREAK}]*){0,40}`;

/** A word that is no identifier as a whole is split at each of these in turn, the weakest join first. */
const SEPARATORS: readonly RegExp[] = [
  /(?<!\\)\\(?:[nrt]|u[\da-f]{4})|(?<!\.)\.{2,}(?![\\/.])|(?<=\.[a-z]\w{0,4})[\u3040-\u9fff\uac00-\ud7af]+/g,
  /:(?<=\.[A-Za-z]\w{0,9}(?::\d{1,7}){1,2}:)(?!\d{1,7}(?::|$))/g, // grep's file:line:text
  /:(?<=^[^:]{2,}:)/g, // key:value, where the value may hold colons of its own
  /[:=\\]/g,
  /[/@#*+,~%()[\]{}]|[^\p{L}\p{M}\p{N}\p{Sc}_.-]|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu,
  /(?<!\d)\.|\.(?!\d)|--/g,
];

/** Most words are ordinary ones or bare punctuation, and are skipped before any shape is tried. */
const PLAIN_WORD = /^(?![a-f]{8})(?:[A-Z]?[a-z]{0,20}(?<!file)[.:]?|[ -/:-@]+)$/;
const TRAILING = '.,:;!?*~-\\';
const PORT_CUE = /(?:(?<![A-Za-z])(?:[Pp]ort|PORT)|[a-z]Port)s?(?![a-z])([^\n\d]*)$/;
const PORT_CUE_REACH = 48;

/** Every identifier in the text, in order and whole. The time is linear in the length of the text. */
export function findIdentifiers(text: string): Identifier[] {
  const found: Identifier[] = [];
  for (const { value, index, shape } of splitAtMultiword(text)) {
    if (shape !== undefined) {
      found.push({ value: withoutTrailing(value), shape, index });
      continue;
    }
    for (const word of value.matchAll(new RegExp(WORD, 'g'))) {
      collect({ value: word[0], index: index + word.index }, 0, text, found);
    }
  }
  return found;
}

/** Adds the segment if it is one identifier, and otherwise tries its pieces, split at `SEPARATORS[level]`. */
function collect(segment: Segment, level: number, text: string, found: Identifier[]): void {
  if (PLAIN_WORD.test(segment.value)) return;
  const word = trimmed(segment, text);
  if (isLineNumber(word, text) || isFalsePath(word, text)) return;
  const shape = isPort(word, text) ? 'port' : classify(word.value);
  if (shape !== undefined) found.push({ value: word.value, shape, index: word.index });
  else if (!/^[A-Za-z]*$/.test(word.value)) collectPieces(word, level, text, found);
}

function collectPieces({ value, index }: Segment, level: number, text: string, found: Identifier[]): void {
  const separator = SEPARATORS[level];
  if (separator === undefined) return;
  let from = 0;
  for (const match of value.matchAll(separator)) {
    collect({ value: value.slice(from, match.index), index: index + from }, level + 1, text, found);
    from = match.index + match[0].length;
  }
  (from === 0 ? collectPieces : collect)({ value: value.slice(from), index: index + from }, level + 1, text, found);
}

/** Without the punctuation of prose, Markdown emphasis or the sign that opens a line of a diff. */
function trimmed({ value, index }: Segment, text: string): Segment {
  const opensLine = index === 0 || text[index - 1] === '\n';
  const sign = opensLine ? /^[+-](?![-\d$])/.exec(value) : null;
  const emphasis = /\*\*[.,:]?$/.test(value) ? /^\*+/ : /^\*+(?![./*])/;
  const start = (sign ?? emphasis.exec(value))?.[0].length ?? 0;
  return { value: withoutTrailing(value.slice(start)), index: index + start };
}

function withoutTrailing(value: string): string {
  let end = value.length;
  while (end > 0 && TRAILING.includes(value.charAt(end - 1))) end--;
  // URL-safe base64 can end in a dash, a glob in stars, and an IPv6 prefix in colons.
  if (value[end] === '-' && classify(value.slice(0, end + 1)) === 'base64') return value.slice(0, end + 1);
  const kept = /^(?:\/\*{1,2}|[\da-f]::)(?![:\w])/.exec(value.slice(Math.max(0, end - 1), end + 3))?.[0] ?? ' ';
  return value.slice(0, end + kept.length - 1);
}

/** File reads and searches number their lines, as in `1204→` and `1204:`. */
function isLineNumber({ value, index }: Segment, text: string): boolean {
  const after = text[index + value.length];
  if (!/^\d{1,6}$/.test(value)) return false;
  const before = text.slice(Math.max(0, index - 7), index);
  return after === '→' || (after === '\t' && /\n +$/.test(before)) || (after === ':' && before.endsWith('\n'));
}

/** Starts with a slash but is no path: a closing tag, or the end of a path whose start is computed, as in `$(pwd)/out`. */
function isFalsePath({ value, index }: Segment, text: string): boolean {
  if (!value.startsWith('/')) return false;
  const before = text.charAt(index - 1);
  return /[)}]/.test(before) || (before === '<' && text[index + value.length] === '>');
}

/** A number is a port when the line has just said so; one below 1024 has to follow the word directly. */
function isPort({ value, index }: Segment, text: string): boolean {
  if (!/^[1-9]\d{1,4}$/.test(value) || Number(value) > 65535) return false;
  const before = text.slice(Math.max(0, index - PORT_CUE_REACH), index);
  const between = PORT_CUE.exec(before)?.[1];
  if (Number(value) < 1024) return between !== undefined && /^(?:[\s"':=]{1,4}| is )$/.test(between);
  return between !== undefined || /\s:$/.test(before);
}
