import pLimit from 'p-limit';
import { InputError } from '../../base/errors.js';
import type { Client, Failure, Reply, Request } from '../../core/client.js';
import type { Call } from '../../journal/records.js';
import { replySchema } from '../../journal/records.js';
import type { CallCost } from '../spend/call-cost.js';
import { askedWaitMs, backoffMs, isRetryable } from './backoff.js';
import { type Channel, type RunContext, record, withDeadline } from './channel.js';
import { Throttle } from './throttle.js';

// Each attempt that times out may have been billed.
const MOST_TIMEOUTS = 3;
// After this many calls in a row have used up their attempts, the host is taken to be down.
const MOST_LOST_IN_A_ROW = 4;

/** Asks a client that answers at once, with the run's only retry loop. */
export class DirectChannel implements Channel {
  readonly #throttle: Throttle;
  /** Until a call has got through, only a few take turns, so that a dead host is found out as soon at any concurrency. */
  readonly #admit = pLimit(MOST_LOST_IN_A_ROW);
  #prepared: Promise<void> | undefined;
  #lostInARow = 0;
  #timeouts = 0;
  #pausedUntil = 0;

  constructor(
    private readonly client: Client,
    private readonly callCost: CallCost,
    private readonly run: RunContext,
  ) {
    this.#throttle = new Throttle(run.transport.concurrency);
  }

  async prepare(): Promise<void> {
    this.#prepared ??= this.client.prepare?.();
    await this.#prepared;
  }

  async send(call: Call, request: Request): Promise<'postponed' | undefined> {
    await this.prepare();
    const ending = await this.#admit(() => this.#persist(call, request));
    await this.run.store.sync();
    return ending;
  }

  async #persist(call: Call, request: Request): Promise<'postponed' | undefined> {
    const { halt, transport, emit } = this.run;
    let timeouts = 0;
    for (let attempt = 1; ; attempt++) {
      const failure = await this.#attempt(call, request);
      if (failure === undefined || failure === 'postponed') return failure;
      if (failure.kind === 'timeout') timeouts++;
      if (!isRetryable(failure) || attempt >= transport.retry.attempts || timeouts >= MOST_TIMEOUTS) {
        this.#giveUp(call, failure);
        return undefined;
      }
      if (halt.isSet) return undefined;
      const waitMs = backoffMs(failure, attempt, transport.retry);
      emit({ type: 'retry', reason: failure.reason, waitMs });
      await halt.sleep(waitMs);
    }
  }

  /** Resolves to the failure, if the attempt was made and the call is still open. */
  #attempt(call: Call, request: Request): Promise<Failure | 'postponed' | undefined> {
    const { budget, halt, abandon, store } = this.run;
    return this.#throttle.run(async (report) => {
      const turn = await this.#awaitTurn(call);
      if (turn !== 'held') return turn;
      try {
        const started = performance.now();
        const reply = await withDeadline(this.run, (signal) => this.#ask(request, signal));
        const ms = Math.round(performance.now() - started);
        if (reply.status !== 'failed') {
          record(this.run, this.callCost, { call, reply, ms });
          this.#lostInARow = 0;
          this.#admit.concurrency = Infinity;
          report('through');
          return undefined;
        }
        // A call that the user gave up on did not time out.
        if (abandon.aborted) return undefined;
        if (reply.kind === 'timeout') record(this.run, this.callCost, { call, reply, ms });
        if (store.ledger.settled(call.id)) return undefined;
        if (reply.kind === 'rateLimit') report('rateLimited');
        this.#heed(reply);
        return reply;
      } catch (error) {
        // Set while the slot is still held, so that no other call starts on a full disk.
        halt.set({ kind: 'error', error });
        return undefined;
      } finally {
        budget.release(call.id);
      }
    });
  }

  /** What one call's failure means for the others. */
  #heed(failure: Failure): void {
    const { halt } = this.run;
    // A server that asks for a wait asks it of the key, not of the one request.
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + askedWaitMs(failure));
    if (failure.kind === 'fatal') halt.set({ kind: 'error', error: new InputError(failure.reason) });
    if (failure.kind === 'timeout' && !this.#throttle.hasOpened && ++this.#timeouts >= MOST_TIMEOUTS) {
      const message = `Stopped, because ${MOST_TIMEOUTS} attempts timed out and none got through. Check the host or raise --timeout, then run the same command again.`;
      halt.set({ kind: 'stopped', message });
    }
  }

  async #ask(request: Request, signal: AbortSignal): Promise<Reply> {
    const reply = await this.client.ask(request, signal);
    if (replySchema.safeParse(reply).success) return reply;
    throw new InputError(`The client "${this.client.name}" returned something that is not a Reply.`);
  }

  /** Waits out a pause, and for the calls in flight to leave room under the limit. It stops the run if none can come. */
  async #awaitTurn(call: Call): Promise<'held' | 'postponed' | undefined> {
    const { budget, halt } = this.run;
    while (!halt.isSet) {
      const pauseMs = this.#pausedUntil - performance.now();
      const usd = this.callCost.worstCase(call);
      if (pauseMs > 0) await halt.sleep(pauseMs);
      else if (budget.fits(usd)) {
        budget.hold(call.id, usd, 'answered');
        return 'held';
      } else if (budget.hasCallsInFlight) await budget.released();
      else if (budget.awaitsCollection) return 'postponed';
      else halt.set({ kind: 'stopped', message: budget.refusal(usd) });
    }
    return undefined;
  }

  #giveUp(call: Call, failure: Failure): void {
    if (failure.kind !== 'timeout') record(this.run, this.callCost, { call, reply: failure });
    if (!isRetryable(failure) || ++this.#lostInARow < MOST_LOST_IN_A_ROW) return;
    const message = `Stopped, because ${MOST_LOST_IN_A_ROW} calls in a row failed on every attempt. Run the same command again to go on.`;
    this.run.halt.set({ kind: 'stopped', message });
  }
}
