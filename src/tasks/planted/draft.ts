import { type Random, seededRandom } from '../../base/random.js';
import { type Case, type CaseContext, NOT_STATED, type Probe } from '../../core/task.js';
import { transcriptText } from '../../core/transcript.js';
import { plant } from './plant.js';
import { createSupply, type Supply } from './unique-values.js';

export type UnnamedProbe = Omit<Probe, 'id'>;

/** What a task plants and asks. */
export interface Draft {
  /** In the order in which they will stand in the transcript. */
  passages: readonly string[];
  probes: readonly Probe[];
}

/** A few probes and the passages that go with them. */
export interface Item {
  passages: readonly string[];
  probes: readonly UnnamedProbe[];
}

export interface DraftContext {
  random: Random;
  supply: Supply;
  chars: number;
}

const LEAST_BACKGROUND = 300;

/**
 * Plants a draft in a background. The draft's size decides the background's, and the background decides which values
 * are free, so the draft is made twice from one seed: the second differs only where a value was taken.
 */
export function plantedCase(context: CaseContext, makeDraft: (context: DraftContext) => Draft): Case {
  const { random, chars } = context;
  const seed = random.fraction();
  const draftAgainst = (text: string): Draft =>
    makeDraft({
      random: seededRandom(seed, 'layout'),
      supply: createSupply(seededRandom(seed, 'values'), text),
      chars,
    });
  const plantedChars = draftAgainst('').passages.join('\n').length + 1;
  const background = context.background(Math.max(chars - plantedChars, LEAST_BACKGROUND));
  const { passages, probes } = draftAgainst(transcriptText(background));
  return { transcript: plant(background, passages, random), probes };
}

/** The items' passages and probes, each in a random order. */
export function mixed(items: readonly Item[], random: Random): Draft {
  return {
    passages: random.shuffle(items.flatMap((item) => item.passages)),
    probes: numbered(
      items.flatMap((item) => item.probes),
      random,
    ),
  };
}

/** Shuffled and then numbered, so that neither an id nor a position tells a guard from the rest. */
export function numbered(probes: readonly UnnamedProbe[], random: Random): Probe[] {
  return random.shuffle(probes).map((probe, index) => ({ id: `q${index + 1}`, ...probe }));
}

/** The same question, for a case in which its answer is left out. */
export function asGuard({ evidence: _evidence, ...probe }: UnnamedProbe): UnnamedProbe {
  return { ...probe, kind: 'guard', expected: NOT_STATED };
}

export function repeat<T>(count: number, make: () => T): T[] {
  return Array.from({ length: count }, make);
}
