import type { Task } from '../../core/task.js';
import { type DraftContext, type Fact, repeat, shuffledTask, unstated } from './draft.js';
import { decision } from './gist.js';
import { ATTRIBUTES, statement } from './statement.js';
import { nearPair, type Pair } from './values.js';

interface ShapeRow {
  shape: keyof typeof ATTRIBUTES;
  probes: number;
  draw(context: DraftContext): Pair;
}

// `certify` judges a shape by the share of its probes that a trial misses. With fewer than three probes, one slip is so
// large a share that a good arm needs many more trials. With more, 8,000 characters would leave too little background.
const SHAPES: readonly ShapeRow[] = [
  { shape: 'hex', probes: 8, draw: ({ unique }) => unique.pair('hex') },
  { shape: 'camel', probes: 4, draw: ({ unique }) => unique.pair('plainCamel') },
  { shape: 'path', probes: 4, draw: ({ unique }) => unique.pair('plainPath') },
  { shape: 'name', probes: 4, draw: ({ unique }) => unique.pair('name') },
  { shape: 'number', probes: 4, draw: ({ random }) => nearPair(random.pick(['twoDigits', 'threeDigits']), random) },
  { shape: 'port', probes: 3, draw: ({ unique }) => unique.pair('port') },
  { shape: 'base62', probes: 3, draw: ({ unique }) => unique.pair('base62') },
  { shape: 'semver', probes: 3, draw: ({ unique }) => unique.pair('semver') },
];
const GIST_PROBES = 3;

function stated(context: DraftContext, { shape, draw }: ShapeRow): Fact {
  const about = context.random.pick(ATTRIBUTES[shape]);
  return statement(context.unique, { kind: 'exact', shape, about, values: draw(context) });
}

/** Every kind of value that an agent copies, a guard of each kind, and gist, in one request. */
export const full: Task = shuffledTask('full', (context) => [
  ...SHAPES.flatMap((row) => [...repeat(row.probes, () => stated(context, row)), unstated(stated(context, row))]),
  ...repeat(GIST_PROBES, () => decision(context)),
]);
