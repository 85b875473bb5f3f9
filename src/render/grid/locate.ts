import type { Piece, Spot } from '../../core/arm.js';
import type { Size } from '../../core/client.js';
import { countBelow, MARGIN } from '../layout.js';
import { joinPieces } from '../spot.js';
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
  const pieces: Piece[] = [];
  for (let row = firstRow; row <= lastRow; row++) {
    const rowStart = rowCells[row] as number;
    const [from, to] = [Math.max(firstCell, rowStart), Math.min(lastCell + 1, rowCells[row + 1] as number)];
    const page = countBelow(pageRows, row + 1);
    const x = MARGIN + (from - rowStart) * cell.width;
    const y = MARGIN + (headingRows + row - (pageRows[page - 1] as number)) * cell.height;
    if (to > from) pieces.push({ page, box: { x, y, width: (to - from) * cell.width, height: cell.height } });
  }
  return joinPieces(pieces, { x: MARGIN, width: columns * cell.width });
}
