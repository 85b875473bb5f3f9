import { sumBy } from '../../base/numbers.js';
import type { Reply, Usage } from '../../core/client.js';
import type { Cost, CostRange, Model } from '../../core/model.js';
import type { ChargedAttempt, Ledger } from '../../journal/ledger.js';
import type { AttemptCost, Call, HeldCall } from '../../journal/records.js';
import { type InputTokens, scaleInput, textScale } from '../../models/text-tokens.js';

export interface Pricing {
  /** Undefined when the price is unknown. */
  costOf(usage: Usage): Cost | undefined;
  maxOutputTokens: number;
  /** Set where nothing that we send bounds the reasoning, which can then fill the model's context window. */
  uncapped?: { contextWindow?: number };
  tokenizer: Model['tokenizer'];
  textTokens?: Model['textTokens'];
}

/** Dollars per million tokens at which the limit counts a model with no price. No flagship costs more. */
export const ASSUMED_PRICE = { input: 15, output: 120 };

// xAI's own default cap, and the most that OpenAI's and Anthropic's models write in one reply.
const LONGEST_REPLY_TOKENS = 128_000;
// What a reasoning model tends to write before a short answer.
const USUAL_THOUGHT_TOKENS = 1_000;
const TOKENS_PER_ANSWER = 15;
// Room for a tokenizer that counts more tokens than o200k, and for what a provider adds to every call.
const INPUT_MARGIN = { o200k: 1.2, other: 2.2 };
const FIXED_INPUT_MARGIN = 500;
// No tokenizer or dropped page leaves a smaller share of the predicted input, so such a count is made up.
const LEAST_TRUE_INPUT_SHARE = 0.005;

type Tokens = Pick<Usage, 'input' | 'output'> & Partial<Usage>;

function listedUsd({ costOf }: Pricing, tokens: Tokens): number | undefined {
  return costOf({ cacheRead: 0, cacheWrite: 0, reasoning: 0, ...tokens, usd: undefined })?.usd;
}

export function hasPrice(pricing: Pricing): boolean {
  return listedUsd(pricing, { input: 1, output: 1 }) !== undefined;
}

/** What one model's calls count against the limit: beforehand, at worst, and in the end. */
export class CallCost {
  readonly hasPrice: boolean;
  /** Also set once a reply has passed the cap, which shows that the host ignores it. */
  #uncapped: Pricing['uncapped'];
  #inputMargin: number;
  /** The cap, or the longest reply so far. */
  #greatestOutput: number;
  /** The most that a call has been charged, as a multiple of the price of its tokens. */
  #priceFactor = 1;

  constructor(private readonly pricing: Pricing) {
    const { transcript, prompt } = textScale(pricing);
    this.hasPrice = hasPrice(pricing);
    this.#uncapped = pricing.uncapped;
    this.#inputMargin = Math.max(INPUT_MARGIN[pricing.tokenizer], INPUT_MARGIN.o200k * Math.max(transcript, prompt));
    this.#greatestOutput = pricing.maxOutputTokens;
  }

