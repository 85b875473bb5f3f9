import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/errors.js';
import { MEGABYTE, printablePath, readUserFile } from '../base/files.js';
import type { DetectedLog } from './detect.js';
import { type BilledLog, buildTranscript, buildUsage, type LoadedTranscript, parseLog } from './parse.js';
import type { Scope } from './scope.js';

export type { LoadedTranscript, Scope };

export interface LoadOptions {
  /** `all` by default. */
  scope?: Scope;
}

export interface LogUsage extends BilledLog {
  /** The path as it was given, or `-`. */
  source: string;
  /** Throws if the scope holds no messages. It keeps the parsed file alive, so hold on to `requests` alone. */
  transcript(scope?: Scope): LoadedTranscript;
}

export type RunLog = LoadedTranscript & Pick<LogUsage, 'requests'>;

const SCOPES: readonly Scope[] = ['all', 'live', 'replaced'];
const STANDARD_INPUT = '-';
const MAX_MEGABYTES = 400;
const MAX_FOLDER_CHARS = 500_000_000;
const MAX_SKIPS_LISTED = 5;
const IGNORED_FOLDERS = new Set(['.git', 'node_modules']);
const TEXT_LOG = /\.(?:txt|md|markdown|log)$/i;

/** Reads one log, or standard input for `-`. */
export async function loadTranscript(path: string, { scope = 'all' }: LoadOptions = {}): Promise<LoadedTranscript> {
  if (!SCOPES.includes(scope)) throw new InputError(`There is no scope "${scope}". Choose from ${SCOPES.join(', ')}.`);
  return { source: path, ...buildTranscript(await readLog(path), displayName(path), scope) };
}

/** Reads what each request in one log was billed. No text is built until `transcript` is called. */
export async function loadUsage(path: string): Promise<LogUsage> {
  const log = await readLog(path);
  return {
    source: path,
    ...buildUsage(log, path),
    transcript: (scope = 'all') => ({ source: path, ...buildTranscript(log, displayName(path), scope) }),
  };
}

function displayName(path: string): string {
  return path === STANDARD_INPUT ? 'Standard input' : printablePath(path);
}

async function readLog(path: string): Promise<DetectedLog> {
  const bytes = path === STANDARD_INPUT ? await readStandardInput() : readUserFile(path, 'log', MAX_MEGABYTES);
  return parseLog(bytes, displayName(path));
}

/** Both from one reading, since a pipe cannot be read twice. */
async function loadRunLog(path: string, { scope }: LoadOptions): Promise<RunLog> {
  const { transcript, requests } = await loadUsage(path);
  return { ...transcript(scope), requests };
}

/** Reads files, folders and `-`. A file that is reached twice is read once. */
export async function loadTranscripts(paths: readonly string[], options: LoadOptions = {}): Promise<RunLog[]> {
  const logs = new Map<string, RunLog>();
  for (const path of new Set(paths)) {
    const isFolder = path !== STANDARD_INPUT && tryStat(path)?.isDirectory();
    for (const log of isFolder ? await loadFolder(path, options) : [await loadRunLog(path, options)]) {
      const realPath = resolveLinks(log.source);
      const earlier = logs.get(realPath);
      logs.set(
        realPath,
        earlier ? { ...earlier, warnings: [...new Set([...earlier.warnings, ...log.warnings])] } : log,
      );
    }
  }
  return [...logs.values()];
}

async function readStandardInput(): Promise<Buffer> {
  if (process.stdin.isTTY) throw new InputError('Standard input is a terminal. Pipe a log in, or name a file.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * MEGABYTE) {
      throw new InputError(`Standard input is larger than the limit of ${MAX_MEGABYTES} MB.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Agents keep notes and settings beside their logs, so text files count only in a folder that has no other log. */
async function loadFolder(folder: string, options: LoadOptions): Promise<RunLog[]> {
  const structured: RunLog[] = [];
  const texts: RunLog[] = [];
  const reasons: string[] = [];
  const notALog = (path: string): string => `${printablePath(path)} is not an agent log.`;
  let chars = 0;
  for (const path of listFiles(folder)) {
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
        `The logs in ${printablePath(folder)} pass the limit of ${MAX_FOLDER_CHARS} characters. Name a smaller folder.`,
      );
    }
  }
  if (structured.length > 0) for (const { source } of texts) reasons.push(notALog(source));
  const logs = structured.length > 0 ? structured : texts;
  const skips = reasons.slice(0, MAX_SKIPS_LISTED).map((reason) => `Skipped a file: ${reason}`);
  if (reasons.length > skips.length) skips.push(`Skipped ${reasons.length - skips.length} more.`);
  if (!logs[0]) {
    throw new InputError([`The folder ${printablePath(folder)} holds no log to read.`, ...skips].join('\n'));
  }
  logs[0].warnings.push(...skips);
  return logs;
}

function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The path with its links resolved, or as it is if it cannot be opened. */
function resolveLinks(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/**
 * The files below a folder, in an order that no locale or file system changes. What cannot be opened is listed too, so
 * that reading it reports why; pipes and devices, which could block for ever, are not.
 */
export function listFiles(folder: string, visited: Set<string> = new Set()): string[] {
  const realPath = resolveLinks(folder);
  if (visited.has(realPath)) return [];
  visited.add(realPath);
  let names: string[];
  try {
    names = readdirSync(folder).sort();
  } catch {
    return [folder];
  }
  return names.flatMap((name) => {
    const path = join(folder, name);
    const stats = tryStat(path);
    if (stats?.isDirectory()) return IGNORED_FOLDERS.has(name) ? [] : listFiles(path, visited);
    return stats === undefined || stats.isFile() ? [path] : [];
  });
}
