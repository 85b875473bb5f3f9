import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import { refuseBinary } from './binary.js';

/** The form of Unicode that fits some bytes best. Of legacy encodings, a short file says too little to choose one. */
function unicodeOf(bytes: Uint8Array): string | undefined {
  return analyse(bytes).find(({ name }) => name.startsWith('UTF'))?.name;
}

/** Text that a person saved, perhaps from Excel. `name` is used in errors. */
export function decodeText(bytes: Uint8Array, name: string): string {
  return refuseBinary(iconv.decode(bytes, unicodeOf(bytes.subarray(0, 65_536)) ?? 'windows-1252'), name);
}

/** Agents write Unicode, so a byte that does not fit is damage, and no sign of another encoding. */
function logEncoding(bytes: Uint8Array): string {
  return unicodeOf(bytes.subarray(0, 64)) ?? 'utf-8';
}

export function decodeLog(bytes: Uint8Array): string {
  return iconv.decode(bytes, logEncoding(bytes));
}

export function* decodeLogChunks(chunks: Iterable<Buffer>): Generator<string> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  for (const chunk of chunks) {
    decoder ??= iconv.getDecoder(logEncoding(chunk));
    yield decoder.write(chunk);
  }
}
