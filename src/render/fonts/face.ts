import type { Size } from '../../core/client.js';

/** One character as a face draws it. */
export interface Bitmap extends Size {
  /** Row by row, from 0 (no ink) to 255. */
  ink: Uint8Array;
  /** Pixels from the pen to the left edge. */
  left: number;
  /** Pixels from the baseline up to the top edge. */
  top: number;
  /** Pixels that the pen moves on. */
  advance: number;
}

/** The glyphs of one font file at one size. */
export interface GlyphSource {
  codePoints(): Iterable<number>;
  bitmap(codePoint: number): Bitmap | undefined;
}

/** A font's main source, which sets the size of its cell. */
export interface Face extends GlyphSource {
  cell: Size;
  /** Rows of the cell above the baseline. */
  baseline: number;
  isOutline?: boolean;
}

/** The code points from `first` to `last`, both included. */
export function codePointRange(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

export const VISIBLE_ASCII: readonly number[] = codePointRange(0x21, 0x7e);

/** Some fonts draw a symbol for a control character or a space, which a reader would take for text. */
export function isVisible(codePoint: number): boolean {
  return !/[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/u.test(String.fromCodePoint(codePoint));
}

/** Ink from one hex string a row, with the high bit on the left. */
export function inkFromHex(rows: readonly string[], width: number): Uint8Array {
  const ink = new Uint8Array(width * rows.length);
  for (const [y, row] of rows.entries()) {
    let digit = 0;
    for (let x = 0; x < width; x++) {
      if (x % 4 === 0) digit = Number.parseInt(row.charAt(x / 4), 16);
      if (digit & (8 >> (x % 4))) ink[y * width + x] = 255;
    }
  }
  return ink;
}
