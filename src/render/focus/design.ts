/**
 * Every figure that decides how a focus page looks. Lengths are pixels on `focus-7`, and grow with the row on the others.
 * A change here changes the pages, so it needs new blind readings: see docs/arms.md.
 */

export const DESIGN_ROW = 7;
export const ROW_HEIGHTS = [6, 7, 8, 9, 10, 11, 12];

export interface TextStyle {
  /** A package under `@fontsource`. */
  family: 'inter' | 'jetbrains-mono';
  weight: number;
  size: number;
  /** Widens the glyphs. A row has no height to spare, but width costs little. */
  stretch: number;
  /** Added to each glyph's advance. */
  tracking: number;
  rows: 1 | 2;
  /** From the top of the first row. */
  baseline: number;
}

const BODY: TextStyle = { family: 'inter', weight: 400, size: 6.9, stretch: 1, tracking: -0.1, rows: 1, baseline: 5.6 };

const DIGIT: TextStyle = { ...BODY, size: 8.3, stretch: 1.4, tracking: 0.6, baseline: 6.25 };

export const STYLES = {
  body: BODY,
  /**
   * The first sight of a many-word identifier, a path or a file name, where `lock` must not pass for `look`.
   * Tall and light reads better than heavy, and wider than this gains nothing.
   */
  name: { ...BODY, size: 8.2, stretch: 1.35, tracking: 0.5, baseline: 6 },
  /** The digits of a number too short to be enlarged. */
  digit: DIGIT,
  /** The space or comma between two numbers of a run, which has to be plainly wider than the gaps between digits. */
  gap: { ...DIGIT, tracking: 3 },
  /** A line's number in a listing, when it is one more than the last. */
  lineNumber: BODY,
  punctuation: { ...BODY, weight: 600 },
  /** What cannot be guessed: hashes, ids, long numbers and the first sight of a rare word. 13.5 px reads no better. */
  large: { family: 'jetbrains-mono', weight: 500, size: 12.5, stretch: 1, tracking: 0, rows: 2, baseline: 11 },
} satisfies Record<string, TextStyle>;

export type StyleName = keyof typeof STYLES;

/** A word with a digit is enlarged from this many characters on, and so is a rare part of a word. */
export const MIN_ENLARGED_LENGTH = 4;

/** So many numbers in a row are a run. Prose lists a few with commas. */
export const MIN_RUN = { withSpaces: 3, withCommas: 4 };

/** A body word of up to this many characters is not split at the edge or at a gap. */
export const MAX_WHOLE_BODY_WORD = 14;
/** Any word is split once it is wider than this share of the page. A commit hash just fits at 768 px. */
export const MAX_WHOLE_WORD_SHARE = 0.4;
/** Paper on each side of large text, in the row that flows round it. */
export const CLEARANCE = 1;
/** A narrower gap beside large text stays empty, since a scrap of text there is hard to place. */
export const MIN_GAP = 14;
/** A row is left empty once large text covers this share of it. Below a half, dense values settle into straight lines. */
export const MAX_COVERED_SHARE = 0.35;

export const LINE_MARK = '¶';
/** Shows a space at the end of a line, without which an edit of that line fails. A smaller dot passes for a hyphen. */
export const SPACE_MARK = '•';
/** More spaces than this at the end of a line are a terminal's padding, and are left out. */
export const MAX_MARKED_SPACES = 24;
export const TAB_SPACES = 2;

/** Above 1, it darkens the greys of thin strokes. */
export const GAMMA = 1.3;
/** From 2 to 256. Fewer make smaller files. */
export const GREY_LEVELS = 16;
