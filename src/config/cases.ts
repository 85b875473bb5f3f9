import { memoised } from '../base/collections.js';
import { InputError, suggestion } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import { type Random, seededRandom } from '../base/random.js';
import type { Options } from '../core/options.js';
import { instructionFor } from '../core/prompts.js';
import type { Protocol } from '../core/protocol.js';
import { type Case, type CriticalConfusion, groupProbes, NEXT_TASK, type Task } from '../core/task.js';
import { type Transcript, transcriptText, withoutThoughts } from '../core/transcript.js';
import { namesNextTask } from '../methods/sweep/next.js';
import type { CaseSource } from '../run/setup.js';
import { loadQuestionsTask } from '../tasks/from-file/questions.js';
import { loadSelectTask } from '../tasks/from-file/select.js';
import { TASKS } from '../tasks/tasks.js';
import { syntheticTranscript } from '../transcripts/synthetic/session.js';
import { sampleWindow } from '../transcripts/window.js';
import type { SourceLog } from './logs.js';
import { momentSource } from './moments.js';
import { DEFAULTS } from './options/defaults.js';

type ChosenTask = Task & { critical?: CriticalConfusion[] };

const EXAMPLE_CHARS = 8_000;

const CORPUS_TASKS: Record<string, (path: string) => ChosenTask> = {
  select: loadSelectTask,
  questions: loadQuestionsTask,
};

function chooseTask(choice: NonNullable<Options['task']>): {
  task: ChosenTask;
  ask?: Task['ask'];
  hasCorpus?: boolean;
} {
  if (typeof choice === 'object' && 'makeCase' in choice) return { task: choice };
  const { name, corpus, ask } =
    typeof choice === 'string' ? { name: choice, corpus: undefined, ask: undefined } : choice;
  const load = Object.hasOwn(CORPUS_TASKS, name) ? CORPUS_TASKS[name] : undefined;
  if (load) {
    if (corpus === undefined) {
      throw new InputError(
        `The ${name} task needs its file. Add --corpus FILE, or write task: { name: ${name}, corpus: FILE }.`,
      );
    }
    if (name === 'select' && ask === 'together') {
      throw new InputError('The select task asks one question a request. Remove "ask".');
    }
    return { task: { unit: 'question', ...load(corpus) }, ask, hasCorpus: true };
  }
  const task = Object.values(TASKS).find((one) => one.name === name);
  const known = [...Object.keys(TASKS), NEXT_TASK, ...Object.keys(CORPUS_TASKS)];
  if (corpus !== undefined && known.includes(name)) {
    throw new InputError(`The ${name} task takes no corpus. Use the questions or select task, or remove it.`);
  }
  if (task === undefined) {
    throw new InputError(`Unknown task "${name}".${suggestion(name, known)} The tasks are ${known.join(', ')}.`);
  }
  return { task: { unit: 'case', ...task }, ask };
}

function joined(logs: readonly Transcript[]): Transcript {
  let firstMessage = 0;
  const turns = logs.flatMap((log, index) => {
    const own = log.turns.map((turn, position) => ({
      ...turn,
      message: firstMessage + (turn.message ?? position),
      callId: turn.callId && `${index}:${turn.callId}`,
    }));
    firstMessage = (own.at(-1)?.message ?? firstMessage) + 1;
    return own;
  });
  return { turns };
}

/** Leaves out each call's `input`: its text says the same, and stored hashes were made without it. */
function hashCase({ transcript, probes }: Case): string {
  return hashJson({ transcript: { turns: transcript.turns.map(({ input: _input, ...turn }) => turn) }, probes });
}

export function loadCaseSource(
  options: Options,
  logs: readonly SourceLog[],
  variant?: Protocol['variant'],
): CaseSource {
  const { chars = DEFAULTS.chars } = options;
  if (logs.length === 0 && chars === 'all') {
    throw new InputError('--chars all means the whole log. Add --transcript FILE, or give a number.');
  }
  const ofLogs = {
    billedLogs: logs.flatMap(({ billed }) => billed ?? []),
    warnings: logs.flatMap(({ warnings }) => warnings),
  };
  if (namesNextTask(options)) return { ...momentSource(options, logs), ...ofLogs };
  const { task, ask = task.ask ?? 'together', hasCorpus } = chooseTask(options.task ?? '');
  const asksAboutWholeLog = hasCorpus && task.name === 'questions';
  if (logs.length === 0 && asksAboutWholeLog) {
    throw new InputError('Your questions need the log that they are about. Add --transcript FILE.');
  }
  const read = memoised<void, Transcript[]>(() =>
    logs.map((log) => (variant?.sendsThinking ? log.read() : withoutThoughts(log.read()))),
  );
  const synthetic = (size: number, random: Random): Transcript =>
    syntheticTranscript(size, random, variant?.sendsThinking ? 'thinking' : 'assistant');
  // A user's question can be about any of the logs.
  const wholeLog = asksAboutWholeLog ? [joined(read())] : undefined;
  const draw = (random: Random, size: number, backgrounds: readonly Transcript[]): Case =>
    task.makeCase({
      random,
      chars: size,
      background: (wanted: number): Transcript =>
        backgrounds.length > 0
          ? sampleWindow(backgrounds, wanted, random)
          : synthetic(Number.isFinite(wanted) ? wanted : size, random),
    });
  const makeCase = (random: Random): Case => draw(random, chars === 'all' ? Infinity : chars, wholeLog ?? read());
  // What was read of a corpus is hashed, not its bytes, so that a file saved another way is the same protocol.
  const example = hasCorpus ? makeCase(seededRandom('corpus')) : draw(seededRandom('example'), EXAMPLE_CHARS, []);
  const showsOneTranscript = (): boolean =>
    transcriptText(draw(seededRandom('other'), EXAMPLE_CHARS, []).transcript) === transcriptText(example.transcript);
  return {
    protocol: {
      task: { name: task.name, ask, corpusHash: hasCorpus ? hashCase(example) : undefined },
      transcripts: logs.map(({ facts }) => facts),
      critical: task.critical ?? [],
    },
    isFresh: task.fresh ?? false,
    prompts: groupProbes(example.probes, ask).map(instructionFor),
    unit: task.unit ?? (showsOneTranscript() ? 'question' : 'case'),
    example,
    makeCase,
    sample: (random) => sampleWindow(wholeLog ?? read(), chars === 'all' || wholeLog ? Infinity : chars, random),
    ...ofLogs,
  };
}
