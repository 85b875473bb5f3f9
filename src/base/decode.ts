import { analyse, type Match } from 'chardet';
import iconv from 'iconv-lite';
import { refuseBinary } from './binary.js';

const isUnicode = ({ name }: Match): boolean => name.startsWith('UTF');

/** Text that a person saved, perhaps from Excel. `name` is used in errors. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const matches = analyse(bytes.subarray(0, 65_536));
  // chardet ranks Latin-1 above UTF-8 with one accent, and scores 10 for any encoding that a single word could be in.
  const best = matches.find(isUnicode) ?? matches.find(({ confidence }) => confidence > 10);
  return refuseBinary(iconv.decode(bytes, best?.name ?? 'windows-1252'), name);
}

/** Agents write Unicode, so a byte that does not fit is damage, and no sign of another encoding. */
function logEncoding(bytes: Uint8Array): string {
  return analyse(bytes.subarray(0, 32)).find(isUnicode)?.name ?? 'utf-8';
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
