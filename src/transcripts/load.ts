import { InputError } from '../base/errors.js';
import { printablePath } from '../base/files.js';
import { type BilledLog, billLog } from './bill/bill.js';
import { isFolder, listFiles, listLogs } from './files/list.js';
import { displayName, readLog, readLogInParts } from './files/read.js';
import { buildTranscript, type LoadedTranscript } from './parse.js';
import type { Scope } from './scope.js';

export type { BilledLog, LoadedTranscript, Scope };

export interface LoadOptions {
  /** `all` by default. */
  scope?: Scope;
}

export type RunLog = LoadedTranscript &
  Pick<BilledLog, 'requests' | 'sample'> & {
    /** On the first log: why files beside the logs were left out. */
    skipped?: string[];
  };

const SCOPES: readonly Scope[] = ['all', 'live', 'replaced'];
const MAX_FOLDER_CHARS = 500_000_000;
const MAX_SKIPS_LISTED = 5;
const TEXT_LOG = /\.(?:txt|md|markdown|log)$/i;

/** Reads one log, or standard input for `-`. A store's sessions come one after another. */
export async function loadTranscript(path: string, { scope = 'all' }: LoadOptions = {}): Promise<LoadedTranscript> {
  if (!SCOPES.includes(scope)) throw new InputError(`There is no scope "${scope}". Choose from ${SCOPES.join(', ')}.`);
  return { source: path, ...buildTranscript(await readLog(path), displayName(path), scope) };
}

/** Reads what each request in one log was billed, and keeps none of its text but a sample. */
export async function loadUsage(path: string): Promise<BilledLog> {
  return billLog(await readLogInParts(path), path);
}

/** A log's transcript and its bill from one reading, since a pipe cannot be read twice. */
async function loadRunLog(path: string, { scope = 'all' }: LoadOptions): Promise<RunLog> {
  const log = await readLog(path);
  const { requests, sample } = billLog([log], path);
  return { source: path, ...buildTranscript(log, displayName(path), scope), requests, sample };
}

/** Reads files, folders, stores and `-`. A log that is reached twice is given once, and each stored session is a log. */
export async function loadTranscripts(paths: readonly string[], options: LoadOptions = {}): Promise<RunLog[]> {
  const loaded: RunLog[][] = [];
  const skips: string[] = [];
  for (const path of new Set(paths)) {
    const files = isFolder(path) ? listFiles(path) : [path];
    const inside = listLogs(files.map((file) => ({ path: file }))).map((log) => log.path);
    loaded.push(inside[0] === path ? [await loadRunLog(path, options)] : await loadAll(path, inside, options, skips));
  }
  const logs = listLogs(loaded.flat().map((log) => ({ path: log.source, log }))).map(({ log }) => log);
  if (logs[0]) logs[0].skipped = skips;
  return logs;
}

/**
 * The logs in a folder or a store. Why others were skipped is added to `skips`. Agents keep notes and settings beside
 * their logs, so text files count only in a folder that has no other log.
 */
async function loadAll(holder: string, paths: string[], options: LoadOptions, skips: string[]): Promise<RunLog[]> {
  const title = `The ${isFolder(holder) ? 'folder' : 'store'} ${printablePath(holder)}`;
  const structured: RunLog[] = [];
  const texts: RunLog[] = [];
  const reasons: string[] = [];
  const notALog = (path: string): string => `${printablePath(path)} is not an agent log.`;
  let chars = 0;
  for (const path of paths) {
    try {
      const log = await loadRunLog(path, options);
      if (log.format === 'text' && !TEXT_LOG.test(path)) throw new InputError(notALog(path));
      (log.format === 'text' ? texts : structured).push(log);
      for (const { text } of log.turns) chars += text.length;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reasons.push(error.message);
    }
    if (chars > MAX_FOLDER_CHARS) {
      throw new InputError(
        `${title} holds more than the limit of ${MAX_FOLDER_CHARS} characters. Name some of its logs, such as ${printablePath(path)}.`,
      );
    }
  }
  if (structured.length > 0) for (const { source } of texts) reasons.push(notALog(source));
  const logs = structured.length > 0 ? structured : texts;
  const listed = reasons.slice(0, MAX_SKIPS_LISTED).map((reason) => `Skipped a file: ${reason}`);
  if (reasons.length > listed.length) listed.push(`Skipped ${reasons.length - listed.length} more.`);
  if (logs.length === 0) throw new InputError([`${title} holds no log to read.`, ...listed].join('\n  '));
  skips.push(...listed);
  return logs;
}
