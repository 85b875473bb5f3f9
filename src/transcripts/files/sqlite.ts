import { copyFileSync, existsSync, mkdtempSync, realpathSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';
import { errorMessage, InputError } from '../../base/errors.js';
import { fileStart, printablePath } from '../../base/files.js';
import type { JsonObject } from '../json.js';

export type Query = (sql: string, ...values: string[]) => JsonObject[];

export const SQLITE_HEADER = 'SQLite format 3\0';

const WAL_HEADER_BYTES = 32;
const MAX_ATTEMPTS = 10;
const IDLE_MS = 1000;

/** Opening copies the write-ahead log, so a database stays open while its sessions are read one by one. */
let latest: { state: string; database: Database; closer: NodeJS.Timeout } | undefined;

export function isSqlite(path: string): boolean {
  return fileStart(path, SQLITE_HEADER.length) === SQLITE_HEADER;
}

/**
 * Reads a database that another program may be writing, with what that has not yet moved from its write-ahead log. No
 * lock is taken, so if the program moves pages meanwhile, `read` is called again.
 */
export function readDatabase<T>(path: string, read: (query: Query) => T): T {
  const file = realpathSync(path);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const checkpoint = lastCheckpoint(file);
    try {
      const database = open(file, [file, checkpoint, lastWrite(`${file}-wal`)].join());
      const result = read((sql, ...values) => database.all(sql, values));
      if (lastCheckpoint(file) === checkpoint) return result;
    } catch (error) {
      if (lastCheckpoint(file) !== checkpoint) continue;
      if (error instanceof InputError) throw error;
      throw new InputError(`The database ${printablePath(path)} cannot be read: ${errorMessage(error)}.`);
    }
  }
  throw new InputError(`The database ${printablePath(path)} kept changing while it was read. Try again.`);
}

function lastWrite(file: string): string {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return `${stats?.mtimeNs}/${stats?.size}`;
}

/** Changes when pages move into the database, and when the log starts afresh. A log that only grows leaves it as it is. */
function lastCheckpoint(file: string): string {
  return lastWrite(file) + fileStart(`${file}-wal`, WAL_HEADER_BYTES);
}

function open(file: string, state: string): Database {
  if (latest?.state !== state) {
    close();
    latest = { state, database: openAside(file), closer: setTimeout(close, IDLE_MS).unref() };
  }
  latest.closer.refresh();
  return latest.database;
}

function close(): void {
  clearTimeout(latest?.closer);
  latest?.database.close();
  latest = undefined;
}

/** Even to read, SQLite makes files beside a database. So it gets a link to it in a folder of ours, and a copy of the log. */
function openAside(file: string): Database {
  const sqlite: typeof import('node-sqlite3-wasm') = createRequire(import.meta.url)('node-sqlite3-wasm');
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-'));
  const aside = join(folder, 'store');
  let database: Database | undefined;
  try {
    // Windows lets few users make a link.
    (process.platform === 'win32' ? copyFileSync : symlinkSync)(file, aside);
    if (existsSync(`${file}-wal`)) copyFileSync(`${file}-wal`, `${aside}-wal`);
    database = new sqlite.Database(aside, { readOnly: true });
    // In this mode the log needs no shared memory, and the first query opens every file for good.
    database.exec('PRAGMA locking_mode = EXCLUSIVE; SELECT count(*) FROM sqlite_schema');
    return database;
  } catch (error) {
    database?.close();
    throw error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
