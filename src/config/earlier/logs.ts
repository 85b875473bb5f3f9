import { existsSync } from 'node:fs';
import { whole } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { hashJson, sha256 } from '../../base/hash.js';
import type { Options } from '../../core/options.js';
import type { Transcript } from '../../core/transcript.js';
import { transcriptText, turnText, withText } from '../../core/transcript.js';
import { readKeptLog, readKeptOptions } from '../../journal/inputs.js';
import type { Manifest } from '../../journal/records.js';
import type { LogFacts, SourceLog } from '../logs.js';
import { loadLogs, logPaths, maskAnew } from '../logs.js';
import type { RunInputs } from '../setup.js';

// Masking changes a log's length by less than this.
const SIZE_TOLERANCE = 0.05;

/** The first turns of a log, up to this many characters. */
function startOf({ turns }: Transcript, chars: number): Transcript {
  let length = -1;
  for (const [index, turn] of turns.entries()) {
    length += 1 + turnText(turn).length;
    if (length < chars) continue;
    return {
      turns: [
        ...turns.slice(0, index),
        withText(turn, turn.text.slice(0, Math.max(0, turn.text.length - (length - chars)))),
      ],
    };
  }
  return { turns };
}

function startsWith(log: Transcript, { hash, chars }: LogFacts): boolean {
  return sha256(transcriptText(startOf(log, chars))) === hash;
}

/** A folder's copy of a log, as a run sends it today. */
function keptLog(folder: string, { hash }: LogFacts, options: Options): Transcript | undefined {
  const log = readKeptLog(folder, hash);
  return log && !log.hasStandIns ? maskAnew(log, options) : log;
}

/** The logs that may be one which an earlier release read, and masked in another way. The nearest in size comes first. */
function lookalikes(facts: LogFacts, logs: readonly SourceLog[]): SourceLog[] {
  const gap = (log: SourceLog): number => Math.abs(log.facts.chars - facts.chars);
  return logs
    .filter((log) => log.facts.format === facts.format && log.facts.chars >= (1 - SIZE_TOLERANCE) * facts.chars)
    .sort((a, b) => gap(a) - gap(b));
}

/** How a command's logs stand to those of a stored run. */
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
  const alike = stored.flatMap((facts) =>
    lookalikes(facts, logs)
      .slice(0, 1)
      .map((log) => log.facts.chars / facts.chars),
  );
  if (paths ? !isSamePath : alike.length === 0) return 'other';
  return alike.length > 0 && alike.every((ratio) => ratio > 1 + SIZE_TOLERANCE) ? 'grown' : 'unsure';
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
    const found = exact ?? (migrated && lookalikes(facts, named)[0]);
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
