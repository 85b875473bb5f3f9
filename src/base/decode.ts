import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import iconv from 'iconv-lite';
import { InputError } from './errors.js';

// Loaded on first use, so that commands which read no file start sooner.
const load = createRequire(import.meta.url);

// Left to choose among all that it knows, the detector takes some Windows-1252 logs for other code pages.
const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'cp1252'];

/** The detector reads this far past the first byte outside ASCII, however late that is. Later damage cannot sway it. */
const EVIDENCE_BYTES = 1024;

/** The text of a file, however it was saved. `name` is used in errors. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const { chardet }: typeof import('jschardet') = load('jschardet');
  // The detector stops short of NUL padding, which would look like UTF-16.
  const unpadded = bytes.findLastIndex(Boolean) + 1 || 1;
  const maxBytes = Math.min(bytes.findIndex((byte) => byte > 0x7f) + EVIDENCE_BYTES, unpadded);
  const { encoding, mimeType } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes });
  // The detector also calls it binary when text has many colour codes or NULs, or starts with "BM" as a bitmap does.
  if (encoding === null && !isUtf8(bytes)) {
    throw new InputError(`${name} is a binary file (${mimeType}), not text. Unpack it, or export it as text.`);
  }
  // iconv finds the byte order itself. The detector gets it wrong on JSON with few spaces.
  return withoutPadding(iconv.decode(bytes, encoding?.replace(/-[lb]e$/, '') ?? 'utf-8'));
}

/** Drops the NULs that a crash leaves at the end of a file, and the Ctrl-Z with which DOS tools close one. */
function withoutPadding(text: string): string {
  let end = text.length;
  while (end > 0 && '\0\x1a'.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
