import { memoised } from '../../base/collections.js';
import type { Font, Glyph } from '../fonts/glyph.js';
import { escapeFor } from '../layout.js';

/** What one cell shows: a glyph, or one part of a wide glyph. */
export interface Tile {
  glyph: Glyph;
  part: number;
}

/** How a character is drawn. */
export interface CharacterTiles {
  tiles: number[];
  /** It is written as `[U+XXXX]`, which may break across rows. */
  escaped: boolean;
}

/** Numbers the tiles that one text uses. A visible ASCII character's number is its code. */
export interface TileSet {
  tiles: readonly (Tile | undefined)[];
  tilesFor(codePoint: number): CharacterTiles;
  /** The character as an escape, whether or not the font has it. */
  escape(codePoint: number): CharacterTiles;
}

export const SPACE = 0x20;
export const LAST_ASCII = 0x7e;

/** A glyph wider than `columns` is escaped. */
export function createTileSet(font: Font, columns: number): TileSet {
  const tiles = Array.from({ length: LAST_ASCII + 1 }, (_, code): Tile | undefined => {
    const glyph = font.glyph(code);
    return glyph && { glyph, part: 0 };
  });
  const asEscape = (codePoint: number): CharacterTiles => ({
    tiles: [...Buffer.from(escapeFor(codePoint))],
    escaped: true,
  });
  const add = (codePoint: number): CharacterTiles => {
    const glyph = font.glyph(codePoint);
    if (glyph === undefined || glyph.cells > columns) return asEscape(codePoint);
    return { tiles: Array.from({ length: glyph.cells }, (_, part) => tiles.push({ glyph, part }) - 1), escaped: false };
  };
  return { tiles, escape: asEscape, tilesFor: memoised(add) };
}
