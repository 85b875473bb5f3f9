import type { Request } from '../../core/client.js';
import type { Emit } from '../../core/events.js';
import { type Call, protocolMark, type ReplyEntry } from '../../journal/records.js';
import type { RunStore } from '../../journal/write.js';
import type { Halt } from '../halt.js';
import type { Budget } from '../spend/budget.js';
import { type CallCost, chargeOf } from '../spend/call-cost.js';

/** Settings that change how calls travel but not what is measured. */
export interface TransportSettings {
  concurrency: number;
  timeoutMs: number;
  /** Attempts per call, and the first wait between them. */
  retry: { attempts: number; firstWaitMs: number };
}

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

/** The way to one model. */
export interface Channel {
  /**
   * Resolves once the reply is in the journal, or once it is clear that none will come in this pass. A call is
   * `postponed` when there is no room for it until a batch has been collected.
   */
  send(call: Call, request: Request): Promise<'postponed' | undefined>;
}

/** Charges a reply to the budget and writes it to the journal. */
export function record(
  { store, budget }: RunContext,
  callCost: CallCost,
  entry: Pick<ReplyEntry, 'call' | 'reply' | 'ms' | 'submission'>,
): void {
  const bill = callCost.bill(entry.call, entry.reply);
  callCost.learn(entry.call, entry.reply);
  budget.charge(chargeOf(bill));
  const protocol = protocolMark(store.ledger.manifest);
  store.addEntry({ type: 'reply', protocol, ...entry, at: new Date().toISOString(), ...bill });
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
