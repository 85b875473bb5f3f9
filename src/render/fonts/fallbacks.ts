import type { Size } from '../../core/client.js';
import { FIXED_CELLS, fixedName } from './bundled.js';
import type { Bitmap, Face, GlyphSource } from './face.js';
import { shrink } from './glyph.js';

// Below 12 px the strokes of common Han characters merge, and an escape says more than a smudge.
const MIN_CJK_SIDE = 12;
const UNIFONT_SIDE = 16;

/** Where a font looks for what its own face lacks, best first. No file is read until a glyph is missing. */
export function fallbacksFor(face: Face, cell: Size, bundled: (name: string) => Face): GlyphSource[] {
  const fixed = fixedSources(face.cell, bundled);
  return cell.height < MIN_CJK_SIDE ? fixed : [...fixed, cjkSource(cell, face.baseline, bundled)];
}

/** The misc-fixed fonts that fit a cell, largest first. */
export function fixedSources(cell: Size, bundled: (name: string) => Face): GlyphSource[] {
  return FIXED_CELLS.filter(({ width, height }) => width <= cell.width && height <= cell.height)
    .reverse()
    .map((size) => ({
      codePoints: (): Iterable<number> => bundled(fixedName(size)).codePoints(),
      bitmap: (codePoint: number): Bitmap | undefined => bundled(fixedName(size)).bitmap(codePoint),
    }));
}

/** Unifont's squares, shrunk where the row is lower or two cells are narrower. */
export function cjkSource(cell: Size, baseline: number, bundled: (name: string) => Face): GlyphSource {
  const unifont = (): Face => bundled('unifont-cjk');
  const side = Math.min(UNIFONT_SIDE, cell.height, Math.max(MIN_CJK_SIDE, 2 * cell.width));
  const size = { width: side, height: side };
  const advance = Math.ceil(side / cell.width) * cell.width;
  // The whole square is kept inside the row, so that characters with blank edges line up with the rest.
  const top = baseline - Math.max(0, Math.min(baseline - Math.round((side * 7) / 8), cell.height - side));
  return {
    codePoints: (): Iterable<number> => unifont().codePoints(),
    bitmap(codePoint: number): Bitmap | undefined {
      const square = unifont().bitmap(codePoint);
      return square && { ...size, ink: shrink(square, size), left: (advance - side) >> 1, top, advance };
    },
  };
}
