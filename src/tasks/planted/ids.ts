import type { Task } from '../../core/task.js';
import { asGuard, type DraftContext, type Fact, repeat, shuffledTask, type UnnumberedProbe } from './draft.js';
import type { ValueType } from './values.js';

interface LogField {
  shape: ValueType;
  field: string;
  guards: number;
}

const LOG_FIELDS: readonly LogField[] = [
  { shape: 'hex', field: 'trace', guards: 1 },
  { shape: 'uuid', field: 'request', guards: 1 },
  { shape: 'semver', field: 'version', guards: 0 },
  { shape: 'ipv4', field: 'peer', guards: 1 },
  { shape: 'base62', field: 'object', guards: 1 },
  { shape: 'env', field: 'variable', guards: 0 },
  { shape: 'amount', field: 'total', guards: 0 },
];

const ASKED_PER_BLOCK = 2;
const MAX_PAIRS = 6;
// One more pair of records in every block takes about 1,100 characters, and the records may fill half of a case.
const CHARS_PER_PAIR = 2200;

/** A block of log records in near-miss pairs. One record of a pair is asked about, at most. */
function logBlock({ random, unique, chars }: DraftContext, { shape, field, guards }: LogField): Fact {
  const probeFor = (expected: string): UnnumberedProbe & { cue: string } => {
    const job = `job=${unique.subject().replace(' ', '-')}`;
    const question = `What is the ${field} field of the log record with ${job}?`;
    return { kind: 'exact', shape, question, expected, cue: `${job} ${field}=` };
  };
  const pairCount = Math.min(MAX_PAIRS, Math.max(ASKED_PER_BLOCK, Math.floor(chars / CHARS_PER_PAIR)));
  const pairs = repeat(pairCount, () => unique.pair(shape).map(probeFor));
  let seconds = random.int(0, 80_000);
  const records = random.shuffle(pairs.flat()).map(({ cue, expected }) => {
    seconds += random.int(0, 9);
    const time = new Date(seconds * 1000).toISOString().slice(11, 19);
    return `${time} INFO ${cue}${expected} status=${random.pick(['ok', 'ok', 'retry'])} ms=${random.int(3, 999)}`;
  });
  return {
    passages: [records.join('\n')],
    probes: [
      ...pairs.slice(0, ASKED_PER_BLOCK).flatMap((pair) => pair.slice(0, 1)),
      ...repeat(guards, () => asGuard(probeFor(''))),
    ],
  };
}

/** Find one record among look-alikes by its job, and copy its id. */
export const ids: Task = shuffledTask('ids', (context) => LOG_FIELDS.map((field) => logBlock(context, field)));
