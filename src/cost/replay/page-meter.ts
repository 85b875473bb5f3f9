import { sumBy } from '../../base/numbers.js';
import type { Arm } from '../../core/arm.js';
import type { Sample } from '../../transcripts/bill/sample.js';
import { measurePages, type PageCost, type PageCounter } from './packing.js';

const ALWAYS_MEASURED = 4;
/** Reading this much text takes several times as long as laying out one sample. */
const CHARS_BETWEEN_MEASURES = 40_000_000;

/** Nothing for a log with no text. */
export type Measure = (arm: Arm, pages: PageCounter) => Promise<PageCost | undefined>;

/**
 * Laying out a log's sample takes longer than reading most logs. So after the first few, a log is measured only now and
 * then, or if it is larger than all before it together. The others take the mean of the measured ones, by size.
 */
export class PageMeter {
  readonly #measured = new Map<Arm, { cost: PageCost; chars: number }[]>();
  #logs = 0;
  #chars = 0;

  /** For one log. Nothing is laid out until a chain needs it. */
  measurer(sample: Sample | undefined): Measure {
    const costs = new Map<Arm, PageCost>();
    let isDue: boolean | undefined;
    return async (arm, pages) => {
      if (!sample || costs.has(arm)) return costs.get(arm);
      isDue ??= this.#isDue(sample);
      const measured = this.#measured.get(arm) ?? [];
      if (!isDue && measured.length > 0) {
        const total = sumBy(measured, ({ chars }) => chars);
        return (history) => sumBy(measured, ({ cost, chars }) => cost(history) * chars) / total;
      }
      const cost = await measurePages(arm, sample, pages);
      costs.set(arm, cost);
      this.#measured.set(arm, [...measured, { cost, chars: sample.totalChars }]);
      return cost;
    };
  }

  #isDue({ totalChars }: Sample): boolean {
    const before = this.#chars;
    this.#chars += totalChars;
    const passesMark = Math.floor(this.#chars / CHARS_BETWEEN_MEASURES) > Math.floor(before / CHARS_BETWEEN_MEASURES);
    return ++this.#logs <= ALWAYS_MEASURED || totalChars > before || passesMark;
  }
}
