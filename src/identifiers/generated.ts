import type { Span } from './spans.js';
import { randomness } from './words.js';

/** Keys are at least this long. */
const SHORTEST = 16;
const HEX = String.raw`[\da-fA-F]`;
const GAP = String.raw`[ \u00a0\u202f\u2010-\u2013.:_-]`;
const START = String.raw`(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2})`;
const END = String.raw`(?![A-Za-z\d])`;
/** Its letters and digits are no part of a value that follows. */
const ESCAPE = String.raw`\\[nrt]|\\u${HEX}{4}|%[\dA-F]{2}`;
const FRACTION = String.raw`\d\.\d{6,20}\b`;

const FIXED_FORMS = [
  `${HEX}{8}(?:-${HEX}{4}){3}-${HEX}{12}`,
  `${HEX}{${SHORTEST}}${HEX}*`,
  // Groups of four, unless they are years, and bytes, unless they are a row of small numbers.
  String.raw`${START}(?!(?:(?:19|20)\d\d.){2})${HEX}{4}(?<gap>${GAP}| - | {2})${HEX}{4}(?:\k<gap>${HEX}{4}){2,4096}${END}`,
  String.raw`${START}(?=(?:\d\d.){0,7}\d?[a-fA-F])${HEX}{2}(?<byteGap>[ :-])${HEX}{2}(?:\k<byteGap>${HEX}{2}){6,4096}${END}`,
  // The shorter card numbers. A time in milliseconds is as long, but starts with 1.
  String.raw`${START}[3-6]\d{3}(?:\d{9,11}|${GAP}\d{6}${GAP}\d{4,5}|(?:${GAP}\d{4}){2}${GAP}\d{2,3})${END}`,
];
const FIXED = new RegExp(`(?:${ESCAPE})?(?<value>${FIXED_FORMS.join('|')})|${FRACTION}`, 'g');

/** Where a value of no fixed form may stand: in groups of four, or in a word, a path or base64. */
const RUN = new RegExp(
  String.raw`${ESCAPE}|(?<value>${START}[A-Za-z\d]{4}(?: [A-Za-z\d]{4}(?![\w+/-])){3,64}|[\w+/-](?=[\w+/%-]{13})[\w+/-]*(?:%2[BF][\w+/-]*){0,256}={0,2})`,
  'g',
);
const PART = /%2[BF]|(?<part>[A-Za-z\d][A-Za-z\d+]*)=*/g;
/** A prefix or a folder, such as `msg` or `sha512`, which may not read like a word. */
const SHORT_NAME = /^[a-z]{1,12}\d{0,4}$/;

/** The `randomness` that a value needs, what each separator takes from it, and the loss that ends it. */
const EVIDENCE = { needed: 5.5, separator: 1, ending: 6 };

/** The stretches of a run whose parts look random, so that `out/<id>/index` and `user_<id>` keep their words. */
function findInRun(run: string, offset: number): Span[] {
  const stretches: (Span & { evidence: number })[] = [];
  let open: (typeof stretches)[number] | undefined;
  let sum = 0;
  // Some keys are nothing but short groups in lower case.
  const mayHoldNames = /[A-Z]|[a-z\d]{16}/.test(run);
  for (const { 0: whole, groups, index } of run.matchAll(PART)) {
    if (groups?.part === undefined) continue;
    const most = mayHoldNames && SHORT_NAME.test(groups.part) ? 0 : Infinity;
    sum = Math.min(randomness(groups.part), most) + (open ? sum - EVIDENCE.separator : 0);
    if (open === undefined && sum > 0) {
      open = { start: offset + index, end: 0, evidence: 0 };
      stretches.push(open);
    }
    if (open && sum > open.evidence) Object.assign(open, { end: offset + index + whole.length, evidence: sum });
    else if (open && sum < Math.max(open.evidence - EVIDENCE.ending, 0)) open = undefined;
  }
  return stretches.filter(({ start, end, evidence }) => end - start >= SHORTEST && evidence >= EVIDENCE.needed);
}

function* findInRuns(text: string, from: number, to: number): Generator<Span> {
  for (const { groups, index } of text.slice(from, to).matchAll(RUN)) {
    if (groups?.value) yield* findInRun(groups.value, from + index);
  }
}

function* findAll(text: string): Generator<Span> {
  let from = 0;
  for (const { 0: whole, groups, index } of text.matchAll(FIXED)) {
    if (groups?.value === undefined) continue;
    yield* findInRuns(text, from, index);
    from = index + whole.length;
    yield { start: from - groups.value.length, end: from };
  }
  yield* findInRuns(text, from, text.length);
}

/** Zeros and rows of `x` hide nothing. */
function isVaried(value: string): boolean {
  return /[A-Za-z\d]/.test(value.replaceAll(value.charAt(0), ''));
}

/**
 * Every long value that looks generated, in order: hashes, keys, UUIDs, base64 and card numbers. None reaches over the
 * end of a line, and the time is linear in the length of the text.
 */
export function findGenerated(text: string): Span[] {
  return [...findAll(text)].filter(({ start, end }) => isVaried(text.slice(start, end)));
}
