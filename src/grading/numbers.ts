import { wordList } from '../base/text.js';

const UNIT =
  'ms|msec|[nuµ]s|s|secs?|mins?|h|hrs?|d|%|x|px|[kmgt]i?b|rps|qps|/s|/tcp|/udp|-?(?:milli)?seconds?|-?minutes?|-?hours?|-?days?';
const NUMBER = new RegExp(String.raw`^#?(\p{Sc}?)(-?(?:\d[\d,]*(?:\.\d+)?|\.\d+))(?:${UNIT})?$`, 'iu');
const THOUSANDS = /^-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;

/** The digits of a number as written, without its unit. */
export function readDigits(token: string): string | undefined {
  const match = NUMBER.exec(token);
  return match?.[1] === '' ? match[2] : undefined;
}

/** A quantity without its unit and thousands separators. Another currency than the expected one is another value. */
export function readQuantity(token: string, expected: string): string | undefined {
  const [, currency = '', digits] = NUMBER.exec(token) ?? [];
  if (digits === undefined || (/\p{Sc}/u.test(expected) && !expected.includes(currency))) return undefined;
  return THOUSANDS.test(digits) ? digits.replaceAll(',', '') : digits;
}

const SMALL = wordList(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen`);
const TENS = wordList('twenty thirty forty fifty sixty seventy eighty ninety');
const UNDER_100 = `(?:(?:${TENS.join('|')})(?:[ -](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.join('|')})\\b`;
const UNDER_1000 = `${UNDER_100}(?: hundred(?: (?:and )?${UNDER_100})?)?`;
const PRONOUN = '(?<=\\b(?:the|this|that|which|no|any|last|first|other) )one\\b|one of\\b';
const SPELLED = new RegExp(
  `(?<![\\w./-])(?!${PRONOUN})(?:${UNDER_1000}(?: thousand(?: (?:and )?${UNDER_1000})?)?|twice|once(?! \\w))(?![\\w/-])`,
  'gi',
);
const WORD_VALUES: ReadonlyMap<string, number> = new Map([
  ...SMALL.map((word, value) => [word, value] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
  ['once', 1],
  ['twice', 2],
]);
const MULTIPLIERS: Readonly<Record<string, (sum: number) => number>> = {
  hundred: (sum): number => sum + (sum % 100) * 99,
  thousand: (sum): number => sum * 1000,
};

/** The text with `twenty-three` and the like, up to 999,999, in digits. */
export function withDigits(text: string): string {
  return text.replace(SPELLED, (phrase) => {
    const words = phrase.toLowerCase().split(/[ -]/);
    return String(words.reduce((sum, word) => MULTIPLIERS[word]?.(sum) ?? sum + (WORD_VALUES.get(word) ?? 0), 0));
  });
}
