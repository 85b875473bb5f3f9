import type { Task } from '../../core/task.js';
import { type DraftContext, type Fact, plantedTask, repeat, shuffledDraft, unstated } from './draft.js';
import { nearPair } from './values.js';

/** What a statement can be about, by the shape of its value. None may read like a credential, which some models refuse. */
const ATTRIBUTES = {
  hex: ['build hash', 'commit id', 'trace id', 'image digest', 'checksum', 'snapshot id'],
  camel: ['feature flag', 'metric name', 'config field', 'hook name'],
  path: ['entry file', 'patched file', 'source file'],
  port: ['listen port', 'debug port', 'admin port', 'health port'],
  number: ['retry budget', 'worker count', 'batch size', 'replica limit'],
  codename: ['release code name'],
} as const;

type Shape = keyof typeof ATTRIBUTES;

/** A statement, its near miss about another subject, and its question. A small number is gist; any other value is exact. */
function stated({ random, unique }: DraftContext, shape: Shape, about: string = random.pick(ATTRIBUTES[shape])): Fact {
  const [expected, nearMiss] = shape === 'number' ? nearPair('twoDigits', random) : unique.pair(shape);
  const subject = unique.subject();
  const cue = `The ${about} for ${subject} is`;
  const statement = `${cue} ${expected}.`;
  const asked = { shape, question: `What is the ${about} for ${subject}?`, expected, cue };
  return {
    passages: [statement, `The ${about} for ${unique.subject()} is ${nearMiss}.`],
    probes: [shape === 'number' ? { kind: 'gist', ...asked, evidence: statement } : { kind: 'exact', ...asked }],
  };
}

/** Twenty exact values, four gist numbers and four guards, in one request. */
export const recall: Task = plantedTask('recall', (context) => {
  const facts = [
    ...repeat(8, () => stated(context, 'hex')),
    ...(['camel', 'path', 'port', 'number'] as const).flatMap((shape) => repeat(4, () => stated(context, shape))),
    ...(['hex', 'camel', 'path', 'port'] as const).map((shape) => unstated(stated(context, shape))),
  ];
  return shuffledDraft(facts, context.random);
});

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
