import type { Task } from '../../core/task.js';
import {
  asGuard,
  type Draft,
  type DraftContext,
  type Item,
  mixed,
  plantedCase,
  repeat,
  type UnnamedProbe,
} from './draft.js';
import type { ValueType } from './values.js';

interface Table {
  shape: ValueType;
  field: string;
  guards: number;
}

const TABLES: readonly Table[] = [
  { shape: 'hex', field: 'trace', guards: 1 },
  { shape: 'uuid', field: 'request', guards: 1 },
  { shape: 'semver', field: 'version', guards: 0 },
  { shape: 'ipv4', field: 'peer', guards: 1 },
  { shape: 'base62', field: 'object', guards: 1 },
  { shape: 'env', field: 'variable', guards: 0 },
  { shape: 'amount', field: 'total', guards: 0 },
];

const ASKED_PER_TABLE = 2;
const MOST_PAIRS = 6;
// One more pair of records in every table takes about 1,100 characters, and the records may fill half of a case.
const CHARS_PER_PAIR = 2200;

/** A block of log records in near-miss pairs. One record of a pair is asked about, at most. */
function logBlock({ random, supply, chars }: DraftContext, { shape, field, guards }: Table): Item {
  const probeFor = (expected: string): UnnamedProbe & { cue: string } => {
    const job = `job=${supply.subject().replace(' ', '-')}`;
    const question = `What is the ${field} field of the log record with ${job}?`;
    return { kind: 'exact', shape, question, expected, cue: `${job} ${field}=` };
  };
  const pairCount = Math.min(MOST_PAIRS, Math.max(ASKED_PER_TABLE, Math.floor(chars / CHARS_PER_PAIR)));
  const pairs = repeat(pairCount, () => supply.pair(shape).map(probeFor));
  let seconds = random.int(0, 80_000);
  const records = random.shuffle(pairs.flat()).map(({ cue, expected }) => {
    seconds += random.int(0, 9);
    const time = new Date(seconds * 1000).toISOString().slice(11, 19);
    return `${time} INFO ${cue}${expected} status=${random.pick(['ok', 'ok', 'retry'])} ms=${random.int(3, 999)}`;
  });
  return {
    passages: [records.join('\n')],
    probes: [
      ...pairs.slice(0, ASKED_PER_TABLE).flatMap((pair) => pair.slice(0, 1)),
      ...repeat(guards, () => asGuard(probeFor(''))),
    ],
  };
}

function draft(context: DraftContext): Draft {
  return mixed(
    TABLES.map((table) => logBlock(context, table)),
    context.random,
  );
}

/** Find one record among look-alikes by its job, and copy its id. */
export const ids: Task = {
  name: 'ids',
  ask: 'together',
  fresh: true,
  makeCase: (context) => plantedCase(context, draft),
};
