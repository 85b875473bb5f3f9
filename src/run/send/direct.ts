import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import { InputError } from '../../base/errors.js';
import type { Client, Failure, Reply, Request } from '../../core/client.js';
import { isTimeout } from '../../journal/ledger.js';
import { type Call, isReply } from '../../journal/records.js';
import type { CallCost } from '../spend/call-cost.js';
import {
  backOff,
  type Channel,
  chargeReply,
  isRetryable,
  type RunContext,
  recordReply,
  retryAfterMs,
  stopAtLimit,
  withDeadline,
} from './channel.js';
import { Throttle } from './throttle.js';
import { type Attempt, TimeoutJudge } from './timeouts.js';

// Each attempt that times out may have been billed.
const MAX_TIMEOUTS = 3;
// After this many calls in a row have used up their attempts, the host is taken to be down.
const MAX_FAILED_IN_A_ROW = 4;

/** A `check` only shows whether the host answers, so its reply is not kept. */
type Purpose = 'trial' | 'check';

/** Asks a client that answers at once, and retries what fails. */
export class DirectChannel implements Channel {
  readonly #throttle: Throttle;
  readonly #judge: TimeoutJudge;
  /** Admits only a few calls until one succeeds, so that a dead host is noticed as quickly at any concurrency. */
  readonly #untilFirstSuccess = pLimit(MAX_FAILED_IN_A_ROW);
  #prepared: Promise<void> | undefined;
  #successes = 0;
  #failedInARow = 0;
  #timeouts = 0;
  #pausedUntil = 0;

