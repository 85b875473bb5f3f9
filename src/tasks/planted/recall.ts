import type { Task } from '../../core/task.js';
import { type DraftContext, type Fact, plantedTask, repeat, shuffledTask, unstated } from './draft.js';
import { ATTRIBUTES, statement } from './statement.js';
import { nearPair } from './values.js';

type PlantedShape = 'hex' | 'camel' | 'path' | 'port' | 'number' | 'codename';

/** A small number is gist; any other value is exact. */
function stated(
  { random, unique }: DraftContext,
  shape: PlantedShape,
  about: string = random.pick(ATTRIBUTES[shape]),
): Fact {
  return shape === 'number'
    ? statement(unique, { kind: 'gist', shape, about, values: nearPair('twoDigits', random) })
    : statement(unique, { kind: 'exact', shape, about, values: unique.pair(shape) });
}

/** Twenty exact values, four gist numbers and four guards, in one request. */
export const recall: Task = shuffledTask('recall', (context) => [
  ...repeat(8, () => stated(context, 'hex')),
  ...(['camel', 'path', 'port', 'number'] as const).flatMap((shape) => repeat(4, () => stated(context, shape))),
  ...(['hex', 'camel', 'path', 'port'] as const).map((shape) => unstated(stated(context, shape))),
]);

/** Six probes under pxpipe's ids. Each gets its own request, so the model never sees an id. */
export const battery: Task = {
  ...plantedTask('battery', (context) => {
    const facts = Object.entries({
      hex: stated(context, 'hex'),
      camel: stated(context, 'camel'),
      path: stated(context, 'path'),
      port: stated(context, 'port'),
      gist: stated(context, 'number', 'retry budget'),
      guard: unstated(stated(context, 'codename')),
    });
    return {
      passages: context.random.shuffle(facts.flatMap(([, fact]) => fact.passages)),
      probes: facts.flatMap(([id, fact]) => fact.probes.map((probe) => ({ id, ...probe }))),
    };
  }),
  ask: 'separately',
};
