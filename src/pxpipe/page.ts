import type { PageDescription, ParsedArm } from '../core/arm.js';
import { parseSize, type Size } from '../core/client.js';
import { type Protocol, PXPIPE_PAGE_CHARS } from '../core/protocol.js';
import { JETBRAINS_CELLS, jetbrainsName } from '../render/fonts/jetbrains.js';
import { SPLEEN_CELL } from '../render/fonts/names.js';
import { MARGIN } from '../render/layout.js';
import { CLAUDE_PAGE, isClaude, modelObstacle } from './models.js';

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

/** What a run's pages depend on, beside its arms. */
type TestedOn = Pick<Protocol, 'model' | 'page'> & Partial<Pick<Protocol, 'pageChars'>>;

const RESTYLES_ALL =
  "on Claude it pads, rules or colours the history's cells only along with those of the system prompt and tools, which can then cost more than text";

/** How pxpipe would draw an arm for this model, with the options that it would add, or why it cannot. */
export function drawnPage(
  arm: ParsedArm,
  { model, page: size, pageChars = PXPIPE_PAGE_CHARS }: TestedOn,
): (PxpipePage & { missing: string[] }) | string {
  const page = pageChars === PXPIPE_PAGE_CHARS ? pxpipePage(arm) : 'its cap on the characters of a page is fixed';
  if (typeof page === 'string') return page;
  if (isClaude(model.id) && !isFontAlone(page.style)) return RESTYLES_ALL;
  // One height serves the history and the system prompt alike, so a profile for Claude leaves it alone.
  if (isClaude(model.id) && (arm.page?.size ?? size).height !== CLAUDE_PAGE.height) {
    return `its pages for Claude are ${CLAUDE_PAGE.height} px tall`;
  }
  const always = page.style.font === SPLEEN.font ? (['reflow'] as const) : (['reflow', 'dark'] as const);
  return { ...page, missing: always.filter((option) => !arm.page?.[option]) };
}

/** The page, if pxpipe would draw it as it was tested, or else why not. */
export function testedPage(arm: ParsedArm, run: TestedOn): PxpipePage | string {
  const page = modelObstacle(run.model.id) ?? drawnPage(arm, run);
  if (typeof page === 'string' || page.missing.length === 0) return page;
  return `it would add ${page.missing.join(' and ')}, and that page was not tested`;
}
