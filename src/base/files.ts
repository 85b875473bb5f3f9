import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from './decode.js';
import { errorCode, InputError } from './errors.js';

export const MEGABYTE = 1024 * 1024;

const READ_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EACCES: 'cannot be read: permission denied',
  EPERM: 'cannot be read: permission denied',
  EBUSY: 'cannot be read: another program has locked it',
  ELOOP: 'cannot be read: its links form a loop',
  ENAMETOOLONG: 'cannot be read: the name is too long for a path',
};

/** A path that is safe to print: a file's name can hold control characters. */
export function printablePath(path: string): string {
  return (path.length > 500 ? `${path.slice(0, 500)}...` : path).replace(/\p{Control}/gu, '?');
}

/** The bytes of a file that the user named. `what` says what it should be, such as "protocol". */
export function readUserFile(path: string, what: string, maxMegabytes: number): Buffer {
  const failure = (problem: string): InputError => new InputError(`The ${what} ${printablePath(path)} ${problem}.`);
  const limit = maxMegabytes * MEGABYTE;
  const tooLarge = `is larger than the limit of ${maxMegabytes} MB`;
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw failure('is a folder, not a file');
    if (stats.size > limit) throw failure(tooLarge);
    const bytes = stats.isFile() ? readFileSync(path) : readPipe(path, limit);
    if (bytes === undefined) throw failure(tooLarge);
    return bytes;
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    throw failure(READ_FAILURES[code] ?? `cannot be read (${code})`);
  }
}

/** A pipe, as from a shell's `<(...)`, has no known size. Undefined when it exceeds the limit. */
function readPipe(path: string, limit: number): Buffer | undefined {
  const descriptor = openSync(path, 'r');
  try {
    const scratch = Buffer.alloc(MEGABYTE);
    const chunks: Buffer[] = [];
    for (let size = 0; size <= limit; ) {
      const length = readSync(descriptor, scratch);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(scratch.subarray(0, length)));
      size += length;
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** A file's first bytes, a character each. Nothing for a pipe, which they would be taken from, or what cannot be read. */
export function fileStart(path: string, length: number): string {
  try {
    if (!statSync(path).isFile()) return '';
    const descriptor = openSync(path, 'r');
    try {
      const start = Buffer.alloc(length);
      return start.toString('latin1', 0, readSync(descriptor, start));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return '';
  }
}

/** The decoded text of a file that the user named; an empty file is an error. */
export function readUserText(path: string, what: string, maxMegabytes: number): string {
  const text = decodeText(readUserFile(path, what, maxMegabytes), printablePath(path));
  if (!/\S/.test(text)) throw new InputError(`The ${what} ${printablePath(path)} is empty.`);
  return text;
}

/** The paths of a folder's entries. Nothing for a file, or a folder that is missing or closed to us. */
export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
