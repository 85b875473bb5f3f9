import type { Random } from '../../base/random.js';
import { camelCase, LOOK_ALIKE_WORDS, PLAIN_WORDS } from './names.js';

/** A piece of code, and a look-alike that would be as valid in its place. */
type Spellings = readonly string[];
type LineSlot = (random: Random) => Spellings;

const anyOf =
  (...choices: Spellings[]): LineSlot =>
  (random) =>
    random.pick(choices);

const twoWords =
  (join: (words: string[]) => string): LineSlot =>
  (random) => {
    const [plain, position] = [random.pick(PLAIN_WORDS), random.int(0, 1)];
    return random.pick(LOOK_ALIKE_WORDS).map((word) => join([plain].toSpliced(position, 0, word)));
  };

const quoted =
  (...quotes: Spellings[]): LineSlot =>
  (random) => {
    const text = random.pick(PLAIN_WORDS) + random.pick(['', '', ':', '/', '.', ', ', '-', '\\n', '%s']);
    return random.pick(quotes).map((quote) => quote + text + quote);
  };

function number(random: Random): Spellings {
  const start = random.int(1, 99) + random.pick(['', '', '.']);
  return [...random.pick(['08', '38', '56', '68', '17', '49'])].map((digit) => start + digit);
}

const SLOTS: Record<string, LineSlot> = {
  camel: twoWords(camelCase),
  snake: twoWords((words) => words.join('_')),
  upper: twoWords((words) => words.join('_').toUpperCase()),
  word: anyOf(...LOOK_ALIKE_WORDS),
  number,
  string: quoted(['"', "'"]),
  jsString: quoted(['"', "'"], ["'", '`']),
  index: anyOf(['[i]', '[j]'], ['[1]', '[l]'], ['[0]', '(0)'], ['[-1]', '[~1]'], ['[k]', '(k)']),
  slice: anyOf(['[1:]', '[:1]'], ['[:-1]', '[::-1]'], ['[i:j]', '[i,j]']),
  assign: anyOf([' = ', ' += '], [' = ', '  = '], [' -= ', ' |= '], ['=', ' = ']),
  operator: anyOf([' + ', ' - '], [' * ', ' ** '], [' % ', ' & '], [' | ', ' ^ '], ['+', ' + '], [' / ', '/']),
  compare: anyOf([' < ', ' <= '], [' > ', ' >= '], [' == ', ' != ']),
  jsCompare: anyOf([' == ', ' === '], [' != ', ' !== '], [' < ', ' <= ']),
  logic: anyOf([' || ', ' ?? '], [' && ', ' & '], [' || ', ' | ']),
  dot: anyOf(['.', '?.'], ['?.', '!.']),
  comma: anyOf([', ', ','], [', ', ',  ']),
  not: anyOf(['!', ''], ['!', '!!']),
  end: anyOf([';', '']),
  redirect: anyOf([' > ', ' >> '], [' 2> ', ' &> ']),
  option: anyOf([' -', ' --']),
  fallback: anyOf([':-', ':='], ['#', '##'], ['%', '%%']),
};

/** In TypeScript, Python and shell. */
const TEMPLATES = [
  '<camel><assign><word><dot><camel>(<jsString><comma><number>)<end>',
  'if (<not><word><index><logic><camel><jsCompare><number>) {',
  'return { <word>: <camel><dot><word><comma><word>: <jsString> }<end>',
  'const <camel> = <word>.map((x) => x<index><operator><number>)<end>',
  'await <word><dot><camel>([<number><comma>...<word>]<comma><jsString>)<end>',
  '<snake><assign><word><slice><operator><snake>(<string>)',
  'if <word>.<snake><index><compare><number> or <snake>:',
  'return {<string>: <snake><index><comma><string>: <number>}',
  'self.<snake>(<word><slice><comma><word>=<number>)  # <word>',
  `<word><option><word> "\${<upper><fallback><number>}"<redirect><snake>.log`,
  '<upper>=$(<word><option><word> <string> | <word> -n <number>)<end>',
];

/** A made-up line of code, and the same line with one name, digit, mark or space changed. Both are as likely. */
export function codeLinePair(random: Random): [string, string] {
  // Splitting on a group puts the names of the slots at the odd positions.
  const parts = random.pick(TEMPLATES).split(/<(\w+)>/);
  const pieces = parts.map((part, index) => (index % 2 === 0 ? [part] : random.shuffle(SLOTS[part]?.(random) ?? [])));
  const changed = 1 + 2 * random.int(0, (parts.length - 3) / 2);
  const line = pieces.map(([first]) => first).join('');
  const nearMiss = pieces.map(([first, second], index) => (index === changed ? second : first)).join('');
  // An answer must occur once, so neither line may hold the other.
  return line.includes(nearMiss) || nearMiss.includes(line) ? codeLinePair(random) : [line, nearMiss];
}
