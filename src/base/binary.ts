import { InputError } from './errors.js';

/** Control codes that no terminal uses, and characters with no meaning. Random bytes decode to 5% of these, or more. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
const NOT_TEXT = /[\x01-\x06\x10-\x19\x1c-\x1f\p{Surrogate}\p{Unassigned}]/gu;

/** Word and Excel files are ZIP archives too. */
const ZIP = 'PK\x03\x04';

/** The text, unless it was decoded from an image, an archive or the like. */
export function refuseBinary(text: string, name: string): string {
  const start = text.slice(0, 8192).replaceAll('\0', '');
  if (!start.startsWith(ZIP) && (start.match(NOT_TEXT)?.length ?? 0) <= start.length * 0.02) return text;
  throw new InputError(`${name} is a binary file, not text. Unpack it, or export it as text.`);
}
