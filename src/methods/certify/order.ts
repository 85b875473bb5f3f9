import { sumBy } from '../../base/numbers.js';
import { localClient } from '../../clients/clients.js';
import { isProxy, NO_CONTEXT_ARM, TEXT_ARM } from '../../core/protocol.js';
import type { Certification } from '../../core/results/summary.js';
import type { Ledger } from '../../journal/ledger.js';
import type { TrialKey } from '../../journal/records.js';
import { HUNGRIEST_TOKENIZER, textScale } from '../../models/text-tokens.js';
import { listBills } from '../../scoring/delivery.js';
import { predictedSavings } from '../../scoring/savings.js';
import { readTrial, type ScoredTrial } from '../../scoring/scored-trials.js';

export type Order = Pick<Certification, 'ladder' | 'excluded' | 'textRatio'>;

/**
 * Orders the arms by what they save in the model's own tokens. It reads only the control's bills and one call with no
 * context, all of which come before any arm is asked, so the order never changes under a search.
 */
export class ArmOrder {
  /** Before any bill: by the model's description, or else by o200k. */
  readonly predicted: Order;
  /** With every arm that the control's bill could yet let in. */
  readonly widest: Order;
  readonly #readsBills: boolean;

  /** `samplesOf` gives an arm's trials of the control cases. */
  constructor(
    private readonly ledger: Ledger,
    private readonly samplesOf: (arm: string) => ScoredTrial[],
  ) {
    const { protocol } = ledger.manifest;
    const { transcript } = textScale(protocol.model);
    const hasBills = protocol.own?.client !== undefined || localClient(protocol.client) === undefined;
    this.#readsBills = !protocol.variant?.predictedOrder && hasBills && protocol.model.tokenizer !== 'o200k';
    this.predicted = this.#at(transcript);
    this.widest = this.#readsBills ? this.#at(Math.max(transcript, HUNGRIEST_TOKENIZER)) : this.predicted;
  }

  /** Once the control is done: the order, or the call that is needed to settle it. */
  settle(): Order | TrialKey {
    const control = this.samplesOf(TEXT_ARM);
    const bills = listBills(control);
    const [first] = control;
    if (!this.#readsBills || first === undefined || bills.length === 0) return this.predicted;
    const ratioAbove = (bare: { billed: number; text: number }): number =>
      sumBy(bills, ({ billed }) => billed - bare.billed) / sumBy(bills, ({ text }) => text - bare.text);
    const gross = this.#at(ratioAbove({ billed: 0, text: 0 }));
    if (gross.ladder.join() === this.predicted.ladder.join()) return this.predicted;

    // A gateway's fixed overhead looks like a hungry tokenizer, and only a call with no context tells them apart.
    const key = { case: first.case, arm: NO_CONTEXT_ARM };
    const trial = this.ledger.isDone(key) ? readTrial(this.ledger, key) : undefined;
    if (trial === undefined) return key;
    const [bare] = listBills([trial]);
    return bare && ratioAbove(bare) > 0 ? this.#at(ratioAbove(bare)) : gross;
  }

  #at(textRatio: number): Order {
    const { protocol } = this.ledger.manifest;
    // A proxy that has not been started may save something, and comes last.
    const ifUnknown = (arm: string): number => (isProxy(protocol, arm) ? Number.MIN_VALUE : 0);
    const ranked = protocol.arms
      .map((arm) => ({ arm, savings: predictedSavings(this.samplesOf(arm), textRatio) ?? ifUnknown(arm) }))
      .sort((a, b) => b.savings - a.savings);
    return {
      ladder: ranked.filter(({ savings }) => savings > 0).map(({ arm }) => arm),
      excluded: ranked.filter(({ savings }) => savings <= 0).map(({ arm }) => arm),
      textRatio,
    };
  }
}
