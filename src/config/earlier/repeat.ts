import { shellCommand } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { listFolder } from '../../base/files.js';
import { hashJson } from '../../base/hash.js';
import type { Options } from '../../core/options.js';
import type { Protocol } from '../../core/protocol.js';
import { readKeptOptions } from '../../journal/inputs.js';
import type { Ledger } from '../../journal/ledger.js';
import { readManifest, readRun } from '../../journal/read.js';
import type { Manifest } from '../../journal/records.js';
import { changedKeys } from '../../journal/write.js';
import { METHODS } from '../../methods/methods.js';
import type { Setup } from '../../run/setup.js';
import { totalSpending } from '../../scoring/spending.js';
import { liveFlags } from '../../wording/next-step.js';
import { unversionedCode } from '../own-parts.js';
import type { RunInputs } from '../setup.js';
import { compareLogs } from './logs.js';
import { continueRun } from './resume.js';

export const RUNS_FOLDER = 'runs';

/** The run's folder, where the user named it. With several models, `out` holds a folder for each. */
export function namedFolder({ out, models }: Options): string | undefined {
  return models === undefined ? out : undefined;
}

interface NewRun {
  inputs: RunInputs;
  setup: Setup;
}

/**
 * How a stored run matches the command that is being run.
 * - `same`: it has the same protocol hash.
 * - `older`: it is the same run, which 0.1.0 began under another hash.
 * - `grown`: the same command began it, but the log has changed since.
 * - `unsure`: 0.1.0 began it, and stored too little to tell whether it is the same run.
 */
type FolderMatch = 'same' | 'older' | 'grown' | 'unsure';

interface EarlierRun {
  folder: string;
  match: FolderMatch;
  ledger: Ledger;
}

function matchRun(folder: string, held: Manifest, { inputs, setup }: NewRun, given: Options): FolderMatch | undefined {
  const { protocol, protocolHash, shards } = setup.manifest;
  if (held.protocol.model.id !== protocol.model.id || hashJson([held.shards]) !== hashJson([shards])) return undefined;
  if (held.protocolHash === protocolHash) return 'same';
  // The hash of a questions task covers its log, so it changes whenever the log grows. The logs are compared below.
  const hasSameTask = held.protocol.task.name === protocol.task.name && held.protocol.task.ask === protocol.task.ask;
  const changed = changedKeys(held.protocol, protocol).filter(
    (key) => key !== 'task' || !hasSameTask || protocol.task.name !== 'questions',
  );
  // These can differ between releases although the user typed the same command.
  const isOurDefault = (key: keyof Protocol): boolean =>
    ['fingerprints', 'variant', 'promptHash'].includes(key) ||
    (key === 'page' && !given.page) ||
    (key === 'model' && typeof inputs.options.model === 'string');
  // 0.1.0 hashed or defaulted these in another way, so a difference proves nothing unless the user set the key.
  const isIncomparable = (key: keyof Protocol): boolean =>
    !!held.migrated?.unlike.includes(key) && !(key in given && !given.target);
  const userChanges = changed.filter((key) => key !== 'transcripts' && !(held.migrated && isOurDefault(key)));
  if (!userChanges.every(isIncomparable)) return undefined;

  const logs = compareLogs(folder, held, inputs);
  if (logs === 'other') return undefined;
  if (!held.migrated) return logs === 'same' ? undefined : 'grown';
  if (logs === 'grown') return logs;
  const hasSameCorpus = held.protocol.task.corpusHash === protocol.task.corpusHash;
  return logs === 'same' && userChanges.length === 0 && hasSameCorpus ? 'older' : 'unsure';
}

/** The runs that the same command may have begun: the one in `--out`, or else any in the folder of runs. */
function findEarlierRuns(run: NewRun, given: Options): EarlierRun[] {
  const named = namedFolder(given);
  return (named === undefined ? listFolder(given.out ?? RUNS_FOLDER) : [named]).flatMap((folder) => {
    let held: Manifest;
    try {
      held = readManifest(folder);
    } catch {
      // Not a run folder. If it is this run's own, opening it says what is wrong.
      return [];
    }
    const match = held.live || named ? matchRun(folder, held, run, given) : undefined;
    // An exact match is resumed when its folder is opened, so its journal is not read twice.
    if (!match || (match === 'same' && unversionedCode(run.inputs.options).length === 0)) return [];
    return [{ folder, match, ledger: readRun(folder) }];
  });
}

