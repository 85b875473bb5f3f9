import { InputError, suggestion } from '../base/errors.js';
import { hashJson, sha256 } from '../base/hash.js';
import { type Random, seededRandom } from '../base/random.js';
import type { Options } from '../core/options.js';
import { instructionFor } from '../core/prompts.js';
import type { Case, CriticalConfusion, Task } from '../core/task.js';
import { groupProbes } from '../core/task.js';
import { type Transcript, transcriptText } from '../core/transcript.js';
import type { CaseSource } from '../run/setup.js';
import { loadQuestionsTask } from '../tasks/from-file/questions.js';
import { loadSelectTask } from '../tasks/from-file/select.js';
import { TASKS } from '../tasks/tasks.js';
import { type LoadedTranscript, loadTranscripts } from '../transcripts/load.js';
import { syntheticTranscript } from '../transcripts/synthetic/session.js';
import { sampleWindow } from '../transcripts/window.js';
import { DEFAULTS } from './defaults.js';

type ChosenTask = Task & { critical?: CriticalConfusion[] };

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
    return { task: load(corpus), ask, hasCorpus: true };
  }
  const task = Object.values(TASKS).find((one) => one.name === name);
  const known = [...Object.keys(TASKS), ...Object.keys(CORPUS_TASKS)];
  if (task === undefined) {
    throw new InputError(`Unknown task "${name}".${suggestion(name, known)} The tasks are ${known.join(', ')}.`);
  }
  if (corpus !== undefined) {
    throw new InputError(`The ${name} task takes no corpus. Use the questions or select task, or remove it.`);
  }
  return { task, ask };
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

export function logWarnings({ source, warnings, masked }: LoadedTranscript): string[] {
  const all = masked > 0 ? [...warnings, `Credentials masked: ${masked}.`] : warnings;
  return all.map((warning) => (warning.includes(source) ? warning : `${source}: ${warning}`));
}

export async function loadCaseSource(options: Options): Promise<CaseSource> {
  const { scope = DEFAULTS.scope, chars = DEFAULTS.chars } = options;
  const { task, ask = task.ask ?? 'together', hasCorpus } = chooseTask(options.task ?? '');
  const paths = [options.transcript ?? []].flat();
  if (paths.length === 0 && chars === 'all') {
    throw new InputError('--chars all means the whole log. Add --transcript FILE, or give a number.');
  }
  const asksAboutWholeLog = hasCorpus && task.name === 'questions';
  if (paths.length === 0 && asksAboutWholeLog) {
    throw new InputError('Your questions need the log that they are about. Add --transcript FILE.');
  }
  const logs = paths.length === 0 ? [] : await loadTranscripts(paths, { scope });
  // A user's question can be about any of the logs.
  const backgrounds = asksAboutWholeLog ? [joined(logs)] : logs;
  const makeCase = (random: Random): Case =>
    task.makeCase({
      random,
      chars: chars === 'all' ? Infinity : chars,
      background: (size: number): Transcript =>
        logs.length > 0
          ? sampleWindow(backgrounds, size, random)
          : syntheticTranscript(Number.isFinite(size) ? size : Number(chars), random),
    });
  // What was read is hashed, not the bytes, so that a file saved another way is the same protocol.
  const example = makeCase(seededRandom('corpus'));
  const transcripts = logs.map((log) => {
    const text = transcriptText(log);
    return { hash: sha256(text), format: log.format, chars: text.length };
  });
  return {
    protocol: {
      task: { name: task.name, ask, corpusHash: hasCorpus ? hashJson(example) : undefined },
      transcripts,
      critical: task.critical ?? [],
    },
    isFresh: task.fresh ?? false,
    prompts: groupProbes(example.probes, ask).map(instructionFor),
    makeCase,
    sample: (random) => sampleWindow(backgrounds, chars === 'all' || asksAboutWholeLog ? Infinity : chars, random),
    billedLogs: logs.filter(({ requests }) => requests.length > 0),
    warnings: logs.flatMap(logWarnings),
  };
}
