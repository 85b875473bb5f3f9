import { existsSync } from 'node:fs';
import { whole } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { hashJson, sha256 } from '../../base/hash.js';
import type { Options } from '../../core/options.js';
import { type Transcript, transcriptText, turnText, withText } from '../../core/transcript.js';
import { readKeptLog, readKeptOptions } from '../../journal/inputs.js';
import type { Manifest } from '../../journal/records.js';
import { type LogFacts, loadLogs, logPaths, maskAnew, type SourceLog } from '../logs.js';
import type { RunInputs } from '../setup.js';

// Masking changes a log's length by less than this.
const SIZE_TOLERANCE = 0.05;

/** The first turns of a log, up to this many characters. */
function startOf({ turns }: Transcript, chars: number): Transcript {
  let length = -1;
  for (const [index, turn] of turns.entries()) {
    length += 1 + turnText(turn).length;
    if (length < chars) continue;
    const text = turn.text.slice(0, Math.max(0, turn.text.length - (length - chars)));
    return { turns: [...turns.slice(0, index), withText(turn, text)] };
  }
  return { turns };
}

function startsWith(log: Transcript, { hash, chars }: LogFacts): boolean {
  return sha256(transcriptText(startOf(log, chars))) === hash;
}

/** A run folder's copy of a log. One that 0.1.0 stored is masked again, by today's rules. */
function keptLog(folder: string, { hash }: LogFacts, options: Options): Transcript | undefined {
  const log = readKeptLog(folder, hash);
  return log && !log.hasStandIns ? maskAnew(log, options) : log;
}

/** 0.1.0 masked less, so its hash of a log can differ from today's. This is the log of that format nearest in size. */
function likeliestLog(facts: LogFacts, logs: readonly SourceLog[]): SourceLog | undefined {
  const gap = (log: SourceLog): number => Math.abs(log.facts.chars - facts.chars);
  return logs
    .filter((log) => log.facts.format === facts.format && log.facts.chars >= (1 - SIZE_TOLERANCE) * facts.chars)
    .sort((a, b) => gap(a) - gap(b))[0];
}

/** Whether a command's logs are those of a stored run, later states of them, or others. Only a 0.1.0 run is `unsure`. */
export function compareLogs(
  folder: string,
  { protocol, migrated }: Manifest,
  { logs, options }: RunInputs,
): 'same' | 'grown' | 'unsure' | 'other' {
  const stored = protocol.transcripts.map((facts) => {
    const kept = migrated && keptLog(folder, facts, options);
    const text = kept && transcriptText(kept);
    return text === undefined ? facts : { ...facts, hash: sha256(text), chars: text.length };
  });
  if (hashJson(stored.map(({ hash }) => hash)) === hashJson(logs.map(({ facts }) => facts.hash))) return 'same';
  if (stored.some((facts) => logs.some((log) => startsWith(log.read(), facts)))) return 'grown';
  const paths = readKeptOptions(folder)?.transcript;
  const isSamePath = hashJson([paths]) === hashJson([logPaths(options)]);
  if (!migrated) return isSamePath ? 'grown' : 'other';
  const growths = stored.map((facts) => (likeliestLog(facts, logs)?.facts.chars ?? 0) / facts.chars).filter(Boolean);
  if (paths ? !isSamePath : growths.length === 0) return 'other';
  return growths.length > 0 && growths.every((growth) => growth > 1 + SIZE_TOLERANCE) ? 'grown' : 'unsure';
}

/** A stored run's logs: each from the folder's own copy, or else from a file in the options that starts with it. */
export async function recoverLogs(
  folder: string,
  { protocol, migrated }: Manifest,
  options: Options,
): Promise<SourceLog[]> {
  const kept = protocol.transcripts.map((facts) => keptLog(folder, facts, options));
  const paths = kept.includes(undefined) ? [options.transcript ?? []].flat() : [];
  const named = await loadLogs({ ...options, transcript: paths.filter((path) => path === '-' || existsSync(path)) });
  return protocol.transcripts.map((facts, index): SourceLog => {
    const copy = kept[index];
    if (copy) return { facts, read: () => copy, warnings: [] };
    const exact = named.find((log) => startsWith(log.read(), facts));
    const found = exact ?? (migrated && likeliestLog(facts, named));
    if (!found) {
      const read = (): never => {
        throw new InputError(
          `${folder} cannot go on without a ${facts.format} log of ${whole(facts.chars)} characters. Name it with --transcript; it may have grown since.`,
        );
      };
      return { facts, read, isMissing: true, warnings: [] };
    }
    named.splice(named.indexOf(found), 1);
    const log = startOf(found.read(), facts.chars);
    const doubt = `${found.name} is taken for the log that ${folder} began on. That cannot be checked, since more is masked today.`;
    return { facts, read: () => log, warnings: exact ? [] : [doubt] };
  });
}
