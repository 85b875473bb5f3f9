import { lastThatHolds } from '../base/numbers.js';
import type { PageDescription, Spot } from '../core/arm.js';
import type { Size } from '../core/client.js';

export const MARGIN = 4;

export interface PageOptions extends Omit<PageDescription, 'font'> {
  /** The largest page allowed. */
  page: Size;
  /** The most characters on a page. A grid also counts one separator between rows. */
  pageChars?: number;
}

export interface Page extends Size {
  /** The page's exact source. End to end, the pages give the whole clean text. */
  text: string;
  /** Paints and encodes the page, anew at each call. */
  png(): Uint8Array;
}

/** What the pages draw in place of the text's own characters. */
export interface LayoutMarks {
  /** Characters drawn as `[U+XXXX]`. */
  escaped: number;
  /** Some space at the end of a line is drawn as a dot. */
  marksSpaces?: boolean;
}

export interface Layout extends LayoutMarks {
  /** The cells in a row of a grid. */
  columns?: number;
  pages: Page[];
  /** Where the text from `start` up to `end` was drawn; nowhere when none of it takes any room. */
  locate(start: number, end: number): Spot | undefined;
}

const MAX_LINE_FEEDS = 3;

/**
 * Each line without its trailing blanks. `lineFeed` is the offset of the line feed that ends it, unless that is the
 * fourth or later in a row, which no page shows.
 */
export function forEachLine(text: string, visit: (start: number, end: number, lineFeed?: number) => void): void {
  let lineFeeds = 0;
  for (let start = 0; start <= text.length; ) {
    const found = text.indexOf('\n', start);
    const lineEnd = found < 0 ? text.length : found;
    let end = lineEnd;
    while (end > start && (text[end - 1] === ' ' || text[end - 1] === '\t')) end--;
    lineFeeds = end > start ? 1 : lineFeeds + 1;
    visit(start, end, found >= 0 && lineFeeds <= MAX_LINE_FEEDS ? found : undefined);
    start = lineEnd + 1;
  }
}

/** What is drawn for a character that no font has. */
export function escapeFor(codePoint: number): string {
  return `[U+${codePoint.toString(16).toUpperCase().padStart(4, '0')}]`;
}

export function headingFor(page: number): string {
  return `page ${page}`;
}

export function countBelow(sorted: ArrayLike<number>, limit: number): number {
  return lastThatHolds({ yes: 0, no: sorted.length + 1 }, (count) => (sorted[count - 1] as number) < limit);
}

export function doubled(values: Uint32Array): Uint32Array {
  const larger = new Uint32Array(2 * values.length);
  larger.set(values);
  return larger;
}
