export interface Span {
  start: number;
  end: number;
}

export type Token = Span & { text: string };

/**
 * - `value`: ends at a colon or an equals sign, so `host:52117` and `PORT=52117` hold `52117`.
 * - `path`: runs on through letters of any script, and through the colon of a drive or a URL.
 * - `open`: runs on through every colon, equals sign and question mark too, as a URL or a flag does.
 */
export type Splitting = 'value' | 'path' | 'open';

const INSIDE = String.raw`\p{L}\p{N}\p{M}\p{Sc}\p{Cf}_\-‐‑–−./\\@+~#%^&`;
// The comma of `7,880` and the apostrophe of `O'Brien` join; a possessive does not.
const NOT_A_JOIN = String.raw`(?!(?<=\d),\d|(?<=\p{L})['’](?!s\b)\p{L})`;
const NOT_INNER_PUNCTUATION = String.raw`(?!(?<=\w)[,;*|()]\w)`;
const UNSPACED_SCRIPT = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;

// Matching separators, one character at a time, keeps a token of any length off the regex engine's stack.
const SEPARATORS: Record<Splitting, RegExp> = {
  value: new RegExp(`${NOT_A_JOIN}[^${INSIDE}]|${UNSPACED_SCRIPT}|$`, 'gu'),
  path: new RegExp(String.raw`${NOT_A_JOIN}(?!:[/\\])[^${INSIDE}]|$`, 'gu'),
  open: new RegExp(`${NOT_A_JOIN}${NOT_INNER_PUNCTUATION}[^${INSIDE}:=?]|$`, 'gu'),
};

/** The runs of characters that could belong to one value, without closing punctuation. */
export function tokenize(text: string, splitting: Splitting): Token[] {
  const tokens: Token[] = [];
  let start = 0;
  for (const separator of text.matchAll(SEPARATORS[splitting])) {
    let end = separator.index;
    while (end > start && '.:?'.includes(text.charAt(end - 1))) end--;
    if (end > start) tokens.push({ text: text.slice(start, end), start, end });
    start = separator.index + separator[0].length;
  }
  return tokens;
}

/** Where `value` stands in the text with no token running up to it or on from it. */
export function wholeOccurrences(text: string, tokens: readonly Token[], value: string): Span[] {
  const spans: Span[] = [];
  let next = 0;
  const isInToken = (at: number): boolean => {
    while ((tokens[next]?.end ?? Infinity) <= at) next++;
    return (tokens[next]?.start ?? Infinity) <= at;
  };
  for (let start = value === '' ? -1 : text.indexOf(value); start >= 0; ) {
    const end = start + value.length;
    const startsWhole = !isInToken(start - 1);
    if (startsWhole && !isInToken(end)) spans.push({ start, end });
    start = text.indexOf(value, startsWhole ? end : start + 1);
  }
  return spans;
}

/** The text with `mark` in place of each span. The spans are in order and apart. */
export function withMarks(text: string, spans: readonly Span[], mark: string): string {
  const kept = spans.map(({ start }, index) => text.slice(spans[index - 1]?.end ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.end ?? 0)].join(mark);
}
