import { createRequire } from 'node:module';
import { memoised } from '../../base/collections.js';
import { InputError, suggestion } from '../../base/errors.js';
import type { Size } from '../../core/client.js';
import { FOCUS_ROWS, loadFocusFont } from '../focus/font.js';
import { bundledVersions, FIXED_CELLS, fixedName, readBundledFace } from './bundled.js';
import { type Face, isVisible } from './face.js';
import { fallbacksFor } from './fallbacks.js';
import { fit, type Glyph } from './glyph.js';
import { JETBRAINS_CELLS, jetbrainsFace } from './jetbrains.js';
import { readUserFace, type UserFont } from './user-font.js';

/** A face in a cell, with its fallbacks. */
export interface Font {
  name: string;
  cell: Size;
  /** Nothing for a character that would leave no ink, the space included. */
  glyph(codePoint: number): Glyph | undefined;
  /** Every character that may have a glyph. */
  codePoints(): Set<number>;
}

export interface FontLibrary {
  /** The listed page names. */
  names: string[];
  /** True for the listed names and for any other `WxH`. */
  has(name: string): boolean;
  load(name: string): Promise<Font>;
}

const LISTED_SPLEEN_CELLS = ['5x8', '7x10', '9x12'];
const SPLEEN_CELL = /^([1-9]\d*)x([1-9]\d*)$/;
const MAX_CELL_SIDE = 64;
// The smallest misc-fixed font has to fit, since it draws the escapes that a user's font cannot.
const MIN_CELL: Size = { width: 4, height: 6 };

/** The built-in fonts and the user's. A file is read, and a glyph drawn, once and only when needed. */
export function createFontLibrary(userFonts: Record<string, UserFont> = {}): FontLibrary {
  const bundled = memoised(readBundledFace);
  const faces = new Map<string, () => Face | Promise<Face>>([
    ...FIXED_CELLS.map(fixedName).map((name) => [name, (): Face => bundled(name)] as const),
    ...[...JETBRAINS_CELLS].map(
      ([size, cell]) => [`jetbrains-${size}`, (): Promise<Face> => jetbrainsFace(size, cell)] as const,
    ),
  ]);
  const has = (name: string): boolean => faces.has(name) || FOCUS_ROWS.has(name) || SPLEEN_CELL.test(name);
  for (const [name, font] of Object.entries(userFonts)) {
    if (has(name)) {
      throw new InputError(`"${name}" is the name of a built-in page. Give the font ${font.file} another.`);
    }
    faces.set(name, async () => withMinimumCell(await readUserFace(font)));
  }
  const names = [...LISTED_SPLEEN_CELLS, ...faces.keys(), ...FOCUS_ROWS.keys()];

  const load = memoised(async (name: string): Promise<Font> => {
    if (!has(name)) throw new InputError(`There is no font "${name}".${suggestion(name, names)}`);
    const focusRow = FOCUS_ROWS.get(name);
    if (focusRow !== undefined) return loadFocusFont(name, focusRow, bundled);
    const face = (await faces.get(name)?.()) ?? bundled('spleen-5x8');
    const [, width = face.cell.width, height = face.cell.height] = SPLEEN_CELL.exec(name)?.map(Number) ?? [];
    if (width < face.cell.width || height < face.cell.height) {
      throw new InputError(`A ${name} cell is too small for Spleen. Use 5x8 or larger, fixed-4x6 or fixed-5x7.`);
    }
    if (Math.max(width, height) > MAX_CELL_SIDE) {
      throw new InputError(`The cell of "${name}" is too large. Keep each side to ${MAX_CELL_SIDE} px or less.`);
    }
    return composeFont(name, face, { width, height }, bundled);
  });
  return { names, has, load };
}

/** Everything outside this package's code that decides a page's pixels. */
export function fontVersions(): Record<string, string> {
  const require = createRequire(import.meta.url);
  const packages = ['@fontsource/inter', '@fontsource/jetbrains-mono', '@napi-rs/canvas'];
  const installed = packages.map((name): [string, string] => [name, require(`${name}/package.json`).version]);
  return { ...bundledVersions(), ...Object.fromEntries(installed) };
}

function composeFont(name: string, face: Face, cell: Size, bundled: (name: string) => Face): Font {
  const sources = [face, ...fallbacksFor(face, cell, bundled)];
  return {
    name,
    cell,
    glyph: memoised((codePoint: number): Glyph | undefined => {
      if (!isVisible(codePoint)) return undefined;
      for (const source of sources) {
        const bitmap = source.bitmap(codePoint);
        const glyph = bitmap && fit(bitmap, cell, face.baseline);
        if (glyph !== undefined) return glyph;
      }
      return undefined;
    }),
    codePoints: (): Set<number> => new Set(sources.flatMap((source) => [...source.codePoints()]).filter(isVisible)),
  };
}

function withMinimumCell(face: Face): Face {
  const { width, height } = face.cell;
  return { ...face, cell: { width: Math.max(width, MIN_CELL.width), height: Math.max(height, MIN_CELL.height) } };
}
