import { wordList } from '../base/text.js';

const UNIT =
  'ms|msec|[nuµ]s|s|secs?|mins?|h|hrs?|d|%|x|px|[kmgt]i?b|rps|qps|/s|/tcp|/udp|-?(?:milli)?seconds?|-?minutes?|-?hours?|-?days?';
const NUMBER = new RegExp(String.raw`^#?(\p{Sc}?)(-?[\d.,]*\d)(?:${UNIT})?$`, 'iu');
const GROUPED = /^-?[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?$/;
const GROUPED_BY_DOTS = /^-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/;
const GROUPED_OTHERWISE = /(?<![\w.,])[1-9]\d{0,2}(?:[ '’_٬，·]\d{3}(?!\d)){1,6}(,(?=\d\d?\b))?/g;

/** The digits of a number as written, without its unit. */
export function readDigits(token: string): string | undefined {
  const match = NUMBER.exec(token);
  return match?.[1] === '' ? match[2] : undefined;
}

/** A quantity without its unit and digit separators. Another currency than the expected one is another value. */
export function readQuantity(token: string, expected: string): string | undefined {
  const [, currency = '', digits] = NUMBER.exec(token) ?? [];
  if (digits === undefined || (/\p{Sc}/u.test(expected) && !expected.includes(currency))) return undefined;
  // Where 1.250 is expected, its dot is a decimal point.
  if (GROUPED_BY_DOTS.test(digits) && !expected.endsWith(digits)) return digits.replaceAll('.', '').replace(',', '.');
  return GROUPED.test(digits) ? digits.replaceAll(',', '') : digits;
}

const TIME_UNITS = ['ms|msecs?|milliseconds?', 's|secs?|seconds?', 'mins?|minutes?', 'h|hrs?|hours?', 'days?'];

/** The question asks "in ms", say, and the reply gives the expected number in another unit of time. */
export function isInOtherUnit(reply: string, expected: string, question: string): boolean {
  const others = TIME_UNITS.filter((unit) => !new RegExp(String.raw`(?:\bin |[_(])(?:${unit})\b`, 'i').test(question));
  if (others.length === TIME_UNITS.length || !/^\d+$/.test(expected)) return false;
  return new RegExp(String.raw`(?<![\d.])${expected} ?(?:${others.join('|')})\b`, 'i').test(reply.replaceAll(',', ''));
}

/** `64 000`, `64'000` and `64_000` as `64,000`, which is one token. */
export function withCommas(text: string): string {
  return text.replace(GROUPED_OTHERWISE, (number) => number.replace(/\D(?!$)/g, ',').replace(/,$/, '.'));
}

const SMALL = wordList(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen`);
const TENS = wordList('twenty thirty forty fifty sixty seventy eighty ninety');
const UNDER_100 = `(?:(?:${TENS.join('|')})(?:[ -](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.join('|')})\\b`;
const UNDER_1000 = `${UNDER_100}(?: hundred(?: (?:and )?${UNDER_100})?)?`;
const PRONOUN = '(?<=\\b(?:the \\w{1,12}|the|this|that|which|no|any|never has) )one\\b|one of\\b';
const SPELLED = new RegExp(
  `(?<![\\w./-])(?!${PRONOUN})(?:${UNDER_1000}(?: thousand(?: (?:and )?${UNDER_1000})?)?|twice|once(?! \\w))(?![\\w/-])`,
  'gi',
);

function addWord(sum: number, word: string): number {
  if (word === 'hundred') return sum + (sum % 100) * 99;
  if (TENS.includes(word)) return sum + 20 + 10 * TENS.indexOf(word);
  return word === 'thousand' ? sum * 1000 : sum + Math.max(SMALL.indexOf(word), ['and', 'once', 'twice'].indexOf(word));
}

/** The text with `twenty-three` and the like, up to 999,999, in digits. */
export function withDigits(text: string): string {
  return text.replace(SPELLED, (phrase) => String(phrase.toLowerCase().split(/[ -]/).reduce(addWord, 0)));
}
