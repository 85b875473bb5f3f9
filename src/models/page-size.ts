import { lastThatHolds } from '../base/numbers.js';
import type { Size } from '../core/client.js';
import type { Billing } from '../core/model.js';
import { shrinks } from './images.js';

const FULL_PAGE: Size = { width: 768, height: 1932 };

/** The page with the most pixels, up to a full one, that reaches the model at its own scale. */
export function largestPage(billing: Billing): Size {
  // Qwen resamples each side to the nearest whole cell, which would squeeze a page that ends just past one.
  const step = billing.rule === 'qwen' && billing.cell <= FULL_PAGE.width ? billing.cell : 1;
  const maxSteps = Math.floor(FULL_PAGE.height / step);
  let best: Size = { width: 1, height: 1 };
  const area = ({ width, height }: Size): number => width * height;
  const widest = FULL_PAGE.width - (FULL_PAGE.width % step);
  for (let width = widest; width * maxSteps * step > area(best); width -= step) {
    const steps = lastThatHolds(
      { yes: 0, no: maxSteps + 1 },
      (count) => !shrinks(billing, { width, height: count * step }),
    );
    const page = { width, height: steps * step };
    if (area(page) > area(best)) best = page;
  }
  return best;
}
