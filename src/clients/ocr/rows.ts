import type { Scan, ScannedWord } from './engine.js';

/** Pages as running text. */
export interface Reading {
  text: string;
  /** Nearly every row is full, so line feeds are `↵` marks, which Tesseract reads as a stray character or two. */
  reflowed: boolean;
}

const MARGIN = 4;
// A gap of this share of a cell is a space. Two narrow glyphs side by side leave a little less.
const SPACE_SHARE = 0.95;
const HEADING = /^pa[gs9]e\S{1,4}$/i;

/**
 * Joins scanned pages. Spaces are taken from where the words stand in the monospaced grid, which also shows whether a
 * word broke at the end of a row.
 */
export function joinScans(scans: readonly Scan[]): Reading {
  let text = '';
  let [rowCount, longRows] = [0, 0];
  for (const scan of scans) {
    const cell = medianCellWidth(scan);
    const hasHeading = HEADING.test(scan.rows[0]?.map((word) => word.text).join('') ?? '');
    for (const row of scan.rows.slice(hasHeading ? 1 : 0)) {
      let edge = MARGIN;
      for (const word of row) {
        text += (word.left - edge < SPACE_SHARE * cell ? '' : ' ') + word.text;
        edge = word.right;
      }
      const blank = scan.width - MARGIN - edge;
      if (blank >= SPACE_SHARE * cell) text += '\n';
      rowCount++;
      if (blank < 4 * cell) longRows++;
    }
  }
  return { text, reflowed: longRows >= 0.75 * (rowCount - 1) };
}

/** The median width of a character, over the longer words. */
function medianCellWidth({ rows }: Scan): number {
  // A word's box stops at the ink, short of its last cell's edge.
  const widthOf = ({ text, left, right }: ScannedWord): number => (right - left) / (text.length - 0.3);
  const widths = rows.flat().flatMap((word) => (word.text.length >= 4 ? [widthOf(word)] : []));
  return widths.sort((a, b) => a - b)[widths.length >> 1] ?? 0;
}
