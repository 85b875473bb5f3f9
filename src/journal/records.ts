import { z } from 'zod';
import type { CompactingModel, Compaction, SheetCounts, Spot } from '../core/arm.js';
import type { Reply, Size, Submission } from '../core/client.js';
import type { Cost, CostRange } from '../core/model.js';
import type { Protocol, Shard } from '../core/protocol.js';
import type { Place, Probe } from '../core/task.js';

export const FORMAT_VERSION = 1;

/** `manifest.json`. */
export interface Manifest {
  formatVersion: number;
  protocol: Protocol;
  protocolHash: string;
  versions: { pxrecall: string; fonts: Record<string, string> };
  /** A live run has begun, so a dry run leaves the folder alone. */
  live: boolean;
  /** Every host that was asked, in order of first use. */
  hosts: string[];
  /** The shards that this folder holds, when it holds only some. */
  shards?: Shard[];
  /** In a merged folder: the finest split among the shards that were joined. */
  shardCount?: number;
}

export interface RecordedProbe extends Probe {
  place?: Place;
}

/** A line of `cases.jsonl`. */
export interface CaseRecord {
  case: string;
  arms: string[];
  probes: RecordedProbe[];
  chars: number;
  /** Estimated tokens of the transcript as text. */
  textTokens: number;
  transcriptHash: string;
}

export interface TrialKey {
  case: string;
  arm: string;
}

export interface PlannedRequest {
  id: string;
  probes: string[];
  /** Estimated tokens of the instructions and questions. */
  promptTokens: number;
}

/** What became of one probe's value in one arm. */
export interface ProbeFacts {
  /** Still there, readable or not. Absent when the value never stood in the transcript. */
  present?: boolean;
  inSheet?: boolean;
  spot?: Spot;
}

export interface Consultation {
  id: string;
  /** Estimated input. */
  tokens: number;
  /** Null when the price is unknown. */
  estimate: CostRange | null;
}

/** What an arm made of a case. All of it is known before any question is asked. */
export interface PackStats {
  /** Predicted tokens of the context: `total` includes the pages, the factsheet and the arm's instructions. */
  tokens: { total: number; image: number; sheet: number };
  /** `file` is relative to the run folder, and absent when the page was not kept. */
  pages: (Size & { file?: string })[];
  escaped: number;
  /** The model may ask for pages again as text. */
  refetch: boolean;
  probes: Record<string, ProbeFacts>;
  sheet?: { entries: number; omitted: number; byShape: SheetCounts };
  compaction?: Compaction;
}

/** A line of `trials.jsonl`. A later line for the same trial replaces an earlier one. */
export interface TrialRecord extends TrialKey {
  requests: PlannedRequest[];
  /** Null while the arm waits for a compacting model. */
  shown: PackStats | null;
  consulted: Consultation[];
  /** What a factsheet would hold of a window of the log. On the first arm of a dry run on a user's log. */
  identifiers?: SheetCounts;
  /** For the requests, without the consultations. Null when the price is unknown. */
  estimate: CostRange | null;
}

/** One request to a model, without its content. */
export interface Call extends TrialKey {
  id: string;
  to: 'reader' | CompactingModel;
  predictedInput: number;
}

export interface ReplyEntry {
  type: 'reply';
  /** The start of the protocol's hash, which ties the line to its manifest. */
  protocol: string;
  call: Call;
  reply: Reply;
  at: string;
  /** Absent for a reply that came later, from a batch or a packet. */
  ms?: number;
  cost?: Cost;
  /** What a call without a bill is taken to have cost. It counts against the limit. */
  unbilledUsd?: number;
  /** The tag of the submission that it answers. */
  submission?: string;
}

/** Written before a hand-over, again with its ticket, and again when it has closed. */
export interface SubmissionEntry extends Omit<Submission, 'requestIds'> {
  type: 'submission';
  protocol: string;
  state: 'sending' | 'pending' | 'closed';
  /** On the first of the three lines. */
  calls?: Call[];
  ticket?: string;
}

/** A line of `journal.jsonl`. */
export type JournalEntry = ReplyEntry | SubmissionEntry;

export function protocolMark(manifest: Manifest): string {
  return manifest.protocolHash.slice(0, 12);
}

/** Checks the fields that the readers lean on, and keeps the others as they were written. */
function shapedLike<T>(schema: z.ZodType): (value: unknown) => value is T {
  return (value): value is T => schema.safeParse(value).success;
}

const text = z.string();
const count = z.number().nonnegative();

export const isManifest = shapedLike<Manifest>(
  z.object({
    formatVersion: count,
    protocol: z.object({ arms: z.array(text) }),
    protocolHash: text,
    live: z.boolean(),
    hosts: z.array(text),
    shards: z.array(z.object({ index: count, count })).optional(),
    shardCount: count.max(100_000).optional(),
  }),
);

export const isCaseRecord = shapedLike<CaseRecord>(
  z.object({
    case: text,
    probes: z.array(
      z.object({
        id: text,
        kind: z.enum(['exact', 'gist', 'guard', 'select']),
        shape: text,
        question: text,
        expected: text,
      }),
    ),
    textTokens: count,
    transcriptHash: text,
  }),
);

export const isTrialRecord = shapedLike<TrialRecord>(
  z.object({
    case: text,
    arm: text,
    requests: z.array(z.object({ id: text, probes: z.array(text), promptTokens: count })).min(1),
    consulted: z.array(z.object({ id: text })),
    shown: z
      .object({
        tokens: z.object({ total: count, image: count }),
        // A report reads these files, so a folder from elsewhere must not be able to name any other.
        pages: z.array(z.object({ file: text.regex(/^pages\/[\w+.-]+\.png$/).optional() })),
        probes: z.object({}),
      })
      .nullable(),
  }),
);

const call = z.object({ id: text, case: text, arm: text, to: text, predictedInput: count });
const usage = z.object({ input: count, cacheRead: count, cacheWrite: count, output: count, reasoning: count });

export const replySchema = z.discriminatedUnion('status', [
  z.object({ status: z.enum(['answered', 'refused', 'truncated']), text, usage: usage.optional() }),
  z.object({
    status: z.literal('failed'),
    kind: z.enum(['transient', 'rateLimit', 'timeout', 'rejected', 'fatal']),
    reason: text,
  }),
]);

export const isJournalEntry = shapedLike<JournalEntry>(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('reply'), protocol: text, call, reply: replySchema }),
    z.object({
      type: z.literal('submission'),
      protocol: text,
      tag: text,
      state: text,
      calls: z.array(call).optional(),
    }),
  ]),
);

/** A case, and the arms that are to be shown it. */
export interface CaseSlot {
  case: string;
  arms: string[];
}

/** An arm's own case, counted from 1. */
export function armSlot(arm: string, number: number): CaseSlot {
  return { case: `${arm}#${number}`, arms: [arm] };
}

export function trialsOf(slots: readonly CaseSlot[]): TrialKey[] {
  return slots.flatMap((slot) => slot.arms.map((arm) => ({ case: slot.case, arm })));
}
