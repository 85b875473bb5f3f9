import type { Size } from '../../core/client.js';
import type { Face } from './face.js';
import { measuredFace } from './outline.js';
import { readPackagedFont } from './packaged.js';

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

export function jetbrainsName(size: number): string {
  return `jetbrains-${size}`;
}

export async function jetbrainsFace(size: number, cell: Size, dark?: boolean): Promise<Face> {
  const font = await readPackagedFont('jetbrains-mono', 400);
  const face = measuredFace(font(size, 1, dark), 'JetBrains Mono');
  return { ...face, cell, baseline: face.baseline + Math.floor((cell.height - face.cell.height) / 2) };
}
