import type { Rate } from '../core/arm-summary.js';

/** Rounded outward, so that it never claims more than was shown. */
function range(low: number, high: number): string {
  return `${Math.floor(low * 100 + 1e-9)}-${Math.ceil(high * 100 - 1e-9)}%`;
}

export function likelyRange({ likelyLow, likelyHigh }: Rate): string {
  return range(likelyLow, likelyHigh);
}

export function guaranteedRange({ low, high }: Rate): string {
  return range(low, high);
}
