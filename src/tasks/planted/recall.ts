import type { Task } from '../../core/task.js';
import { type Draft, type DraftContext, mixed, plantedCase, repeat } from './draft.js';
import { type FactShape, statedFact, unstatedFact } from './facts.js';

const STATED: readonly (readonly [FactShape, number])[] = [
  ['hex', 8],
  ['camel', 4],
  ['path', 4],
  ['port', 4],
  ['number', 4],
];
const UNSTATED: readonly FactShape[] = ['hex', 'camel', 'path', 'port'];

function draft(context: DraftContext): Draft {
  const facts = [
    ...STATED.flatMap(([shape, count]) => repeat(count, () => statedFact(context, { shape }))),
    ...UNSTATED.map((shape) => unstatedFact(context, { shape })),
  ];
  return mixed(
    facts.map(({ passages, probe }) => ({ passages, probes: [probe] })),
    context.random,
  );
}

/** Twenty exact values, four gist numbers and four guards, in one request. */
export const recall: Task = {
  name: 'recall',
  ask: 'together',
  fresh: true,
  makeCase: (context) => plantedCase(context, draft),
};
