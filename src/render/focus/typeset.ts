import { sumBy } from '../../base/numbers.js';
import { escapeFor, forEachLine } from '../layout.js';
import { LINE_MARK, MAX_WHOLE_BODY_WORD, type StyleName, TAB_SPACES } from './design.js';
import { forEachWord, type Word } from './emphasis.js';
import { Flow, type Frame, type Placements } from './flow.js';
import type { FocusFont, FocusGlyph } from './font.js';

type GlyphLookup = (codePoint: number) => FocusGlyph | undefined;

const TAB = 0x09;
const SPACE = 0x20;
const MARK = LINE_MARK.charCodeAt(0);
const ASCII = 0x80;
const WORD_STYLES: readonly Word['style'][] = ['body', 'name', 'large'];

/** Chooses a glyph for each character of clean text, and sets them on pages. */
export function typeset(text: string, font: FocusFont, frame: Frame): Placements & { escaped: number } {
  const flow = new Flow(frame, text.length);
  const lookups = WORD_STYLES.map((style) => createGlyphLookup(font, style));
  const [body, name] = lookups as [GlyphLookup, GlyphLookup];
  const mark = font.styledGlyph('body', MARK) as FocusGlyph;
  let escaped = 0;

  // Each character's place in WORD_STYLES, and at the start of a word that should stay whole, its length.
  const styles = new Uint8Array(text.length);
  const wholeLengths = new Uint32Array(text.length);
  forEachWord(text, (start, end, style) => {
    if (style !== 'body') styles.fill(WORD_STYLES.indexOf(style), start, end);
    if (style !== 'body' || end - start <= MAX_WHOLE_BODY_WORD) wholeLengths[start] = end - start;
  });

  const putEscape = (codePoint: number, offset: number): void => {
    const glyphs = [...Buffer.from(escapeFor(codePoint))].flatMap((code) => name(code) ?? []);
    const width = sumBy(glyphs, ({ advance }) => advance);
    flow.makeRoom(width, glyphs.length);
    for (const glyph of glyphs) flow.put(glyph, offset);
    escaped++;
  };
  forEachLine(text, (start, end, lineFeed) => {
    for (let offset = start; offset < end; offset++) {
      const lookup = lookups[styles[offset] as number] as GlyphLookup;
      const length = wholeLengths[offset] as number;
      if (length > 1) {
        let width = 0;
        for (let at = offset; at < offset + length; at++) width += lookup(text.charCodeAt(at))?.advance ?? 0;
        flow.makeRoom(width, length);
      }
      const codePoint = text.codePointAt(offset) as number;
      // The text's own line mark is escaped, so that it cannot pass for a line feed.
      const glyph = codePoint === MARK ? undefined : lookup(codePoint);
      if (glyph !== undefined) flow.put(glyph, offset);
      else if (codePoint !== TAB) putEscape(codePoint, offset);
      else for (let space = 0; space < TAB_SPACES; space++) flow.put(body(SPACE) as FocusGlyph, offset);
      if (codePoint > 0xffff) offset++;
    }
    if (lineFeed !== undefined) flow.put(mark, lineFeed);
  });
  return { ...flow.finish(), escaped };
}

/** In text of one row, digits and punctuation have styles of their own. */
function createGlyphLookup(font: FocusFont, wordStyle: Word['style']): GlyphLookup {
  const styleFor = (character: string): StyleName => {
    if (wordStyle === 'large' || /[A-Za-z ]/.test(character)) return wordStyle;
    return /\d/.test(character) ? 'digit' : 'punctuation';
  };
  const ascii = new Array<FocusGlyph | undefined>(ASCII).fill(undefined);
  return (codePoint) => {
    if (codePoint >= ASCII) return font.styledGlyph(wordStyle, codePoint);
    ascii[codePoint] ??= font.styledGlyph(styleFor(String.fromCharCode(codePoint)), codePoint);
    return ascii[codePoint];
  };
}
