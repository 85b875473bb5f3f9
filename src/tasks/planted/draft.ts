import { type Random, seededRandom } from '../../base/random.js';
import { type Case, type CaseContext, NOT_STATED, type Probe, type Task } from '../../core/task.js';
import { transcriptText } from '../../core/transcript.js';
import { plant } from './plant.js';
import { type UniqueValues, uniqueValues } from './unique-values.js';

export type UnnumberedProbe = Omit<Probe, 'id'>;

/** Passages to plant, and the probes that ask about them. */
export interface Fact {
  passages: readonly string[];
  probes: readonly UnnumberedProbe[];
}

/** All that one case plants and asks. The passages keep their order in the transcript. */
export interface Draft {
  passages: readonly string[];
  probes: readonly Probe[];
}

export interface DraftContext {
  random: Random;
  unique: UniqueValues;
  chars: number;
}

const MIN_BACKGROUND_CHARS = 300;

/** A task that plants the passages of a fresh draft in each case's background. */
export function plantedTask(name: string, draft: (context: DraftContext) => Draft): Task {
  function makeCase({ random, chars, background }: CaseContext): Case {
    const seed = random.fraction();
    const draftAvoiding = (text: string): Draft =>
      draft({ random: seededRandom(seed, 'layout'), unique: uniqueValues(seededRandom(seed, 'values'), text), chars });
    // The draft's size sets the background's, and the background rules out the values that it holds. So the draft is
    // made twice from one seed: once to be measured, and once to avoid those values.
    const plantedChars = draftAvoiding('').passages.join('\n').length + 1;
    const host = background(Math.max(chars - plantedChars, MIN_BACKGROUND_CHARS));
    const { passages, probes } = draftAvoiding(transcriptText(host));
    return { transcript: plant(host, passages, random), probes };
  }
  return { name, ask: 'together', fresh: true, makeCase };
}

/** A planted task whose facts may stand in any order. */
export function shuffledTask(name: string, makeFacts: (context: DraftContext) => Fact[]): Task {
  return plantedTask(name, (context) => {
    const facts = makeFacts(context);
    const passages = context.random.shuffle(facts.flatMap((fact) => fact.passages));
    const probes = facts.flatMap((fact) => fact.probes);
    return { passages, probes: numbered(probes, context.random) };
  });
}

/** Shuffled and then numbered, so that neither an id nor a position tells a guard from the rest. */
export function numbered(probes: readonly UnnumberedProbe[], random: Random): Probe[] {
  return random.shuffle(probes).map((probe, index) => ({ id: `q${index + 1}`, ...probe }));
}

/** The same question, for a case in which its answer is left out. */
export function asGuard({ evidence: _evidence, ...probe }: UnnumberedProbe): UnnumberedProbe {
  return { ...probe, kind: 'guard', expected: NOT_STATED };
}

/** Drops a fact's first passage, which holds the answer. Its near miss stays, to tempt a model that guesses. */
export function unstated({ passages, probes }: Fact): Fact {
  return { passages: passages.slice(1), probes: probes.map(asGuard) };
}

export function repeat<T>(count: number, make: () => T): T[] {
  return Array.from({ length: count }, make);
}
