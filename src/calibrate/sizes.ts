import { countTo } from '../base/collections.js';
import { seededRandom } from '../base/random.js';
import { parseSize, type Size } from '../core/client.js';

function sizes(list: string): Size[] {
  return list.split(' ').map(parseSize);
}

/** The largest images that are sent. A limit beyond them cannot be seen. */
export const LARGEST = { side: 2900, square: 2300 };

/**
 * Smallest first, so that a host which charges far more than expected shows it on a cheap call. The sides are no
 * multiples of any usual cell, which tells padding from rounding, and the strips tell a limit on a side from one on area.
 */
export const SURVEY: readonly Size[] = sizes(
  '45x59 101x75 139x187 251x173 211x331 409x295 347x473 619x263 521x443 383x745 691x571 613x829 1093x547 307x2153 ' +
    `${LARGEST.side}x283 937x1069 755x1621 1487x1123 1319x1877 2657x1277 ${LARGEST.square}x${LARGEST.square}`,
);

/** Sizes that are never fitted on, most of them like the last page of a case. */
export const HELD_OUT: readonly Size[] = sizes('768x250 768x870 768x1410 530x1730 1210x650');

/** Sizes from which to pick those that tell two rules apart. */
export function spareSizes(): Size[] {
  const random = seededRandom('calibrate');
  // An odd side keeps them apart from the held-out sizes.
  const side = (): number => Math.round(150 * (LARGEST.square / 150) ** Math.sqrt(random.fraction())) | 1;
  return countTo(400).map(() => ({ width: side(), height: side() }));
}
