import { InputError } from '../../base/errors.js';
import type { Request } from '../../core/client.js';
import type { Call } from '../../journal/records.js';
import type { Setup } from '../setup.js';
import { CallCost } from '../spend/call-cost.js';
import type { Channel, RunContext } from './channel.js';
import { DeferredChannel } from './deferred.js';
import { DirectChannel } from './direct.js';

/** Sends each call to its model, unless the journal has its reply or it is already on its way. */
export class Dispatcher {
  readonly #callCosts = new Map<string, CallCost>();
  readonly #channels = new Map<string, Channel>();
  /** Calls to a compacting model, which several arms share. One that failed is not tried again by each of them. */
  readonly #consultations = new Map<string, ReturnType<Channel['send']>>();
  #isFull = false;

  constructor(
    private readonly setup: Setup,
    private readonly run: RunContext,
  ) {
    for (const message of run.store.ledger.damage) run.emit({ type: 'warning', message });
    for (const [to, { pricing, client }] of Object.entries(setup.endpoints)) {
      const callCost = new CallCost(pricing);
      this.#callCosts.set(to, callCost);
      for (const { attempt, call, bill, isRepriced } of callCost.replay(run.store.ledger, to)) {
        run.budget.charge(bill);
        if (isRepriced && client) run.store.addEntry({ type: 'charge', attempt, call, ...bill });
      }
      if (client === undefined) continue;
      this.#channels.set(
        to,
        'ask' in client ? new DirectChannel(client, callCost, run) : new DeferredChannel(client, callCost, run),
      );
    }
  }

  get repliesComeLater(): boolean {
    return this.#channels.get('reader') instanceof DeferredChannel;
  }

  /** Whether this pass has had to postpone a call, so that there is no use in preparing more. */
  get isFull(): boolean {
    return this.#isFull;
  }

  /** Starts loading what the first call needs, while there is other work to do. */
  prepare(): void {
    const reader = this.#channels.get('reader');
    // The first call meets the same failure, and reports it.
    if (reader instanceof DirectChannel) reader.prepare().catch(() => undefined);
  }

  callCost(to: Call['to']): CallCost {
    const callCost = this.#callCosts.get(to);
    if (callCost === undefined) {
      throw new InputError(`An arm asked for the ${to}. Name one under "${to}" in the protocol.`);
    }
    return callCost;
  }

  async send(call: Call, request: Request): Promise<void> {
    const channel = this.#channels.get(call.to);
    if (channel === undefined || this.run.store.ledger.settled(call.id)) return;
    const sending = this.#consultations.get(call.id) ?? channel.send(call, request);
    if (call.to !== 'reader') this.#consultations.set(call.id, sending);
    if ((await sending) !== 'postponed') return;
    this.#consultations.delete(call.id);
    this.#isFull = true;
  }

  /** Runs `pass`, which sends what is missing: once, or for as long as later replies come in. */
  async drive(pass: () => Promise<void>): Promise<void> {
    const reader = this.#channels.get('reader');
    if (reader instanceof DeferredChannel) {
      return reader.drive(() => {
        this.#isFull = false;
        return pass();
      }, this.setup);
    }
    if (this.run.store.ledger.openSubmissions().length > 0) {
      throw new InputError(
        `${this.setup.folder} is waiting for a batch, and asking again would pay twice. Add --batch to collect it.`,
      );
    }
    return pass();
  }
}
