import { memoised } from '../../base/collections.js';
import { type Bitmap, type Face, type GlyphSource, isVisible } from '../fonts/face.js';
import { cjkSource, fixedSources } from '../fonts/fallbacks.js';
import type { Font } from '../fonts/glyph.js';
import { fit, type Glyph, placeInBox, shrink, trim } from '../fonts/glyph.js';
import { readPackagedFont } from '../fonts/packaged.js';
import { DESIGN_ROW, ROW_HEIGHTS, STYLES, type StyleName, type TextStyle } from './design.js';

/** Glyphs are drawn this many times too large and averaged down, so that they can stand on quarters of a pixel. */
export const SUBPIXELS = 4;

/** The widest that a glyph may be, in row heights. */
export const MAX_GLYPH_WIDTH = 3;

/** A glyph of a focus page. All its ink lies within its advance and its rows, so no two can overlap. */
export interface FocusGlyph {
  /** In subpixels. */
  advance: number;
  rows: number;
  /** It comes from a bitmap font, which is sharp only on whole pixels. */
  isBitmap: boolean;
  /** Subpixels row by row, from 0 (no ink) to 255. Empty for a space. */
  ink: Uint8Array;
  /** The painter's copies at real size, one for each subpixel that the glyph has stood on. */
  stamps: Int32Array[];
}

/** Its `cell` is a row by the width of an `n`, and its `glyph` is the body's, for the listing of fonts. */
export interface FocusFont extends Font {
  /** Nothing for a character that no font has. One that needs more room than its style has is drawn large. */
  styledGlyph(style: StyleName, codePoint: number): FocusGlyph | undefined;
}

interface LoadedStyle {
  sources: GlyphSource[];
  glyph(codePoint: number): FocusGlyph | undefined;
}

/** The height of a row, by page name. */
export const FOCUS_ROWS: ReadonlyMap<string, number> = new Map(ROW_HEIGHTS.map((row) => [`focus-${row}`, row]));

const SPACE = 0x20;
const CJK_HALF_WIDTH = 8;

export function isFocusFont(font: Font): font is FocusFont {
  return 'styledGlyph' in font;
}

export async function loadFocusFont(name: string, row: number, bundled: (name: string) => Face): Promise<FocusFont> {
  const styles = Object.fromEntries(
    await Promise.all(Object.entries(STYLES).map(async ([key, style]) => [key, await loadStyle(style, row, bundled)])),
  ) as Record<StyleName, LoadedStyle>;
  const styledGlyph = (style: StyleName, codePoint: number): FocusGlyph | undefined =>
    styles[style].glyph(codePoint) ?? styles.large.glyph(codePoint);
  const width = Math.round((styledGlyph('body', 'n'.charCodeAt(0))?.advance ?? 0) / SUBPIXELS);
  const sources = [...styles.body.sources, ...styles.large.sources];
  return {
    name,
    cell: { width, height: row },
    styledGlyph,
    glyph: memoised((codePoint: number): Glyph | undefined => {
      const glyph = styledGlyph('body', codePoint);
      if (glyph === undefined || glyph.ink.length === 0) return undefined;
      const box = { width: MAX_GLYPH_WIDTH * row, height: glyph.rows * row };
      const large = { width: SUBPIXELS * box.width, height: SUBPIXELS * box.height };
      const shape = { ...glyph, width: glyph.advance, height: large.height, left: 0, top: 0 };
      return { cells: 1, ink: shrink({ ...large, ink: placeInBox(shape, large, 0) }, box) };
    }),
    codePoints: (): Set<number> => new Set(sources.flatMap((source) => [...source.codePoints()]).filter(isVisible)),
  };
}

async function loadStyle(style: TextStyle, row: number, bundled: (name: string) => Face): Promise<LoadedStyle> {
  const { rows } = style;
  const scale = (SUBPIXELS * row) / DESIGN_ROW;
  const outline = (await readPackagedFont(style.family, style.weight))(style.size * scale, style.stretch);
  const [baseline, tracking] = [Math.round(style.baseline * scale), style.tracking * scale];
  const [height, pixelBaseline] = [rows * row, Math.round(baseline / SUBPIXELS)];
  const fallbacks = fixedSources({ width: height, height }, bundled);
  // Large text is the last resort, so it also takes the fonts that have to be shrunk.
  if (rows > 1) {
    const anySize = { width: Infinity, height: Infinity };
    fallbacks.push(
      cjkSource({ width: Math.min(row, CJK_HALF_WIDTH), height }, pixelBaseline, bundled),
      ...fixedSources(anySize, bundled),
    );
  }

  const fromOutline = (bitmap: Bitmap): FocusGlyph | undefined => {
    const shape = trim(bitmap);
    if (shape === undefined) return undefined;
    const wanted = Math.max(Math.round(shape.advance + tracking), shape.width);
    const box = { width: Math.min(wanted, SUBPIXELS * MAX_GLYPH_WIDTH * row), height: SUBPIXELS * height };
    return { advance: box.width, rows, isBitmap: false, ink: placeInBox(shape, box, baseline), stamps: [] };
  };
  const fromBitmap = (bitmap: Bitmap): FocusGlyph | undefined => {
    const pixels = fit(bitmap, { width: bitmap.advance, height }, pixelBaseline)?.ink;
    if (pixels === undefined) return undefined;
    const advance = SUBPIXELS * bitmap.advance;
    const ink = new Uint8Array(advance * SUBPIXELS * height).map((_, at) => {
      const [x, y] = [Math.floor((at % advance) / SUBPIXELS), Math.floor(at / advance / SUBPIXELS)];
      return pixels[y * bitmap.advance + x] as number;
    });
    return { advance, rows, isBitmap: true, ink, stamps: [] };
  };
  return {
    sources: [outline, ...fallbacks],
    glyph: memoised((codePoint: number): FocusGlyph | undefined => {
      if (codePoint !== SPACE && !isVisible(codePoint)) return undefined;
      const bitmap = outline.bitmap(codePoint);
      if (bitmap && codePoint === SPACE) {
        return {
          advance: Math.round(bitmap.advance + tracking),
          rows,
          isBitmap: false,
          ink: new Uint8Array(),
          stamps: [],
        };
      }
      let glyph = bitmap && fromOutline(bitmap);
      for (const source of fallbacks) {
        const fallback = glyph ? undefined : source.bitmap(codePoint);
        if (fallback) glyph = fromBitmap(fallback);
      }
      return glyph;
    }),
  };
}
