import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { memoised } from '../../base/collections.js';
import type { Bitmap } from './face.js';
import { type OutlineFont, openOutlineFont } from './outline.js';

// A package cuts its font into one file a script.
const SUBSETS = ['latin', 'latin-ext', 'vietnamese', 'greek', 'cyrillic', 'cyrillic-ext'];

const openFile = memoised((file: string): Promise<OutlineFont> => {
  const path = createRequire(import.meta.url).resolve(file);
  return openOutlineFont(readFileSync(path), path);
});

/** One weight of a font from its `@fontsource` package. */
export async function readPackagedFont(family: string, weight: number): Promise<OutlineFont> {
  const files = SUBSETS.map((subset) => `@fontsource/${family}/files/${family}-${subset}-${weight}-normal.woff2`);
  const fonts = await Promise.all(files.map(openFile));
  return (...style) => {
    const subsets = fonts.map((font) => font(...style));
    return {
      codePoints: (): number[] => subsets.flatMap((subset) => [...subset.codePoints()]),
      bitmap: (codePoint: number): Bitmap | undefined =>
        subsets.reduce<Bitmap | undefined>((found, subset) => found ?? subset.bitmap(codePoint), undefined),
    };
  };
}
