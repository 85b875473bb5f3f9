import { constants, crc32, deflateSync, inflateSync, type ZlibOptions } from 'node:zlib';
import { sha256 } from '../base/hash.js';
import type { Size } from '../core/client.js';

/** An 8-bit image laid out as PNG stores it: each row is a zero byte (no filter), then its pixels. */
export interface Scanlines extends Size {
  format: 'grey' | 'rgb' | 'indexed';
  bytes: Uint8Array;
  /** Red, green and blue for each index. */
  palette?: Uint8Array;
}

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');

const FORMATS: Record<Scanlines['format'], { colorType: number; deflate: ZlibOptions }> = {
  // Text on paper is runs of one byte, which run-length matching packs far faster than a full search.
  grey: { colorType: 0, deflate: { strategy: constants.Z_RLE, chunkSize: 128 * 1024 } },
  rgb: { colorType: 2, deflate: { level: 4 } },
  indexed: { colorType: 3, deflate: { level: 3 } },
};

export function encodePng({ width, height, format, bytes, palette }: Scanlines): Uint8Array {
  const { colorType, deflate } = FORMATS[format];
  return Buffer.concat([
    SIGNATURE,
    ...chunk('IHDR', Buffer.concat([uint32(width), uint32(height), Buffer.of(8, colorType, 0, 0, 0)])),
    ...(palette === undefined ? [] : chunk('PLTE', palette)),
    ...chunk('IDAT', deflateSync(bytes, deflate)),
    ...chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** The same for files that hold the same pixels, though zlib packs them differently on another processor. */
export function hashPixels(png: Uint8Array): string {
  const file = Buffer.from(png.buffer, png.byteOffset, png.byteLength);
  const chunks: { type: string; data: Buffer }[] = [];
  for (let at = SIGNATURE.length; at < file.length; at += 12 + file.readUInt32BE(at)) {
    chunks.push({
      type: file.toString('latin1', at + 4, at + 8),
      data: file.subarray(at + 8, at + 8 + file.readUInt32BE(at)),
    });
  }
  const dataOf = (type: string): Buffer =>
    Buffer.concat(chunks.flatMap((one) => (one.type === type ? [one.data] : [])));
  return sha256(Buffer.concat([dataOf('IHDR'), dataOf('PLTE'), inflateSync(dataOf('IDAT'))]));
}

function chunk(type: string, data: Uint8Array): Uint8Array[] {
  // zlib answers an empty buffer with its initial value, not with the running checksum.
  const checksum = data.length === 0 ? crc32(type) : crc32(data, crc32(type));
  return [uint32(data.length), Buffer.from(type), data, uint32(checksum)];
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
