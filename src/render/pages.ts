import { cleanText } from '../base/text.js';
import { isFocusFont } from './focus/font.js';
import { layOutFocus } from './focus/pages.js';
import type { Font } from './fonts/glyph.js';
import { layOutGrid } from './grid/pages.js';
import type { Layout, PageOptions } from './layout.js';

/** Sets a text on pages. Nothing is painted until a page's `png` is called, so counting pages is cheap. */
export function layOut(text: string, font: Font, options: PageOptions): Layout {
  const clean = cleanText(text);
  const layout = isFocusFont(font) ? layOutFocus(clean, font, options) : layOutGrid(clean, font, options);
  if (clean === text) return layout;
  const cleanOffset = (offset: number): number => cleanText(text.slice(0, offset)).length;
  return { ...layout, locate: (start, end) => layout.locate(cleanOffset(start), cleanOffset(end)) };
}