  /** The assumed price is a margin itself, and at that price no reply of this length would fit the default limit. */
  get #uncappedOutput(): number {
    if (!this.#uncapped || !this.hasPrice) return 0;
    return Math.min(LONGEST_REPLY_TOKENS, this.#uncapped.contextWindow ?? Infinity);
  }

  /** At uncached rates. */
  estimate(input: InputTokens, answers: number): CostRange {
    const { maxOutputTokens } = this.pricing;
    const bare = answers * TOKENS_PER_ANSWER;
    const usd = (which: keyof CostRange, output: number): number =>
      this.#usd({ input: Math.round(scaleInput(input, textScale(this.pricing, which))), output });
    return {
      least: usd('least', Math.min(bare, maxOutputTokens)),
      typical: usd('typical', Math.min(bare + USUAL_THOUGHT_TOKENS, maxOutputTokens)),
      greatest: usd('greatest', Math.max(maxOutputTokens, this.#uncappedOutput)),
    };
  }

  /** The call with the longest reply that the model gives. */
  worstCase(
    { predictedInput, heldUsd = 0 }: Pick<HeldCall, 'predictedInput' | 'heldUsd'>,
    output = this.#uncappedOutput,
  ): number {
    const input =
      Math.ceil(predictedInput * this.#inputMargin) + FIXED_INPUT_MARGIN + textScale(this.pricing).perRequest;
    return Math.max(this.#priceFactor * this.#dearest(input, Math.max(output, this.#greatestOutput)), heldUsd);
  }

  /** What calls that fly together are held at, since none of them can warn the others of a longer reply. */
  ceiling(call: Call): number {
    return this.worstCase(call, this.#uncapped && (this.#uncapped.contextWindow ?? LONGEST_REPLY_TOKENS));
  }

  /** A provider that bills more than was allowed for raises the worst case from then on. */
  learn(call: Call, reply: Reply | undefined): void {
    const usage = reply?.usage;
    if (usage === undefined) return;
    const margin = (usage.input - FIXED_INPUT_MARGIN) / Math.max(1, call.predictedInput);
    this.#inputMargin = Math.max(this.#inputMargin, margin);
    this.#greatestOutput = Math.max(this.#greatestOutput, usage.output);
    if (usage.output > this.pricing.maxOutputTokens) this.#uncapped ??= {};
    const charged = this.pricing.costOf(usage)?.usd ?? 0;
    const listed = this.#dearest(usage.input, usage.output);
    if (listed > 0) this.#priceFactor = Math.max(this.#priceFactor, charged / listed);
  }

  /** An attempt costs what its usage says, nothing when it is known to be free, and otherwise its worst case. */
  bill(call: HeldCall, reply: Reply): AttemptCost {
    const { usage } = reply;
    // Some gateways report zeros in place of a bill, or count only the input.
    if (!usage?.input && !usage?.usd) {
      // An attempt that broke off did not run on to the longest reply, and an outage must not use up the limit.
      const brokeOff = reply.status === 'failed' && reply.kind !== 'timeout';
      return reply.unbilled ? {} : this.unbilled(this.worstCase(call, brokeOff ? 0 : undefined));
    }
    const cost = this.pricing.costOf(usage);
    const excessUsd = this.#mostCharged(call, reply, usage) - (cost?.usd ?? 0);
    return excessUsd > 0 ? { cost, ...this.unbilled(excessUsd) } : { cost };
  }

  unbilled(unbilledUsd: number): AttemptCost {
    return this.hasPrice ? { unbilledUsd } : { unbilledUsd, isAssumed: true };
  }

  /** Learns from one model's attempts in a journal, and gives their bills. Those that had no price are priced now. */
  replay(ledger: Ledger, to: string): { attempt: string; call: Call; bill: AttemptCost; isRepriced: boolean }[] {
    const own = [...ledger.charges].filter(([, { call }]) => call.to === to);
    for (const [, { call, reply }] of own) this.learn(call, reply);
    return own.map(([attempt, charge]) => {
      const bill = charge.isAssumed ? this.#reprice(charge) : charge;
      return { attempt, call: charge.call, bill, isRepriced: bill !== charge && !!charge.unbilledUsd && this.hasPrice };
    });
  }

  #reprice({ call, reply }: ChargedAttempt): AttemptCost {
    return reply ? this.bill(call, reply) : this.unbilled(this.worstCase(call));
  }

  /** The most that an attempt with this usage can have cost. */
  #mostCharged(call: HeldCall, reply: Reply, usage: Usage): number {
    if (usage.usd) return usage.usd;
    // A reply that was cut short or failed may have thought up to its cap without a word of text.
    const mayHaveWritten = reply.status === 'failed' || reply.status === 'truncated' || reply.text !== '';
    const isMadeUp = usage.input < LEAST_TRUE_INPUT_SHARE * call.predictedInput;
    // A gateway states a charge of zero where the vendor bills the user, or where it knows no price.
    return isMadeUp || (usage.output === 0 && mayHaveWritten) ? this.worstCase(call) : this.#usd(usage);
  }

  /** The price of these tokens, with the input written to the cache where that costs more. */
  #dearest(input: number, output: number): number {
    return Math.max(...[0, input].map((cacheWrite) => this.#usd({ input, output, cacheWrite })));
  }

  #usd(tokens: Tokens): number {
    return (
      listedUsd(this.pricing, tokens) ??
      (tokens.input * ASSUMED_PRICE.input + tokens.output * ASSUMED_PRICE.output) / 1e6
    );
  }
}

/** A run's part of a limit that several models share: its attempts, billed or not, and the worst case of its batches. */
export function committedUsd(
  { endpoints }: { endpoints: Record<string, { pricing: Pricing }> },
  ledger: Ledger,
): number {
  const owed = ledger.openSubmissions().flatMap((submission) => submission.owed);
  return sumBy(Object.entries(endpoints), ([to, { pricing }]) => {
    const callCost = new CallCost(pricing);
    return (
      sumBy(callCost.replay(ledger, to), ({ bill }) => (bill.cost?.usd ?? 0) + (bill.unbilledUsd ?? 0)) +
      sumBy(owed, (call) => (call.to === to ? callCost.worstCase(call) : 0))
    );
  });
}
