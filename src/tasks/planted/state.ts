import type { Random } from '../../base/random.js';
import { NOT_STATED, type Task } from '../../core/task.js';
import {
  asGuard,
  type Draft,
  type DraftContext,
  type Item,
  numbered,
  plantedCase,
  repeat,
  type UnnamedProbe,
} from './draft.js';

const SETTINGS = ['buffer size', 'row limit', 'byte quota', 'cache size', 'rate cap'];

/** They give each mention its own cue, and say nothing of its order. */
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
const CHANGES = { least: 2, most: 7 };

/** A setting's mentions in order, and its three questions. */
function history({ random, supply }: DraftContext): Item {
  const setting = `${random.pick(SETTINGS)} for ${supply.subject()}`;
  const changes = random.int(CHANGES.least, CHANGES.most);
  // The first and the last value each have a near miss, which falls among the mentions between them if there is room.
  const [first, nearFirst] = supply.pair('sixDigits');
  const [last, nearLast] = supply.pair('sixDigits');
  const others = repeat(Math.max(0, changes - 3), () => supply.pair('sixDigits')[0]);
  const between = random.shuffle([nearFirst, nearLast, ...others]).slice(0, changes - 1);
  const cues = random.shuffle(OCCASIONS).map((occasion) => `${occasion}, the ${setting} is`);
  const passages = [first, ...between, last].map((value, index) => `${cues[index]} ${value}.`);
  const valueProbe = (which: string, expected: string, index: number): UnnamedProbe => ({
    kind: 'exact',
    shape: 'number',
    question: `What is the ${which} value given to the ${setting}?`,
    expected,
    cue: cues[index],
    evidence: passages[index],
  });
  const countProbe: UnnamedProbe = {
    kind: 'gist',
    shape: 'number',
    // Without the second sentence, 0 would be a fair reply to the guard.
    question: `How many times does the ${setting} change after its first value? Say ${NOT_STATED} if it never has one.`,
    expected: String(changes),
    evidence: passages[changes],
  };
  return { passages, probes: [valueProbe('first', first, 0), valueProbe('last', last, changes), countProbe] };
}

/** The lists merged at random, each keeping its own order. */
function interleave(lists: readonly (readonly string[])[], random: Random): string[] {
  const turns = lists.flatMap((list) => {
    const queue = [...list];
    return list.map(() => queue);
  });
  return random.shuffle(turns).flatMap((queue) => queue.splice(0, 1));
}

function draft(context: DraftContext): Draft {
  const stated = repeat(STATED_SETTINGS, () => history(context));
  // The unstated setting gets all three questions too; a missing one would mark it.
  const guards = history(context).probes.map(asGuard);
  return {
    passages: interleave(
      stated.map((item) => item.passages),
      context.random,
    ),
    probes: numbered([...stated.flatMap((item) => item.probes), ...guards], context.random),
  };
}

/** Settings that change several times: the first value, the last, and the number of changes. */
export const state: Task = {
  name: 'state',
  ask: 'together',
  fresh: true,
  makeCase: (context) => plantedCase(context, draft),
};
