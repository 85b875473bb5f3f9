import { groupBy } from '../base/collections.js';
import { sha256 } from '../base/hash.js';
import { sumBy } from '../base/numbers.js';
import { seededRandom } from '../base/random.js';
import { cleanText } from '../base/text.js';
import type { Factsheet, SheetCounts } from '../core/arm.js';
import { findIdentifiers, type Identifier } from '../identifiers/find.js';

const BUDGET_SHARE = 0.1;
const SMALLEST_DEFAULT_BUDGET = 200;

/** A longer value waits until the rest of its shape is on the sheet, since it would take the room of many. */
const LONG_VALUE = 160;

/** No identifier packs more characters than this into a token, so a longer one need not be counted to be refused. */
const MOST_CHARACTERS_PER_TOKEN = 16;

type CountTokens = (text: string) => number;

interface FactsheetOptions {
  countTokens: CountTokens;
  /** In tokens. By default a tenth of the text's, and at least 200. */
  budget?: number;
}

export interface BuiltFactsheet extends Factsheet {
  /** The entries, one per line. */
  text: string;
  byShape: SheetCounts;
}

/** The values of one shape, in the order in which they get onto the sheet. */
interface Queue {
  /** The next value is the last. */
  waiting: Identifier[];
  spent: number;
  /** The tokens of the next value, once they have been counted. */
  price?: number;
  /** The length of the shortest value that did not fit. Longer ones are refused uncounted. */
  tooLong: number;
}

/** The identifiers of a text that fit a token budget, in the order in which they first occur. */
export function buildFactsheet(text: string, options: FactsheetOptions): BuiltFactsheet {
  const { countTokens } = options;
  const clean = cleanText(text);
  const budget = options.budget ?? Math.max(SMALLEST_DEFAULT_BUDGET, Math.floor(countTokens(clean) * BUDGET_SHARE));
  const shapes = groupBy(firstOccurrences(findIdentifiers(clean)), ({ shape }) => shape);
  const random = seededRandom('factsheet', sha256(clean));
  const queues = [...shapes.values()].map((values) => makeQueue(random.shuffle(values)));
  const kept = shareBudget(queues, budget, countTokens);
  // Lines are priced one by one, and a tokenizer may count them differently once they are joined.
  while (kept.length > 0 && countTokens(inOrder(kept).join('\n')) > budget) kept.pop();

  const entries = inOrder(kept);
  const counts = [...shapes].map(
    ([shape, values]) =>
      [shape, { found: values.length, kept: kept.filter((one) => one.shape === shape).length }] as const,
  );
  const found = sumBy(counts, ([, count]) => count.found);
  return { entries, omitted: found - entries.length, text: entries.join('\n'), byShape: Object.fromEntries(counts) };
}

function firstOccurrences(identifiers: readonly Identifier[]): Identifier[] {
  return [...new Map(identifiers.toReversed().map((identifier) => [identifier.value, identifier])).values()];
}

function makeQueue(shuffled: Identifier[]): Queue {
  const delay = ({ value }: Identifier): number => Math.max(value.length, LONG_VALUE);
  return { waiting: shuffled.sort((a, b) => delay(b) - delay(a)), spent: 0, tooLong: Number.POSITIVE_INFINITY };
}

/** Each line goes to the shape that will have spent least once it has its next value. */
function shareBudget(queues: readonly Queue[], budget: number, countTokens: CountTokens): Identifier[] {
  const kept: Identifier[] = [];
  let left = budget;
  for (;;) {
    let best: { queue: Queue; price: number } | undefined;
    for (const queue of queues) {
      const price = priceOfNextFit(queue, left, countTokens);
      if (price === undefined) continue;
      if (best === undefined || queue.spent + price < best.queue.spent + best.price) best = { queue, price };
    }
    if (best === undefined) return kept;
    kept.push(...best.queue.waiting.splice(-1));
    best.queue.spent += best.price;
    best.queue.price = undefined;
    left -= best.price;
  }
}

/** Drops values from the queue until one fits in `left` tokens, and gives that one's price. */
function priceOfNextFit(queue: Queue, left: number, countTokens: CountTokens): number | undefined {
  for (let next = queue.waiting.at(-1); next !== undefined; next = queue.waiting.at(-1)) {
    const { length } = next.value;
    if (length < queue.tooLong && length <= left * MOST_CHARACTERS_PER_TOKEN) {
      queue.price ??= countTokens(`${next.value}\n`);
      if (queue.price <= left) return queue.price;
      queue.tooLong = length;
    }
    queue.waiting.pop();
    queue.price = undefined;
  }
  return undefined;
}

function inOrder(identifiers: readonly Identifier[]): string[] {
  return identifiers.toSorted((a, b) => a.index - b.index).map(({ value }) => value);
}
