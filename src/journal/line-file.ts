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

/** PowerShell saves files so, with a byte order mark. */
export function isUtf16Or32([first]: Uint8Array): boolean {
  return first === 0xff || first === 0xfe;
}

/** A file of JSON lines that only grows. */
export class LineFile {
  readonly #descriptor: number;
  /** Lines that a full disk refused. They go out with the next write, so that a paid reply is not dropped. */
  #unwritten = '';
  #syncing: Promise<void> = Promise.resolve();
  #nextSync: Promise<void> | undefined;

  constructor(readonly path: string) {
    this.#descriptor = storing(path, () => openSync(path, 'a+'));
    const first = Buffer.alloc(1);
    readSync(this.#descriptor, first, 0, 1, 0);
    if (!isUtf16Or32(first)) return;
    // Lines appended in another encoding could never be read.
    this.close();
    writeAtomically(path, decodeText(readFileSync(path), path));
    this.#descriptor = storing(path, () => openSync(path, 'a+'));
  }

  /** Returns once the system has the line, so that it survives the death of this process. */
  append(value: unknown): void {
    this.#unwritten += `${JSON.stringify(value)}\n`;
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

  /** Writes the lines that an earlier write could not. */
  flush(): void {
    if (this.#unwritten === '') return;
    storing(this.path, () => {
      const { size } = fstatSync(this.#descriptor);
      try {
        writeFileSync(this.#descriptor, (this.#endsMidLine(size) ? '\n' : '') + this.#unwritten);
      } catch (error) {
        this.#truncate(size);
        throw error;
      }
      this.#unwritten = '';
    });
  }

  #endsMidLine(size: number): boolean {
    const last = Buffer.alloc(1);
    return size > 0 && readSync(this.#descriptor, last, 0, 1, size - 1) === 1 && last[0] !== 0x0a;
  }

  #truncate(size: number): void {
    try {
      ftruncateSync(this.#descriptor, size);
    } catch {
      // Windows cannot shorten a file that is open for appending. The torn line is skipped when it is read.
    }
  }
}
