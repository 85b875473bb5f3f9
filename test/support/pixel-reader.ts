import { seededRandom } from '../../src/base/random.js';
import type { Size } from '../../src/core/client.js';
import { FOCUS_ROWS } from '../../src/render/focus/font.js';
import { VISIBLE_ASCII } from '../../src/render/fonts/face.js';
import { createFontLibrary } from '../../src/render/fonts/fonts.js';
import type { Font } from '../../src/render/fonts/glyph.js';
import { decodePage, type Pixels } from './png-pixels.js';

const MARGIN = 4;
/** Anything this light is paper or a grid rule. */
const FAINT = 230;
const MAX_SIDE = 64;
const SAMPLES = 48;

/** Glyphs are learnt a tier at a time, since most pages never need the large ones. */
const TIERS = {
  common: () => [...VISIBLE_ASCII, 0x21b5],
  narrow: (font: Font) => [...font.codePoints()].filter((code) => code < 0x2e80 || code >= 0xe000),
  wide: (font: Font) => [...font.codePoints()].filter((code) => code >= 0x1100),
};

const library = createFontLibrary();
export const GRID_FONTS = library.names.filter((name) => !FOCUS_ROWS.has(name));
const tables = new Map<string, Map<number, number>>();
const random = seededRandom('pixel-reader');
const WEIGHTS = Float64Array.from({ length: 4 * MAX_SIDE * MAX_SIDE }, () => random.int(1, 2 ** 31));
const DARKNESS = Uint8Array.from({ length: 256 }, (_, shade) => (shade < FAINT ? 255 - shade : 0));

/**
 * A page's text, from its pixels alone. Escapes and a "page N" heading come back as drawn.
 *
 * Pixels cannot tell a wrapped row from a line that just fills it, so a full row always runs on into the next. So does
 * a row one cell short, which most often broke at a space, and every row of a page that has `↵` marks. The last row
 * ends in a line feed unless it is blank or runs on, so that pages can be put end to end.
 */
export async function readPage(png: Uint8Array): Promise<string> {
  const { rows, font } = await recognise(png);
  const isReflowed = rows.some((row) => row.includes('↵'));
  const lines = rows.map((cells, index) => {
    const drawn = cells.join('');
    const trimmed = drawn.replace(/ +$/, '');
    const blanks = drawn.length - trimmed.length;
    const next = rows[index + 1];
    const nextCells = font.glyph(next?.[0].codePointAt(0) ?? 0)?.cells ?? 1;
    if (index === 0 && next !== undefined && /^page \d+$/.test(trimmed)) return `${trimmed}\n`;
    if (blanks < nextCells || (next === undefined && trimmed.endsWith('↵'))) return trimmed;
    if (blanks === 1 || (isReflowed && next !== undefined)) return drawn;
    return isReflowed || (next === undefined && trimmed === '') ? trimmed : `${trimmed}\n`;
  });
  return lines.join('').replaceAll('↵', '\n');
}

export async function cellOf(png: Uint8Array): Promise<Size> {
  return (await recognise(png)).font.cell;
}

async function recognise(png: Uint8Array): Promise<{ font: Font; rows: string[][] }> {
  const page = decodePage(png);
  const samples = inkSamples(page);
  const scored = (await fontsThatFit(page)).map((font) => {
    const { width, height } = font.cell;
    const known = tableOf(font, 'common');
    const hits = samples.filter(([x, y]) =>
      known.has(hashAt(page, font, Math.floor(x / width), Math.floor(y / height))),
    );
    return { font, hits: hits.length };
  });
  scored.sort((a, b) => b.hits - a.hits);
  const tied = scored.filter(({ hits }) => hits > 0 && hits === scored[0].hits).map(({ font }) => font);
  for (const { font } of scored) {
    const rows = rowsOf(page, font);
    if (rows === undefined) continue;
    // A 10x16 page also reads as 5x8 with blanks in between. Given enough text, the larger cell is the true one.
    const isLong = rows.flat().filter((cell) => cell !== ' ').length >= 24;
    for (const larger of tied.toReversed()) {
      const isWider = larger.cell.width > font.cell.width;
      const isTaller = larger.cell.height > font.cell.height;
      if (!isLong || !(isWider || isTaller) || (isTaller && page.height < 2 * MARGIN + 4 * larger.cell.height))
        continue;
      const largerRows = rowsOf(page, larger, ['common']);
      if (largerRows !== undefined) return { font: larger, rows: largerRows };
    }
    return { font, rows };
  }
  throw new Error(`No built-in font matches this ${page.width}x${page.height} page.`);
}

