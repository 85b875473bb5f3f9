import type { Random } from '../../base/random.js';
import { NOT_STATED, type Task } from '../../core/task.js';
import { asGuard, type DraftContext, type Fact, numbered, plantedTask, repeat, type UnnumberedProbe } from './draft.js';

const SETTINGS = ['buffer size', 'row limit', 'byte quota', 'cache size', 'rate cap'];

/** Openings that give each mention of a setting its own cue, without hinting which came first. */
const OCCASIONS = [
  'After the load test',
  'Following review',
  'With this hotfix',
  'Given the outage',
  'To ease memory use',
  'As support asked',
  'Per the benchmark',
  'On advice from ops',
  'Due to slow queries',
  'To quiet an alert',
];

const STATED_SETTINGS = 4;
const CHANGES = { min: 2, max: 7 };

/** A setting's mentions in order, and its three questions. */
function history({ random, unique }: DraftContext): Fact {
  const setting = `${random.pick(SETTINGS)} for ${unique.subject()}`;
  const changes = random.int(CHANGES.min, CHANGES.max);
  // The first and the last value each have a near miss, which falls among the mentions between them if there is room.
  const [first, nearFirst] = unique.pair('sixDigits');
  const [last, nearLast] = unique.pair('sixDigits');
  const others = repeat(Math.max(0, changes - 3), () => unique.pair('sixDigits')[0]);
  const between = random.shuffle([nearFirst, nearLast, ...others]).slice(0, changes - 1);
  const cues = random.shuffle(OCCASIONS).map((occasion) => `${occasion}, the ${setting} is`);
  const passages = [first, ...between, last].map((value, index) => `${cues[index]} ${value}.`);
  const valueProbe = (which: string, expected: string, index: number): UnnumberedProbe => ({
    kind: 'exact',
    shape: 'number',
    question: `What is the ${which} value given to the ${setting}?`,
    expected,
    cue: cues[index],
    evidence: passages[index],
  });
  const countProbe: UnnumberedProbe = {
    kind: 'gist',
    shape: 'number',
    // Without the second sentence, 0 would be a fair reply to the guard.
    question: `How many times does the ${setting} change after its first value? Say ${NOT_STATED} if it never has one.`,
    expected: String(changes),
    evidence: passages[changes],
  };
  return { passages, probes: [valueProbe('first', first, 0), valueProbe('last', last, changes), countProbe] };
}

/** The facts' passages merged at random, with those of each fact still in order. */
function interleave(facts: readonly Fact[], random: Random): string[] {
  const draws = facts.flatMap(({ passages }) => Array<string[]>(passages.length).fill([...passages]));
  return random.shuffle(draws).flatMap((queue) => queue.splice(0, 1));
}

/** Settings that change several times: the first value, the last, and the number of changes. */
export const state: Task = plantedTask('state', (context) => {
  const stated = repeat(STATED_SETTINGS, () => history(context));
  // The unstated setting gets all three questions too; a missing one would mark it.
  const guards = history(context).probes.map(asGuard);
  return {
    passages: interleave(stated, context.random),
    probes: numbered([...stated.flatMap((fact) => fact.probes), ...guards], context.random),
  };
});
