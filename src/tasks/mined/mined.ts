import { InputError } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import type { Case, CaseContext, Task } from '../../core/task.js';
import { type Role, type Transcript, transcriptText, turnText } from '../../core/transcript.js';
import { findIdentifiers, type Identifier } from '../../identifiers/find.js';
import { numbered } from '../planted/draft.js';
import { evenPositions, type Position } from '../planted/plant.js';
import { BLANK, type Blank, createBlankCutter, isGuessable, splitWords } from './blanks.js';

interface MinedValue extends Identifier {
  turn: number;
  role: Role;
  /** The turn as a model gets it, which `index` counts from. */
  turnText: string;
}

const PROBES = 12;
const MAX_WINDOWS = 8;
// Each try reads the whole transcript, which may be 100 MB.
const TRIES_PER_PROBE = 40;
const VALUE_LENGTH = { min: 6, max: 80 };
const MIN_WORDS = 3;
/** What may follow a value for its end to be beyond doubt. */
const CLEAR_END = /^[.:!?]?(?:[\s,;"'`()[\]{}<>]|\P{ASCII}|$)/u;

/** Identifiers that were found once, in order. */
function candidatesIn({ turns }: Transcript): MinedValue[] {
  const seen = new Map<string, MinedValue | 'repeated'>();
  for (const [turn, each] of turns.entries()) {
    const text = turnText(each);
    const tagLength = text.length - each.text.length;
    for (const found of findIdentifiers(each.text)) {
      const where = { index: found.index + tagLength, turn, role: each.role, turnText: text };
      seen.set(found.value, seen.has(found.value) ? 'repeated' : { ...found, ...where });
    }
  }
  return [...seen.values()].filter((each) => each !== 'repeated').filter(isWorthAsking);
}

/** Leaves out what a model can guess: flags, two-word names (`content-type`) and library methods (`.toLowerCase(`). */
function isWorthAsking({ value, shape, index, turnText: text }: MinedValue): boolean {
  const following = text.slice(index + value.length, index + value.length + 2);
  const isMethod = text[index - 1] === '.' && following.startsWith('(');
  const isCommonplace = shape === 'flag' || isMethod || (!/\d/.test(value) && splitWords(value).length < MIN_WORDS);
  const isOneToken = !/[\s*()[\]{}]/.test(value) && CLEAR_END.test(following);
  return value.length >= VALUE_LENGTH.min && value.length <= VALUE_LENGTH.max && isOneToken && !isCommonplace;
}

/** Whether the two can be asked in one request without either question giving the other's answer away. */
function canShareRequest(one: Blank, other: Blank): boolean {
  return !isGuessable(one.value, other.passage) && !isGuessable(other.value, one.passage);
}

/**
 * For each of a number of positions spread evenly over the text, the next fair blank in a turn of that role. Identifiers
 * come in bunches, so picking among them at random would ask mostly about one listing.
 */
function mine(transcript: Transcript, random: Random): Blank[] {
  const untried = new Set(candidatesIn(transcript));
  const cutBlank = createBlankCutter(transcriptText(transcript));
  const blanks: Blank[] = [];
  const take = (candidates: readonly MinedValue[]): boolean =>
    candidates.slice(0, TRIES_PER_PROBE).some((candidate) => {
      untried.delete(candidate);
      const blank = cutBlank(candidate, candidate.turnText);
      const isFair = blank !== undefined && blanks.every((other) => canShareRequest(blank, other));
      if (isFair) blanks.push(blank);
      return isFair;
    });
  const positions = random.shuffle(evenPositions(transcript.turns, PROBES, random));
  const onwardFrom = ({ turn, offset }: Position): MinedValue[] => {
    const all = [...untried];
    const next = all.findIndex((each) => each.turn > turn || (each.turn === turn && each.index >= offset));
    return next < 0 ? all.reverse() : all.slice(next).concat(all.slice(0, next).reverse());
  };
  const unfilled = positions.filter(
    (position) => !take(onwardFrom(position).filter(({ role }) => role === transcript.turns[position.turn]?.role)),
  );
  for (const position of unfilled) take(onwardFrom(position));
  return blanks;
}

function makeCase({ random, chars, background }: CaseContext): Case {
  for (let window = 0; window < (Number.isFinite(chars) ? MAX_WINDOWS : 1); window++) {
    const transcript = background(chars);
    const probes = mine(transcript, random).map(({ value, shape, cue, passage }) => ({
      kind: 'exact' as const,
      shape,
      question: `What does the transcript have in place of ${BLANK} in this passage? ${passage}`,
      expected: value,
      cue,
    }));
    if (probes.length > 0) return { transcript, probes: numbered(probes, random) };
  }
  throw new InputError(
    'The log has nothing to mine: no hash, path, name or other identifier occurs just once, after words that lead to it. ' +
      'Use a longer log or a larger --chars, or --task recall, which plants its own values.',
  );
}

/** Fill-in questions about identifiers that the log really holds. Nothing is planted. */
export const mined: Task = { name: 'mined', ask: 'together', makeCase };
