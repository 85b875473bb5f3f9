import { randomUUID } from 'node:crypto';
import { counted, dollars } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { hashJson } from '../../base/hash.js';
import type { Collected, DeferredClient, Failure, Request, Submission } from '../../core/client.js';
import { batchAttemptId, type OpenSubmission } from '../../journal/ledger.js';
import type { Call, HeldCall, SubmissionEntry } from '../../journal/records.js';
import type { Setup } from '../setup.js';
import type { CallCost } from '../spend/call-cost.js';
import {
  backOff,
  type Channel,
  isRetryable,
  type RunContext,
  recordReply,
  stopAtLimit,
  withDeadline,
} from './channel.js';

const MAX_SENDS = 3;
const MAX_POLL_WAIT_MS = 60_000;

/** Submits requests in sets and collects their replies later, for batches and packets alike. */
export class DeferredChannel implements Channel {
  #queue: { call: HeldCall; request: Request }[] = [];
  #queuedBytes = 0;
  /** The calls that are queued or submitted. */
  readonly #outstanding = new Set<string>();
  readonly #sends = new Map<string, number>();
  /** How often each submission whose response was lost has been looked for in vain. */
  readonly #lookups = new Map<string, number>();
  /** Halved each time that the provider's queue is too full for a batch. */
  #maxOutstanding = Infinity;
  #unaffordableUsd: number | undefined;
  #submitting: Promise<void> = Promise.resolve();

  constructor(
    private readonly client: DeferredClient,
    private readonly callCost: CallCost,
    private readonly run: RunContext,
  ) {
    for (const call of run.store.ledger.openSubmissions().flatMap(({ owed }) => owed)) this.#hold(call);
  }

