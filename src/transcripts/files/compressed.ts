import { gunzipSync } from 'node:zlib';
import { InputError } from '../../base/errors.js';
import { MEGABYTE } from '../../base/files.js';

const GZIP = /^1f8b08/;
/** A frame, or the skippable one with which `pzstd` starts. */
const ZSTD = /^(?:28b52ffd|5.2a4d18)/;

/** The zstd decoder reports damage only by giving nothing, for ever. A sound file gives nothing once for each empty frame. */
const MAX_EMPTY_CHUNKS = 100;

/** What a zstd or gzip file holds, and any other bytes as they are. `name` is used in errors. */
export async function decompress(bytes: Buffer, name: string, maxMegabytes: number): Promise<Buffer> {
  const start = bytes.toString('hex', 0, 4);
  const maxOutputLength = maxMegabytes * MEGABYTE;
  const decoder = ZSTD.test(start) ? new (await import('zstddec/stream')).ZSTDDecoder() : undefined;
  await decoder?.init();
  try {
    if (decoder) return joinChunks(decoder.decodeStreaming([bytes]), maxOutputLength);
    return GZIP.test(start) ? gunzipSync(bytes, { maxOutputLength }) : bytes;
  } catch (error) {
    throw new InputError(
      error instanceof RangeError
        ? `${name} unpacks to more than the limit of ${maxMegabytes} MB.`
        : `${name} is compressed, and is cut short or damaged. Copy it again.`,
    );
  }
}

function joinChunks(chunks: Iterable<Uint8Array>, maxBytes: number): Buffer {
  const kept: Uint8Array[] = [];
  let size = 0;
  let empty = 0;
  for (const chunk of chunks) {
    kept.push(chunk);
    size += chunk.length;
    empty = chunk.length === 0 ? empty + 1 : 0;
    if (size > maxBytes) throw new RangeError('too large');
    if (empty > MAX_EMPTY_CHUNKS) throw new Error('damaged');
  }
  return Buffer.concat(kept);
}
