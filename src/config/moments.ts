import { memoised } from '../base/collections.js';
import { counted } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { sumBy } from '../base/numbers.js';
import { type Random, seededRandom } from '../base/random.js';
import type { Options } from '../core/options.js';
import { instructionFor } from '../core/prompts.js';
import type { MomentCounts } from '../core/protocol.js';
import { type Case, NEXT_TASK } from '../core/task.js';
import { withoutThoughts } from '../core/transcript.js';
import type { Manifest } from '../journal/records.js';
import type { CaseSource } from '../run/setup.js';
import { caseAt, orderMoments } from '../tasks/next/case.js';
import { findMoments, largestHistory, type Moment } from '../tasks/next/moments.js';
import { syntheticEdit } from '../transcripts/synthetic/edit.js';
import type { SourceLog } from './logs.js';
import { DEFAULTS } from './options/defaults.js';

function syntheticCase(chars: number, random: Random): Case {
  for (;;) {
    // A session gives no moment if a recent request happens to hold the edited lines, so another is drawn.
    const moment = findMoments(syntheticEdit(chars, random)).moments.at(-1);
    if (moment) return caseAt(moment, chars);
  }
}

/** The moments in the order in which they are asked. */
function gather(logs: readonly SourceLog[], seed: number): { order: Moment[]; counts: MomentCounts } {
  const each = logs.map((log) => findMoments(withoutThoughts(log.read())));
  const order = orderMoments(
    each.map(({ moments }) => moments),
    seededRandom(seed, NEXT_TASK),
  );
  if (order.length === 0) {
    throw new InputError(
      `The next task found no case in ${logs.length === 1 ? 'this log' : `these ${logs.length} logs`}. It needs an edit by ` +
        'Claude Code, pi, Codex, Gemini CLI or OpenCode, of text that only the packed history holds. ' +
        'Name longer sessions or a folder of them, or leave out --transcript to use the synthetic session.',
    );
  }
  const found = sumBy(each, ({ moments }) => moments.length);
  return { order, counts: { distinct: order.length, found, packedRequests: sumBy(each, (log) => log.packedRequests) } };
}

/** What a certificate needs to know of its logs to say where it does not reach. */
export function surveyLogs(logs: readonly SourceLog[]): Pick<Manifest, 'hasMoments' | 'historyChars'> {
  const sent = logs.map((log) => withoutThoughts(log.read()));
  return {
    hasMoments: sent.some((log) => findMoments(log).moments.length > 0),
    historyChars: sent.reduce((most, log) => Math.max(most, largestHistory(log)), 0) || undefined,
  };
}

/** The cases of the `next` task. On logs, the run's nth case is the nth moment, so that none is asked twice. */
export function momentSource(
  options: Options,
  logs: readonly SourceLog[],
): Omit<CaseSource, 'billedLogs' | 'warnings'> {
  const { chars = DEFAULTS.chars, seed = DEFAULTS.seed } = options;
  const size = chars === 'all' ? Infinity : chars;
  const gathered = memoised<void, ReturnType<typeof gather>>(() => gather(logs, seed));
  // A batch can be collected without its logs.
  const moments = logs.length > 0 && !logs.some(({ isMissing }) => isMissing) ? gathered().counts : undefined;
  const makeCase = (random: Random, number?: number): Case => {
    if (logs.length === 0) return syntheticCase(size, random);
    const { order } = gathered();
    const moment = number === undefined ? random.pick(order) : order[number - 1];
    if (moment) return caseAt(moment, size);
    throw new InputError(`These logs now give only ${counted(order.length, 'case')}. Start a new run.`);
  };
  const example = syntheticCase(DEFAULTS.chars, seededRandom('example'));
  return {
    protocol: {
      task: { name: NEXT_TASK, ask: 'together', moments },
      transcripts: logs.map(({ facts }) => facts),
      critical: [],
    },
    isFresh: false,
    unit: 'case',
    example,
    prompts: [instructionFor(example.probes)],
    makeCase,
    sample: (random) => makeCase(random).transcript,
  };
}
