import type { Task } from '../../core/task.js';
import { type Draft, type DraftContext, plantedCase } from './draft.js';
import { statedFact, unstatedFact } from './facts.js';

function draft(context: DraftContext): Draft {
  const facts = Object.entries({
    hex: statedFact(context, { shape: 'hex' }),
    camel: statedFact(context, { shape: 'camel' }),
    path: statedFact(context, { shape: 'path' }),
    port: statedFact(context, { shape: 'port' }),
    gist: statedFact(context, { shape: 'number', attribute: 'retry budget' }),
    guard: unstatedFact(context, { shape: 'codename' }),
  });
  return {
    passages: context.random.shuffle(facts.flatMap(([, fact]) => fact.passages)),
    probes: facts.map(([id, fact]) => ({ id, ...fact.probe })),
  };
}

/** Six probes under pxpipe's ids. Each gets its own request, so the model never sees an id. */
export const battery: Task = {
  name: 'battery',
  ask: 'separately',
  fresh: true,
  makeCase: (context) => plantedCase(context, draft),
};
