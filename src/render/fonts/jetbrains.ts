import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Size } from '../../core/client.js';
import type { Bitmap, Face } from './face.js';
import { measuredFace, outlineSource } from './outline.js';

/** pxpipe's cell for each size in pixels. */
export const JETBRAINS_CELLS: ReadonlyMap<number, Size> = new Map([
  [8, { width: 5, height: 10 }],
  [9, { width: 6, height: 10 }],
  [10, { width: 6, height: 11 }],
  [11, { width: 7, height: 12 }],
  [12, { width: 8, height: 13 }],
  [13, { width: 8, height: 14 }],
  [14, { width: 9, height: 16 }],
  [15, { width: 9, height: 17 }],
  [16, { width: 10, height: 17 }],
]);

// The package cuts the font into one file a script.
const SUBSETS = ['latin', 'latin-ext', 'vietnamese', 'greek', 'cyrillic', 'cyrillic-ext'];

export async function jetbrainsFace(size: number, cell: Size): Promise<Face> {
  const { resolve } = createRequire(import.meta.url);
  const subsets = await Promise.all(
    SUBSETS.map((subset) => {
      const path = resolve(`@fontsource/jetbrains-mono/files/jetbrains-mono-${subset}-400-normal.woff2`);
      return outlineSource(readFileSync(path), size, path);
    }),
  );
  const whole = {
    codePoints: (): number[] => subsets.flatMap((subset) => [...subset.codePoints()]),
    bitmap: (codePoint: number): Bitmap | undefined =>
      subsets.reduce<Bitmap | undefined>((found, subset) => found ?? subset.bitmap(codePoint), undefined),
  };
  const face = measuredFace(whole, 'JetBrains Mono');
  return { ...face, cell, baseline: face.baseline + Math.floor((cell.height - face.cell.height) / 2) };
}
