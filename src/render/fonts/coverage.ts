import type { Size } from '../../core/client.js';
import { codePointRange, VISIBLE_ASCII } from './face.js';
import type { FontLibrary } from './fonts.js';
import type { Font } from './glyph.js';

export interface LookAlike {
  pair: [string, string];
  /** How many pixels differ. A grey pixel counts by how much it differs. */
  pixels: number;
}

export interface FontReport {
  name: string;
  cell: Size;
  /** For a page under `pages` that has a size of its own. */
  size?: Size;
  /** Characters drawn with a real glyph, fallbacks included. */
  glyphs: number;
  /** By script or block, the share of its characters drawn with a real glyph. */
  coverage: Record<string, number>;
  /** The closest pairs among ASCII letters and digits, closest first. */
  lookAlikes: LookAlike[];
}

/** The first and last code point of each block. */
const BLOCKS: Record<string, [number, number]> = {
  ASCII: [0x21, 0x7e],
  'Latin-1': [0xa1, 0xff],
  'Latin Extended-A': [0x100, 0x17f],
  Greek: [0x386, 0x3ce],
  Cyrillic: [0x400, 0x45f],
  Arrows: [0x2190, 0x21ff],
  'Box drawing': [0x2500, 0x259f],
  Kana: [0x3041, 0x30ff],
  Han: [0x4e00, 0x9fff],
  Hangul: [0xac00, 0xd7a3],
  Emoji: [0x1f300, 0x1f64f],
};

const UNASSIGNED_OR_INVISIBLE = /\p{C}/u;
/** Pairs that tie with the last of these are listed too. */
const LISTED_PAIRS = 8;

export async function describeFonts(library: FontLibrary): Promise<FontReport[]> {
  const blocks = Object.entries(BLOCKS).map(([block, range]) => ({
    block,
    members: codePointRange(...range).filter((member) => !UNASSIGNED_OR_INVISIBLE.test(String.fromCodePoint(member))),
  }));
  const fonts = await Promise.all(library.names.map((name) => library.load(name)));
  return fonts.map((font) => {
    const drawn = font.codePoints();
    const shares = blocks.map(({ block, members }) => [
      block,
      members.filter((member) => drawn.has(member)).length / members.length,
    ]);
    const coverage = Object.fromEntries(shares);
    const size = library.find(font.name)?.size;
    return { name: font.name, cell: font.cell, size, glyphs: drawn.size, coverage, lookAlikes: lookAlikesOf(font) };
  });
}

function lookAlikesOf(font: Font): LookAlike[] {
  const characters = String.fromCodePoint(...VISIBLE_ASCII).match(/[\da-z]/gi) ?? [];
  const inkOf = (character: string): Uint8Array => font.glyph(character.charCodeAt(0))?.ink ?? new Uint8Array();
  const pairs = characters
    .flatMap((first, index) =>
      characters.slice(index + 1).map((second): LookAlike => {
        const other = inkOf(second);
        const difference = inkOf(first).reduce((sum, ink, pixel) => sum + Math.abs(ink - (other[pixel] ?? 0)), 0);
        return { pair: [first, second], pixels: Math.round(difference / 25.5) / 10 };
      }),
    )
    .sort((a, b) => a.pixels - b.pixels);
  const limit = pairs[LISTED_PAIRS - 1]?.pixels ?? 0;
  return pairs.filter(({ pixels }) => pixels <= limit);
}