  async send(call: Call, request: Request): Promise<'postponed' | undefined> {
    const sends = this.#sends.get(call.id) ?? 0;
    if (this.#outstanding.has(call.id) || sends >= MAX_SENDS) return undefined;
    const usd = this.callCost.worstCase(call);
    // Once one call is unaffordable, cheaper ones wait too, so that a stopped run has the same cases in every arm.
    if (!this.run.budget.fits(usd)) this.#unaffordableUsd ??= usd;
    if (this.#unaffordableUsd !== undefined || this.#outstanding.size >= this.#maxOutstanding) return 'postponed';
    const { limits } = this.client;
    const bytes = this.client.bytesOf(request);
    if (this.#queue.length >= limits.requests || this.#queuedBytes + bytes > limits.bytes) this.#flush();
    this.#hold(call);
    this.#sends.set(call.id, sends + 1);
    this.#queue.push({ call: { ...call, heldUsd: usd }, request });
    this.#queuedBytes += bytes;
    // Waiting for the upload keeps the pages of further batches out of memory.
    await this.#submitting;
    return undefined;
  }

  /** Repeats `pass`, which sends what is missing, for as long as replies come in. */
  async drive(pass: () => Promise<void>, { wait, resend }: Pick<Setup, 'wait' | 'resend'>): Promise<void> {
    const { halt, budget, emit, store } = this.run;
    if (!this.client.polls) await this.#warnOfEdits();
    await this.#collect();
    // A packet that is not on disk was never written. Of a batch, only the user can say so.
    for (const submission of resend || !this.client.polls ? store.ledger.openSubmissions() : []) {
      if (this.#lookups.has(submission.tag)) await this.#close(submission);
    }
    do {
      this.#unaffordableUsd = undefined;
      await pass();
      this.#flush();
      await this.#submitting;
      if (this.#unaffordableUsd !== undefined && this.#outstanding.size > 0 && !halt.isSet) {
        const message = `The limit of ${dollars(budget.limitUsd)} leaves room for ${counted(this.#outstanding.size, 'request')} at their greatest cost. More follow once those are in, or at once with a higher --max-cost.`;
        emit({ type: 'notice', message });
      }
    } while (this.#outstanding.size > 0 && (await this.#receive(wait)));
    if (this.#unaffordableUsd !== undefined && this.#outstanding.size === 0)
      stopAtLimit(this.run, this.#unaffordableUsd);
  }

  /** Resolves to whether anything has come in since the last submission. */
  async #receive(wait: boolean): Promise<boolean> {
    if (this.client.polls) return wait ? this.#poll() : this.#collect();
    const { journal } = this.run.store.ledger;
    const before = journal.length;
    const hasReplies = await this.#collect();
    const early = journal.slice(before).filter((entry) => entry.type === 'reply' && !isFailure(entry.reply));
    if (early.length > 0) {
      const message = `The packet already held ${counted(early.length, 'answer')} from another run, which this one has taken in. For a new reader, choose another --packet and --out.`;
      this.run.emit({ type: 'warning', message });
    }
    return hasReplies;
  }

  /** A person can edit an answer in a packet after it was collected. The first answer still counts. */
  async #warnOfEdits(): Promise<void> {
    const { store, emit, abandon } = this.run;
    const taken = store.ledger.replies().filter(({ submission, reply }) => submission && !isFailure(reply));
    const now = await this.client.collect(
      '',
      taken.map(({ call }) => call.id),
      abandon,
    );
    if (isFailure(now)) return;
    const edited = taken.filter(({ call, reply }) => {
      const current = now.replies.get(call.id);
      return current && !isFailure(current) && hashJson(current) !== hashJson(reply);
    });
    if (edited.length === 0) return;
    const message = `The packet has ${counted(edited.length, 'answer')} changed since it was taken in, and this run keeps the first. To grade the packet as it is now, choose another --out.`;
    emit({ type: 'warning', message });
  }

  /** Resolves to true once something has come in, and to false on a halt. */
  async #poll(): Promise<boolean> {
    const { halt, emit, transport } = this.run;
    for (let waitMs = transport.retry.firstWaitMs; !halt.isSet; waitMs = Math.min(2 * waitMs, MAX_POLL_WAIT_MS)) {
      emit({ type: 'waiting', pending: this.#outstanding.size });
      await halt.sleep(waitMs);
      if (await this.#collect()) return true;
      if ([...this.#lookups.values()].some((lookups) => lookups > transport.retry.attempts)) {
        halt.set({
          kind: 'stopped',
          message: 'Stopped, because the provider does not list a batch that it may have taken.',
        });
      }
    }
    return false;
  }

  #flush(): void {
    const queue = this.#queue;
    this.#queue = [];
    this.#queuedBytes = 0;
    // One at a time, so that a crash leaves at most one submission in doubt.
    this.#submitting = this.#submitting.then(() => this.#submit(queue));
  }

  async #submit(queue: readonly { call: HeldCall; request: Request }[]): Promise<void> {
    if (queue.length === 0 || this.run.halt.isSet) return;
    const calls = queue.map(({ call }) => call);
    const submission: Submission = { tag: randomUUID(), at: Date.now(), requestIds: calls.map(({ id }) => id) };
    await this.#recordState(submission, { state: 'sending', calls });
    const requests = queue.map(({ request }) => request);
    const result = await this.#withRetries(async (signal) => {
      const sent = await this.client.submit(submission, requests, signal);
      // One whose response was lost may have been accepted. It stays open and is looked for, never sent again.
      return isFailure(sent) && isRetryable(sent) && !sent.unbilled ? null : sent;
    });
    if (result) await this.#recordState(submission, { state: 'pending', ticket: result.ticket, calls });
    // A refused submission is closed, so that the run can go on without --batch.
    else if (result === undefined) await this.#close({ ...submission, owed: calls });
  }

  /** Resolves to whether anything has come in. */
  async #collect(): Promise<boolean> {
    const before = this.#outstanding.size;
    for (const submission of this.run.store.ledger.openSubmissions()) {
      if (!this.run.halt.isSet) await this.#collectOne(submission);
    }
    return this.#outstanding.size < before;
  }

  async #collectOne(submission: OpenSubmission): Promise<void> {
    const ids = submission.owed.map(({ id }) => id);
    const collected = await this.#withRetries((signal) => this.#fetch(submission, signal));
    if (collected === null) this.#lookups.set(submission.tag, 1 + (this.#lookups.get(submission.tag) ?? 0));
    if (!collected) return;
    const { ticket } = collected;
    this.#lookups.delete(submission.tag);
    if (submission.ticket === undefined && collected.replies.size > 0) {
      await this.#recordState(submission, { state: 'pending', ticket, calls: submission.owed });
    }
    for (const call of submission.owed) {
      const reply = collected.replies.get(call.id);
      if (reply === undefined) continue;
      if (reply.status === 'failed' && !isRetryable(reply)) this.#sends.set(call.id, MAX_SENDS);
      if (reply.status === 'failed' && reply.kind === 'fatal') {
        this.run.halt.set({ kind: 'error', error: new InputError(reply.reason) });
      }
      recordReply(this.run, this.callCost, {
        attempt: batchAttemptId(submission.tag, call),
        call,
        reply,
        submission: submission.tag,
      });
      this.#release(call);
    }
    const limited = [...collected.replies.values()].filter((reply) => isFailure(reply) && reply.kind === 'rateLimit');
    if (ids.length > 1 && limited.length === ids.length) {
      // The provider's queue has no room for so many. That is no fault of the requests, so the try is not counted.
      this.#maxOutstanding = Math.min(this.#maxOutstanding, Math.ceil(ids.length / 2));
      for (const id of ids) this.#sends.delete(id);
    }
    const unanswered = collected.closed ? submission.owed.filter(({ id }) => !collected.replies.has(id)) : [];
    for (const call of unanswered) this.run.budget.charge({ unbilledUsd: this.callCost.worstCase(call) });
    await (collected.closed ? this.#close(submission) : this.run.store.sync());
    if (collected.closed) await this.#discard(ticket);
  }

  /** Has the provider delete a batch's files, once its replies are on disk. */
  async #discard(ticket: string): Promise<void> {
    const failure = await withDeadline(this.run, async (signal) => this.client.discard?.(ticket, signal));
    if (failure === undefined) return;
    const message = `The provider still holds files of ${ticket}, until they expire or you delete them: ${failure.reason}`;
    this.run.emit({ type: 'warning', message });
  }

  /** What the provider has of a submission; null when it has no ticket and is not listed. */
  async #fetch(
    submission: OpenSubmission,
    signal: AbortSignal,
  ): Promise<(Collected & { ticket: string }) | Failure | null> {
    const { ticket: known, owed } = submission;
    const found =
      known === undefined
        ? await this.client.find(submission, signal)
        : ({ status: 'submitted', ticket: known } as const);
    if (found === null || isFailure(found)) return found;
    const collected = await this.client.collect(
      found.ticket,
      owed.map(({ id }) => id),
      signal,
    );
    if (isFailure(collected)) return collected;
    // Anthropic's batches carry no tag, so one that was found by its size can turn out to be another.
    const isAnother = known === undefined && collected.closed && collected.replies.size === 0;
    return isAnother ? null : { ...collected, ticket: found.ticket };
  }

  async #close(submission: OpenSubmission): Promise<void> {
    this.#lookups.delete(submission.tag);
    await this.#recordState(submission, { state: 'closed' });
    for (const call of submission.owed) this.#release(call);
  }

