import { basename, resolve } from 'node:path';
import { sha256 } from '../base/hash.js';
import { seededRandom } from '../base/random.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import { type Transcript, transcriptText } from '../core/transcript.js';
import { type Kept, keeping, withStandIns } from '../identifiers/stand-ins.js';
import { loadQuestionsTask } from '../tasks/from-file/questions.js';
import { setText } from '../transcripts/arguments.js';
import { type LoadedTranscript, loadTranscripts, type RunLog } from '../transcripts/load.js';
import { maskTurns } from '../transcripts/mask/turns.js';

export type LogFacts = Protocol['transcripts'][number];

/** A log that a run's cases are drawn from. */
export interface SourceLog {
  facts: LogFacts;
  /** Its file's name, when it was just read from there. */
  name?: string;
  /** Masked, and with stand-ins. Throws when a resumed run cannot find it. */
  read(): Transcript;
  /** The log with what its requests were billed, when it records that and was just read from its own file. */
  billed?: RunLog;
  isMissing?: boolean;
  warnings: string[];
}

export function logWarnings({
  source,
  warnings,
  masked,
  skipped = [],
}: LoadedTranscript & Pick<RunLog, 'skipped'>): string[] {
  const all = masked > 0 ? [...warnings, `Credentials masked: ${masked}.`] : warnings;
  return [...all.map((warning) => (warning.includes(source) ? warning : `${source}: ${warning}`)), ...skipped];
}

/** The texts of the user's own questions and answers, which would be wrong about a stand-in. */
function questionTexts({ task }: Options): string[] {
  if (typeof task !== 'object' || 'makeCase' in task || task.name !== 'questions' || !task.corpus) return [];
  const anyLog = { random: seededRandom(), chars: 0, background: (): Transcript => ({ turns: [] }) };
  const { probes } = loadQuestionsTask(task.corpus).makeCase(anyLog);
  return probes.flatMap(({ question, expected, accept = [], cue = '' }) => [question, expected, ...accept, cue]);
}

/** A log as a run sends and keeps it, and how many stand-ins it has. */
function asSent({ turns }: Transcript, kept: Kept): { transcript: Transcript; standIns: number } {
  let standIns = 0;
  const replaceCounting = (value: string): string => {
    const { text, count } = withStandIns(value, kept);
    standIns += count;
    return text;
  };
  const sent = turns.map((turn) => {
    const copy = { ...turn, ...(turn.tool && { tool: replaceCounting(turn.tool) }) };
    setText(copy, replaceCounting(turn.text), (value) => withStandIns(value, kept).text);
    return copy;
  });
  return { transcript: { turns: sent }, standIns };
}

export async function loadLogs(options: Options): Promise<SourceLog[]> {
  const logs = await loadTranscripts([options.transcript ?? []].flat(), { scope: options.scope });
  const kept = keeping(questionTexts(options));
  return logs.map((log) => {
    const { transcript, standIns } = asSent(log, kept);
    // What was read is hashed, not the bytes, so that a file saved another way is the same protocol.
    const text = transcriptText(transcript);
    const notice =
      standIns > 0 ? [`Long ids, hashes and keys replaced by look-alikes, to keep them private: ${standIns}.`] : [];
    return {
      facts: { hash: sha256(text), format: log.format, chars: text.length },
      name: basename(log.source),
      read: () => transcript,
      billed: log.requests.length > 0 ? log : undefined,
      warnings: logWarnings({ ...log, warnings: [...log.warnings, ...notice] }),
    };
  });
}

export function logPaths({ transcript = [] }: Options): string[] {
  return [transcript].flat().map((path) => (path === '-' ? path : resolve(path)));
}

/** Applies today's masking and stand-ins to a copy of a log that 0.1.0 stored, which masked less. */
export function maskAnew({ turns }: Transcript, options: Options): Transcript {
  const masked = turns.map((turn) => ({ ...turn }));
  maskTurns(masked);
  return asSent({ turns: masked }, keeping(questionTexts(options))).transcript;
}
