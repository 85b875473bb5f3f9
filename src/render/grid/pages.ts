import { InputError } from '../../base/errors.js';
import { PXPIPE_PAGE_CHARS } from '../../core/protocol.js';
import type { Font } from '../fonts/glyph.js';
import { headingFor, type Layout, MARGIN, type Page, type PageOptions } from '../layout.js';
import { encodePng } from '../png.js';
import { findSpot } from './locate.js';
import { createPainter, type GridPainter, pageSize } from './paint.js';
import { createTileSet } from './tiles.js';
import { wrap } from './wrap.js';

/** What fits on one page. */
interface Capacity {
  columns: number;
  /** Rows of text, below any heading. */
  rows: number;
  chars: number;
  headingRows: number;
}

/** Sets clean text in equal cells. */
export function layOutGrid(text: string, font: Font, options: PageOptions): Layout {
  const { cell } = font;
  const capacity = measureCapacity(font, options);
  const { columns, headingRows } = capacity;
  const tileSet = createTileSet(font, columns);
  const wrapped = wrap(text, tileSet, { ...options, columns });
  const pageRows = paginate(wrapped.rowCells, capacity);
  if (headingRows > 0 && heading(pageRows.length - 1).length > columns)
    throw tooSmallError(font, options, 'its number');

  // Held weakly: a layout outlives its pages for `locate`, and a painter holds a page of pixels.
  let lastPainter: WeakRef<GridPainter> | undefined;
  const pages = pageRows.slice(1).map((end, index): Page => {
    const first = pageRows[index] as number;
    return {
      ...pageSize(cell, columns, headingRows + end - first),
      text: text.slice(wrapped.rowOffsets[first], wrapped.rowOffsets[end]),
      png(): Uint8Array {
        const rows = headingRows > 0 ? [heading(index + 1)] : [];
        for (let row = first; row < end; row++) {
          rows.push(wrapped.cells.subarray(wrapped.rowCells[row], wrapped.rowCells[row + 1]));
        }
        const painter = lastPainter?.deref() ?? createPainter(tileSet.tiles, { ...options, cell, columns });
        lastPainter = new WeakRef(painter);
        return encodePng(painter(rows));
      },
    };
  });
  return {
    columns,
    escaped: wrapped.escaped,
    pages,
    locate: (start, end) => findSpot(wrapped, { cell, columns, pageRows, headingRows }, start, end),
  };
}

function measureCapacity(font: Font, options: PageOptions): Capacity {
  const { page, pageChars = PXPIPE_PAGE_CHARS } = options;
  const columns = Math.floor((page.width - 2 * MARGIN) / font.cell.width);
  const rowsThatFit = Math.floor((page.height - 2 * MARGIN) / font.cell.height);
  const headingRows = options.refetch ? 1 : 0;
  if (!(columns >= 1 && rowsThatFit >= 1)) throw tooSmallError(font, options, 'one cell');
  if (rowsThatFit <= headingRows) throw tooSmallError(font, options, 'its number and a row');
  // A heading is budgeted as a full row, so that a page's room does not depend on its number.
  const chars = pageChars - headingRows * (columns + 1);
  if (!(chars >= columns)) {
    throw new InputError(
      `A page of at most ${pageChars} characters cannot hold a row of ${columns}. Raise the cap, or use a narrower page.`,
    );
  }
  return { columns, rows: Math.min(rowsThatFit - headingRows, Math.floor(chars / columns)), chars, headingRows };
}

/** Each page's first row, and then the number of rows. */
function paginate(rowCells: readonly number[], capacity: Capacity): number[] {
  const pageRows = [0];
  let first = 0;
  for (let row = 0; row < rowCells.length - 1; row++) {
    const separators = row - first;
    const chars = (rowCells[row + 1] as number) - (rowCells[first] as number) + separators;
    if (row - first < capacity.rows && chars <= capacity.chars) continue;
    first = row;
    pageRows.push(first);
  }
  return [...pageRows, rowCells.length - 1];
}

function heading(page: number): Uint32Array {
  return Uint32Array.from(Buffer.from(headingFor(page)));
}

function tooSmallError({ name, cell }: Font, { page }: PageOptions, what: string): InputError {
  return new InputError(
    `A ${page.width}x${page.height} page is too small for ${what} in "${name}", which has ${cell.width}x${cell.height} ` +
      `cells and a ${MARGIN} px margin. Use a larger page or a smaller cell.`,
  );
}
