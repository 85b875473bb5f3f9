import type { ProbeKind } from '../core/task.js';
import { readDigits, readQuantity } from './numbers.js';
import type { Splitting } from './tokens.js';

/** How to tell a value of one sort from the words around it. */
export interface Shape {
  /** The expected values that this shape can judge. */
  fits: RegExp;
  splitting: Splitting;
  /** Whether a token is a value of this sort, right or wrong. */
  resembles(token: string, expected: string): boolean;
  /** For numbers: the value to compare, without what may be written around it. */
  read?(token: string, expected: string): string | undefined;
  /** The value looks like any other words, so only its position in the sentence tells it from them. */
  isWords?: boolean;
  /** Underscores around such a value are part of it, and never emphasis. */
  keepsUnderscores?: boolean;
}

function byPattern(fits: RegExp, resembles: RegExp = fits): Shape {
  return { fits, splitting: 'value', resembles: (token): boolean => resembles.test(token) };
}

// A scale word changes the number before it, so it counts as a second one.
const NUMERIC = /^[#~+−–-]?\p{Sc}?-?\.?\p{Nd}|^(?:hundred|thousand|million|billion|dozen|half|k)$/iu;
const QUANTITY: Shape = { ...byPattern(/^\p{Sc}?-?\d[\d,]*(?:\.\d+)?$/u, NUMERIC), read: readQuantity };
const SLASHED_WORDS = /^(?:and\/or|either\/or|yes\/no|w\/o?|i\/o|\/+)$/i;

/** Features that tell an identifier from an ordinary word. */
const TRAITS = [/\d/, /\p{Ll}\p{Lu}/u, /_/, /[/\\]/, /@/, /^-+\w/, /\w-\w/, /\w\w\.\w/, /\S[:=]\S/, /^[$#%]\w/];

/** In the order that they are tried when a shape has to be inferred. */
const SHAPES = {
  port: { ...byPattern(/^\d+$/, NUMERIC), read: readDigits },
  ipv4: byPattern(/^\d{1,3}(?:\.\d{1,3}){3}$/, /^\d+(?:\.\d+){2,}(?:\/\d+)?$/),
  semver: byPattern(/^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/, /^[v^~]?\d+\.\d|^v\d+$/i),
  number: QUANTITY,
  amount: QUANTITY,
  uuid: byPattern(/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i, /^[\da-f]{6,}(?:-[\da-f]{3,})+$/i),
  // Without a digit, a short run of a to f is a word: `decade`, `efface`.
  hex: byPattern(/^(?:0x)?(?=.*\d|.{8})[\da-f]{6,}$/i),
  camel: byPattern(/^[a-z][a-z\d]*[A-Z][A-Za-z\d]*$/, /^[a-z][a-z\d]*[A-Z]\w*$|^(?:[A-Z][a-z\d]+){3,}$/),
  env: { ...byPattern(/^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/, /^\$?[A-Z][A-Z\d]*_[A-Z\d_]+$/), keepsUnderscores: true },
  codename: byPattern(/^[a-z]+-\d+$/i, /^[a-z][a-z_-]*\d+$/i),
  base62: byPattern(/^(?=.*\d|.*[a-z][A-Z])[A-Za-z\d]{8,}$/),
  path: {
    fits: /^(?=.*[/\\])(?:[A-Za-z]:)?[^\s:=?]+$/,
    splitting: 'path',
    resembles: (token, expected): boolean =>
      /[/\\]/.test(token) ? !SLASHED_WORDS.test(token) : isAnotherFileOfItsType(token, expected),
  },
  word: {
    fits: /^[\p{L}\p{M}]+$|\s/u,
    splitting: 'open',
    resembles: (): boolean => false,
    isWords: true,
    keepsUnderscores: true,
  },
} satisfies Record<string, Shape>;

/** A URL, a flag, an email address or anything else: its rivals are the tokens that share a trait with it. */
const ANY_TOKEN: Shape = {
  fits: /^/,
  splitting: 'open',
  resembles: (token, expected): boolean => TRAITS.some((trait) => trait.test(expected) && trait.test(token)),
  keepsUnderscores: true,
};

const BY_NAME: ReadonlyMap<string, Shape> = new Map(Object.entries(SHAPES));

/** The shape that a probe names, unless it is unknown or the expected value does not fit it. */
export function resolveShape({ kind, expected, shape }: { kind: ProbeKind; expected: string; shape?: string }): Shape {
  const named = BY_NAME.get(shape ?? '');
  if (named?.fits.test(expected)) return named;
  if (kind === 'gist' && QUANTITY.fits.test(expected)) return QUANTITY;
  return [...BY_NAME.values()].find(({ fits }) => fits.test(expected)) ?? ANY_TOKEN;
}

function isAnotherFileOfItsType(token: string, expected: string): boolean {
  const extension = /\.\w{1,8}$/.exec(expected)?.[0];
  return extension !== undefined && token.endsWith(extension) && token !== expected.split(/[/\\]/).at(-1);
}
