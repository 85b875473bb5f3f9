import type { ParsedQuestion } from '../question.js';

export interface Token {
  text: string;
  /** It is a right value, or one of the choices. */
  isOption?: boolean;
}

const CHARACTER = String.raw`[\p{L}\p{N}\p{M}\p{Sc}\p{Cf}_\-/\\@+~#%^&]`;
// Punctuation inside a token: `a.b`, `7,880`, `O'Brien`, `C:\`, and in an open shape `a?b=1`.
const INSIDE = String.raw`${CHARACTER}|\.\.?(?=${CHARACTER})|(?<=\d),(?=\d)|(?<=\p{L})'(?!s\b)(?=\p{L})|:(?=[/\\])`;
const MARK = String.raw`'s\b|!=|[=≠\n.,;:!?()[\]{}|—–…→。，；：！？（）\p{So}]`;
const [PLAIN, OPEN] = [splitting(INSIDE), splitting(String.raw`${INSIDE}|(?<=\w)[:=?,;*|()](?=${CHARACTER})`)];

function splitting(inside: string): { token: RegExp; inside: RegExp } {
  return { token: new RegExp(`(?:${inside}){1,512}|${MARK}`, 'gu'), inside: new RegExp(inside, 'uy') };
}

/** The words and marks of a reply. An option counts only where it stands whole: `52117` is not in `52117.5`. */
export function tokenize(text: string, { shape, right, choices }: ParsedQuestion): Token[] {
  const { token, inside } = shape.isOpen ? OPEN : PLAIN;
  const isInside = (at: number): boolean => at >= 0 && Object.assign(inside, { lastIndex: at }).test(text);
  const split = (part: string): Token[] => (part.match(token) ?? []).map((text) => ({ text }));
  // The longest goes first, so that "not enabled" is never read as "enabled".
  const options = [...right, ...(choices ?? [])].sort((a, b) => b.length - a.length).map(toPattern);
  const tokens: Token[][] = [];
  let from = 0;
  for (const { 0: option, index } of text.matchAll(new RegExp(options.join('|') || '(?!)', choices ? 'gi' : 'g'))) {
    if (isInside(index - 1) || isInside(index + option.length)) continue;
    tokens.push(split(text.slice(from, index)), [{ text: option, isOption: true }]);
    from = index + option.length;
  }
  return [...tokens, split(text.slice(from))].flat();
}

function toPattern(value: string): string {
  // Before a word, as in "no mention", `no` is not the answer "no".
  return /^no$/i.test(value) ? `${value}(?! \\w)` : value.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
