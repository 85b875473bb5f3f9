import type { Span } from '../../identifiers/spans.js';
import { isWordy } from '../../identifiers/words.js';
import { endOf, lineBefore, matchAt, spanOf } from './rule.js';

/** Only this much of an unquoted value is read until it is known to be a secret. */
const JUDGED_LENGTH = 160;

export interface Candidate {
  /** Without quotes, and cut short if it is very long. */
  text: string;
  isQuoted: boolean;
  /** The rest of its line, cut short too. */
  after: string;
  span(): Span;
}

// Quotes inside quoted JSON have backslashes before them. Python, C# and shells put a letter or a sign before theirs.
const OPENING_QUOTE = /(?:[bruf@$N](?=\\*["']))?(\\{0,7})("""|["'`“‘])|&quot;/y;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '“': '”', '‘': '’' };

/** What follows a quote that closes a string, as in `prompt("Password: ")` or `"token=" + token`. */
const AFTER_A_STRING =
  /\s|[,;)\]}]+(?:\s|$|\\?["'`]|\\n)|\+[\w.]{1,40}(?:\+\\*["']|[);]+(?:\s|$))|\.(?:concat|format|join|length|\$)/y;

function readQuoted(input: string, at: number): Span | undefined {
  const opening = matchAt(OPENING_QUOTE, input, at);
  if (opening === null) return undefined;
  const [whole, escapes = '', quote = whole] = opening;
  const closing = CLOSING_QUOTES[quote] ?? quote;
  const start = at + whole.length;
  if (matchAt(AFTER_A_STRING, input, start)) return { start, end: start };
  let backslashes = 0;
  for (let end = start; end < input.length && input[end] !== '\n'; end++) {
    // At each depth of quoting, a backslash of the value is written with twice as many.
    if (input.startsWith(closing, end) && backslashes % (2 * escapes.length + 2) <= escapes.length) {
      return { start, end: end - Math.min(backslashes, escapes.length) };
    }
    backslashes = input[end] === '\\' ? backslashes + 1 : 0;
    if (end - start > 16_384 || (closing !== quote && input[end] === quote)) break;
  }
  return undefined;
}

/** The next field of a query, a connection string or an object. */
const NEXT_FIELD = /([&;,])(?:amp;)?([A-Za-z_][\w.-]{0,40})(?:[=:]|$)/g;

/** The length of the value at the start of `word`, which has no spaces. `before` is the line up to it. */
function unquotedLength(word: string, before: string): number {
  let end = word.search(/\\+[nr](?![a-z\d]{0,2}[^\w\s\\"'-])|<\/[\w:.-]+>|&&$|\\*"[,}\]]+(?:\\*"|$)|\\*"$|$/);
  for (const quote of ['"', "'", '`']) {
    // The value stands inside a string, and ends with it.
    if (before.includes(quote) && word.includes(quote)) end = Math.min(end, word.indexOf(quote));
  }
  for (const { 0: field, 1: separator = '', 2: name = '', index } of word.slice(0, end).matchAll(NEXT_FIELD)) {
    const isInList = before.includes(separator) || (separator === '&' && before.includes('?'));
    if (/[=:]$/.test(field) ? isInList || isWordy(name) : separator === ';' && /^(?:User|Data|Initial)$/.test(name)) {
      end = index;
      break;
    }
  }
  const closers = [...'([{'].flatMap((opener, at) => (before.includes(opener) ? ')]}'.charAt(at) : []));
  while (end > 0 && [',', ';', '\\', ...closers].includes(word.charAt(end - 1))) end--;
  return end;
}

const WORD_START = new RegExp(`\\S{0,${JUDGED_LENGTH}}`, 'y');
const WORD_REST = /[^\s"'`,;&\\<]*/y;

/** A match's group `secret`, or else what follows it: a quoted string, or a word up to the syntax that encloses it. */
export function valueAfter(match: RegExpExecArray): Candidate {
  const [input, at] = [match.input, endOf(match)];
  if (match.groups?.secret) return valueAt(input, spanOf(match), false);
  const quoted = readQuoted(input, at);
  if (quoted !== undefined) return valueAt(input, quoted, true);
  // A string that was cut off has no closing quote.
  const start = at + (matchAt(OPENING_QUOTE, input, at)?.[0].length ?? 0);
  const word = matchAt(WORD_START, input, start)?.[0] ?? '';
  const end = start + unquotedLength(word, lineBefore(input, at, 200));
  const value = valueAt(input, { start, end }, false);
  if (end - start < JUDGED_LENGTH) return value;
  return { ...value, span: () => ({ start, end: end + (matchAt(WORD_REST, input, end)?.[0].length ?? 0) }) };
}

export function valueAt(input: string, { start, end }: Span, isQuoted: boolean): Candidate {
  const text = input.slice(start, Math.min(end, start + JUDGED_LENGTH));
  const after = input.slice(end, end + JUDGED_LENGTH).replace(/(?:\n|\\+[nr]).*/s, '');
  return { text, isQuoted, after, span: () => ({ start, end }) };
}