  /** Resolves to undefined, with the run halted, when the operation does not get through. */
  async #withRetries<T extends { status: string } | null>(
    operation: (signal: AbortSignal) => Promise<T | Failure>,
  ): Promise<Exclude<T, Failure> | undefined> {
    const { halt, transport } = this.run;
    for (let attempt = 1; !halt.isSet; attempt++) {
      const result = await withDeadline(this.run, operation);
      if (!isFailure(result)) return result as Exclude<T, Failure>;
      if (!isRetryable(result)) halt.set({ kind: 'error', error: new InputError(result.reason) });
      else if (attempt >= transport.retry.attempts) {
        halt.set({ kind: 'stopped', message: `Stopped: ${result.reason} Run the same command again to go on.` });
      } else await backOff(this.run, result, attempt);
    }
    return undefined;
  }

  #recordState({ tag, at }: Submission, change: Pick<SubmissionEntry, 'state' | 'calls' | 'ticket'>): Promise<void> {
    const { store } = this.run;
    store.addEntry({ type: 'submission', tag, at, ...change });
    return store.sync();
  }

  #hold(call: HeldCall): void {
    this.#outstanding.add(call.id);
    this.run.budget.hold(call.id, this.callCost.worstCase(call), 'batched');
  }

  #release(call: Call): void {
    this.#outstanding.delete(call.id);
    this.run.budget.release(call.id);
  }
}

function isFailure(result: { status: string } | null): result is Failure {
  return result?.status === 'failed';
}
