import { randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, errorMessage, InputError, StorageError } from './errors.js';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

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

function writePieces(path: string, pieces: Iterable<string | Uint8Array>, mode?: number): void {
  const descriptor = openSync(path, 'w', mode);
  try {
    for (const piece of pieces) writeFileSync(descriptor, piece);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * A reader sees the old file or the new one, never a part. write-file-atomic cannot promise that: on a full disk it
 * takes a short write for a whole one.
 */
export function writeAtomically(path: string, data: string | Uint8Array | Iterable<string>, mode?: number): void {
  const draft = `${path}.${process.pid}.part`;
  storing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writePieces(draft, typeof data === 'string' || data instanceof Uint8Array ? [data] : data, mode);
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
      writeFileSync(path, randomBytes(bytes));
    } catch (error) {
      release();
      // A limit on the size of one file does not mean that the disk is full.
      if (errorCode(error) !== 'EFBIG') throw error;
    }
  });
  return release;
}
