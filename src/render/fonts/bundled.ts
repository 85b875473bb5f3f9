import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { wordList } from '../../base/text.js';
import { parseSize, type Size } from '../../core/client.js';
import { type Bitmap, type Face, inkFromHex } from './face.js';

/** A bitmap font as `scripts/build-fonts.ts` stores it. */
export interface StoredFace {
  cell: Size;
  baseline: number;
  /** By code point: the whole cell in hex, each row padded to whole digits. */
  glyphs: Record<number, string>;
}

/** The misc-fixed fonts, smallest first. */
export const FIXED_CELLS: readonly Size[] = wordList('4x6 5x7 5x8 6x9 6x10 6x12 6x13 7x13 7x14 8x13 9x15').map(
  parseSize,
);

export const FONT_FOLDER = new URL('../../../assets/fonts/', import.meta.url);

export function fixedName({ width, height }: Size): string {
  return `fixed-${width}x${height}`;
}

export function readBundledFace(name: string): Face {
  const file = readFileSync(new URL(`${name}.json.gz`, FONT_FOLDER));
  const { cell, baseline, glyphs }: StoredFace = JSON.parse(gunzipSync(file).toString());
  const row = new RegExp(`.{${Math.ceil(cell.width / 4)}}`, 'g');
  return {
    cell,
    baseline,
    codePoints: (): number[] => Object.keys(glyphs).map(Number),
    bitmap(codePoint: number): Bitmap | undefined {
      const rows = glyphs[codePoint]?.match(row);
      return rows
        ? { ...cell, ink: inkFromHex(rows, cell.width), left: 0, top: baseline, advance: cell.width }
        : undefined;
    },
  };
}

/** The versions of the Debian packages that the bundled fonts were made from. */
export function bundledVersions(): Record<string, string> {
  return JSON.parse(readFileSync(new URL('versions.json', FONT_FOLDER), 'utf8'));
}
