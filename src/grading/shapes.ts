import { distance } from 'fastest-levenshtein';
import { readDigits, readQuantity } from './numbers.js';

/** How to tell a value of one sort from the words around it. */
export interface Shape {
  /** The expected values that this shape can judge. */
  fits: RegExp;
  /** The tokens that are values of this sort, right or wrong. Without it, only its place tells a value from a word. */
  rivals?: RegExp;
  /** For numbers: the value to compare, without what may be written around it. */
  read?(token: string, expected: string): string | undefined;
  /** The value may hold any punctuation, as a URL or a flag does. */
  isOpen?: boolean;
}

// A scale word changes the number before it, so it counts as a second one.
const NUMERIC = /^(?!(?:\d+\.){3})[#~+-]?\p{Sc}?-?\.?\p{Nd}|^(?:hundred|thousand|million|billion|dozen|k)$/iu;
const QUANTITY: Shape = { fits: /^\p{Sc}?-?\d[\d,]*(?:\.\d+)?$/u, rivals: NUMERIC, read: readQuantity };
// Without a digit, a short run of a to f is a word: `decade`, `efface`.
const HEX = /^(?:0x)?(?=.*\d|.{8})[\da-f]{6,}$/i;
const BASE62 = /^(?=.*\d|.*[a-z][A-Z])[A-Za-z\d]{8,}$/;
export const WORDS: Shape = { fits: /^[\p{L}\p{M}]+$|\s/u };

/** In the order that they are tried when a shape has to be inferred. */
const SHAPES: ReadonlyMap<string, Shape> = new Map(
  Object.entries({
    number: QUANTITY,
    amount: QUANTITY,
    port: { fits: /^\d+$/, rivals: NUMERIC, read: readDigits },
    ipv4: { fits: /^\d{1,3}(?:\.\d{1,3}){3}$/, rivals: /^\d+(?:\.\d+){2,}(?:\/\d+)?$/ },
    semver: { fits: /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/, rivals: /^[v^~]?\d+\.\d|^v\d+$/i },
    uuid: { fits: /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i, rivals: /^[\da-f]{6,}(?:-[\da-f]{3,})+$/i },
    hex: { fits: HEX, rivals: HEX },
    camel: { fits: /^[a-z][a-z\d]*[A-Z][A-Za-z\d]*$/, rivals: /^[a-z][a-z\d]*[A-Z]\w*$|^(?:[A-Z][a-z\d]+){3,}$/ },
    env: { fits: /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/, rivals: /^\$?[A-Z][A-Z\d]*_[A-Z\d_]+$/ },
    codename: { fits: /^[a-z]+-\d+$/i, rivals: /^[a-z][a-z_-]*\d+$/i },
    base62: { fits: BASE62, rivals: BASE62 },
    path: {
      fits: /^(?=.*[/\\])(?:[A-Za-z]:)?[^\s:=?]+$/,
      rivals: /^(?!and\/or$|i\/o$).*[/\\].|\w\w\.(?!png)[a-z]{1,4}$/i,
    },
    word: WORDS,
  }),
);

/** Features that tell an identifier from an ordinary word. */
const TRAITS = [/\d/, /\p{Ll}\p{Lu}/u, /_/, /[/\\]/, /@/, /^-+\w/, /\w-\w/, /\w\w\.\w/, /\S[:=]\S/, /^[$#%]\w/];

/** The shape that a probe names, unless it is unknown or the expected value does not fit it. A guard expects none. */
export function resolveShape(name: string | undefined, expected: string | undefined): Shape {
  const named = SHAPES.get(name ?? '');
  if (expected === undefined) return named ?? WORDS;
  const fitting = [named, ...SHAPES.values()].find((shape) => shape?.fits.test(expected));
  const traits = TRAITS.filter((trait) => trait.test(expected)).map(({ source }) => source);
  return fitting ?? { fits: /^/, rivals: new RegExp(traits.join('|') || '(?!)', 'u'), isOpen: true };
}

/** A misreading need not keep the shape: `c40e9b17aaS2` is no longer hex. */
export function isNearMiss(token: string, expected: string): boolean {
  const maxEdits = expected.length / 4;
  if (expected.length < 6 || Math.abs(token.length - expected.length) > maxEdits) return false;
  return distance(token.toLowerCase(), expected.toLowerCase()) <= maxEdits;
}
