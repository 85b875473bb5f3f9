import { closeSync, openSync, readSync } from 'node:fs';
import { decodeLogChunks } from '../../base/decode.js';
import { InputError } from '../../base/errors.js';
import { MEGABYTE } from '../../base/files.js';
import { type DetectedLog, formatOf, skipWarnings } from '../detect.js';
import { RecordSplitter } from '../records.js';

const CHUNK_BYTES = MEGABYTE;
/** Each holds a few values at least, and a real turn has a few thousand. */
const MAX_HELD_RECORDS = 1_000_000;

export interface PartOptions {
  /** Used in errors. */
  name: string;
  /** The most that is held at once. */
  maxMegabytes: number;
  chunkBytes?: number;
}

/**
 * A file's records a part at a time, so that a bill needs little memory however large the log is. Each part has the
 * warnings so far. It gives no part unless the file opens with records of a format that can be cut.
 */
export function* readParts(path: string, options: PartOptions): Generator<DetectedLog> {
  const { name, maxMegabytes, chunkBytes = CHUNK_BYTES } = options;
  const splitter = new RecordSplitter(name);
  let log: DetectedLog | undefined;
  let text = '';
  let heldChars = 0;
  for (const chunk of decodeLogChunks(readChunks(path, chunkBytes))) {
    // A brace at the start of a line opens a record, even where records are pretty-printed.
    const end = chunk.lastIndexOf('\n{') + 1;
    heldChars += chunk.length;
    if (heldChars > maxMegabytes * MEGABYTE || (log?.records.length ?? 0) > MAX_HELD_RECORDS) {
      throw new InputError(`${name} has a single turn larger than the limit of ${maxMegabytes} MB. Give a part of it.`);
    }
    if (end === 0) {
      if (!log && !/^\{/m.test(text.slice(0, chunkBytes) || chunk)) return;
      text += chunk;
      continue;
    }
    const records = [...(log?.records ?? []), ...splitter.split((text + chunk.slice(0, end)).replaceAll('\0', ''))];
    text = chunk.slice(end);
    const format = log?.format ?? formatOf(records);
    if (!format?.cut) return;
    const { done, rest = records } = format.cut(records) ?? {};
    log = { format, records: rest, warnings: [] };
    if (!done) continue;
    heldChars = text.length;
    yield { ...log, records: done };
  }
  if (!log) return;
  const records = [...log.records, ...splitter.split(text.replaceAll('\0', ''))];
  yield { format: log.format, records, warnings: skipWarnings(splitter) };
}

function* readChunks(path: string, size: number): Generator<Buffer> {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(size);
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}
