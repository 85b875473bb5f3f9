import type { PageDescription } from '../../core/arm.js';
import type { Size } from '../../core/client.js';
import { MARGIN } from '../layout.js';
import type { Scanlines } from '../png.js';
import { SPACE, type Tile } from './tiles.js';

export interface PaintOptions extends Omit<PageDescription, 'font'> {
  cell: Size;
  columns: number;
}

/** Draws rows of tile numbers as one page, whose bytes hold until the next call. */
export type GridPainter = (rows: readonly Uint32Array[]) => Scanlines;

const PAPER = 255;
const RULE = 230;
/** Black, blue, red and green. */
const INKS = [
  [0, 0, 0],
  [0, 40, 170],
  [160, 0, 0],
  [0, 105, 30],
] as const;

export function pageSize(cell: Size, columns: number, rows: number): Size {
  return { width: 2 * MARGIN + columns * cell.width, height: 2 * MARGIN + rows * cell.height };
}

export function createPainter(tiles: readonly (Tile | undefined)[], options: PaintOptions): GridPainter {
  const { cell, columns } = options;
  const stamps = makeStamps(tiles, cell);
  // Fresh memory for every page costs more than drawing on it.
  let sheet = Buffer.alloc(0);
  return (rows) => {
    const size = pageSize(cell, columns, rows.length);
    const stride = size.width + 1;
    if (sheet.length < stride * size.height) sheet = Buffer.allocUnsafeSlow(stride * size.height);
    const bytes = sheet.subarray(0, stride * size.height).fill(PAPER);
    for (let start = 0; start < bytes.length; start += stride) bytes[start] = 0;
    const view = new DataView(bytes.buffer);
    for (const [index, row] of rows.entries()) {
      stampRow(view, (MARGIN + index * cell.height) * stride + 1 + MARGIN, stride, row, stamps, cell);
    }
    const grey: Scanlines = { ...size, format: 'grey', bytes };
    const page = options.color ? coloured(grey, rows, tiles, cell) : grey;
    if (options.grid) drawRules(page, cell);
    return page;
  };
}

/**
 * Each tile as upright strips, four pixels to a word. The last strip is padded with paper, which the next tile or the
 * margin takes.
 */
function makeStamps(tiles: readonly (Tile | undefined)[], { width, height }: Size): Int32Array {
  const tileBytes = Math.ceil(width / 4) * 4 * height;
  const bytes = new Uint8Array(tiles.length * tileBytes).fill(PAPER);
  for (const [number, tile] of tiles.entries()) {
    if (tile === undefined) continue;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const ink = tile.glyph.ink[(y * tile.glyph.cells + tile.part) * width + x] as number;
        bytes[number * tileBytes + ((x >> 2) * height + y) * 4 + (x & 3)] = PAPER - ink;
      }
    }
  }
  const view = new DataView(bytes.buffer);
  return new Int32Array(bytes.length / 4).map((_, word) => view.getInt32(4 * word, true));
}

function stampRow(
  page: DataView,
  start: number,
  stride: number,
  row: Uint32Array,
  stamps: Int32Array,
  cell: Size,
): void {
  const { width, height } = cell;
  const tileWords = Math.ceil(width / 4) * height;
  for (let column = 0; column < row.length; column++) {
    const tile = row[column] as number;
    if (tile === SPACE) continue;
    let word = tile * tileWords;
    for (let x = 0; x < width; x += 4) {
      let at = start + column * width + x;
      for (const end = word + height; word < end; word++, at += stride) page.setInt32(at, stamps[word] as number, true);
    }
  }
}

/** The grey page with the next ink for each glyph of a row. */
function coloured(
  grey: Scanlines,
  rows: readonly Uint32Array[],
  tiles: readonly (Tile | undefined)[],
  cell: Size,
): Scanlines {
  const stride = 3 * grey.width + 1;
  const bytes = new Uint8Array(stride * grey.height).fill(PAPER);
  for (let start = 0; start < bytes.length; start += stride) bytes[start] = 0;
  const tint = (left: number, top: number, ink: readonly number[]): void => {
    for (let y = top; y < top + cell.height; y++) {
      for (let x = left; x < left + cell.width; x++) {
        const shade = grey.bytes[y * (grey.width + 1) + 1 + x] as number;
        for (let channel = 0; channel < 3 && shade !== PAPER; channel++) {
          bytes[y * stride + 1 + 3 * x + channel] = shade + ((PAPER - shade) * (ink[channel] as number)) / PAPER;
        }
      }
    }
  };
  for (const [index, row] of rows.entries()) {
    let glyphs = -1;
    for (const [column, number] of row.entries()) {
      const tile = tiles[number];
      if (tile === undefined) continue;
      if (tile.part === 0) glyphs++;
      tint(MARGIN + column * cell.width, MARGIN + index * cell.height, INKS[glyphs % INKS.length] ?? INKS[0]);
    }
  }
  return { ...grey, format: 'rgb', bytes };
}

/** A faint line along the bottom of each row, behind the ink. */
function drawRules({ width, height, bytes }: Scanlines, cell: Size): void {
  const stride = bytes.length / height;
  const margin = (MARGIN * (stride - 1)) / width;
  for (let y = MARGIN + cell.height - 1; y < height - MARGIN; y += cell.height) {
    const end = (y + 1) * stride - margin;
    for (let at = y * stride + 1 + margin; at < end; at++) bytes[at] = Math.min(bytes[at] as number, RULE);
  }
}
