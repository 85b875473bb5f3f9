import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { InputError } from './errors.js';

const SAMPLE_BYTES = 65_536;

/** By their first bytes, in hex. UTF-32 comes first because its mark begins like that of UTF-16. */
const BYTE_ORDER_MARKS = [
  ['fffe0000', 'utf32-le'],
  ['0000feff', 'utf32-be'],
  ['fffe', 'utf16-le'],
  ['feff', 'utf16-be'],
  ['efbbbf', 'utf8'],
] as const;

const BINARY_KINDS = [
  ['1f8b', 'gzip; unpack it first'],
  ['28b52ffd', 'zstd; unpack it first'],
  ['504b0304', 'a zip archive or an Office document; unpack it, or save it as text'],
  ['53514c69746520666f726d6174203300', 'an SQLite database; export from it first'],
  ['255044462d', 'a PDF; save it as text'],
  ['89504e47', 'a PNG image'],
  ['ffd8ff', 'a JPEG image'],
] as const;

/** The text of a file, however it was saved. `name` is used in errors. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const head = buffer.toString('hex', 0, 16);
  const kind = BINARY_KINDS.find(([magic]) => head.startsWith(magic))?.[1];
  if (kind) throw new InputError(`${name} is a binary file, not text (${kind}).`);

  const sample = buffer.subarray(0, SAMPLE_BYTES);
  const encoding = BYTE_ORDER_MARKS.find(([mark]) => head.startsWith(mark))?.[1] ?? unmarkedUtf16(sample);
  const isCleanUtf8 = !sample.includes(0) && isUtf8(buffer);
  if (!isCleanUtf8 && looksBinary(iconv.decode(sample, encoding ?? 'latin1'))) {
    throw new InputError(`${name} is a binary file, not text.`);
  }
  return withoutPadding(encoding ? iconv.decode(buffer, encoding) : decodeBytes(buffer));
}

/** Spaces, digits and line breaks put a zero in one half of a UTF-16 unit, in text of any script. */
function unmarkedUtf16(sample: Buffer): 'utf16-le' | 'utf16-be' | undefined {
  let little = 0;
  let big = 0;
  for (let at = 0; at + 1 < sample.length; at += 2) {
    if (sample[at] !== 0 && sample[at + 1] === 0) little++;
    if (sample[at] === 0 && sample[at + 1] !== 0) big++;
  }
  const most = Math.max(little, big);
  const units = sample.length / 2;
  // Valid UTF-8 with a few zeros is more likely to be just that.
  const isEnough = most >= 2 && most >= units / (isUtf8(sample) ? 8 : 50);
  if (!isEnough || Math.min(little, big) > most / 3) return undefined;
  const encoding = little > big ? 'utf16-le' : 'utf16-be';
  const text = iconv.decode(sample, encoding);
  const oddities = text.match(/[\p{Surrogate}\p{Unassigned}]/gu)?.length ?? 0;
  return oddities <= 1 + units / 1000 && /[\n -~]/.test(text) ? encoding : undefined;
}

/** Text has next to no control characters besides a terminal's own. A run of NULs, as a crash leaves, counts once. */
function looksBinary(sample: string): boolean {
  const text = sample.replace(/\0+/g, '\0');
  let controls = 0;
  for (const char of text) if (char < '\x07' || (char > '\r' && char < ' ' && char !== '\x1b')) controls++;
  return text === '\0' || (controls > 1 && controls > text.length / 50);
}

/** UTF-8, unless most of what lies outside ASCII is invalid in it: one bad byte must not garble all the rest. */
function decodeBytes(buffer: Buffer): string {
  const text = buffer.toString('utf8');
  if (isUtf8(buffer)) return text;
  let balance = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f) balance += code === 0xfffd ? -1 : 1;
  }
  // Ending two or three bytes into a character is the mark of a cut, not of another encoding.
  if (/(?:[\xe0-\xf4]|[\xf0-\xf4][\x80-\xbf])[\x80-\xbf]$/.test(buffer.subarray(-3).toString('latin1'))) balance++;
  // Node 20's own decoder reads Windows-1252 as Latin-1.
  return balance >= 0 ? text : iconv.decode(buffer, 'windows-1252');
}

/** Drops the NULs that a crash leaves at the end of a file, and the Ctrl-Z with which DOS tools close one. */
function withoutPadding(text: string): string {
  let end = text.length;
  while (end > 0 && '\0\x1a'.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
