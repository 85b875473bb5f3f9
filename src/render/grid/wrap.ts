import { doubled, forEachLine } from '../layout.js';
import { type CharacterTiles, LAST_ASCII, SPACE, type TileSet } from './tiles.js';

/** A text as rows of cells. */
export interface Wrapped {
  /** Every row's tile numbers, end to end. */
  cells: Uint32Array;
  /** For each cell, the offset in the text of the character that it shows. */
  offsets: Uint32Array;
  /** Each row's first cell, and then the number of cells. */
  rowCells: number[];
  /** Each row's first offset in the text, and then the text's length. */
  rowOffsets: number[];
  escaped: number;
}

export interface WrapOptions {
  columns: number;
  reflow?: boolean;
}

const TAB = 0x09;
const TAB_STOP = 4;
const REFLOW_MARK = 0x21b5;

/** Breaks clean text hard at the column limit. */
export function wrap(text: string, tileSet: TileSet, options: WrapOptions): Wrapped {
  const rows = new RowWriter(text, tileSet, options);
  forEachLine(text, (start, end, lineFeed) => {
    rows.writeLine(start, end);
    if (lineFeed !== undefined) rows.endLine(lineFeed);
  });
  return rows.finish();
}

class RowWriter {
  private cells: Uint32Array;
  private offsets: Uint32Array;
  private readonly rowCells = [0];
  private readonly rowOffsets = [0];
  private count = 0;
  /** The value of `count` at which the current row is full. */
  private rowEnd: number;
  private escaped = 0;

  constructor(
    private readonly text: string,
    private readonly tileSet: TileSet,
    private readonly options: WrapOptions,
  ) {
    // Room for the tabs and escapes of ordinary text, so that the arrays seldom have to grow.
    this.cells = new Uint32Array(Math.ceil(text.length * 1.25) + 64);
    this.offsets = new Uint32Array(this.cells.length);
    this.rowEnd = options.columns;
  }

  writeLine(start: number, end: number): void {
    const lineStart = this.count;
    for (let offset = start; offset < end; offset++) {
      const code = this.text.charCodeAt(offset);
      if (code >= SPACE && code <= LAST_ASCII) {
        this.put(code, offset);
      } else if (code === TAB) {
        do this.put(SPACE, offset);
        while ((this.count - lineStart) % TAB_STOP !== 0);
      } else {
        const codePoint = this.text.codePointAt(offset) as number;
        const looksLikeLineFeed = this.options.reflow && codePoint === REFLOW_MARK;
        this.putCharacter(
          looksLikeLineFeed ? this.tileSet.escape(codePoint) : this.tileSet.tilesFor(codePoint),
          offset,
        );
        if (codePoint > 0xffff) offset++;
      }
    }
  }

  endLine(lineFeed: number): void {
    if (this.options.reflow) this.putCharacter(this.tileSet.tilesFor(REFLOW_MARK), lineFeed);
    else this.startRow(lineFeed + 1);
  }

  finish(): Wrapped {
    this.startRow(this.text.length);
    const { cells, offsets, count, rowCells, rowOffsets, escaped } = this;
    return { cells: cells.subarray(0, count), offsets: offsets.subarray(0, count), rowCells, rowOffsets, escaped };
  }

  private putCharacter({ tiles, escaped }: CharacterTiles, offset: number): void {
    if (escaped) this.escaped++;
    else if (this.count + tiles.length > this.rowEnd) this.startRow(offset);
    for (const tile of tiles) this.put(tile, offset);
  }

  private put(tile: number, offset: number): void {
    if (this.count === this.rowEnd) this.startRow(offset);
    if (this.count === this.cells.length) {
      this.cells = doubled(this.cells);
      this.offsets = doubled(this.offsets);
    }
    this.cells[this.count] = tile;
    this.offsets[this.count++] = offset;
  }

  private startRow(offset: number): void {
    this.rowCells.push(this.count);
    this.rowOffsets.push(offset);
    this.rowEnd = this.count + this.options.columns;
  }
}
