import { sumBy } from '../../base/numbers.js';
import { escapeFor, forEachLine, type LayoutMarks } from '../layout.js';
import { LINE_MARK, MAX_MARKED_SPACES, SPACE_MARK, type StyleName, TAB_SPACES } from './design.js';
import { emphasise, WORD_STYLES, type WordStyle } from './emphasis.js';
import { Flow, type Frame, type Placements } from './flow.js';
import type { FocusFont, FocusGlyph } from './font.js';

type GlyphLookup = (codePoint: number) => FocusGlyph | undefined;

const TAB = 0x09;
const SPACE = 0x20;
const MARK = LINE_MARK.charCodeAt(0);
const ASCII = 0x80;

/** Chooses a glyph for each character of clean text, and sets them on pages. */
export function typeset(text: string, font: FocusFont, frame: Frame): Placements & LayoutMarks {
  const flow = new Flow(frame, text.length);
  const lookups = WORD_STYLES.map((style) => createGlyphLookup(font, style));
  const name = lookups[WORD_STYLES.indexOf('name')] as GlyphLookup;
  const mark = font.styledGlyph('body', MARK) as FocusGlyph;
  const spaceMark = font.styledGlyph('punctuation', SPACE_MARK.charCodeAt(0)) as FocusGlyph;
  let escaped = 0;
  let marksSpaces = false;

  const { styles, wordLengths, nameLengths } = emphasise(text, font.firstFocus);
  const lookupAt = (offset: number): GlyphLookup => lookups[styles[offset] as number] as GlyphLookup;
  const keepWhole = (start: number, length: number): void => {
    let width = 0;
    for (let at = start; at < start + length; at++) width += lookupAt(at)(text.charCodeAt(at))?.advance ?? 0;
    flow.makeRoom(width, length);
  };
  const putEscape = (codePoint: number, offset: number): void => {
    const glyphs = [...Buffer.from(escapeFor(codePoint))].flatMap((code) => name(code) ?? []);
    const width = sumBy(glyphs, ({ advance }) => advance);
    flow.makeRoom(width, glyphs.length);
    for (const glyph of glyphs) flow.put(glyph, offset);
    escaped++;
  };
  forEachLine(text, (start, end, lineFeed) => {
    for (let offset = start; offset < end; offset++) {
      if (nameLengths[offset]) keepWhole(offset, nameLengths[offset] as number);
      if (wordLengths[offset]) keepWhole(offset, wordLengths[offset] as number);
      const codePoint = text.codePointAt(offset) as number;
      // The text's own line mark is escaped, so that it cannot pass for a line feed.
      const glyph = codePoint === MARK ? undefined : lookupAt(offset)(codePoint);
      if (glyph !== undefined) flow.put(glyph, offset);
      else if (codePoint !== TAB) putEscape(codePoint, offset);
      else for (let space = 0; space < TAB_SPACES; space++) flow.put(lookupAt(offset)(SPACE) as FocusGlyph, offset);
      if (codePoint > 0xffff) offset++;
    }
    if (lineFeed === undefined) return;
    for (let spaces = font.firstFocus ? 0 : spacesToMark(text, lineFeed); spaces > 0; spaces--) {
      flow.put(spaceMark, lineFeed - spaces);
      marksSpaces = true;
    }
    flow.put(mark, lineFeed);
  });
  return { ...flow.finish(), escaped, marksSpaces };
}

function spacesToMark(text: string, lineFeed: number): number {
  let spaces = 0;
  while (text.charCodeAt(lineFeed - spaces - 1) === SPACE) spaces++;
  return spaces > MAX_MARKED_SPACES ? 0 : spaces;
}

/** In the body and in names, digits and punctuation have styles of their own. */
function createGlyphLookup(font: FocusFont, wordStyle: WordStyle): GlyphLookup {
  const styleFor = (character: string): StyleName => {
    if ((wordStyle !== 'body' && wordStyle !== 'name') || /[A-Za-z ]/.test(character)) return wordStyle;
    return /\d/.test(character) ? 'digit' : 'punctuation';
  };
  const ascii = new Array<FocusGlyph | undefined>(ASCII).fill(undefined);
  return (codePoint) => {
    if (codePoint >= ASCII) return font.styledGlyph(wordStyle, codePoint);
    ascii[codePoint] ??= font.styledGlyph(styleFor(String.fromCharCode(codePoint)), codePoint);
    return ascii[codePoint];
  };
}
