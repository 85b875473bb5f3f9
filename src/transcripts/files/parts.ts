import { closeSync, openSync, readSync } from 'node:fs';
import { decodeLogChunks } from '../../base/decode.js';
import { InputError } from '../../base/errors.js';
import { MEGABYTE } from '../../base/files.js';
import { type DetectedLog, formatOf, skipWarnings } from '../detect.js';
import type { JsonObject } from '../json.js';
import type { Format } from '../message.js';
import { RecordSplitter } from '../records.js';

/** Strings this small stay in V8's young heap. Decoding a megabyte at a time takes over twice the CPU. */
const CHUNK_BYTES = 32_768;
const PART_CHARS = MEGABYTE / 2;
const FEW_RECORDS = 100;
const MOST_OPENING_PARTS = 32;
/** A real turn has a few thousand. */
const MAX_HELD_RECORDS = 1_000_000;

export interface PartOptions {
  /** Used in errors. */
  name: string;
  /** The most that is held at once. */
  maxMegabytes: number;
  partChars?: number;
}

/**
 * A file's records a part at a time, so that a bill needs little memory however large the log is. The last part has the
 * warnings. There is no part at all for a file that is not plainly a log, or is large and in a format with no `cut`.
 */
export function* readParts(path: string, options: PartOptions): Generator<DetectedLog> {
  const { name, maxMegabytes, partChars = PART_CHARS } = options;
  const splitter = new RecordSplitter(name);
  let format: Format | undefined;
  let records: JsonObject[] = [];
  let text = '';
  let heldChars = 0;
  let nextCut = partChars;
  const take = (piece: string): void => {
    for (const record of splitter.split(piece)) records.push(record);
  };
  for (const chunk of decodeLogChunks(readChunks(path, Math.min(CHUNK_BYTES, partChars)))) {
    // A brace at the start of a line opens a record, even where records are pretty-printed.
    const [start, end] = [chunk.indexOf('\n{') + 1, chunk.lastIndexOf('\n{') + 1];
    if (end > 0) {
      // Joining the whole chunk to what was left over would copy it.
      take(text + chunk.slice(0, start));
      take(chunk.slice(start, end));
    }
    text = end > 0 ? chunk.slice(end) : text + chunk;
    heldChars += chunk.length;
    if (heldChars > maxMegabytes * MEGABYTE || records.length > MAX_HELD_RECORDS) {
      throw new InputError(
        `${name} has a single turn larger than the limit of ${maxMegabytes} MB, or of ${MAX_HELD_RECORDS} records.`,
      );
    }
    if (heldChars < nextCut) continue;
    format ??= formatOf(records, splitter);
    // A log can open with one long record, such as a prompt with an image.
    const isOpening = !format && records.length < FEW_RECORDS && heldChars < MOST_OPENING_PARTS * partChars;
    if (!format?.cut && !isOpening) return;
    const cut = format?.cut?.(records);
    nextCut = cut ? partChars : heldChars + partChars;
    if (!format || !cut) continue;
    [records, heldChars] = [cut.rest, 0];
    yield { format, records: cut.done, warnings: [] };
  }
  take(text);
  format ??= formatOf(records, splitter);
  if (format) yield { format, records, warnings: skipWarnings(splitter) };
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
