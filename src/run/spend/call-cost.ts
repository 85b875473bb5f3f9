import { sumBy } from '../../base/numbers.js';
import type { Reply, Usage } from '../../core/client.js';
import type { Cost, CostRange, Model } from '../../core/model.js';
import type { Ledger } from '../../journal/ledger.js';
import type { Call, ReplyEntry } from '../../journal/records.js';
import type { Setup } from '../setup.js';

export interface Pricing {
  /** Undefined when the price is unknown. */
  costOf(usage: Usage): Cost | undefined;
  maxOutputTokens: number;
  tokenizer: Model['tokenizer'];
}

// What a reasoning model tends to write before a short answer.
const USUAL_THOUGHT_TOKENS = 1_000;
const TOKENS_PER_ANSWER = 15;
// Room for a tokenizer that counts more tokens than o200k, and for what a provider adds to every call.
const INPUT_MARGIN = { o200k: 1.2, other: 2.2 };
const FIXED_INPUT_MARGIN = 500;

type Bill = Pick<ReplyEntry, 'cost' | 'unbilledUsd'>;

/** What a reply counts for against the limit. */
export function chargeOf({ cost, unbilledUsd }: Bill): number {
  return cost?.usd ?? unbilledUsd ?? 0;
}

/** What one model's calls cost: beforehand, at worst, and in the end. */
export class CallCost {
  #inputMargin: number;
  #greatestOutput: number;
  #greatestStatedUsd = 0;

  constructor(private readonly pricing: Pricing) {
    this.#inputMargin = INPUT_MARGIN[pricing.tokenizer];
    this.#greatestOutput = pricing.maxOutputTokens;
  }

  /** At uncached rates; null when the price is unknown. */
  estimate(input: number, answers: number): CostRange | null {
    const { maxOutputTokens } = this.pricing;
    const bare = answers * TOKENS_PER_ANSWER;
    const [least, typical, greatest] = [bare, bare + USUAL_THOUGHT_TOKENS, maxOutputTokens].map((output) =>
      this.#usd({ input, output: Math.min(output, maxOutputTokens) }),
    );
    return least === undefined || typical === undefined || greatest === undefined ? null : { least, typical, greatest };
  }

  /** Zero while the price is unknown and the provider has stated no charge. */
  worstCase({ predictedInput }: Call): number {
    const input = Math.ceil(predictedInput * this.#inputMargin) + FIXED_INPUT_MARGIN;
    const output = this.#greatestOutput;
    const listed = [0, input].map((cacheWrite) => this.#usd({ input, output, cacheWrite }) ?? 0);
    return Math.max(...listed, this.#greatestStatedUsd);
  }

  /** A provider that bills more than was allowed for, or reasons past the cap, raises the worst case from then on. */
  learn(call: Call, reply: Reply): void {
    if (reply.status === 'failed' || reply.usage === undefined) return;
    this.#inputMargin = Math.max(
      this.#inputMargin,
      (reply.usage.input - FIXED_INPUT_MARGIN) / Math.max(1, call.predictedInput),
    );
    this.#greatestOutput = Math.max(this.#greatestOutput, reply.usage.output);
    this.#greatestStatedUsd = Math.max(this.#greatestStatedUsd, reply.usage.usd ?? 0);
  }

  /** Learns from one model's replies in a journal, and gives their cost. Those that had no price then are priced now. */
  replay(ledger: Ledger, to: string): number {
    const own = ledger.replies().filter(({ call }) => call.to === to);
    return sumBy(own, (entry) => {
      this.learn(entry.call, entry.reply);
      return chargeOf(entry.cost || entry.unbilledUsd !== undefined ? entry : this.bill(entry.call, entry.reply));
    });
  }

  bill(call: Call, reply: Reply): Bill {
    // The provider may have gone on writing after we hung up.
    if (reply.status === 'failed') return reply.kind === 'timeout' ? { unbilledUsd: this.worstCase(call) } : {};
    if (reply.usage?.input) return { cost: this.pricing.costOf(reply.usage) };
    return { unbilledUsd: this.estimate(call.predictedInput, 1)?.typical };
  }

  #usd(usage: Pick<Usage, 'input' | 'output'> & Partial<Usage>): number | undefined {
    return this.pricing.costOf({ cacheRead: 0, cacheWrite: 0, reasoning: 0, ...usage })?.usd;
  }
}

/** A run's part of a limit that several models share: its replies, billed or not, and the worst case of its batches. */
export function committedUsd({ endpoints }: Setup, ledger: Ledger): number {
  const owed = ledger.openSubmissions().flatMap((submission) => submission.owed);
  return sumBy(Object.entries(endpoints), ([to, { pricing }]) => {
    const callCost = new CallCost(pricing);
    return callCost.replay(ledger, to) + sumBy(owed, (call) => (call.to === to ? callCost.worstCase(call) : 0));
  });
}
