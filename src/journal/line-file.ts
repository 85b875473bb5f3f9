import {
  closeSync,
  existsSync,
  fdatasync,
  fstatSync,
  ftruncateSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { promisify } from 'node:util';
import { openPrivately, storing, writeAtomically, writePrivately } from '../base/write.js';

function open(path: string): { descriptor: number; inode: number; size: number } {
  return storing(path, () => {
    const descriptor = openPrivately(path, 'a+');
    const { ino, size } = statSync(path);
    return { descriptor, inode: ino, size };
  });
}

function toLine(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}

/** A file of JSON lines that only grows. */
export class LineFile {
  #file: { descriptor: number; inode: number; size: number };
  /** Lines that a full disk refused. They go out with the next write, so that a paid reply is not dropped. */
  #unwritten = '';
  #syncing: Promise<void> = Promise.resolve();
  #nextSync: Promise<void> | undefined;

  constructor(readonly path: string) {
    this.#file = open(path);
  }

  /** Whether another program has deleted, replaced or rewritten the file since it was opened. */
  get wasChanged(): boolean {
    const { descriptor, inode, size } = this.#file;
    return statSync(this.path, { throwIfNoEntry: false })?.ino !== inode || fstatSync(descriptor).size !== size;
  }

  /** Writes the file afresh. What stood in its place is kept beside it, under the name that this returns. */
  restore(records: Iterable<unknown>): string | undefined {
    const copy = existsSync(this.path) ? `${this.path}.${Date.now()}.replaced` : undefined;
    if (copy) storing(copy, () => writePrivately(copy, readFileSync(this.path)));
    writeAtomically(this.path, Array.from(records, toLine));
    const stale = this.#file.descriptor;
    this.#file = open(this.path);
    this.#unwritten = '';
    closeSync(stale);
    return copy;
  }

  /** Returns once the system has the line, so that it survives the death of this process. */
  append(value: unknown): void {
    this.#unwritten += toLine(value);
    this.flush();
  }

  /** Resolves once the disk has every line. Callers that come while it is busy share the next round. */
  sync(): Promise<void> {
    this.#nextSync ??= this.#syncing.then(() => {
      this.#nextSync = undefined;
      // Some file systems cannot sync, which is no reason to stop a run.
      this.#syncing = promisify(fdatasync)(this.#file.descriptor).catch(() => undefined);
      return this.#syncing;
    });
    return this.#nextSync;
  }

  close(): void {
    closeSync(this.#file.descriptor);
  }

  /** Writes the lines that an earlier write could not. */
  flush(): void {
    if (this.#unwritten === '') return;
    storing(this.path, () => {
      const { size } = fstatSync(this.#file.descriptor);
      const bytes = Buffer.from((this.#endsMidLine(size) ? '\n' : '') + this.#unwritten);
      try {
        writeFileSync(this.#file.descriptor, bytes);
      } catch (error) {
        this.#truncate(size);
        throw error;
      }
      this.#file.size += bytes.length;
      this.#unwritten = '';
    });
  }

  #endsMidLine(size: number): boolean {
    const last = Buffer.alloc(1);
    return size > 0 && readSync(this.#file.descriptor, last, 0, 1, size - 1) === 1 && last[0] !== 0x0a;
  }

  #truncate(size: number): void {
    try {
      ftruncateSync(this.#file.descriptor, size);
    } catch {
      // Windows cannot shorten a file that is open for appending. The torn line is skipped when it is read.
    }
  }
}
