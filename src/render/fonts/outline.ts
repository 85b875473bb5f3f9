import { InputError } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { type Bitmap, type Face, type GlyphSource, VISIBLE_ASCII } from './face.js';
import { trim } from './glyph.js';

/**
 * The glyphs at `size` px, widened by `stretch`. They are drawn one at a time, so that no ligature forms. Canvas smooths
 * light text more heavily than dark text, so `dark` glyphs are drawn white on black.
 */
export type OutlineFont = (size: number, stretch?: number, dark?: boolean) => GlyphSource;

const [RED, ALPHA] = [0, 3];

/** Opens a TrueType, OpenType or WOFF font. `name` is used in errors. */
export async function openOutlineFont(file: Buffer, name: string): Promise<OutlineFont> {
  const mapped = await readCodePoints(file);
  const { createCanvas, GlobalFonts } = await import('@napi-rs/canvas');
  // Canvas keeps one list of fonts for the whole process, so each file is named by its content.
  const family = `pxrecall-${sha256(file).slice(0, 16)}`;
  if (mapped === undefined || (!GlobalFonts.has(family) && GlobalFonts.register(file, family) === null)) {
    throw new InputError(`The font ${name} is damaged or cut short. Export or download it again.`);
  }
  return (size, stretch = 1, dark = false) => {
    const em = Math.ceil(size);
    const [side, penX, penY] = [3 * em, em, 2 * em];
    const context = createCanvas(side, side).getContext('2d');
    context.font = `${size}px "${family}"`;
    context.scale(stretch, 1);
    return {
      codePoints: (): Iterable<number> => mapped,
      bitmap(codePoint: number): Bitmap | undefined {
        if (!mapped.has(codePoint)) return undefined;
        const character = String.fromCodePoint(codePoint);
        context.clearRect(0, 0, side / stretch, side);
        if (dark) {
          context.fillStyle = 'black';
          context.fillRect(0, 0, side / stretch, side);
          context.fillStyle = 'white';
        }
        context.fillText(character, penX / stretch, penY);
        const { data } = context.getImageData(0, 0, side, side);
        const ink = new Uint8Array(side * side).map((_, index) => data[4 * index + (dark ? RED : ALPHA)] as number);
        const advance = context.measureText(character).width * stretch;
        return { width: side, height: side, ink, left: -penX, top: penY, advance };
      },
    };
  };
}

/**
 * The characters that a font file has; nothing if it is damaged. Canvas cannot tell: it borrows a missing glyph from the
 * machine's own fonts, or draws a box.
 */
async function readCodePoints(file: Buffer): Promise<Set<number> | undefined> {
  const { create } = await import('fontkit');
  try {
    const opened = create(file);
    const font = 'fonts' in opened ? opened.fonts[0] : opened;
    return font && new Set(font.characterSet.filter((codePoint) => font.hasGlyphForCodePoint(codePoint)));
  } catch {
    return undefined;
  }
}

/** The source as a face, in the smallest cell that holds all its ASCII. */
export function measuredFace(source: GlyphSource, name: string): Face {
  const ascii = VISIBLE_ASCII.flatMap((codePoint) => {
    const bitmap = source.bitmap(codePoint);
    return (bitmap && trim(bitmap)) ?? [];
  });
  if (ascii.length === 0) throw new InputError(`The font ${name} has no ASCII glyphs. Choose a font for Latin text.`);
  const baseline = Math.max(...ascii.map(({ top }) => top));
  // Advances come in floating point, where 6 can be 6.000001.
  const width = Math.ceil(Math.max(...ascii.map(({ advance }) => advance)) - 0.01);
  const height = baseline + Math.max(...ascii.map((glyph) => glyph.height - glyph.top));
  return { ...source, cell: { width, height }, baseline, isOutline: true };
}
