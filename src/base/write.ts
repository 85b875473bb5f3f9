import { randomBytes } from 'node:crypto';
import { closeSync, fchmodSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, errorMessage, InputError, StorageError } from './errors.js';

// Nearly all that pxrecall writes quotes a log or a reply about one, so every file is its owner's alone.
const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

type Data = string | Uint8Array | Iterable<string>;

const BAD_PATH_CODES = ['ENOTDIR', 'EEXIST', 'EISDIR', 'EACCES', 'EPERM', 'EROFS', 'ENAMETOOLONG', 'ENOENT'];

/** Runs a write, and turns its failure into an error that says what to do. */
export function storing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const cause = `Cannot write ${path} (${errorMessage(error)}).`;
    if (BAD_PATH_CODES.includes(errorCode(error) ?? '')) throw new InputError(`${cause} Choose another folder.`);
    throw new StorageError(
      `${cause} Free some space, then run the same command again: it pays only for what is missing.`,
    );
  }
}

/** Makes a folder and any missing parents. Those that exist keep their permissions. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Opens a file for writing. It is private afterwards, whatever the umask is and whatever mode it had. */
export function openPrivately(path: string, flags: 'w' | 'a+'): number {
  const descriptor = openSync(path, flags, PRIVATE_FILE);
  try {
    fchmodSync(descriptor, PRIVATE_FILE);
  } catch {
    // Only a file's owner can change its mode, and some file systems have none.
  }
  return descriptor;
}

/** Writes a file in place. With `sync`, it returns once the disk has the file. */
export function writePrivately(path: string, data: Data, { sync = false }: { sync?: boolean } = {}): void {
  const descriptor = openPrivately(path, 'w');
  try {
    const pieces = typeof data === 'string' || data instanceof Uint8Array ? [data] : data;
    for (const piece of pieces) writeFileSync(descriptor, piece);
    if (sync) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * A reader sees the old file or the new one, never a part. write-file-atomic cannot promise that: on a full disk it
 * takes a short write for a whole one.
 */
export function writeAtomically(path: string, data: Data): void {
  const draft = `${path}.${process.pid}.part`;
  storing(path, () => {
    makePrivateFolder(dirname(path));
    try {
      writePrivately(draft, data, { sync: true });
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  });
}

/** Reserves disk space, and returns a function that frees it. The bytes are random, since a disk may compress. */
export function reserveRoom(path: string, bytes: number): () => void {
  const release = (): void => rmSync(path, { force: true });
  storing(path, () => {
    try {
      writePrivately(path, randomBytes(bytes));
    } catch (error) {
      release();
      // A limit on the size of one file does not mean that the disk is full.
      if (errorCode(error) !== 'EFBIG') throw error;
    }
  });
  return release;
}
