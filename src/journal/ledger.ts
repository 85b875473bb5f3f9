import type { Reply, Submission } from '../core/client.js';
import { requestedPages, secondRoundId } from '../core/prompts.js';
import type {
  AttemptCost,
  Call,
  CaseRecord,
  HeldCall,
  JournalEntry,
  LimitEntry,
  Manifest,
  PlannedRequest,
  ReplyEntry,
  SubmissionEntry,
  TrialKey,
  TrialRecord,
} from './records.js';

/** One request and what came of it. */
export interface Exchange {
  request: PlannedRequest;
  /** The replies so far: two when pages were fetched again. */
  rounds: ReplyEntry[];
  /** The reply to grade; absent while one is still owed. */
  final?: ReplyEntry;
  refetched: number[];
}

/** A batch or packet that has not closed. Without a ticket, it is not known whether it arrived. */
export interface OpenSubmission extends Submission {
  ticket?: string;
  owed: HeldCall[];
}

/** One attempt at a call, and what it cost or may have. */
export interface ChargedAttempt extends AttemptCost {
  call: Call;
  reply?: Reply;
}

export function batchAttemptId(tag: string, call: Call): string {
  return `${tag}/${call.id}`;
}

export function isTimeout({ reply }: Pick<ChargedAttempt, 'reply'>): boolean {
  return reply?.status === 'failed' && reply.kind === 'timeout';
}

export function trialId(trial: TrialKey): string {
  return JSON.stringify([trial.case, trial.arm]);
}

/** A run folder's records, indexed. The runner and the scorer both ask it what has been answered. */
export class Ledger {
  readonly cases = new Map<string, CaseRecord>();
  readonly journal: JournalEntry[] = [];
  /** What was wrong with the files, for the report. */
  readonly damage: string[] = [];
  /** By attempt. Calls that wait in a batch are held in `openSubmissions()` instead. */
  readonly charges = new Map<string, ChargedAttempt>();
  readonly #submissions = new Map<string, Submission & { ticket?: string; owed: Map<string, HeldCall> }>();
  readonly #trials = new Map<string, TrialRecord>();
  readonly #settled = new Map<string, ReplyEntry>();
  readonly #timeouts = new Map<string, ReplyEntry>();

  constructor(public manifest: Manifest) {}

  /** Whether any call has been answered, or waits in a batch or a packet. */
  get holdsPaidWork(): boolean {
    return this.#settled.size > 0 || this.openSubmissions().length > 0;
  }

  addCase(record: CaseRecord): void {
    this.cases.set(record.case, record);
  }

  addTrial(record: TrialRecord): void {
    this.#trials.set(trialId(record), record);
  }

  addEntry(entry: JournalEntry): void {
    this.journal.push(entry);
    if (entry.type === 'charge') {
      // A charge after a reply prices it anew.
      const reply = this.charges.get(entry.attempt)?.reply;
      this.charges.set(entry.attempt, reply ? { ...entry, reply } : entry);
    }
    if (entry.type === 'reply') this.#addReply(entry);
    if (entry.type === 'submission') this.#trackSubmission(entry);
    if (entry.type === 'timeout' && entry.cause === 'page') this.#settle(this.#timeouts.get(entry.attempt));
  }

  /** Set while the last thing that the run did was to stop at its cost limit. */
  get stoppedAtLimit(): LimitEntry | undefined {
    const last = this.journal.at(-1);
    return last?.type === 'limit' ? last : undefined;
  }

  openSubmissions(): OpenSubmission[] {
    const open = [...this.#submissions.values()].filter(({ owed }) => owed.size > 0);
    return open.map((submission) => ({ ...submission, owed: [...submission.owed.values()] }));
  }

  trial(key: TrialKey): TrialRecord | undefined {
    return this.#trials.get(trialId(key));
  }

  trials(): Iterable<TrialRecord> {
    return this.#trials.values();
  }

  replies(): ReplyEntry[] {
    return this.journal.filter((entry) => entry.type === 'reply');
  }

  /** A call's final reply. Once it has one, the call is never made again. */
  settled(callId: string): ReplyEntry | undefined {
    return this.#settled.get(callId);
  }

  exchanges(key: TrialKey): Exchange[] {
    const record = this.trial(key);
    const pageCount = record?.shown?.refetch ? record.shown.pages.length : 0;
    return (record?.requests ?? []).map((request) => this.#exchange(request, pageCount));
  }

  isDone(key: TrialKey): boolean {
    return this.trial(key) !== undefined && this.exchanges(key).every(({ final }) => final !== undefined);
  }

  /** Whether a call waits in a batch or a packet. */
  isAwaited(callId: string): boolean {
    return [...this.#submissions.values()].some(({ owed }) => owed.has(callId));
  }

  /** Whether some request of a trial is neither answered nor waiting in a batch or a packet. */
  hasCallToMake(key: TrialKey): boolean {
    const isUnsent = ({ request: { id }, rounds, final }: Exchange): boolean =>
      final === undefined && !this.isAwaited(rounds.length === 0 ? id : secondRoundId(id));
    return this.trial(key) === undefined || this.exchanges(key).some(isUnsent);
  }

  #addReply(entry: ReplyEntry): void {
    const { call, reply, submission, attempt } = entry;
    this.charges.set(attempt, entry);
    if (submission !== undefined) this.#submissions.get(submission)?.owed.delete(call.id);
    if (isTimeout(entry)) this.#timeouts.set(attempt, entry);
    // Agents reject a summary that was cut short or is empty, so it is asked for again.
    const isFinal =
      call.to === 'reader' ? reply.status !== 'failed' : reply.status === 'answered' && reply.text.trim() !== '';
    if (isFinal) this.#settle(entry);
  }

  #settle(entry: ReplyEntry | undefined): void {
    if (entry && !this.#settled.has(entry.call.id)) this.#settled.set(entry.call.id, entry);
  }

  #trackSubmission({ tag, at, state, ticket, calls = [] }: SubmissionEntry): void {
    const known = this.#submissions.get(tag);
    const owed = known?.owed ?? new Map(calls.map((call) => [call.id, call]));
    if (state !== 'closed') {
      this.#submissions.set(tag, { tag, at, ticket, owed, requestIds: [...owed.keys()] });
      return;
    }
    // A batch that the provider took may have been billed for requests whose results never came.
    for (const call of known?.ticket === undefined ? [] : owed.values()) {
      this.charges.set(batchAttemptId(tag, call), { call, unbilledUsd: call.heldUsd ?? 0 });
    }
    this.#submissions.delete(tag);
  }

  #exchange(request: PlannedRequest, pageCount: number): Exchange {
    const first = this.settled(request.id);
    if (first === undefined) return { request, rounds: [], refetched: [] };
    const refetched = (first.reply.status === 'answered' && requestedPages(first.reply.text, pageCount)) || [];
    if (refetched.length === 0) return { request, rounds: [first], final: first, refetched };
    const second = this.settled(secondRoundId(request.id));
    return { request, rounds: second ? [first, second] : [first], final: second, refetched };
  }
}
