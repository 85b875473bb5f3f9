import type { Random } from '../../base/random.js';
import { capitalised } from '../../base/text.js';
import { codeLinePair } from './code-lines.js';
import { camelCase, camelPair, pathPair, properNamePair } from './names.js';
import { BIRDS, FOLDERS, LOOK_ALIKES, NAME_PARTS, PLACES, SERVICES, SYLLABLES } from './words.js';

/** Two values of one shape that are a character or two apart. */
export type Pair = readonly [string, string];

type PairMaker = (random: Random) => Pair;
type Spelling = (words: readonly string[]) => string;

const DIGITS = '0123456789';
const HEX = `${DIGITS}abcdef`;
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const BASE62 = DIGITS + LOWER + LOWER.toUpperCase();

/** Pairs of a random value and a copy with one or two characters changed, redrawn until both are valid. */
function mutated(alphabet: string, valid: RegExp, make: (random: Random) => string): PairMaker {
  return (random) => {
    for (;;) {
      const value = make(random);
      const characters = [...value];
      const places = characters.flatMap((character, index) => (alphabet.includes(character) ? [index] : []));
      for (let edits = value.length < 10 ? 1 : random.int(1, 2); edits > 0; edits--) {
        characters[random.pick(places)] = random.string(alphabet, 1);
      }
      const nearMiss = characters.join('');
      if (nearMiss !== value && valid.test(value) && valid.test(nearMiss)) return [value, nearMiss];
    }
  };
}

/** Names of three words, one of which is swapped for its look-alike. */
function threeWords(spelling: (random: Random) => Spelling): PairMaker {
  return (random) => {
    const [one = '', other = ''] = random.pick(LOOK_ALIKES);
    const words = [random.pick(PLACES), random.pick(NAME_PARTS)];
    const place = random.int(1, 2);
    const spell = spelling(random);
    return [spell(words.toSpliced(place, 0, one)), spell(words.toSpliced(place, 0, other))];
  };
}

function pathSpelling(random: Random): Spelling {
  const folder = `${random.pick(FOLDERS)}/${random.pick(SERVICES)}`;
  const extension = random.pick(['ts', 'py', 'go', 'rs', 'json', 'yaml']);
  return ([first, ...rest]) => `${folder}/${first}/${rest.join('_')}.${extension}`;
}

function uuid(random: Random): string {
  const hex = (length: number): string => random.string(HEX, length);
  return `${hex(8)}-${hex(4)}-4${hex(3)}-${random.string('89ab', 1)}${hex(3)}-${hex(12)}`;
}

/** A whole number with this many digits. */
const digits = (count: number): PairMaker => mutated(DIGITS, /^[1-9]/, (r) => r.string(DIGITS, count));

const PAIR_MAKERS = {
  hex: mutated(HEX, /^(?=.*\d)(?=.*[a-df])/, (r) => r.string(HEX, 12)),
  camel: threeWords(() => camelCase),
  path: threeWords(pathSpelling),
  port: mutated(DIGITS, /^(?:[1-5]|6[0-4])/, (r) => String(r.int(10_000, 64_999))),
  uuid: mutated(HEX, /^.{14}4.{4}[89ab]/, uuid),
  semver: mutated(DIGITS, /^[1-9]\d*(?:\.[1-9]\d*){2}$/, (r) => `${r.int(1, 29)}.${r.int(10, 99)}.${r.int(10, 99)}`),
  ipv4: mutated(DIGITS, /^10(?:\.(?:[1-9]\d|1\d\d|2[0-4]\d)){3}$/, (r) =>
    [10, r.int(10, 249), r.int(10, 249), r.int(10, 249)].join('.'),
  ),
  base62: mutated(BASE62, /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])/, (r) => r.string(BASE62, 14)),
  env: threeWords(() => (words) => words.join('_').toUpperCase()),
  amount: mutated(DIGITS, /^\$[1-9]/, (r) => `$${r.int(1, 99)},${r.string(DIGITS, 3)}.${r.string(DIGITS, 2)}`),
  codename: mutated(DIGITS, /-[1-9]/, (r) => `${r.pick(BIRDS)}-${r.int(10, 99)}`),
  word: mutated('aeiou', /^[A-Z]/, (r) =>
    capitalised(r.pick(SYLLABLES) + r.pick(SYLLABLES) + r.pick(['a', 'io', 'is', 'on'])),
  ),
  plainCamel: camelPair,
  plainPath: pathPair,
  name: properNamePair,
  codeLine: codeLinePair,
  twoDigits: digits(2),
  threeDigits: digits(3),
  fourDigits: digits(4),
  sixDigits: digits(6),
} satisfies Record<string, PairMaker>;

export type ValueType = keyof typeof PAIR_MAKERS;

/** A value and its near miss, in an order that does not tell which was made from which. */
export function nearPair(type: ValueType, random: Random): Pair {
  const [one, other] = PAIR_MAKERS[type](random);
  return random.int(0, 1) === 0 ? [one, other] : [other, one];
}
