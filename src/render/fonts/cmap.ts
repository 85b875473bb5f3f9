import { brotliDecompressSync, inflateSync } from 'node:zlib';
import { codePointRange } from './face.js';

const MAX_TABLE_BYTES = 256 * 1024 * 1024;

/** How to find the `cmap` table, by a font file's first four bytes. */
const CONTAINERS: Record<string, (file: Buffer) => Buffer> = {
  '\0\x01\0\0': (file) => sfntCmap(file, 0),
  true: (file) => sfntCmap(file, 0),
  OTTO: (file) => sfntCmap(file, 0),
  ttcf: (file) => sfntCmap(file, file.readUInt32BE(12)),
  wOFF: woffCmap,
  wOF2: woff2Cmap,
};

/** How to list a subtable's characters, by its format. */
const SUBTABLES: Record<number, (table: Buffer) => Iterable<number>> = { 4: segmentCodePoints, 12: groupCodePoints };

export function isOutlineFont(file: Buffer): boolean {
  return Object.hasOwn(CONTAINERS, file.toString('latin1', 0, 4));
}

/**
 * The characters that a TrueType, OpenType or WOFF file has. Canvas does not tell: it borrows a missing glyph from the
 * machine's own fonts, or draws a box. Throws when the file is damaged.
 */
export function mappedCodePoints(file: Buffer): Set<number> {
  const cmap = CONTAINERS[file.toString('latin1', 0, 4)]?.(file);
  if (cmap === undefined) throw new Error('its format is unknown');
  const mapped = new Set<number>();
  for (const record of records(4, 8, cmap.readUInt16BE(2))) {
    const [platform, encoding] = [cmap.readUInt16BE(record), cmap.readUInt16BE(record + 2)];
    const isUnicode = platform === 0 || (platform === 3 && (encoding === 1 || encoding === 10));
    if (!isUnicode) continue;
    const table = cmap.subarray(cmap.readUInt32BE(record + 4));
    for (const codePoint of SUBTABLES[table.readUInt16BE(0)]?.(table) ?? []) mapped.add(codePoint);
  }
  return mapped;
}

function* records(start: number, size: number, count: number): Generator<number> {
  for (let index = 0; index < count; index++) yield start + index * size;
}

function cmapRecord(file: Buffer, offsets: Iterable<number>): number {
  for (const offset of offsets) if (file.toString('latin1', offset, offset + 4) === 'cmap') return offset;
  throw new Error('it has no character map');
}

function sfntCmap(file: Buffer, start: number): Buffer {
  const tables = [...records(start + 12, 16, file.readUInt16BE(start + 4))];
  if (tables.some((table) => file.readUInt32BE(table + 8) + file.readUInt32BE(table + 12) > file.length)) {
    throw new Error('it is cut short');
  }
  return file.subarray(file.readUInt32BE(cmapRecord(file, tables) + 8));
}

function woffCmap(file: Buffer): Buffer {
  const record = cmapRecord(file, records(44, 20, file.readUInt16BE(12)));
  const [start, stored] = [file.readUInt32BE(record + 4), file.readUInt32BE(record + 8)];
  const table = file.subarray(start, start + stored);
  return stored < file.readUInt32BE(record + 12) ? inflateSync(table, { maxOutputLength: MAX_TABLE_BYTES }) : table;
}

/** WOFF2 names common tables by number, and holds all tables end to end in one Brotli stream. */
function woff2Cmap(file: Buffer): Buffer {
  const [cmap, glyf, loca, spelledOut] = [0, 10, 11, 63];
  let cursor = 48;
  const readLength = (): number => {
    let length = 0;
    do length = length * 128 + (file.readUInt8(cursor) & 0x7f);
    while (file.readUInt8(cursor++) & 0x80);
    return length;
  };
  let cmapStart: number | undefined;
  let start = 0;
  for (let left = file.readUInt16BE(12); left > 0; left--) {
    const flags = file.readUInt8(cursor++);
    const [table, transform] = [flags & 0x3f, flags >> 6];
    if (table === spelledOut) cursor += 4;
    if (table === cmap) cmapStart = start;
    const original = readLength();
    const isTransformed = transform !== (table === glyf || table === loca ? 3 : 0);
    start += isTransformed ? readLength() : original;
  }
  if (cmapStart === undefined) throw new Error('it has no character map');
  const stream = file.subarray(cursor, cursor + file.readUInt32BE(20));
  return brotliDecompressSync(stream, { maxOutputLength: MAX_TABLE_BYTES }).subarray(cmapStart);
}

function* segmentCodePoints(table: Buffer): Generator<number> {
  const arrayBytes = table.readUInt16BE(6);
  let next = 0;
  for (const segment of records(14, 2, arrayBytes / 2)) {
    const field = (array: number): number => segment + 2 + array * arrayBytes;
    const [first, last] = [table.readUInt16BE(field(1)), Math.min(table.readUInt16BE(segment), 0xfffe)];
    const [delta, listOffset] = [table.readUInt16BE(field(2)), table.readUInt16BE(field(3))];
    for (const codePoint of codePointRange(Math.max(first, next), last)) {
      const listed = listOffset === 0 ? codePoint : table.readUInt16BE(field(3) + listOffset + 2 * (codePoint - first));
      if (listed !== 0 && ((listed + delta) & 0xffff) !== 0) yield codePoint;
    }
    next = Math.max(next, last + 1);
  }
}

function* groupCodePoints(table: Buffer): Generator<number> {
  let next = 0;
  for (const group of records(16, 12, table.readUInt32BE(12))) {
    const startsAtMissingGlyph = table.readUInt32BE(group + 8) === 0;
    const first = table.readUInt32BE(group) + (startsAtMissingGlyph ? 1 : 0);
    const last = Math.min(table.readUInt32BE(group + 4), 0x10ffff);
    yield* codePointRange(Math.max(first, next), last);
    next = Math.max(next, last + 1);
  }
}
