import type { PageDescription, ParsedArm } from '../../core/arm.js';
import { parseSize, type Size } from '../../core/client.js';
import { JETBRAINS_CELLS, jetbrainsName } from '../../render/fonts/jetbrains.js';
import { SPLEEN_CELL } from '../../render/fonts/names.js';
import { MARGIN } from '../../render/layout.js';

export interface PxpipeStyle {
  font: string;
  cellWBonus: number;
  cellHBonus: number;
  aa: boolean;
  grid: boolean;
  colorCycle: boolean;
}

export const SPLEEN = { font: 'spleen-5x8', cell: { width: 5, height: 8 } };
const JETBRAINS = new Map(
  [...JETBRAINS_CELLS]
    .filter(([size]) => [10, 12, 14].includes(size))
    .map(([size, cell]) => [jetbrainsName(size), { font: `jetbrains-mono-${size}`, cell }]),
);

/** Every field has a row, so that a new option cannot be exported unawares. Null where pxpipe has a match. */
const WITHOUT_A_MATCH: Record<keyof PageDescription, string | null> = {
  font: null,
  name: null,
  cell: null,
  size: null,
  reflow: null,
  grid: null,
  color: null,
  dark: null,
  kind: "it has neither focus pages nor a user's fonts",
  factsheet: "it leans on pxrecall's factsheet, and pxpipe attaches a different one of at most 96 entries",
  refetch: 'pxpipe does not number pages or send them again as text',
};

export interface PxpipePage {
  style: PxpipeStyle;
  cell: Size;
}

/** How pxpipe would draw an arm, or why it cannot. */
export function pxpipePage({ compactor, page }: ParsedArm): PxpipePage | string {
  if (compactor || !page) return 'it draws the whole text as pages';
  const unmatched = Object.entries(WITHOUT_A_MATCH).find(([field, reason]) => reason && field in page)?.[1];
  if (unmatched) return unmatched;
  const isSpleen = SPLEEN_CELL.test(page.font);
  const face = isSpleen ? SPLEEN : JETBRAINS.get(page.font);
  if (!face) {
    return `pxpipe has nothing like "${page.font}": it draws Spleen cells and ${[...JETBRAINS.keys()].join(', ')}`;
  }
  const cell = page.cell ?? (isSpleen ? parseSize(page.font) : face.cell);
  const style = {
    font: face.font,
    cellWBonus: cell.width - face.cell.width,
    cellHBonus: cell.height - face.cell.height,
    aa: true,
    grid: page.grid ?? false,
    colorCycle: page.color ?? false,
  };
  return { style, cell };
}

/** pxpipe reads only the font of a history style, and takes the rest from the style of the system prompt. */
export function isFontAlone({ cellWBonus, cellHBonus, grid, colorCycle }: PxpipeStyle): boolean {
  return !(cellWBonus || cellHBonus || grid || colorCycle);
}

export function countColumns(page: Size, cell: Size): number {
  return Math.floor((page.width - 2 * MARGIN) / cell.width);
}
