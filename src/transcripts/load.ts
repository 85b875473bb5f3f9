import { InputError } from '../base/errors.js';
import { MEGABYTE, printablePath, readUserFile } from '../base/files.js';
import { filesBelow, identityOf, isFolder } from './folder.js';
import { type LoadedTranscript, parseLog } from './parse.js';
import type { Scope } from './scope.js';

export type { LoadedTranscript, Scope };

export interface LoadOptions {
  /** `all` by default. */
  scope?: Scope;
}

const SCOPES: readonly Scope[] = ['all', 'live', 'replaced'];
const STANDARD_INPUT = '-';
const MAX_MEGABYTES = 400;
const MAX_FOLDER_CHARS = 500_000_000;
const MAX_SKIPS_LISTED = 5;
const TEXT_LOG = /\.(?:txt|md|markdown|log)$/i;

/** Reads one log, or standard input for `-`. */
export async function loadTranscript(path: string, { scope = 'all' }: LoadOptions = {}): Promise<LoadedTranscript> {
  if (!SCOPES.includes(scope)) throw new InputError(`There is no scope "${scope}". Choose from ${SCOPES.join(', ')}.`);
  if (path === STANDARD_INPUT) return { source: path, ...parseLog(await readStandardInput(), 'Standard input', scope) };
  return { source: path, ...parseLog(readUserFile(path, 'log', MAX_MEGABYTES), printablePath(path), scope) };
}

/** Reads files, folders and `-`. A file that is reached twice is read once. */
export async function loadTranscripts(
  paths: readonly string[],
  options: LoadOptions = {},
): Promise<LoadedTranscript[]> {
  const logs = new Map<string, LoadedTranscript>();
  for (const path of new Set(paths)) {
    const isTree = path !== STANDARD_INPUT && isFolder(path);
    for (const log of isTree ? await loadFolder(path, options) : [await loadTranscript(path, options)]) {
      const identity = identityOf(log.source);
      const earlier = logs.get(identity);
      logs.set(
        identity,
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
async function loadFolder(folder: string, options: LoadOptions): Promise<LoadedTranscript[]> {
  const structured: LoadedTranscript[] = [];
  const texts: LoadedTranscript[] = [];
  const reasons: string[] = [];
  const notALog = (path: string): string => `${printablePath(path)} is not an agent log.`;
  let chars = 0;
  for (const path of filesBelow(folder)) {
    try {
      const log = await loadTranscript(path, options);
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
