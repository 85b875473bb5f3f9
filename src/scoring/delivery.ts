import { groupBy } from '../base/collections.js';
import { median, sum } from '../base/numbers.js';
import { type MeasuredModel, NO_CONTEXT_ARM, type Protocol, TEXT_ARM } from '../core/protocol.js';
import type { DeliveryFault } from '../core/results/arm-summary.js';
import type { TrialKey } from '../journal/records.js';
import { leastImageTokens } from '../models/images.js';
import { billedUsage, pairedExchanges, type RecordedTrial, readTrial, repliesOf } from './scored-trials.js';

/** One first-round call's bill, beside what was sent. */
export interface BilledCall {
  arm: string;
  billed: number;
  /** Estimated tokens of all its text, the questions included. */
  text: number;
  /** The tokens of its pages, at the least that their rule allows. */
  image: number;
  /** The part of `text` that is the prompt. */
  prompt: number;
  /** The smallest page's share of `image`, by area; zero without pages. */
  smallestPage: number;
  /** The part of `text` that a proxy left as it was, and its least bill, going by that of the case unpacked. */
  unchanged?: { tokens: number; least: number };
}

// How far a provider's count of a text can be from ours. Some gateways take four characters for a token, and Claude's
// tokenizer reaches twice o200k on code.
const TEXT_RATIO = { o200k: { low: 0.7, high: 1.1 }, other: { low: 0.7, high: 2.2 } };

// Questions are prose, which another tokenizer can count more kindly than it does a transcript.
const PROSE_DISCOUNT = 0.85;
// What a provider puts around the parts of a message varies by a few tokens.
const FRAMING_TOKENS = 16;
// Pages must differ in tokens by this factor for their bills to tell a dearer page from an overhead.
const DISTINCT_SIZES = 1.3;

function unchangedText(trial: RecordedTrial): BilledCall['unchanged'] {
  const tokens = trial.record?.shown?.proxy?.unchanged;
  const unpacked = tokens ? pairedExchanges(trial)[0]?.[1].final : undefined;
  const billed = unpacked && billedUsage(unpacked)?.input;
  if (!tokens || !billed) return undefined;
  const whole = unpacked.call.predictedInput;
  // The smaller of the two parts may be counted unlike the whole.
  const doubt = (1 - PROSE_DISCOUNT) * Math.min(tokens, whole - tokens);
  return { tokens, least: ((tokens - doubt) * billed) / whole };
}

export function listBills(trials: readonly RecordedTrial[]): BilledCall[] {
  return trials.flatMap((trial) =>
    trial.exchanges.flatMap(({ request, rounds: [first] }) => {
      const { arm, record } = trial;
      const billed = first && billedUsage(first)?.input;
      if (!first || !billed || !record?.shown) return [];
      const predicted = record.shown.tokens.image;
      const image = leastImageTokens(
        trial.ledger.manifest.protocol.model.billing,
        predicted,
        record.shown.pages.length,
      );
      const areas = record.shown.pages.map(({ width, height }) => width * height);
      const smallestPage = areas.length === 0 ? 0 : (image * Math.min(...areas)) / sum(areas);
      return [
        {
          arm,
          billed,
          text: first.call.predictedInput - predicted,
          image,
          prompt: request.promptTokens,
          smallestPage,
          unchanged: unchangedText(trial),
        },
      ];
    }),
  );
}

export function servingModels(trials: readonly RecordedTrial[]): string[] {
  return [...new Set(repliesOf(trials).flatMap(({ reply }) => (reply.status !== 'failed' && reply.model) || []))];
}

/** What the provider billed beyond our prediction: its fixed overhead, and its tokenizer's difference from ours. */
export function excessTokens({ billed, text, image }: BilledCall): number {
  return billed - text - image;
}

function lowestExcess(bills: readonly BilledCall[], arm: string): BilledCall | undefined {
  return bills.filter((bill) => bill.arm === arm).sort((a, b) => excessTokens(a) - excessTokens(b))[0];
}

/** The image rules are fits with a small error, yet one page missing from many has to show. */
function billTolerance({ image, smallestPage }: BilledCall): number {
  return FRAMING_TOKENS + Math.max(0.02 * image, Math.min(0.05 * image, smallestPage / 4));
}

/** The overhead that the bills for pages suggest: their excess, less the part that grows with the pages. */
function overheadOfPages(bills: readonly BilledCall[]): number {
  const bySize = bills.filter(({ image }) => image > 0).sort((a, b) => a.image - b.image);
  const [small, large] = [bySize[0], bySize.at(-1)];
  if (!small || !large) return 0;
  if (large.image < DISTINCT_SIZES * small.image) return excessTokens(small);
  const slope = (excessTokens(large) - excessTokens(small)) / (large.image - small.image);
  return excessTokens(small) - Math.max(0, slope) * small.image;
}

