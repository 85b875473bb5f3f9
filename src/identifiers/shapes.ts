import { isIPv4, isIPv6 } from 'node:net';
import { isFile, isHost, isLocation, isPath } from './paths.js';

/** Longer words are tested only as hex and base64, whose patterns take linear time. */
const MAX_WORD_LENGTH = 1024;

/** Scripts that put spaces between words. In the others, a name runs straight on into the prose around it. */
const LETTER = String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}`;
const NUMERAL = String.raw`\d+(?:[.,]\d+)*`;
const TIME = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?`;
const DATE = String.raw`\d{4}([-/])\d\d\1\d\d(?:T${TIME})?|\d\d?([./-])\d\d?\2\d{4}|\d\d/[A-Z][a-z]{2}/\d{4}:${TIME}`;

/** Generated ids change between capitals, small letters and digits far more often than names do. */
function looksRandom(word: string): boolean {
  const pieces = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  return pieces.length >= 4 && pieces.join('').length < pieces.length * 2.7;
}

function isHex(word: string): boolean {
  if (!/^(?:[\da-f]+|[\dA-F]+)$/.test(word)) return false;
  // One short hash in 280 has no letter, so twelve digits are likelier to be a hash than a count.
  if (!/\D/.test(word)) return word.length === 12;
  return word.length >= (/\d/.test(word) ? 5 : 8);
}

function isBase64(word: string): boolean {
  if (word.length < 12 || !/^[\w+/-]+={0,2}$/.test(word) || !/[+/=_-]/.test(word)) return false;
  if (word.endsWith('=') && word.length % 4 === 0 && (word.endsWith('==') || /^[^_-]{24}/.test(word))) return true;
  if (!/[a-z]/.test(word) || !/[A-Z]/.test(word)) return false;
  // Some random values read like words by chance; a plus sign gives them away.
  const start = word.slice(0, MAX_WORD_LENGTH);
  return looksRandom(start) || (word.length >= 16 && word.includes('+') && /\d|\//.test(word) && !/[_-]/.test(word));
}

function isPrefixed(word: string): boolean {
  const [, body] = /^[A-Za-z]{1,12}(?:[_-][a-z]{1,8}\d{0,2})?[_-]([A-Za-z\d]{5,})$/.exec(word) ?? [];
  return body !== undefined && (isHex(body) || /^\d+$/.test(body) || looksRandom(body));
}

/** Ids of no other shape: codes such as `TS2304`, grouped digits, and dotted names that cannot be member access in code. */
function isOtherId(word: string): boolean {
  if (/^\d{3,}(?:-\d+){2,}$/.test(word)) return true;
  if (/^\w{5,}$/.test(word)) return /\d/.test(word) && /[A-Za-z]/.test(word) && !/^\d+[a-z]{1,3}$/.test(word);
  if (!/^[\w-]+(?:\.[\w-]+)+$/.test(word)) return false;
  return (
    /^[\w.]*[A-Za-z]\d*-\w[\w-]*\.[A-Za-z]/.test(word) || (word.length >= 20 && /\d/.test(word) && looksRandom(word))
  );
}

/** The first test that a whole word passes names its shape. */
const SHAPES: readonly (readonly [shape: string, test: RegExp | ((word: string) => boolean)])[] = [
  ['hex', isHex],
  ['address', /^0x[\da-f]{2,}$/i],
  ['uuid', /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i],
  ['ulid', /^[0-7](?=\d*[A-Z])[\dA-HJKMNP-TV-Z]{25}$/],
  ['ipv4', (word: string): boolean => isIPv4(word.replace(/\/\d\d?$/, ''))],
  ['mac', /^[\da-f]{2}(?:[:-][\da-f]{2}){5}$/i],
  ['ipv6', (word: string): boolean => word.includes(':') && /\d/.test(word) && isIPv6(word.replace(/\/\d{1,3}$/, ''))],
  ['date', new RegExp(`^(?:${DATE})$`)],
  ['time', new RegExp(String.raw`^(?=\d+:\d+:)${TIME}$`)],
  ['amount', new RegExp(String.raw`^(?!\$\d$)-?(?:[A-Z]{0,2}\p{Sc}-?${NUMERAL}[kKMB]?|${NUMERAL}\p{Sc})$`, 'u')],
  ['semver', /^(?:v\d+\.\d+|v?\d+(?:\.\d+){2,3}(?:(?:a|b|rc|\.post|\.dev)\d+)?)(?:[-+][\w.+-]+)?$/],
  ['number', /^-?(?=(?:\D*\d){4})\d+(?:[._,]\d+)*(?:e[+-]?\d+|%|[a-zA-Z]{1,3})?$/],
  ['ticket', /^(?:[A-Z][A-Z\d]{1,9}(?:-\d+)+|(?:[\w.-]+\/[\w.-]+)?#\d{2,})$/],
  ['flag', /^(?:--[A-Za-z\d][\w.-]*|-[A-Za-z][\w-]+)$/],
  ['env', /^(?:\$?_?[A-Z][A-Z\d]*(?:_+[A-Z\d]+)+|\$[A-Z]{3,}|%[A-Z][A-Z\d_]{2,}%)$/],
  ['url', /^(?:(?:arn|urn):[\w-]+:[\w:./*@+-]+|\w+@[\w.-]+:[\w~/][\w./-]*)$/],
  ['package', /^(?:@[\w.-]+\/[\w.-]+(?:@[\w.+-]+)?|[a-z][\w./-]*(?:[@:]v?\d+\.\d[\w.+-]*|[@:]latest))$/],
  ['email', /^[\p{L}\p{N}_.%+-]+@(?:[\p{L}\p{N}-]+\.)+\p{L}{2,}$/u],
  ['file', isFile],
  ['host', isHost],
  ['location', isLocation],
  ['prefixed', isPrefixed],
  ['base64', (word: string): boolean => isBase64(word) || /^eyJ[\w-]+(?:\.[\w-]+){1,2}$/.test(word)],
  ['path', isPath],
  ['base62', (word: string): boolean => /^[A-Za-z\d]{8,}$/.test(word) && looksRandom(word)],
  ['camel', /^[_$]{0,2}[a-z][a-z\d]*[A-Z][A-Za-z\d]*$/],
  ['pascal', /^_{0,2}(?=.*[a-z].*[A-Z]|[A-Z]{2,}[a-z]{2})[A-Z][A-Za-z\d]{3,}$/],
  ['snake', new RegExp(String.raw`^(?=.*\p{L})(?=.*[^_]_+[^_]|__.+__$)[${LETTER}\d_]{4,}$`, 'u')],
  ['kebab', new RegExp(String.raw`^(?=.*\p{L})(?=.*-)(?!-)(?:[${LETTER}\d_-]|\.(?=\d)){3,}$`, 'u')],
  ['id', isOtherId],
];

const LONG_SHAPES = SHAPES.filter(([shape]) => ['hex', 'address', 'base64'].includes(shape));

/** The shape of a word that is one identifier from its first character to its last. */
export function classify(word: string): string | undefined {
  if (word.length < 3) return undefined;
  const shapes = word.length > MAX_WORD_LENGTH ? LONG_SHAPES : SHAPES;
  return shapes.find(([, test]) => (test instanceof RegExp ? test.test(word) : test(word)))?.[0];
}
