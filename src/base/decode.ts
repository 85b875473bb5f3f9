import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import { refuseBinary } from './binary.js';

/** In the form of Unicode that fits the first bytes best, and in `otherwise` if none does. */
function decode(bytes: Uint8Array, sampleBytes: number, otherwise: string): string {
  const unicode = analyse(bytes.subarray(0, sampleBytes)).find(({ name }) => name.startsWith('UTF'));
  return iconv.decode(bytes, unicode?.name ?? otherwise);
}

/** Text that a person saved, perhaps from Excel. `name` is used in errors. */
export function decodeText(bytes: Uint8Array, name: string): string {
  return refuseBinary(decode(bytes, 65_536, 'windows-1252'), name);
}

/** Agents write Unicode, so a byte that does not fit is damage, and no sign of another encoding. */
export function decodeLog(bytes: Uint8Array): string {
  return decode(bytes, 256, 'utf-8');
}
