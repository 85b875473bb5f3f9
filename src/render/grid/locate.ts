import type { Spot } from '../../core/arm.js';
import type { Size } from '../../core/client.js';
import { countBelow, MARGIN } from '../layout.js';
import type { Wrapped } from './wrap.js';

/** How wrapped rows lie on their pages. */
export interface Placement {
  cell: Size;
  columns: number;
  /** Each page's first row, and then the number of rows. */
  pageRows: readonly number[];
  /** Rows above the text on every page. */
  headingRows: number;
}

/** Where the clean text from `start` up to `end` was drawn; nowhere when none of it takes a cell. */
export function findSpot(wrapped: Wrapped, placement: Placement, start: number, end: number): Spot | undefined {
  const { offsets, rowCells } = wrapped;
  const { cell, columns, pageRows, headingRows } = placement;
  const [firstCell, lastCell] = [countBelow(offsets, start), countBelow(offsets, end) - 1];
  if (lastCell < firstCell) return undefined;
  const [firstRow, lastRow] = [countBelow(rowCells, firstCell + 1) - 1, countBelow(rowCells, lastCell + 1) - 1];
  const page = countBelow(pageRows, firstRow + 1);
  const broken = lastRow > firstRow;
  const box = {
    x: MARGIN + (broken ? 0 : firstCell - (rowCells[firstRow] as number)) * cell.width,
    y: MARGIN + (headingRows + firstRow - (pageRows[page - 1] as number)) * cell.height,
    width: (broken ? columns : lastCell - firstCell + 1) * cell.width,
    height: (Math.min(lastRow + 1, pageRows[page] as number) - firstRow) * cell.height,
  };
  return { page, broken, box };
}