/** Tells, from the bills, whether the model was given what was sent. */
class DeliveryCheck {
  readonly #ratio: { low: number; high: number };
  readonly #asText: BilledCall | undefined;
  /** A call with no context, whose bill is all that the provider charges beside the transcript. */
  readonly #bare: BilledCall | undefined;

  constructor(bills: readonly BilledCall[], model: MeasuredModel) {
    this.#ratio = TEXT_RATIO[model.tokenizer];
    this.#asText = lowestExcess(bills, TEXT_ARM);
    this.#bare = lowestExcess(bills, NO_CONTEXT_ARM);
  }

  /** The bills that are too small for what was sent, each with the least that it could have been. */
  shortBills(bills: readonly BilledCall[]): (BilledCall & { least: number })[] {
    return bills.flatMap((bill) => {
      const least = this.#leastBill(bill);
      return bill.arm !== NO_CONTEXT_ARM && bill.billed < least ? [{ ...bill, least }] : [];
    });
  }

  faults(bills: readonly BilledCall[]): DeliveryFault[] {
    const faultOf = ({ image }: BilledCall): DeliveryFault => (image > 0 ? 'pagesNotDelivered' : 'textNotDelivered');
    return [...new Set(this.shortBills(bills).map(faultOf))];
  }

  /**
   * Whether a fixed overhead could be hiding a fault, which only a call with no context can tell. An arm with less excess
   * than text has lost pages, unless the tokenizer is hungrier than ours. Text with far less than the pages was imaged,
   * unless pages are dearer than their rule.
   */
  isInDoubt(bills: readonly BilledCall[]): boolean {
    const asText = this.#asText;
    if (this.#bare !== undefined || asText === undefined) return false;
    const plausible = bills.filter((bill) => bill.billed >= this.#leastBill(bill));
    if (plausible.some((bill) => excessTokens(bill) < excessTokens(asText) - billTolerance(bill))) return true;
    return plausible.includes(asText) && asText.billed - overheadOfPages(plausible) < this.#leastBill(asText);
  }

  #leastBill(bill: BilledCall): number {
    const { low, high } = this.#ratio;
    // A proxy leaves so much text beside its pages that the doubt about the tokenizer could hide their loss.
    const { tokens = 0, least = 0 } = bill.unchanged ?? {};
    const pages = bill.image - billTolerance(bill);
    const byUnpacked = tokens && least + low * (bill.text - tokens) + pages;
    if (this.#bare !== undefined) {
      const added = bill.text - this.#bare.text;
      return Math.max(byUnpacked, this.#bare.billed + added * (added > 0 ? low : high) + pages);
    }
    const seen = this.#asText && bill.image > 0 ? Math.min(1, this.#asText.billed / this.#asText.text) : 0;
    return Math.max(byUnpacked, Math.max(low, PROSE_DISCOUNT * seen) * bill.text + pages);
  }
}

/** What the bills of a whole run say, which each arm is then held against. */
export interface RunBilling {
  check: DeliveryCheck;
  overhead: number;
  /** Faults that spoil every comparison. */
  faults: DeliveryFault[];
  /** An unscored call with no context, when the bills cannot be read without one. */
  calibration?: TrialKey;
}

export function runBilling(trials: readonly RecordedTrial[], protocol: Protocol): RunBilling {
  const asText = trials.filter(({ arm }) => arm === TEXT_ARM);
  const bareKey = (trial: RecordedTrial): TrialKey => ({ case: trial.case, arm: NO_CONTEXT_ARM });
  const calibrated = protocol.arms.includes(NO_CONTEXT_ARM)
    ? []
    : asText.filter((trial) => trial.ledger.isDone(bareKey(trial)));
  const bills = listBills([...trials, ...calibrated.flatMap((trial) => readTrial(trial.ledger, bareKey(trial)) ?? [])]);
  const check = new DeliveryCheck(bills, protocol.model);
  const modelChanged: DeliveryFault[] = servingModels(trials).length > 1 ? ['modelChanged'] : [];
  const [first] = asText;
  return {
    check,
    overhead: fixedOverhead(bills.filter((bill) => check.faults([bill]).length === 0)),
    faults: [...check.faults(bills.filter(({ arm }) => arm === TEXT_ARM)), ...modelChanged],
    calibration: first && calibrated.length === 0 && check.isInDoubt(bills) ? bareKey(first) : undefined,
  };
}

/**
 * The tokens that the provider adds to every call. Each arm's excess estimates it; a hungrier tokenizer or a dearer
 * image only ever raises an estimate, so the least is taken. Text alone says nothing. `bills` are of delivered arms.
 */
function fixedOverhead(bills: readonly BilledCall[]): number {
  if (bills.every(({ arm }) => arm === TEXT_ARM)) return 0;
  const estimates = [...groupBy(bills, ({ arm }) => arm).values()].map((own) => median(own.map(excessTokens)));
  return Math.max(0, Math.min(...estimates));
}
