import { InputError, suggestion } from '../../base/errors.js';
import type { PageDescription } from '../../core/arm.js';
import { parseSize } from '../../core/client.js';
import type { Options } from '../../core/options.js';
import { FOCUS_ROWS } from '../focus/font.js';
import { FIXED_CELLS, fixedName } from './bundled.js';
import { JETBRAINS_CELLS, jetbrainsName } from './jetbrains.js';

/** The user's own names, as options or a stored protocol have them. */
export interface OwnNames extends Pick<Options, 'pages'> {
  fonts?: Record<string, unknown>;
}

/** The words that can stand for a page in an arm's name. */
export interface PageNames {
  /** The listed ones. */
  names: string[];
  /** What a listed name, or any other `WxH`, stands for. */
  find(name: string): PageDescription | undefined;
  has(name: string): boolean;
}

export const SPLEEN_CELL = /^[1-9]\d*x[1-9]\d*$/;

const LISTED_SPLEEN_CELLS = ['5x8', '7x10', '9x12'];
const GRID_FONTS = [...FIXED_CELLS.map(fixedName), ...[...JETBRAINS_CELLS.keys()].map(jetbrainsName)];

/** Reads no file. A user's font takes the place of a focus page of the same name. */
export function resolvePageNames({ fonts = {}, pages = {} }: OwnNames = {}): PageNames {
  const isGridFont = (name: string): boolean => GRID_FONTS.includes(name) || SPLEEN_CELL.test(name);
  const findFont = (font: string): PageDescription | undefined => {
    if (Object.hasOwn(fonts, font)) return { font, kind: 'own' };
    if (FOCUS_ROWS.has(font)) return { font, kind: 'focus', reflow: true };
    return isGridFont(font) ? { font } : undefined;
  };
  const taken = Object.keys(fonts).find(isGridFont);
  if (taken) throw new InputError(`"${taken}" is the name of a built-in page. Give your font another.`);
  const fontNames = [...new Set([...LISTED_SPLEEN_CELLS, ...GRID_FONTS, ...Object.keys(fonts), ...FOCUS_ROWS.keys()])];

  const named = new Map<string, PageDescription>();
  for (const [name, { font, cell, size }] of Object.entries(pages)) {
    if (findFont(name)) throw new InputError(`"${name}" names a font already. Give the page another name.`);
    const base = findFont(font);
    if (base === undefined) {
      throw new InputError(
        `The page "${name}" has an unknown font, "${font}".${suggestion(font, fontNames)} Use a built-in font, or one under "fonts".`,
      );
    }
    if (cell && base.kind === 'focus') {
      throw new InputError(`${font} has no equal cells. Remove "cell" from the page "${name}".`);
    }
    named.set(name, { ...base, name, ...(cell && { cell: parseSize(cell) }), ...(size && { size: parseSize(size) }) });
  }
  const find = (name: string): PageDescription | undefined => named.get(name) ?? findFont(name);
  return { names: [...fontNames, ...named.keys()], find, has: (name) => find(name) !== undefined };
}
