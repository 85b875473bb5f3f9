import type { Size } from '../../core/client.js';
import type { Bitmap } from './face.js';

/** A character set in its cells. */
export interface Glyph {
  /** The columns that it takes: more than one for a wide character. */
  cells: number;
  /** Row by row across all its cells, from 0 (no ink) to 255. */
  ink: Uint8Array;
}

interface Raster extends Size {
  ink: Uint8Array;
}

// The faint fringe of a smoothed outline may be cut off; anything darker is part of the shape.
const FRINGE = 48;
// A glyph this much wider than a cell is narrowed instead of taking another one.
const OVERHANG = 0.2;

/** The bitmap cut down to its shape; nothing when it is blank. */
export function trim(bitmap: Bitmap): Bitmap | undefined {
  let [left, right, top, bottom] = [bitmap.width, -1, bitmap.height, -1];
  for (let index = 0; index < bitmap.ink.length; index++) {
    if ((bitmap.ink[index] as number) < FRINGE) continue;
    left = Math.min(left, index % bitmap.width);
    right = Math.max(right, index % bitmap.width);
    bottom = Math.floor(index / bitmap.width);
    top = Math.min(top, bottom);
  }
  if (right < 0) return undefined;
  const size = { width: right - left + 1, height: bottom - top + 1 };
  const ink = copied(bitmap, size, -left, -top);
  return {
    width: size.width,
    height: size.height,
    ink,
    left: bitmap.left + left,
    top: bitmap.top - top,
    advance: bitmap.advance,
  };
}

/** Sets a bitmap in as many cells as it needs; nothing when it is blank. */
export function fit(bitmap: Bitmap, cell: Size, baseline: number): Glyph | undefined {
  const shape = trim(bitmap);
  if (shape === undefined) return undefined;
  const cells = Math.max(1, Math.ceil(shape.advance / cell.width - OVERHANG));
  return { cells, ink: placeInBox(shape, { width: cells * cell.width, height: cell.height }, baseline) };
}

/** Sets a shape on the baseline. One that sticks out is moved, and then shrunk, so that no accent or stroke is lost. */
export function placeInBox(shape: Bitmap, box: Size, baseline: number): Uint8Array {
  const size = { width: Math.min(shape.width, box.width), height: Math.min(shape.height, box.height) };
  const x = Math.max(0, Math.min(shape.left, box.width - size.width));
  const y = Math.max(0, Math.min(baseline - shape.top, box.height - size.height));
  return copied({ ...size, ink: shrink(shape, size) }, box, x, y);
}

/** Each new pixel is the mean of the area that it covers, so thin strokes fade but never vanish. */
export function shrink(raster: Raster, size: Size): Uint8Array {
  if (raster.width === size.width && raster.height === size.height) return raster.ink;
  const narrowed = shrinkRowsIntoColumns(raster.ink, raster.width, size.width);
  return new Uint8Array(shrinkRowsIntoColumns(narrowed, raster.height, size.height));
}

/** Shrinks each row from `from` values to `to`, and transposes, so that a second call shrinks the other side. */
function shrinkRowsIntoColumns(values: ArrayLike<number>, from: number, to: number): Uint8ClampedArray {
  const rows = values.length / from;
  const shrunk = new Uint8ClampedArray(rows * to);
  for (let row = 0; row < rows; row++) {
    for (let target = 0; target < to; target++) {
      // In these units a source value is `to` long and a target is `from` long, so every overlap is whole.
      const start = target * from;
      let sum = 0;
      for (let source = Math.floor(start / to); source * to < start + from; source++) {
        const overlap = Math.min((source + 1) * to, start + from) - Math.max(source * to, start);
        sum += overlap * (values[row * from + source] as number);
      }
      shrunk[target * rows + row] = sum / from;
    }
  }
  return shrunk;
}

/** A new raster of `size` with the source's top left corner at `left`, `top`. */
function copied(source: Raster, size: Size, left: number, top: number): Uint8Array {
  const ink = new Uint8Array(size.width * size.height);
  for (let y = Math.max(0, top); y < Math.min(size.height, top + source.height); y++) {
    for (let x = Math.max(0, left); x < Math.min(size.width, left + source.width); x++) {
      ink[y * size.width + x] = source.ink[(y - top) * source.width + x - left] as number;
    }
  }
  return ink;
}

/** A face in a cell, with its fallbacks. */
export interface Font {
  name: string;
  cell: Size;
  /** A focus font draws as in runs of format 1: a run of numbers like any other text, and no spaces at a line's end. */
  firstFocus?: true;
  /** Nothing for a character that would leave no ink, the space included. */
  glyph(codePoint: number): Glyph | undefined;
  /** Every character that may have a glyph. */
  codePoints(): Set<number>;
}
