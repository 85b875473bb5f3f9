import { sumBy } from '../../base/numbers.js';
import type { Reply, Usage } from '../../core/client.js';
import type { Cost, CostRange, Model } from '../../core/model.js';
import type { Charge, Ledger } from '../../journal/ledger.js';
import type { Bill, Call, HeldCall } from '../../journal/records.js';
import { type InputTokens, scaleInput, textScale } from '../../models/text-tokens.js';
import type { Setup } from '../setup.js';
import { Budget, type CountedBill } from './budget.js';

export interface Pricing {
  /** Undefined when the price is unknown. */
  costOf(usage: Usage): Cost | undefined;
  maxOutputTokens: number;
  tokenizer: Model['tokenizer'];
  textTokens?: Model['textTokens'];
}

// What a reasoning model tends to write before a short answer.
const USUAL_THOUGHT_TOKENS = 1_000;
const TOKENS_PER_ANSWER = 15;
// Room for a tokenizer that counts more tokens than o200k, and for what a provider adds to every call.
const INPUT_MARGIN = { o200k: 1.2, other: 2.2 };
const FIXED_INPUT_MARGIN = 500;

/** What one model's calls cost: beforehand, at worst, and in the end. */
export class CallCost {
  #inputMargin: number;
  #greatestOutput: number;
  /** The most that a call has been charged, as a multiple of the listed price of its tokens. */
  #priceFactor = 1;
  /** The greatest charge stated for a call that has no listed price. */
  #greatestStatedUsd = 0;

  constructor(private readonly pricing: Pricing) {
    const { transcript, prompt } = textScale(pricing);
    this.#inputMargin = Math.max(INPUT_MARGIN[pricing.tokenizer], INPUT_MARGIN.o200k * Math.max(transcript, prompt));
    this.#greatestOutput = pricing.maxOutputTokens;
  }

  /** At uncached rates; null when the price is unknown. */
  estimate(input: InputTokens, answers: number): CostRange | null {
    const { maxOutputTokens } = this.pricing;
    const bare = answers * TOKENS_PER_ANSWER;
    const usd = (which: keyof CostRange, output: number): number | undefined =>
      this.#usd({
        input: Math.round(scaleInput(input, textScale(this.pricing, which))),
        output: Math.min(output, maxOutputTokens),
      });
    const [least, typical, greatest] = [
      usd('least', bare),
      usd('typical', bare + USUAL_THOUGHT_TOKENS),
      usd('greatest', maxOutputTokens),
    ];
    return least === undefined || typical === undefined || greatest === undefined ? null : { least, typical, greatest };
  }

  /** Zero while the price is unknown and the provider has stated no charge. */
  worstCase({ predictedInput, heldUsd = 0 }: Pick<HeldCall, 'predictedInput' | 'heldUsd'>): number {
    const input =
      Math.ceil(predictedInput * this.#inputMargin) + FIXED_INPUT_MARGIN + textScale(this.pricing).perRequest;
    return Math.max(this.#priceFactor * this.#dearest(input, this.#greatestOutput), this.#greatestStatedUsd, heldUsd);
  }

  /** A provider that bills more than was allowed for, or reasons past the cap, raises the worst case from then on. */
  learn(call: Call, reply: Reply | undefined): void {
    const usage = reply?.usage;
    if (usage === undefined) return;
    const margin = (usage.input - FIXED_INPUT_MARGIN) / Math.max(1, call.predictedInput);
    this.#inputMargin = Math.max(this.#inputMargin, margin);
    this.#greatestOutput = Math.max(this.#greatestOutput, usage.output);
    const charged = this.pricing.costOf(usage)?.usd ?? 0;
    const listed = this.#dearest(usage.input, usage.output);
    if (listed > 0) this.#priceFactor = Math.max(this.#priceFactor, charged / listed);
    else this.#greatestStatedUsd = Math.max(this.#greatestStatedUsd, charged);
  }

  /** An attempt costs what its usage says, nothing when it is known to be free, and otherwise its worst case. */
  bill(call: HeldCall, reply: Reply): Bill {
    const { usage } = reply;
    // Some gateways report zeros in place of a bill, or count only the input.
    if (!usage?.input && !usage?.usd) {
      return reply.unbilled ? {} : { unbilledUsd: this.worstCase(call) };
    }
    const cost = this.pricing.costOf(usage);
    const unbilledUsd = this.#mostCharged(call, reply, usage) - (cost?.usd ?? 0);
    return unbilledUsd > 0 ? { cost, unbilledUsd } : { cost };
  }

  /** A whole answer most likely cost what its usage says, or without one what such a call typically does. */
  count(call: Call, reply: Reply | undefined, { cost, unbilledUsd = 0 }: Bill): CountedBill {
    if (reply?.status !== 'answered' || unbilledUsd === 0) return { cost, unbilledUsd };
    const likelyUsd = cost ? 0 : (this.estimate({ total: call.predictedInput }, 1)?.typical ?? unbilledUsd);
    return { cost, unbilledUsd, unlikelyUsd: Math.max(0, unbilledUsd - likelyUsd) };
  }

  /** The most that an attempt with this usage can have cost. */
  #mostCharged(call: HeldCall, reply: Reply, usage: Usage): number {
    if (usage.usd) return usage.usd;
    // A reply that was cut short or failed may have thought up to its cap without a word of text.
    const mayHaveWritten = reply.status === 'failed' || reply.status === 'truncated' || reply.text !== '';
    if (usage.output === 0 && mayHaveWritten) return this.worstCase(call);
    // A gateway states a charge of zero where the vendor bills the user, or where it knows no price.
    return this.pricing.costOf({ ...usage, usd: undefined })?.usd ?? this.worstCase(call);
  }

  /** Learns from one model's attempts in a journal, and gives their bills. Those that had no price are priced now. */
  replay(ledger: Ledger, to: string): CountedBill[] {
    const own = [...ledger.charges.values()].filter(({ call }) => call.to === to);
    for (const { call, reply } of own) this.learn(call, reply);
    return own.map((charge) =>
      this.count(charge.call, charge.reply, charge.cost || charge.unbilledUsd ? charge : this.#reprice(charge)),
    );
  }

  #reprice({ call, reply, unbilledUsd }: Charge): Bill {
    if (unbilledUsd === 0) return { unbilledUsd: this.worstCase(call) };
    return reply && (reply.usage || reply.status !== 'failed') ? this.bill(call, reply) : {};
  }

  /** The listed price of these tokens, with the input written to the cache where that costs more. */
  #dearest(input: number, output: number): number {
    return Math.max(...[0, input].map((cacheWrite) => this.#usd({ input, output, cacheWrite }) ?? 0));
  }

  #usd(usage: Pick<Usage, 'input' | 'output'> & Partial<Usage>): number | undefined {
    return this.pricing.costOf({ cacheRead: 0, cacheWrite: 0, reasoning: 0, ...usage })?.usd;
  }
}

/** A run's part of a limit that several models share: its attempts, billed or not, and the worst case of its batches. */
export function committedUsd({ endpoints, maxCostUsd, isDefaultLimit }: Setup, ledger: Ledger): number {
  const owed = ledger.openSubmissions().flatMap((submission) => submission.owed);
  return sumBy(Object.entries(endpoints), ([to, { pricing }]) => {
    const callCost = new CallCost(pricing);
    const budget = new Budget(maxCostUsd, 0, isDefaultLimit);
    for (const bill of callCost.replay(ledger, to)) budget.charge(bill);
    return (
      budget.committedUsd - budget.waivedUsd + sumBy(owed, (call) => (call.to === to ? callCost.worstCase(call) : 0))
    );
  });
}
