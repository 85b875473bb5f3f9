import { median } from '../../base/numbers.js';
import type { Reply, Request } from '../../core/client.js';
import { isControl } from '../../core/protocol.js';
import { isTimeout, type Ledger } from '../../journal/ledger.js';
import type { Call } from '../../journal/records.js';
import { backOff, type RunContext } from './channel.js';

/** One sending of a call. */
export interface Attempt {
  id: string;
  call: Call;
  request: Request;
  reply: Reply;
  ms: number;
}

const MAX_CHECKS = 3;
// Delays shorter than this are jitter, whatever the timeout.
const MIN_SLOW_MS = 250;
// An arm has a good record with more than this many answers for each miss by timeout.
const ANSWERS_PER_TIMEOUT = 4;

/**
 * Decides whether a timeout in `certify` or `recheck` was the page's doing. Hard pages take longest, so asking for one again would
 * hide the failures that `certify` looks for, while counting an outage would fail a good arm.
 */
export class TimeoutJudge {
  /** Set while timeouts are being judged. No trial's call leaves until it resolves. */
  pending: Promise<void> | undefined;
  #timeouts: Attempt[] = [];
  /** Calls that were excused for timing out together, which can happen only once to each. */
  readonly #excused = new Set<string>();

  /** `check` sends a call once, and resolves to undefined if the run has stopped. */
  constructor(
    private readonly run: RunContext,
    private readonly check: (call: Call, request: Request) => Promise<Attempt | undefined>,
  ) {}

  add(timeout: Attempt): void {
    const { store, halt } = this.run;
    if (store.ledger.manifest.protocol.command === 'sweep' || isControl(timeout.call.arm)) return;
    // A call that is known to be free never reached the model, so its page was not the cause.
    if (timeout.reply.unbilled) return;
    this.#timeouts.push(timeout);
    this.pending ??= this.#judge(timeout)
      .catch((error: unknown) => halt.set({ kind: 'error', error }))
      .then(() => {
        this.pending = undefined;
      });
  }

  async #judge(first: Attempt): Promise<void> {
    const { budget, store } = this.run;
    // The other calls in flight are evidence too.
    while (budget.hasCallsInFlight) await budget.nextRelease();
    const timeouts = this.#timeouts.splice(0);
    const { answered, textTimedOut } = eventsSince(store.ledger, timeouts);
    const isHostWell = await this.#checkHost(first);
    if (isHostWell === undefined) return;
    // A stall can be over before the check is sent. It shows as most calls failing at once, in an arm that seldom does.
    const together = timeouts.filter(({ call }) => !this.#excused.has(call.id) && hasGoodRecord(store.ledger, call));
    const stalled = together.length > Math.max(1, answered) ? together : [];
    for (const timeout of timeouts) {
      const isHost = !isHostWell || textTimedOut || stalled.includes(timeout);
      store.addEntry({ type: 'timeout', attempt: timeout.id, cause: isHost ? 'host' : 'page' });
    }
    if (isHostWell) for (const { call } of stalled) this.#excused.add(call.id);
  }

  /**
   * Sends the prompt without its pages until the host answers, and resolves to whether it did so promptly the first time.
   * Undefined when the run stopped first.
   */
  async #checkHost({ id, call, request }: Attempt): Promise<boolean | undefined> {
    const { prompt, questions } = request;
    let hasFailed = false;
    for (let number = 1; number <= MAX_CHECKS; number++) {
      const checkId = `check-${id}-${number}`;
      // The id in the text keeps a gateway from answering out of its cache. No text has more tokens than bytes.
      const text = `Connection test ${checkId}.`;
      const attempt = await this.check(
        { ...call, id: checkId, predictedInput: Buffer.byteLength(text + prompt) },
        { id: checkId, context: [{ type: 'text', text }], prompt, questions },
      );
      if (attempt === undefined) return undefined;
      if (attempt.reply.status !== 'failed') return !hasFailed && attempt.ms <= this.#slowMs();
      hasFailed ||= attempt.reply.kind !== 'rateLimit';
      if (number < MAX_CHECKS) await backOff(this.run, attempt.reply, number);
    }
    const message = `Stopped, because a call timed out and the host then failed ${MAX_CHECKS} short text calls. Run the same command again once it is back.`;
    this.run.halt.set({ kind: 'stopped', message });
    return false;
  }

  /** A check that takes longer than this has waited for the end of a stall. */
  #slowMs(): number {
    const { store, transport } = this.run;
    const usual = store.ledger.replies().flatMap(({ reply, ms }) => (reply.status === 'failed' ? [] : (ms ?? [])));
    return Math.max(MIN_SLOW_MS, transport.timeoutMs / 4, 2 * (median(usual) ?? 0));
  }
}

/** Since the first of some attempts left: how many later ones were answered, and whether a control timed out. */
function eventsSince({ journal }: Ledger, attempts: readonly Attempt[]): { answered: number; textTimedOut: boolean } {
  const since = journal.slice(
    journal.findIndex((entry) => entry.type === 'charge' && attempts.some(({ id }) => id === entry.attempt)),
  );
  const sent = new Set(since.flatMap((entry) => (entry.type === 'charge' ? entry.attempt : [])));
  const replies = since.filter((entry) => entry.type === 'reply');
  return {
    answered: replies.filter(({ attempt, reply }) => sent.has(attempt) && reply.status !== 'failed').length,
    textTimedOut: replies.some((entry) => isTimeout(entry) && isControl(entry.call.arm)),
  };
}

/** Whether the call's arm is nearly always answered in time, and its own pages have never been a miss by timeout. */
function hasGoodRecord(ledger: Ledger, call: Call): boolean {
  const settled = ledger.replies().filter((one) => one.call.arm === call.arm && ledger.settled(one.call.id) === one);
  const misses = settled.filter(isTimeout);
  const answers = settled.length - misses.length;
  return answers > ANSWERS_PER_TIMEOUT * misses.length && misses.every((miss) => miss.call.case !== call.case);
}