/** The listed fonts whose cells tile the page, then Spleen in every other cell that does, smallest first. */
async function fontsThatFit(page: Pixels): Promise<Font[]> {
  const divisors = (length: number, least: number) =>
    Array.from({ length: MAX_SIDE + 1 }, (_, side) => side).filter((side) => side >= least && length % side === 0);
  const [widths, heights] = [divisors(page.width - 2 * MARGIN, 4), divisors(page.height - 2 * MARGIN, 6)];
  const padded = widths.flatMap((w) => heights.flatMap((h) => (w >= 5 && h >= 8 ? [`${w}x${h}`] : [])));
  const fonts = await Promise.all([...new Set([...GRID_FONTS, ...padded])].map((name) => library.load(name)));
  return fonts.filter(({ cell }) => widths.includes(cell.width) && heights.includes(cell.height));
}

/** Inked pixels from all over the page, measured from the margin. */
function inkSamples({ grey, width }: Pixels): [number, number][] {
  const samples: [number, number][] = [];
  const step = Math.ceil(grey.length / SAMPLES);
  for (let at = 0; at < grey.length; at++) {
    if (grey[at] >= FAINT) continue;
    samples.push([(at % width) - MARGIN, Math.floor(at / width) - MARGIN]);
    at += step;
  }
  return samples;
}

/** Each row's cells; the later cells of a wide character are empty strings. */
function rowsOf(page: Pixels, font: Font, tiers: (keyof typeof TIERS)[] = ['common', 'narrow', 'wide']) {
  const columns = (page.width - 2 * MARGIN) / font.cell.width;
  const common = tableOf(font, 'common');
  const rows: string[][] = [];
  for (let row = 0; row < (page.height - 2 * MARGIN) / font.cell.height; row++) {
    const cells: string[] = [];
    while (cells.length < columns) {
      const hash = hashAt(page, font, cells.length, row);
      const code =
        hash === 0
          ? 0x20
          : (common.get(hash) ?? (tiers.includes('narrow') ? tableOf(font, 'narrow').get(hash) : undefined));
      if (code !== undefined) cells.push(String.fromCodePoint(code));
      else if (!tiers.includes('wide') || !readWide(page, font, row, cells)) return undefined;
    }
    rows.push(cells);
  }
  return rows;
}

/** Reads a wide character at the next cell, or one whose first cell passed for a blank or a narrow glyph. */
function readWide(page: Pixels, font: Font, row: number, cells: string[]): boolean {
  const span = font.glyph(0x4e00)?.cells;
  for (let back = 0; span !== undefined && back < span && back <= cells.length; back++) {
    const code = tableOf(font, 'wide').get(hashAt(page, font, cells.length - back, row, span));
    if (code === undefined) continue;
    cells.splice(cells.length - back, back, String.fromCodePoint(code), ...Array(span - 1).fill(''));
    return true;
  }
  return false;
}

function hashAt(page: Pixels, { cell }: Font, column: number, row: number, cells = 1): number {
  const start = (MARGIN + row * cell.height) * page.width + MARGIN + column * cell.width;
  return hashOf(page.grey, start, page.width, cells * cell.width, cell.height);
}

function hashOf(shades: Uint8Array, start: number, stride: number, width: number, height: number): number {
  let hash = 0;
  for (let y = 0; y < height; y++) {
    const [row, weights] = [start + y * stride, y * 4 * MAX_SIDE];
    for (let x = 0; x < width; x++) hash += DARKNESS[shades[row + x]] * WEIGHTS[weights + x];
  }
  return hash;
}

/** From a glyph's hash to the lowest code point that is drawn so. */
function tableOf(font: Font, tier: keyof typeof TIERS): Map<number, number> {
  // Padding adds nothing to a hash, so every Spleen cell shares one table of common glyphs.
  const key = tier === 'common' && /^\d+x\d+$/.test(font.name) ? 'spleen' : `${font.name} ${tier}`;
  const known = tables.get(key);
  if (known !== undefined) return known;
  const table = new Map<number, number>();
  for (const code of TIERS[tier](font).sort((a, b) => b - a)) {
    const glyph = font.glyph(code);
    if (glyph === undefined) continue;
    const width = glyph.cells * font.cell.width;
    const shades = glyph.ink.map((ink) => 255 - ink);
    table.set(hashOf(shades, 0, width, width, font.cell.height), code);
  }
  tables.set(key, table);
  return table;
}
