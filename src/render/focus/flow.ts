import { sumBy } from '../../base/numbers.js';
import { doubled } from '../layout.js';
import { CLEARANCE, DESIGN_ROW, MAX_COVERED_SHARE, MAX_WHOLE_WORD_SHARE, MIN_GAP } from './design.js';
import { type FocusGlyph, SUBPIXELS } from './font.js';

/** The room for text on one page. */
export interface Frame {
  /** In subpixels. */
  width: number;
  rows: number;
  rowHeight: number;
  maxGlyphs: number;
}

/** Where each glyph stands, in reading order. */
export interface Placements {
  glyphs: FocusGlyph[];
  /** In subpixels from the margin. */
  xs: Uint32Array;
  /** The upper row, counted from the top of the glyph's page. */
  rows: Uint32Array;
  /** The offset in the text of the character that the glyph shows. */
  offsets: Uint32Array;
  /** Each page's first glyph, and then the number of glyphs. */
  pageStarts: number[];
  /** The rows that each page fills. */
  pageRows: number[];
}

/** Part of a row, in subpixels. */
interface FreeSpan {
  start: number;
  end: number;
}

/** Sets glyphs from left to right and row after row. A row flows round the glyphs that hang into it from the one above. */
export class Flow {
  private readonly placed: Placements;
  private readonly clearance: number;
  private readonly minGap: number;
  private x = 0;
  /** Where the gap that is being filled ends. */
  private limit: number;
  private row = 0;
  private rowsFilled = 1;
  /** The number of glyphs at which this page is full. */
  private pageEnd: number;
  /** This row's gaps after the one that is being filled, last first. */
  private gaps: FreeSpan[] = [];
  /** What this row's glyphs take from the next one. */
  private hanging: FreeSpan[] = [];

  constructor(
    private readonly frame: Frame,
    expectedGlyphs: number,
  ) {
    const array = (): Uint32Array => new Uint32Array(expectedGlyphs);
    this.placed = { glyphs: [], xs: array(), rows: array(), offsets: array(), pageStarts: [0], pageRows: [] };
    const scale = (SUBPIXELS * frame.rowHeight) / DESIGN_ROW;
    this.clearance = Math.round(CLEARANCE * scale);
    this.minGap = MIN_GAP * scale;
    this.limit = frame.width;
    this.pageEnd = frame.maxGlyphs;
  }

  /** Moves on to where a word fits whole, unless it is so long that this would waste too much. */
  makeRoom(width: number, glyphs: number): void {
    if (width > this.frame.width * MAX_WHOLE_WORD_SHARE || glyphs > this.frame.maxGlyphs) return;
    if (this.placed.glyphs.length + glyphs > this.pageEnd) this.nextPage();
    while (this.x + width > this.limit) this.nextGap();
  }

  put(glyph: FocusGlyph, offset: number): void {
    const { placed } = this;
    const index = placed.glyphs.length;
    if (index >= this.pageEnd) this.nextPage();
    for (;;) {
      if (glyph.isBitmap) this.x = Math.ceil(this.x / SUBPIXELS) * SUBPIXELS;
      if (this.x + glyph.advance > this.limit) this.nextGap();
      else if (this.row + glyph.rows > this.frame.rows) this.nextPage();
      else break;
    }
    if (index === placed.xs.length) {
      placed.xs = doubled(placed.xs);
      placed.rows = doubled(placed.rows);
      placed.offsets = doubled(placed.offsets);
    }
    placed.glyphs.push(glyph);
    placed.xs[index] = this.x;
    placed.rows[index] = this.row;
    placed.offsets[index] = offset;
    if (glyph.rows > 1) this.hang(this.x - this.clearance, this.x + glyph.advance + this.clearance);
    this.rowsFilled = Math.max(this.rowsFilled, this.row + glyph.rows);
    this.x += glyph.advance;
  }

  finish(): Placements {
    this.nextPage();
    return { ...this.placed, offsets: this.placed.offsets.subarray(0, this.placed.glyphs.length) };
  }

  private hang(start: number, end: number): void {
    const last = this.hanging.at(-1);
    if (last !== undefined && start - last.end < this.minGap) last.end = end;
    else this.hanging.push({ start, end });
  }

  private nextGap(): void {
    while (this.gaps.length === 0 && ++this.row < this.frame.rows) {
      this.gaps = this.gapsBeside(this.hanging).reverse();
      this.hanging = [];
    }
    const gap = this.gaps.pop();
    if (gap === undefined) this.nextPage();
    else [this.x, this.limit] = [gap.start, gap.end];
  }

  private gapsBeside(covered: readonly FreeSpan[]): FreeSpan[] {
    const { width } = this.frame;
    if (sumBy(covered, ({ start, end }) => end - start) > width * MAX_COVERED_SHARE) return [];
    return [...covered, { start: width }]
      .map(({ start }, index) => ({ start: covered[index - 1]?.end ?? 0, end: start }))
      .filter(({ start, end }) => end - start >= this.minGap);
  }

  private nextPage(): void {
    const { glyphs, pageStarts, pageRows } = this.placed;
    pageStarts.push(glyphs.length);
    pageRows.push(this.rowsFilled);
    this.pageEnd = glyphs.length + this.frame.maxGlyphs;
    this.x = 0;
    this.limit = this.frame.width;
    this.row = 0;
    this.rowsFilled = 1;
    this.gaps = [];
    this.hanging = [];
  }
}
