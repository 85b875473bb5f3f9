import { basename, resolve } from 'node:path';
import { InputError } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import { type Transcript, transcriptText, turnText } from '../core/transcript.js';
import type { RunLog } from '../transcripts/load.js';
import { type LoadedTranscript, loadTranscripts } from '../transcripts/load.js';

export type LogFacts = Protocol['transcripts'][number];

/** A log that a run's cases are drawn from. */
export interface SourceLog {
  facts: LogFacts;
  /** Its file's name, when it was just read from there. */
  name?: string;
  /** Throws when a resumed run cannot find it. */
  read(): Transcript;
  /** The log with what its requests were billed, when it records that and was just read from its own file. */
  billed?: RunLog;
  isMissing?: boolean;
  warnings: string[];
}

export function logWarnings({ source, warnings, masked }: LoadedTranscript): string[] {
  const all = masked > 0 ? [...warnings, `Credentials masked: ${masked}.`] : warnings;
  return all.map((warning) => (warning.includes(source) ? warning : `${source}: ${warning}`));
}

export async function loadLogs({ transcript = [], scope }: Options): Promise<SourceLog[]> {
  return (await loadTranscripts([transcript].flat(), { scope })).map((log) => {
    // What was read is hashed, not the bytes, so that a file saved another way is the same protocol.
    const text = transcriptText(log);
    const facts = { hash: sha256(text), format: log.format, chars: text.length };
    return {
      facts,
      name: basename(log.source),
      read: () => log,
      billed: log.requests.length > 0 ? log : undefined,
      warnings: logWarnings(log),
    };
  });
}

export function logPaths({ transcript = [] }: Options): string[] {
  return [transcript].flat().map((path) => (path === '-' ? path : resolve(path)));
}

/** The start of a log that had these facts, when the log has only grown since. */
export function earlierState({ turns }: Transcript, { hash, chars }: LogFacts): Transcript | undefined {
  let length = -1;
  for (const [index, turn] of turns.entries()) {
    length += 1 + turnText(turn).length;
    if (length < chars) continue;
    const last = { ...turn, text: turn.text.slice(0, turn.text.length - (length - chars)) };
    const earlier = { turns: [...turns.slice(0, index), last] };
    return sha256(transcriptText(earlier)) === hash ? earlier : undefined;
  }
  return undefined;
}

export function missingLog(facts: LogFacts, message: string): SourceLog {
  const read = (): never => {
    throw new InputError(message);
  };
  return { facts, read, isMissing: true, warnings: [] };
}
