import { InputError } from '../../base/errors.js';
import { sumBy } from '../../base/numbers.js';
import type { Piece, Spot } from '../../core/arm.js';
import { PXPIPE_PAGE_CHARS } from '../../core/protocol.js';
import { countBelow, headingFor, type Layout, MARGIN, type Page, type PageOptions } from '../layout.js';
import { encodePng } from '../png.js';
import { joinPieces } from '../spot.js';
import { STYLES } from './design.js';
import type { Frame, Placements } from './flow.js';
import { type FocusFont, type FocusGlyph, MAX_GLYPH_WIDTH, SUBPIXELS } from './font.js';
import { Sheet } from './paint.js';
import { typeset } from './typeset.js';

/** Sets clean text small, with what is hard to guess large. It is always reflowed. */
export function layOutFocus(text: string, font: FocusFont, options: PageOptions): Layout {
  const { page, pageChars = PXPIPE_PAGE_CHARS, refetch } = options;
  const rowHeight = font.cell.height;
  const headingRows = refetch ? STYLES.large.rows : 0;
  const frame = {
    width: (page.width - 2 * MARGIN) * SUBPIXELS,
    rows: Math.floor((page.height - 2 * MARGIN) / rowHeight) - headingRows,
    rowHeight,
    maxGlyphs: pageChars,
    headingRows,
  };
  const heading = (number: number): FocusGlyph[] =>
    [...Buffer.from(refetch ? headingFor(number) : '')].flatMap((code) => font.styledGlyph('large', code) ?? []);
  const tooSmallError = (what: string): InputError =>
    new InputError(
      `A ${page.width}x${page.height} page is too small for ${what} in "${font.name}". Use a larger page.`,
    );
  if (!(frame.width >= MAX_GLYPH_WIDTH * rowHeight * SUBPIXELS && frame.rows >= STYLES.large.rows)) {
    throw tooSmallError(refetch ? 'its number and one large character' : 'one large character');
  }

  const placed = typeset(text, font, frame);
  const { glyphs, xs, rows, offsets, pageStarts, pageRows, escaped, marksSpaces } = placed;
  if (sumBy(heading(pageRows.length), ({ advance }) => advance) > frame.width) throw tooSmallError('its number');
  const pages = pageRows.map((rowCount, index): Page => {
    const [first, end] = [pageStarts[index] as number, pageStarts[index + 1] as number];
    const size = { width: page.width, height: 2 * MARGIN + (headingRows + rowCount) * rowHeight };
    return {
      ...size,
      text: text.slice(index === 0 ? 0 : offsets[first], offsets[end]),
      png(): Uint8Array {
        const sheet = new Sheet(size, rowHeight);
        let x = 0;
        for (const glyph of heading(index + 1)) {
          sheet.draw(glyph, x, 0);
          x += glyph.advance;
        }
        for (let at = first; at < end; at++) {
          sheet.draw(glyphs[at] as FocusGlyph, xs[at] as number, headingRows + (rows[at] as number));
        }
        return encodePng(sheet.finish());
      },
    };
  });
  return { escaped, marksSpaces, pages, locate: (start, end) => findSpot(placed, frame, start, end) };
}

function findSpot(
  { glyphs, xs, rows, offsets, pageStarts }: Placements,
  { width, rowHeight, headingRows }: Frame & { headingRows: number },
  start: number,
  end: number,
): Spot | undefined {
  const pieces: Piece[] = [];
  for (let at = countBelow(offsets, start), after = countBelow(offsets, end); at < after; at++) {
    const glyph = glyphs[at] as FocusGlyph;
    const page = countBelow(pageStarts, at + 1);
    const x = MARGIN + Math.floor((xs[at] as number) / SUBPIXELS);
    const right = MARGIN + Math.ceil(((xs[at] as number) + glyph.advance) / SUBPIXELS);
    const [y, height] = [MARGIN + (headingRows + (rows[at] as number)) * rowHeight, glyph.rows * rowHeight];
    // A piece ends where the size changes or the row steps round large text, so that it covers no other text.
    const { page: lastPage, box } = pieces.at(-1) ?? {};
    if (box && lastPage === page && box.y === y && box.height === height && x <= box.x + box.width) {
      box.width = right - box.x;
    } else pieces.push({ page, box: { x, y, width: right - x, height } });
  }
  return joinPieces(pieces, { x: MARGIN, width: width / SUBPIXELS });
}
