import { type BigIntStats, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../base/errors.js';
import { listSessions, storeAt } from './opencode-store.js';

/** A file, or a session in a store. Times are in milliseconds. */
export interface ListedLog {
  path: string;
  /** What orders logs, so that one comes before any that copied it. */
  time: number;
  /** No request in it is newer, if its agent wrote it. */
  changedAt: number;
}

const IGNORED_FOLDERS = new Set(['.git', 'node_modules']);

/** Files that add nothing to another in their folder, and how that one is named. */
const COVERED_BY: readonly (readonly [RegExp, string])[] = [
  // Codex has both forms while it compresses or resumes a rollout, and writes to the plain one.
  [/(rollout-[^\\/]*\.jsonl)\.zst$/, '$1'],
  [/-(?:wal|shm|journal)$/, ''],
  [/(?<![^\\/])(?:ui_messages|task_metadata)\.json$/, 'api_conversation_history.json'],
  [/(?<![^\\/])task_metadata\.json$/, 'ui_messages.json'],
];

function tryStat(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return path !== '-' && tryStat(path)?.isDirectory() === true;
}

export function isEmptyFile(path: string): boolean {
  return tryStat(path)?.size === 0n;
}

/** The same for every path and link that leads to one file, folder or stored session. */
function identity(path: string): string {
  const stats = path === '-' ? undefined : tryStat(path);
  // Some network drives do not number their files.
  if (stats) return stats.ino > 0 ? `${stats.dev}/${stats.ino}` : realpathSync(path);
  const { store, id } = storeAt(path) ?? {};
  return store === undefined ? path : `${identity(store)}#${id}`;
}

/**
 * The files below a folder, in an order that no locale or file system changes. What cannot be opened is listed too, so
 * that reading it reports why; pipes and devices, which could block for ever, are not.
 */
export function listFiles(folder: string, visited: Set<string> = new Set()): string[] {
  if (visited.has(identity(folder))) return [];
  visited.add(identity(folder));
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

/** The logs in some files, each once and under the first path that leads to it. A store gives its sessions. */
export function listLogs<File extends { path: string }>(files: readonly File[]): (File & ListedLog)[] {
  const listed = new Set(files.map(({ path }) => identity(path)));
  const isCovered = ({ path }: File): boolean =>
    COVERED_BY.some(([name, other]) => name.test(path) && listed.has(identity(path.replace(name, other))));
  const seen = new Set<string>();
  return files
    .flatMap((file) => (isCovered(file) ? [] : logsIn(file.path).map((log) => ({ ...file, ...log }))))
    .filter(({ path }) => seen.size < seen.add(identity(path)).size);
}

function logsIn(path: string): ListedLog[] {
  const stored = storeAt(path);
  try {
    const sessions = stored && stored.id === undefined ? listSessions(path) : [];
    const logs = sessions.map((each) => ({ path: each.path, time: each.createdAt, changedAt: each.lastMessageAt }));
    if (logs.length > 0) return logs;
  } catch (error) {
    // Reading the file will report why.
    if (!(error instanceof InputError)) throw error;
  }
  const time = Number(tryStat(path)?.mtimeNs ?? Date.now() * 1e6) / 1e6;
  return [{ path, time, changedAt: time }];
}
