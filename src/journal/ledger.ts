import type { Submission } from '../core/client.js';
import { requestedPages, secondRoundId } from '../core/prompts.js';
import type {
  Call,
  CaseRecord,
  JournalEntry,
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
  owed: Call[];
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
  readonly #submissions = new Map<string, Submission & { ticket?: string; owed: Map<string, Call> }>();
  readonly #trials = new Map<string, TrialRecord>();
  readonly #settled = new Map<string, ReplyEntry>();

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
    if (entry.type === 'submission') {
      this.#trackSubmission(entry);
      return;
    }
    if (entry.submission !== undefined) this.#submissions.get(entry.submission)?.owed.delete(entry.call.id);
    if (this.#settles(entry) && !this.#settled.has(entry.call.id)) this.#settled.set(entry.call.id, entry);
  }

  openSubmissions(): OpenSubmission[] {
    const open = [...this.#submissions.values()].filter(({ owed }) => owed.size > 0);
    return open.map((submission) => ({ ...submission, owed: [...submission.owed.values()] }));
  }

  trial(key: TrialKey): TrialRecord | undefined {
    return this.#trials.get(trialId(key));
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

  /** Whether some request of a trial is neither answered nor waiting in a batch or a packet. */
  hasCallToMake(key: TrialKey): boolean {
    const isAwaited = (id: string): boolean => [...this.#submissions.values()].some(({ owed }) => owed.has(id));
    const isUnsent = ({ request: { id }, rounds, final }: Exchange): boolean =>
      final === undefined && !isAwaited(rounds.length === 0 ? id : secondRoundId(id));
    return this.trial(key) === undefined || this.exchanges(key).some(isUnsent);
  }

  #trackSubmission({ tag, at, state, ticket, calls = [] }: SubmissionEntry): void {
    const known = this.#submissions.get(tag);
    if (state === 'closed') this.#submissions.delete(tag);
    else if (known) known.ticket = ticket;
    else {
      const owed = new Map(calls.map((call) => [call.id, call]));
      this.#submissions.set(tag, { tag, at, ticket, owed, requestIds: [...owed.keys()] });
    }
  }

  #exchange(request: PlannedRequest, pageCount: number): Exchange {
    const first = this.settled(request.id);
    if (first === undefined) return { request, rounds: [], refetched: [] };
    const refetched = (first.reply.status === 'answered' && requestedPages(first.reply.text, pageCount)) || [];
    if (refetched.length === 0) return { request, rounds: [first], final: first, refetched };
    const second = this.settled(secondRoundId(request.id));
    return { request, rounds: second ? [first, second] : [first], final: second, refetched };
  }

  #settles({ call, reply }: ReplyEntry): boolean {
    // Agents reject a summary that was cut short or is empty, so it is asked for again.
    if (call.to !== 'reader') return reply.status === 'answered' && reply.text.trim() !== '';
    if (reply.status !== 'failed') return true;
    // Hard pages take longest, so asking again after a timeout would hide the failures that certify looks for.
    return reply.kind === 'timeout' && this.manifest.protocol.command === 'certify';
  }
}
