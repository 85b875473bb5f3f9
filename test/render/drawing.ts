import { createFontLibrary } from '../../src/render/fonts/fonts.js';
import type { PageOptions } from '../../src/render/layout.js';
import { layOut } from '../../src/render/pages.js';
import { decodePage } from '../support/png-pixels.js';

export const PAGE = { width: 768, height: 1932 };
export const library = createFontLibrary();

export async function draw(text: string, font = '5x8', options: Partial<PageOptions> = {}) {
  return layOut(text, await library.load(font), { page: PAGE, ...options });
}

/** Every page's size and pixels, in a form that compares quickly. */
export async function pixelsOf(...args: Parameters<typeof draw>) {
  return (await draw(...args)).pages.map((page) => {
    const { width, height, grey } = decodePage(page.png());
    return `${width}x${height} ${Buffer.from(grey).toString('base64')}`;
  });
}

/** The page that holds exactly this many 5x8 cells. */
export function pageOf(columns: number, rows: number) {
  return { width: 8 + 5 * columns, height: 8 + 8 * rows };
}
