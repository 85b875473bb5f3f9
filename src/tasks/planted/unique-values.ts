import { distance } from 'fastest-levenshtein';
import { InputError } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import { nearPair, type Pair, type ValueType } from './values.js';
import { PLACES, SERVICES } from './words.js';

/** Hands out the subjects and values of one case. */
export interface UniqueValues {
  /** Two words that the background lacks, several letters away from every other subject. */
  subject(): string;
  /** A value and its near miss. Neither is in the background, or part of another value of the case. */
  pair(type: ValueType): Pair;
}

// The OCR client matches a subject with up to a third of its letters wrong, and a subject has at most 15.
const SUBJECT_DISTANCE = 6;
const ATTEMPTS = 1000;

export function uniqueValues(random: Random, background: string): UniqueValues {
  const subjects: string[] = [];
  const values: string[] = [];
  const isNewSubject = (subject: string): boolean =>
    subjects.every((other) => distance(subject, other) >= SUBJECT_DISTANCE) && !background.includes(subject);
  const isNewPair = (pair: Pair): boolean =>
    pair.every(
      (value) => !values.some((old) => old.includes(value) || value.includes(old)) && !background.includes(value),
    );
  return {
    subject(): string {
      const subject = drawUnused(isNewSubject, () => `${random.pick(PLACES)} ${random.pick(SERVICES)}`, 'subject');
      subjects.push(subject);
      return subject;
    },
    pair(type: ValueType): Pair {
      const pair = drawUnused(isNewPair, () => nearPair(type, random), type);
      values.push(...pair);
      return pair;
    },
  };
}

function drawUnused<T>(isNew: (drawn: T) => boolean, draw: () => T, what: string): T {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const drawn = draw();
    if (isNew(drawn)) return drawn;
  }
  throw new InputError(
    `The log already holds nearly every ${what} value that could be planted, so none would occur once. Use a smaller --chars.`,
  );
}
