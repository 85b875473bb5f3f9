/** Whether a cut at this offset would split a surrogate pair. */
export function splitsCharacter(text: string, at: number): boolean {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff;
}

/** At most `most` characters, the last of them an ellipsis when some were cut. */
export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, Math.max(0, most - 1)).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Splits on white space, so that a long list of words can be written as one string. */
export function wordList(list: string): readonly string[] {
  return list.trim().split(/\s+/);
}

const ESC = '\x1b';

/**
 * Matches only complete sequences, within one line. Logs cut output anywhere, and a looser pattern would remove the
 * text after a broken sequence or a stray ESC too.
 */
const ANSI_SEQUENCE = new RegExp(
  [
    String.raw`${ESC}\[[0-?]*(?:[!"$']?[@-~]| q)`,
    String.raw`\x9b[0-9;]*m`,
    String.raw`${ESC}\][^\x07\x9c${ESC}\r\n]*(?:[\x07\x9c]|${ESC}\\)`,
    String.raw`${ESC}[PX^_k][^${ESC}\r\n]*${ESC}\\`,
    String.raw`${ESC}(?:[()*+][0-2AB]|[=>]|[78](?!\d)|[cDEHM](?![a-z\d]))`,
  ].join('|'),
  'g',
);

/** Text with no byte-order mark or ANSI sequence, and with line feeds only. */
export function plainText(text: string): string {
  return text.replaceAll('\uFEFF', '').replace(ANSI_SEQUENCE, '').replace(/\r\n?/g, '\n');
}

/** Text as every arm sees it: plain, with no half of a surrogate pair, and in NFC. */
export function cleanText(text: string): string {
  const plain = plainText(text);
  if (!/[\u0300-\uFFFF]/.test(plain)) return plain;
  // Normalising takes quadratic time in a run of combining marks, so very long runs are normalised in pieces.
  return plain
    .replace(/\p{Surrogate}/gu, '\uFFFD')
    .split(/(\p{Mark}{64})/u)
    .map((piece) => piece.normalize('NFC'))
    .join('');
}
