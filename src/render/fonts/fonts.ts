import { createRequire } from 'node:module';
import { memoised } from '../../base/collections.js';
import { InputError, suggestion } from '../../base/errors.js';
import type { PageDescription } from '../../core/arm.js';
import { parseSize, type Size, sizeText } from '../../core/client.js';
import type { Protocol } from '../../core/protocol.js';
import { FOCUS_ROWS, loadFocusFont } from '../focus/font.js';
import { bundledVersions, readBundledFace } from './bundled.js';
import { type Face, isVisible } from './face.js';
import { fallbacksFor } from './fallbacks.js';
import { type Font, fit, type Glyph } from './glyph.js';
import { JETBRAINS_CELLS, jetbrainsFace, jetbrainsName } from './jetbrains.js';
import { type OwnNames, type PageNames, resolvePageNames, SPLEEN_CELL } from './names.js';
import { readUserFace, type UserFont } from './user-font.js';

export interface FontLibrary extends PageNames {
  /** The font of a page, given by its name or described. */
  load(page: string | PageDescription): Promise<Font>;
}

const MAX_CELL_SIDE = 64;
// The smallest misc-fixed font has to fit, since it draws the escapes that a user's font cannot.
const MIN_CELL: Size = { width: 4, height: 6 };

/** The built-in fonts and the user's. A file is read, and a glyph drawn, once and only when needed. */
export function createFontLibrary(
  userFonts: Record<string, UserFont> = {},
  pages?: OwnNames['pages'],
  variant?: Protocol['variant'],
): FontLibrary {
  const pageNames = resolvePageNames({ fonts: userFonts, pages });
  const bundled = memoised(readBundledFace);

  async function readFace({ font, kind, dark }: PageDescription): Promise<Face> {
    const own = kind === 'own' && userFonts[font];
    if (own) return withMinimumCell(await readUserFace(own, dark));
    const jetbrains = [...JETBRAINS_CELLS].find(([size]) => jetbrainsName(size) === font);
    if (jetbrains) return jetbrainsFace(...jetbrains, dark);
    return bundled(SPLEEN_CELL.test(font) ? 'spleen-5x8' : font);
  }

  async function open(page: PageDescription): Promise<Font> {
    const { font, name = font } = page;
    const focusRow = page.kind === 'focus' && FOCUS_ROWS.get(font);
    if (focusRow) return { ...(await loadFocusFont(name, focusRow, bundled)), firstFocus: variant?.firstFocus };
    const face = await readFace(page);
    if (page.dark && !face.isOutline) {
      throw new InputError(`"dark" is for outline fonts, and ${font} is a bitmap font. Remove it from the arm.`);
    }
    const isSpleen = SPLEEN_CELL.test(font);
    const cell = page.cell ?? (isSpleen ? parseSize(font) : face.cell);
    if (cell.width < face.cell.width || cell.height < face.cell.height) {
      const way = isSpleen
        ? 'Spleen. Use 5x8 or larger, fixed-4x6 or fixed-5x7'
        : `${font}. Give "${name}" one of ${sizeText(face.cell)} or larger`;
      throw new InputError(`A ${sizeText(cell)} cell is too small for ${way}.`);
    }
    if (Math.max(cell.width, cell.height) > MAX_CELL_SIDE) {
      throw new InputError(`The cell of "${name}" is too large. Keep each side to ${MAX_CELL_SIDE} px or less.`);
    }
    return composeFont(name, face, cell, bundled);
  }

  const opened = new Map<string, Promise<Font>>();
  async function load(given: string | PageDescription): Promise<Font> {
    const page = typeof given === 'string' ? pageNames.find(given) : given;
    if (!page) throw new InputError(`There is no font "${given}".${suggestion(String(given), pageNames.names)}`);
    const key = JSON.stringify([page.name, page.font, page.cell, page.dark]);
    const font = opened.get(key) ?? open(page);
    opened.set(key, font);
    return font;
  }
  return { ...pageNames, load };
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
