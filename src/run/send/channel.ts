import type { Failure, Reply, Request } from '../../core/client.js';
import type { Emit } from '../../core/events.js';
import type { AttemptCost, Call, HeldCall, ReplyEntry } from '../../journal/records.js';
import type { RunStore } from '../../journal/write.js';
import type { Halt } from '../halt.js';
import type { TransportSettings } from '../setup.js';
import type { Budget } from '../spend/budget.js';
import type { CallCost } from '../spend/call-cost.js';

const MAX_BACKOFF_FACTOR = 32;
const MAX_RETRY_AFTER_MS = 120_000;

/** What all the calls of a run share. */
export interface RunContext {
  store: RunStore;
  budget: Budget;
  halt: Halt;
  transport: TransportSettings;
  emit: Emit;
  /** Gives up on the calls in flight. */
  abandon: AbortSignal;
}

/** Sends calls to one model. */
export interface Channel {
  /**
   * Resolves once the reply is in the journal, or once it is clear that none will come in this pass. A call is
   * `postponed` when there is no room for it until a batch has been collected.
   */
  send(call: Call, request: Request): Promise<'postponed' | undefined>;
}

/** Charges a reply to the budget, and gives its bill. */
export function chargeReply({ budget }: RunContext, callCost: CallCost, call: HeldCall, reply: Reply): AttemptCost {
  callCost.learn(call, reply);
  const bill = callCost.bill(call, reply);
  budget.charge(bill);
  return bill;
}

/** Charges a reply to the budget and writes it to the journal. */
export function recordReply(
  run: RunContext,
  callCost: CallCost,
  entry: Pick<ReplyEntry, 'attempt' | 'call' | 'reply' | 'ms' | 'timeoutMs' | 'submission'>,
): void {
  const bill = chargeReply(run, callCost, entry.call, entry.reply);
  run.store.addEntry({ type: 'reply', ...entry, at: new Date().toISOString(), ...bill });
}

/** Stops the run, and writes down why for later reports. */
export function stopAtLimit({ store, budget, halt }: RunContext, nextCallUsd: number): void {
  if (halt.isSet) return;
  halt.set({ kind: 'stopped', message: budget.limitMessage(nextCallUsd) });
  store.addEntry({ type: 'limit', limitUsd: budget.limitUsd, committedUsd: budget.committedUsd, nextCallUsd });
}

/** Runs one attempt under a deadline that covers all of it. */
export async function withDeadline<T>(
  { transport, abandon }: RunContext,
  attempt: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, transport.timeoutMs);
  abandon.addEventListener('abort', abort);
  try {
    return await attempt(controller.signal);
  } finally {
    clearTimeout(timer);
    abandon.removeEventListener('abort', abort);
  }
}

export function isRetryable({ kind }: Failure): boolean {
  return kind === 'transient' || kind === 'rateLimit' || kind === 'timeout';
}

/** The wait that the server asked for, up to a cap. */
export function retryAfterMs(failure: Failure): number {
  return Math.min(failure.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS);
}

/** Waits after a failed attempt, counted from 1. Jitter keeps calls that failed together from returning together. */
export async function backOff({ transport, halt, emit }: RunContext, failure: Failure, attempt: number): Promise<void> {
  if (halt.isSet) return;
  const factor = Math.min(2 ** (attempt - 1), MAX_BACKOFF_FACTOR) * (0.5 + Math.random() / 2);
  const waitMs = Math.max(transport.retry.firstWaitMs * factor, retryAfterMs(failure));
  emit({ type: 'retry', reason: failure.reason, waitMs });
  await halt.sleep(waitMs);
}
