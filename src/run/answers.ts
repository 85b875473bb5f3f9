import type { Probe } from '../core/task.js';
import type { Span } from '../identifiers/spans.js';

/** Where a probe's answer stands in a text. */
export interface AnswerSpan extends Span {
  /** False when only the passage that gives it is there. */
  isValue: boolean;
  /** Its evidence or its cue shows that this is the place, and not another with the same value. */
  isAnchored: boolean;
}

// Scripts without spaces have no edges between words.
const WORD = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}\p{M}_]`;
/** Each matches at a place inside a word, or inside a number such as `1.60`, `1,060` or `2024-10`. */
const IN_WORD = new RegExp(`(?<=${WORD})${WORD}`, 'uy');
const IN_NUMBER = /(?<=\d)[.-]\d|(?<=\d[.-])\d|(?<=\b\d{1,3}),\d{3}\b|(?<=\b\d{1,3},)\d{3}\b/y;
const NUMERIC = /^[\d.,-]+$/;
/** What may touch a value and leave it whole: an escaped line feed or tab, the `v` of a version, a unit. */
const AFTER_PREFIX = /(?<=\\[nrt])|(?<=\bv)\d/y;
const BEFORE_UNIT = /(?<=\b\d+)(?:[mnµ]?s|m|min|h|px|[kKMGT]i?[Bb]?)\b/y;
/** Room for the spaces and punctuation that a cue may leave out. */
const CUE_SLACK = 80;

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function isWhole(text: string, { start, end }: Span): boolean {
  const isNumeric = NUMERIC.test(text.slice(start, end));
  const isEdge = (at: number, allowed: RegExp): boolean =>
    !(isNumeric && matchesAt(IN_NUMBER, text, at)) && (!matchesAt(IN_WORD, text, at) || matchesAt(allowed, text, at));
  return isEdge(start, AFTER_PREFIX) && isEdge(end, BEFORE_UNIT);
}

/** Where a value stands by itself, and not as part of a longer word or number. */
export function* findWhole(text: string, value: string): Generator<Span> {
  if (value === '') return;
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
    const span = { start, end: start + value.length };
    if (isWhole(text, span)) yield span;
  }
}

/** Keeps every offset: `İ` is the one letter whose lower case is longer. */
function lowerCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase();
}

function lettersAndDigits(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
}

function findInEvidence(probe: Probe, value: string, evidence: string, text: string): AnswerSpan | undefined {
  const at = text.indexOf(evidence);
  if (at < 0) return undefined;
  const within = [...findWhole(evidence, value)].at(-1);
  if (within) return { start: at + within.start, end: at + within.end, isValue: true, isAnchored: true };
  // A count is gathered from all over the transcript, so no one passage is its place.
  if (probe.kind === 'gist' && probe.shape === 'number') return undefined;
  return { start: at, end: at + evidence.length, isValue: false, isAnchored: true };
}

/** The whole value in its evidence, or after its cue, or else where it first stands; failing that, the evidence. */
export function findAnswer(probe: Probe, text: string): AnswerSpan | undefined {
  const { kind, expected, evidence, accept = [] } = probe;
  const value = kind === 'select' ? (expected.split(',')[0] ?? '') : expected;
  if (kind === 'guard' || value === '') return undefined;
  if (evidence !== undefined) return findInEvidence(probe, value, evidence, text);
  if (kind === 'call') return undefined;

  const cue = lettersAndDigits(probe.cue ?? '');
  const reach = (probe.cue ?? '').length + CUE_SLACK;
  const fold = kind === 'gist' ? lowerCase : String;
  const searched = fold(text);
  let first: AnswerSpan | undefined;
  for (const form of [value, ...accept]) {
    for (const span of findWhole(searched, fold(form))) {
      first ??= { ...span, isValue: true, isAnchored: false };
      if (cue === '') return first;
      const before = text.slice(Math.max(0, span.start - reach), span.start);
      if (lettersAndDigits(before).endsWith(cue)) return { ...span, isValue: true, isAnchored: true };
    }
  }
  return first;
}
