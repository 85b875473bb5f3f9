import pLimit from 'p-limit';
import { InputError } from '../../base/errors.js';
import type { Client, Failure, Reply, Request } from '../../core/client.js';
import { type Call, isReply } from '../../journal/records.js';
import type { CallCost } from '../spend/call-cost.js';
import {
  backOff,
  type Channel,
  isRetryable,
  type RunContext,
  recordReply,
  retryAfterMs,
  withDeadline,
} from './channel.js';
import { Throttle } from './throttle.js';

// Each attempt that times out may have been billed.
const MAX_TIMEOUTS = 3;
// After this many calls in a row have used up their attempts, the host is taken to be down.
const MAX_FAILED_IN_A_ROW = 4;

/** Asks a client that answers at once, with the run's only retry loop. */
export class DirectChannel implements Channel {
  readonly #throttle: Throttle;
  /** Admits only a few calls until one succeeds, so that a dead host is noticed as quickly at any concurrency. */
  readonly #untilFirstSuccess = pLimit(MAX_FAILED_IN_A_ROW);
  #prepared: Promise<void> | undefined;
  #failedInARow = 0;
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
    const outcome = await this.#untilFirstSuccess(() => this.#sendWithRetries(call, request));
    await this.run.store.sync();
    return outcome;
  }

  async #sendWithRetries(call: Call, request: Request): Promise<'postponed' | undefined> {
    const { transport } = this.run;
    let timeouts = 0;
    for (let attempt = 1; ; attempt++) {
      const failure = await this.#attempt(call, request);
      if (failure === undefined || failure === 'postponed') return failure;
      if (failure.kind === 'timeout') timeouts++;
      if (!isRetryable(failure) || attempt >= transport.retry.attempts || timeouts >= MAX_TIMEOUTS) {
        this.#giveUp(call, failure);
        return undefined;
      }
      await backOff(this.run, failure, attempt);
    }
  }

  /** Resolves to the failure, if the attempt was made and the call is still open. */
  #attempt(call: Call, request: Request): Promise<Failure | 'postponed' | undefined> {
    const { budget, halt, abandon, store } = this.run;
    return this.#throttle.run(async (report) => {
      const turn = await this.#reserve(call);
      if (turn !== 'held') return turn;
      try {
        const started = performance.now();
        const reply = await withDeadline(this.run, (signal) => this.#ask(request, signal));
        const ms = Math.round(performance.now() - started);
        if (reply.status !== 'failed') {
          recordReply(this.run, this.callCost, { call, reply, ms });
          this.#failedInARow = 0;
          this.#untilFirstSuccess.concurrency = Infinity;
          report('succeeded');
          return undefined;
        }
        // A call that the user gave up on did not time out.
        if (abandon.aborted) return undefined;
        if (reply.kind === 'timeout') recordReply(this.run, this.callCost, { call, reply, ms });
        if (store.ledger.settled(call.id)) return undefined;
        if (reply.kind === 'rateLimit') report('rateLimited');
        this.#applyFailure(reply);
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
  #applyFailure(failure: Failure): void {
    const { halt } = this.run;
    // Retry-After applies to the API key, so every call waits.
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + retryAfterMs(failure));
    if (failure.kind === 'fatal') halt.set({ kind: 'error', error: new InputError(failure.reason) });
    if (failure.kind === 'timeout' && !this.#throttle.hasSucceeded && ++this.#timeouts >= MAX_TIMEOUTS) {
      const message = `Stopped, because ${MAX_TIMEOUTS} attempts timed out and none got through. Check the host or raise --timeout, then run the same command again.`;
      halt.set({ kind: 'stopped', message });
    }
  }

  async #ask(request: Request, signal: AbortSignal): Promise<Reply> {
    const reply = await this.client.ask(request, signal);
    if (isReply(reply)) return reply;
    throw new InputError(`The client "${this.client.name}" returned something that is not a Reply.`);
  }

  /** Holds the call's worst case as soon as it fits under the cost limit, and stops the run if it never can. */
  async #reserve(call: Call): Promise<'held' | 'postponed' | undefined> {
    const { budget, halt } = this.run;
    while (!halt.isSet) {
      const pauseMs = this.#pausedUntil - performance.now();
      const usd = this.callCost.worstCase(call);
      if (pauseMs > 0) await halt.sleep(pauseMs);
      else if (budget.fits(usd)) {
        budget.hold(call.id, usd, 'direct');
        return 'held';
      } else if (budget.hasCallsInFlight) await budget.nextRelease();
      else if (budget.hasBatchedCalls) return 'postponed';
      else halt.set({ kind: 'stopped', message: budget.limitMessage(usd) });
    }
    return undefined;
  }

  #giveUp(call: Call, failure: Failure): void {
    if (failure.kind !== 'timeout') recordReply(this.run, this.callCost, { call, reply: failure });
    if (!isRetryable(failure) || ++this.#failedInARow < MAX_FAILED_IN_A_ROW) return;
    const message = `Stopped, because ${MAX_FAILED_IN_A_ROW} calls in a row failed on every attempt. Run the same command again to go on.`;
    this.run.halt.set({ kind: 'stopped', message });
  }
}