  constructor(
    private readonly client: Client,
    private readonly callCost: CallCost,
    private readonly run: RunContext,
  ) {
    this.#throttle = new Throttle(run.transport.concurrency);
    this.#judge = new TimeoutJudge(run, async (call, request) => {
      const attempt = await this.#attempt(call, request, 'check');
      return attempt === 'postponed' ? undefined : attempt;
    });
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
    const { transport, store } = this.run;
    let [failures, timeouts, successesBefore] = [0, 0, Infinity];
    for (;;) {
      const failure = await this.#attemptInTurn(call, request);
      if (failure === undefined || failure === 'postponed') return failure;
      await this.#judge.pending;
      if (store.ledger.settled(call.id)) return undefined;
      // While other calls get through, one that keeps meeting the rate limit is only waiting for its turn.
      if (failure.kind !== 'rateLimit' || this.#successes <= successesBefore) failures++;
      if (failure.kind === 'timeout') timeouts++;
      successesBefore = this.#successes;
      if (!isRetryable(failure)) return undefined;
      if (failures >= transport.retry.attempts || timeouts >= MAX_TIMEOUTS) {
        this.#countLostCall();
        return undefined;
      }
      await backOff(this.run, failure, failures);
    }
  }

  /** Resolves to the failure, if the attempt was made and failed. */
  #attemptInTurn(call: Call, request: Request): Promise<Failure | 'postponed' | undefined> {
    return this.#throttle.run(async (report) => {
      const attempt = await this.#attempt(call, request, 'trial');
      if (attempt === undefined || attempt === 'postponed') return attempt;
      const { reply } = attempt;
      if (reply.status !== 'failed') report('succeeded');
      else if (reply.kind === 'rateLimit') report('rateLimited');
      return reply.status === 'failed' ? reply : undefined;
    });
  }

  /** Sends a call once. Its worst case is on disk before it leaves, and stands unless a reply says what it cost. */
  async #attempt(call: Call, request: Request, purpose: Purpose): Promise<Attempt | 'postponed' | undefined> {
    const { budget, halt, abandon, store } = this.run;
    const id = randomBytes(6).toString('hex');
    try {
      const unbilledUsd = await this.#reserve(call, purpose);
      if (typeof unbilledUsd !== 'number') return unbilledUsd;
      if (halt.isSet) return undefined;
      this.#recordHold(id, call, unbilledUsd);
      const started = performance.now();
      const reply = await this.#ask(request);
      // A call that the user gave up on did not time out.
      if (reply === undefined || (abandon.aborted && reply.status === 'failed' && !reply.usage)) {
        budget.charge({ unbilledUsd });
        return undefined;
      }
      const attempt = { id, call, request, reply, ms: Math.round(performance.now() - started) };
      if (purpose === 'trial') this.#record(attempt);
      else store.addEntry({ type: 'charge', attempt: id, call, ...chargeReply(this.run, this.callCost, call, reply) });
      if (reply.status === 'failed') this.#applyFailure(reply);
      else this.#applySuccess();
      return attempt;
    } catch (error) {
      // Set while the slot is still held, so that no other call starts on a full disk.
      halt.set({ kind: 'error', error });
      return undefined;
    } finally {
      budget.release(call.id);
    }
  }

  /** Holds the call's worst case as soon as it fits under the cost limit, and stops the run if it never can. */
  async #reserve(call: Call, purpose: Purpose): Promise<number | 'postponed' | undefined> {
    const { budget, halt } = this.run;
    while (!halt.isSet) {
      const pauseMs = this.#pausedUntil - performance.now();
      const [usd, ceilingUsd] = [this.callCost.worstCase(call), this.callCost.ceiling(call)];
      if (purpose === 'trial' && this.#judge.pending) await this.#judge.pending;
      else if (pauseMs > 0) await halt.sleep(pauseMs);
      else if (budget.fits(budget.hasCallsInFlight ? ceilingUsd : usd)) {
        budget.hold(call.id, ceilingUsd, 'direct');
        return usd;
      } else if (budget.hasCallsInFlight) await budget.nextRelease();
      else if (budget.hasBatchedCalls) return 'postponed';
      else stopAtLimit(this.run, usd);
    }
    return undefined;
  }

  #recordHold(attempt: string, call: Call, unbilledUsd: number): void {
    const { store, halt } = this.run;
    try {
      store.addEntry({ type: 'charge', attempt, call, ...this.callCost.unbilled(unbilledUsd) });
    } catch (error) {
      // The line will be written once there is room, but the call never left.
      store.addEntry({ type: 'charge', attempt, call });
      throw error;
    }
    // The line already survives a kill, so the call need not wait for the disk.
    store.sync().catch((error: unknown) => halt.set({ kind: 'error', error }));
  }

  /** Resolves to undefined, with the run halted, when the client breaks its contract. */
  async #ask(request: Request): Promise<Reply | undefined> {
    try {
      const reply = await withDeadline(this.run, (signal) => this.client.ask(request, signal));
      if (isReply(reply)) return reply;
      throw new InputError(`The client "${this.client.name}" returned something that is not a Reply.`);
    } catch (error) {
      this.run.halt.set({ kind: 'error', error });
      return undefined;
    }
  }

  #record(attempt: Attempt): void {
    const { id, call, reply, ms } = attempt;
    const timeoutMs = isTimeout(attempt) ? this.run.transport.timeoutMs : undefined;
    recordReply(this.run, this.callCost, { attempt: id, call, reply, ms, timeoutMs });
    if (timeoutMs !== undefined) this.#judge.add(attempt);
  }

  #applySuccess(): void {
    this.#successes++;
    this.#failedInARow = 0;
    this.#untilFirstSuccess.concurrency = Infinity;
  }

  /** What one call's failure means for the others. */
  #applyFailure(failure: Failure): void {
    // Retry-After applies to the API key, so every call waits.
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + retryAfterMs(failure));
    if (failure.kind === 'fatal') this.run.halt.set({ kind: 'error', error: new InputError(failure.reason) });
    if (failure.kind === 'timeout' && this.#successes === 0 && ++this.#timeouts >= MAX_TIMEOUTS) {
      const message = `Stopped, because ${MAX_TIMEOUTS} attempts timed out and none got through. Check the host or raise --timeout, then run the same command again.`;
      this.run.halt.set({ kind: 'stopped', message });
    }
  }

  #countLostCall(): void {
    if (++this.#failedInARow < MAX_FAILED_IN_A_ROW) return;
    const message = `Stopped, because ${MAX_FAILED_IN_A_ROW} calls in a row failed on every attempt. Run the same command again to go on.`;
    this.run.halt.set({ kind: 'stopped', message });
  }
}
