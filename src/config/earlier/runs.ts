import { resolve } from 'node:path';
import { shellCommand } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { listFolder } from '../../base/files.js';
import { hashJson } from '../../base/hash.js';
import type { Options } from '../../core/options.js';
import type { Protocol } from '../../core/protocol.js';
import { readKeptOptions } from '../../journal/inputs.js';
import { readManifest, readRun } from '../../journal/read.js';
import type { Manifest } from '../../journal/records.js';
import { METHODS } from '../../methods/methods.js';
import type { Setup } from '../../run/setup.js';
import { MASK } from '../../transcripts/mask/mask.js';
import { earlierState, type LogFacts, logPaths, type SourceLog } from '../logs.js';

export const RUNS_FOLDER = 'runs';
const SIZE_TOLERANCE = 0.05;

export interface EarlierRun {
  folder: string;
  manifest: Manifest;
}

/** The runs of this method and model that the same command could have begun: the one in `--out`, or else its neighbours. */
export function findEarlierRuns(command: Protocol['command'], modelId: string, { out, models }: Options): EarlierRun[] {
  const parent = out ?? RUNS_FOLDER;
  const folders = out !== undefined && models === undefined ? [out] : listFolder(parent);
  return folders.flatMap((one) => {
    try {
      const manifest = readManifest(one);
      const { protocol } = manifest;
      return protocol.command === command && protocol.model.id === modelId ? [{ folder: one, manifest }] : [];
    } catch {
      // Not a run folder. If it is this run's own, opening it says what is wrong.
      return [];
    }
  });
}

export function holdsSetup({ folder, manifest }: EarlierRun, setup: Setup): boolean {
  return resolve(folder) === resolve(setup.folder) && manifest.protocolHash === setup.manifest.protocolHash;
}

/** Format 1 did not record when a run began. */
export function isFormat1({ startedAt }: Manifest): boolean {
  return startedAt === undefined;
}

function differsOnlyInLogs(one: Manifest, other: Manifest): boolean {
  // The hash of a questions file covers the log that its questions are about.
  const [a, b] = [one, other].map(({ protocol, shards }) =>
    hashJson({ ...protocol, shards, transcripts: [], task: protocol.task.name }),
  );
  return a === b && hashJson(one.protocol.transcripts) !== hashJson(other.protocol.transcripts);
}

/**
 * Format 1 kept only the hash of a log's text, and masked other things, so a log that has not changed may no longer
 * match. One of its format is taken for it when it is nearly as long, or is longer and has something masked.
 */
function mayBeReadAnotherWay(earlier: LogFacts, { facts, read }: SourceLog): boolean {
  const ratio = facts.chars / earlier.chars;
  if (facts.format !== earlier.format || ratio < 1 - SIZE_TOLERANCE) return false;
  return ratio <= 1 + SIZE_TOLERANCE || read().turns.some(({ text }) => text.includes(MASK));
}

/** An agent may still be writing its log, and the same command must not then pay for the same run twice. */
export function assertNoneUnfinished(
  earlier: readonly EarlierRun[],
  wanted: readonly Manifest[],
  given: Options,
  logs: readonly SourceLog[],
): void {
  for (const { folder, manifest } of earlier) {
    if (!wanted.some((one) => differsOnlyInLogs(manifest, one))) continue;
    const kept = readKeptOptions(folder);
    const matchesSome = (test: (facts: LogFacts, log: SourceLog) => unknown): boolean =>
      manifest.protocol.transcripts.some((facts) => logs.some((log) => test(facts, log)));
    const isSameLog =
      hashJson([kept?.transcript]) === hashJson([logPaths(given)]) ||
      matchesSome((facts, log) => earlierState(log.read(), facts));
    const ledger = isSameLog || (isFormat1(manifest) && matchesSome(mayBeReadAnotherWay)) ? readRun(folder) : undefined;
    // The models before this one may have used up the limit that they share, and would be paid for again.
    const isPaidFor = ledger?.holdsPaidWork || (given.models && ledger?.stoppedAtLimit);
    if (!ledger || !isPaidFor || METHODS[manifest.protocol.command].judge([ledger], undefined).isComplete) continue;
    const cause = isSameLog
      ? `The log has changed since the unfinished run in ${folder} began`
      : `The unfinished run in ${folder} may be of this log, which an earlier release read or masked in another way`;
    throw new InputError(
      `${cause}, so this command would start and pay for a new one. ` +
        `To go on with that run: ${shellCommand(['pxrecall', 'resume', folder, '--live'])}. To start afresh, name a new folder with --out.`,
    );
  }
}
