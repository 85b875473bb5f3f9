import type { ParsedArm } from '../../core/arm.js';
import type { Size } from '../../core/client.js';

export interface PxpipeStyle {
  font: string;
  cellWBonus: number;
  cellHBonus: number;
  aa: boolean;
  grid: boolean;
  colorCycle: boolean;
}

const SPLEEN: Size = { width: 5, height: 8 };
const JETBRAINS_CELLS: Record<string, Size> = {
  'jetbrains-10': { width: 6, height: 11 },
  'jetbrains-12': { width: 8, height: 13 },
  'jetbrains-14': { width: 9, height: 16 },
};
const PAGE_MARGINS = 8;

const OPTIONS_WITHOUT_A_MATCH: Record<string, string> = {
  factsheet: "it leans on pxrecall's factsheet, and pxpipe attaches a different one of at most 96 entries",
  refetch: 'pxpipe does not number pages or send them again as text',
};

export interface PxpipePage {
  style: PxpipeStyle;
  cell: Size;
}

/** How pxpipe would draw an arm, or why it cannot. */
export function pxpipePage(arm: ParsedArm): PxpipePage | string {
  if (arm.compactor || !arm.page) return 'it draws the whole text as pages';
  const { font: page, kind: _kind, ...options } = arm.page;
  const spleen = /^(\d+)x(\d+)$/.exec(page)?.map(Number);
  const cell = spleen
    ? { width: spleen[1] ?? 0, height: spleen[2] ?? 0 }
    : Object.hasOwn(JETBRAINS_CELLS, page) && JETBRAINS_CELLS[page];
  if (!cell) {
    return `pxpipe has nothing like "${page}": it draws Spleen cells and ${Object.keys(JETBRAINS_CELLS).join(', ')}`;
  }
  const unmatched = Object.keys(options).find((option) => !['reflow', 'grid', 'color'].includes(option));
  if (unmatched !== undefined) return OPTIONS_WITHOUT_A_MATCH[unmatched] ?? `pxpipe has no "${unmatched}"`;
  const style = {
    font: spleen ? 'spleen-5x8' : page.replace('-', '-mono-'),
    cellWBonus: spleen ? cell.width - SPLEEN.width : 0,
    cellHBonus: spleen ? cell.height - SPLEEN.height : 0,
    aa: true,
    grid: options.grid ?? false,
    colorCycle: options.color ?? false,
  };
  return { style, cell };
}

export function countColumns(page: Size, cell: Size): number {
  return Math.floor((page.width - PAGE_MARGINS) / cell.width);
}
