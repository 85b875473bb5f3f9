import { distance } from 'fastest-levenshtein';
import { withDigits } from './numbers.js';
import type { Shape } from './shapes.js';
import { type Span, type Token, tokenize, wholeOccurrences, withMarks } from './tokens.js';
import { declines, MARK, withoutCitations } from './wording/phrases.js';

export interface ValueSearch {
  shape: Shape;
  /** The expected value and its accepted alternatives. */
  right: readonly string[];
  question: string;
  /** Whether a number may be written in words. */
  spelled: boolean;
}

export interface Candidates {
  /** The reply with a mark wherever it gives a right value. */
  marked: string;
  /** The right value that it gives. */
  match?: string;
  /** The first other value that it gives. */
  rival?: string;
  /** Whether a token only repeats the question. */
  echoes(token: string): boolean;
}

const EMPHASIS = /(?<![\w/\\.])(_{1,3})([^\s_](?:[^\n]{0,200}?[^\s_])?)\1(?![\w/\\]|\.\w)/g;
const NEAR_MISS = { minLength: 6, maxLength: 256 };
// Longer than any value; the patterns of the shapes need not run on the rest.
const MAX_TOKEN = 512;

/** The candidates in a reply: each whole token of the probe's shape, right or not. */
export function findValues(reply: string, search: ValueSearch): Candidates {
  const { shape, right, question } = search;
  let marked = shape.keepsUnderscores ? reply : reply.replace(EMPHASIS, '$2');
  if (search.spelled) marked = withDigits(marked);
  // A citation's number is never the answer, though an answer of another shape may look like a citation: `step-4`.
  if (shape.read !== undefined) marked = withoutCitations(marked, question);

  let match: string | undefined;
  for (const value of [...right].sort((a, b) => b.length - a.length)) {
    const spans = findSpans(value, marked, shape);
    if (spans.length > 0) match ??= value;
    marked = withMarks(marked, spans, MARK);
  }
  const citationsMayBeRivals = right.some((value) => withoutCitations(value, question) !== value);
  if (!citationsMayBeRivals) marked = withoutCitations(marked, question);

  const echoes = makeEchoTest(search);
  const [expected = ''] = right;
  const isRival = ({ text }: Token): boolean => {
    const token = text.slice(0, MAX_TOKEN);
    const isCandidate = shape.resembles(token, expected) || (!shape.isWords && isNearMiss(token, expected));
    return isCandidate && !echoes(token) && !declines(token);
  };
  return { marked, match, rival: tokenize(marked, shape.splitting).find(isRival)?.text, echoes };
}

function findSpans(value: string, text: string, { splitting, read }: Shape): Span[] {
  const tokens = tokenize(text, splitting);
  // `7880s` is not an accepted `7880ms`, so an alternative that carries a unit is taken as written.
  const wanted = /\d$/.test(value) ? read?.(value, value) : undefined;
  if (wanted === undefined) return wholeOccurrences(text, tokens, value);
  return tokens.filter((token) => token.text.length <= MAX_TOKEN && read?.(token.text, value) === wanted);
}

function makeEchoTest({ shape, right, question }: ValueSearch): (token: string) => boolean {
  // A question that holds its own answer lists options, and picking another of them is a real answer.
  if (right.some((value) => findSpans(value, question, shape).length > 0)) return (): boolean => false;
  const plain = (token: string): string => shape.read?.(token.slice(0, MAX_TOKEN), '') ?? token;
  const asked = new Set(tokenize(question, shape.splitting).map(({ text }) => plain(text)));
  // At the start of a sentence, a subject gets a capital.
  return (token): boolean => asked.has(plain(token)) || asked.has(token.charAt(0).toLowerCase() + token.slice(1));
}

/** A misreading need not keep the shape: `c40e9b17aaS2` is no longer hex. */
function isNearMiss(token: string, expected: string): boolean {
  if (expected.length < NEAR_MISS.minLength || expected.length > NEAR_MISS.maxLength) return false;
  const maxEdits = expected.length / 4;
  if (Math.abs(token.length - expected.length) > maxEdits) return false;
  return distance(token.toLowerCase(), expected.toLowerCase()) <= maxEdits;
}
