import {
  closeSync,
  fdatasync,
  fstatSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { promisify } from 'node:util';
import { decodeText } from '../base/decode.js';

import { storing, writeAtomically } from '../base/write.js';

/** Whether a file was saved again as UTF-16 or UTF-32, as PowerShell does. */
export function isWide([first]: Uint8Array): boolean {
  return first === 0xff || first === 0xfe;
}

/** A file of JSON lines that only grows. */
export class LineFile {
  readonly #descriptor: number;
  /** Lines that a full disk refused. They go out with the next write, so that a paid reply gets every chance. */
  #backlog = '';
  #syncing: Promise<void> = Promise.resolve();
  #nextSync: Promise<void> | undefined;

  constructor(readonly path: string) {
    this.#descriptor = storing(path, () => openSync(path, 'a+'));
    const first = Buffer.alloc(1);
    readSync(this.#descriptor, first, 0, 1, 0);
    if (!isWide(first)) return;
    // Lines appended in another encoding could never be read.
    this.close();
    writeAtomically(path, decodeText(readFileSync(path), path));
    this.#descriptor = storing(path, () => openSync(path, 'a+'));
  }

  /** Returns once the system has the line, so that it survives the death of this process. */
  append(value: unknown): void {
    this.#backlog += `${JSON.stringify(value)}\n`;
    this.flush();
  }

  /** Resolves once the disk has every line. Callers that come while it is busy share the next round. */
  sync(): Promise<void> {
    this.#nextSync ??= this.#syncing.then(() => {
      this.#nextSync = undefined;
      // Some file systems cannot sync, which is no reason to stop a run.
      this.#syncing = promisify(fdatasync)(this.#descriptor).catch(() => undefined);
      return this.#syncing;
    });
    return this.#nextSync;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  /** Writes the lines that are still owed. */
  flush(): void {
    if (this.#backlog === '') return;
    storing(this.path, () => {
      const { size } = fstatSync(this.#descriptor);
      try {
        writeFileSync(this.#descriptor, (this.#endsMidLine(size) ? '\n' : '') + this.#backlog);
      } catch (error) {
        this.#cutBackTo(size);
        throw error;
      }
      this.#backlog = '';
    });
  }

  #endsMidLine(size: number): boolean {
    const last = Buffer.alloc(1);
    return size > 0 && readSync(this.#descriptor, last, 0, 1, size - 1) === 1 && last[0] !== 0x0a;
  }

  #cutBackTo(size: number): void {
    try {
      ftruncateSync(this.#descriptor, size);
    } catch {
      // Windows cannot shorten a file that is open for appending. The torn line is skipped when it is read.
    }
  }
}