function isFinished({ ledger }: EarlierRun): boolean {
  return METHODS[ledger.manifest.protocol.command].judge([ledger], undefined).isComplete;
}

/** The command that finishes a run. It repeats the inputs of `given` that the folder did not keep. */
function resumeCommand({ folder, ledger }: EarlierRun, { flags = {}, task }: Options): string {
  const { protocol = [], transcript = [], baseUrl = [], packet = [], command = [] } = flags;
  const corpus = typeof task === 'object' && 'corpus' in task && task.corpus ? ['--corpus', task.corpus] : [];
  const protocolFlag = protocol.flatMap((file) => ['--protocol', file]);
  const inputs = [protocolFlag, transcript, corpus, baseUrl, packet, command].flat();
  const { left = null } = METHODS[ledger.manifest.protocol.command].judge([ledger], undefined);
  const live = Object.values(liveFlags(totalSpending([ledger], left))).flat();
  return shellCommand(['pxrecall', 'resume', folder, ...live, ...(readKeptOptions(folder) ? [] : inputs)]);
}

/** Throws where a command would pay again for what an earlier one began, or reuse replies that may be stale. */
function assertMayStart(earlier: readonly EarlierRun[], unversioned: readonly string[], given: Options): void {
  const paid = earlier.filter(({ ledger }) => ledger.holdsPaidWork);
  if (paid.length === 0) return;
  // A command with several models is unfinished while any of them is, even one that was not yet asked.
  const unfinished = (given.models ? earlier : paid).filter((run) => !isFinished(run));
  const where = ([run]: readonly EarlierRun[]): string | undefined => run?.folder;
  const refuse = (runs: readonly EarlierRun[], cause: string, otherwise = ''): never => {
    const commands = runs.map((run) => `\n  ${resumeCommand(run, given)}`);
    throw new InputError(
      `${cause} To start afresh, name a new folder with --out.${otherwise} To go on, paying only for what is missing:${commands.join('')}`,
    );
  };
  const unsure = paid.filter(({ match }) => match === 'unsure');
  if (unsure.length > 0) refuse(unsure, `${where(unsure)} may hold this very run, as an earlier release made it.`);
  const grown = unfinished.filter(({ match }) => match === 'grown');
  if (grown.length > 0) refuse(grown, `The log has changed since the unfinished run in ${where(grown)} began.`);
  const stale = (namedFolder(given) ? paid : unfinished).filter(({ match }) => match !== 'grown');
  if (unversioned.length > 0 && stale.length > 0) {
    const way = ` To let the same command reuse replies, give ${unversioned.join(', and ')}.`;
    refuse(stale, `${where(stale)} holds replies from code of yours that may have changed since.`, way);
  }
}

/** The first of `folder`, `folder-2` and so on that holds nothing that was paid for. */
function freeFolder(folder: string, earlier: readonly EarlierRun[]): string {
  const taken = new Set(earlier.flatMap((run) => (run.ledger.holdsPaidWork ? run.folder : [])));
  let free = folder;
  for (let number = 2; taken.has(free); number++) free = `${folder}-${number}`;
  return free;
}

/** Keeps a repeated command from paying twice: each model's run goes on in its earlier folder, or is refused, or starts. */
export async function payOnlyOnce(runs: readonly NewRun[], given: Options): Promise<Setup[]> {
  const earlier = runs.map((run) => findEarlierRuns(run, given));
  const unversioned = runs.slice(0, 1).flatMap(({ inputs }) => unversionedCode(inputs.options));
  if (given.live) assertMayStart(earlier.flat(), unversioned, given);
  // 0.1.0 made a model's folder only when its turn came, so a missing one means that the command was cut short.
  const isCutShort = ({ ledger }: EarlierRun): boolean =>
    !!ledger.manifest.migrated &&
    ledger.holdsPaidWork &&
    !ledger.manifest.flags?.model &&
    earlier.some((own) => own.length === 0);
  return Promise.all(
    runs.map(({ inputs, setup }, index) => {
      const own = earlier[index] ?? [];
      if (unversioned.length > 0 && !namedFolder(given)) return { ...setup, folder: freeFolder(setup.folder, own) };
      const older = own.find((run) => run.match === 'older' || isCutShort(run));
      return older ? continueRun(older.folder, older.ledger, inputs.options) : setup;
    }),
  );
}
