import { z } from 'zod';
import { withoutPathTokens } from '../base/url.js';
import type { Compaction, SheetCounts, Spot } from '../core/arm.js';
import type { Reply } from '../core/client.js';
import type { Cost, CostRange } from '../core/model.js';
import type { Protocol } from '../core/protocol.js';
import type { RunReplay } from '../core/results/replay.js';
import type { Place, Probe } from '../core/task.js';

export const FORMAT_VERSION = 2;

/** A test for a record. Unlike parsing, it leaves the record as it was written, with any fields of a later version. */
function guard<T>(schema: z.ZodType<T>): (value: unknown) => value is T {
  return (value): value is T => schema.safeParse(value).success;
}

/** A type that is declared in `core`, of which only the fields that reports depend on are checked. */
function coreType<T>(checked: z.ZodType): z.ZodType<T> {
  return z.custom<T>(guard(checked));
}

const text = z.string();
const count = z.number().nonnegative();

const amount = z.number().nullable();
const replay = coreType<RunReplay>(
  z.object({
    sessions: count,
    requests: count,
    inputUsd: amount,
    arms: z.array(z.object({ arm: text, policy: text, savedUsd: amount, savedShare: amount })),
  }),
);

/** `manifest.json`. */
const manifest = z.object({
  formatVersion: count,
  protocol: coreType<Protocol>(z.object({ arms: z.array(text) })),
  protocolHash: text,
  versions: z.object({ pxrecall: text, fonts: z.record(text, text) }),
  /** When the folder was made, or its live run began. */
  startedAt: text.optional(),
  /** The task's sampling unit. */
  unit: z.enum(['case', 'question']),
  /** The words of the command that last named the run, by option. Absent when no flags could give it. */
  flags: z.record(text, z.array(text)).optional(),
  logNames: z.array(text).optional(),
  /** For `certify`: whether its logs hold a moment that the next task could ask about. */
  hasMoments: z.boolean().optional(),
  /** For `certify`: the largest history that a request of its logs held. */
  historyChars: count.optional(),
  /** A live run has begun, so a dry run leaves the folder alone. */
  live: z.boolean(),
  /** The cost limit that it was last given. */
  maxCostUsd: count.optional(),
  /** The models that have no price, whose estimates are at an assumed one. */
  unpriced: z.array(text).optional(),
  /** Every host that was asked, in order of first use. */
  hosts: z.array(text.transform(withoutPathTokens)),
  /** For a model that was not known: the earlier one whose billing rule it was given. */
  assumedFrom: text.optional(),
  /** What the arms would have saved on the logged sessions, kept because the logs may go. */
  replay: replay.optional(),
  /** The shards that this folder holds, when it holds only some. */
  shards: z.array(z.object({ index: count, count })).optional(),
  /** In a merged folder: the finest split among the shards that were joined. */
  shardCount: count.max(100_000).optional(),
});

const probeKind = z.enum(['exact', 'gist', 'guard', 'select', 'call']);
const recordedProbe = coreType<Probe & { place?: Place }>(
  z.object({ id: text, kind: probeKind, shape: text, question: text, expected: text }),
);

/** A line of `cases.jsonl`. */
const caseRecord = z.object({
  case: text,
  arms: z.array(text),
  probes: z.array(recordedProbe),
  chars: count,
  /** Estimated tokens of the transcript as text. */
  textTokens: count,
  transcriptHash: text,
});

/** What became of one probe's value in one arm. */
const probeFacts = z.object({
  /** Still there, readable or not. Absent when the value never stood in the transcript. */
  present: z.boolean().optional(),
  inSheet: z.boolean().optional(),
  /** A proxy sent it on as plain text. */
  inText: z.boolean().optional(),
  spot: z.custom<Spot>().optional(),
  /** For a call: where each of its moment's `lines` was drawn. */
  lineSpots: z.custom<(Spot | null)[]>().optional(),
});

// A report reads these files, so a folder from elsewhere must not be able to name any other.
const pageFile = text.regex(/^pages\/[\w+.-]+\.png$/);

/** What an arm made of a case. All of it is known before any question is asked. */
const packStats = z.object({
  /** Predicted tokens of the context: `total` includes the pages, the factsheet and the arm's instructions. */
  tokens: z.object({ total: count, image: count, sheet: count }),
  /** `file` is relative to the run folder, and absent when the page was not kept. */
  pages: z.array(z.object({ width: count, height: count, file: pageFile.optional() })),
  escaped: count,
  /** The model may ask for pages again as text. */
  refetch: z.boolean(),
  probes: z.record(text, probeFacts),
  sheet: z.custom<{ entries: number; omitted: number; byShape: SheetCounts }>().optional(),
  compaction: z.custom<Compaction>().optional(),
  /** Predicted tokens of the conversation that a proxy was given, and of the parts that it left as they were. */
  proxy: z.object({ unpacked: count, unchanged: count }).optional(),
});

const trialKey = z.object({ case: text, arm: text });
/** What counts against the limit. */
const estimate = z.custom<CostRange | null>();

/** A line of `trials.jsonl`. A later line for the same trial replaces an earlier one. */
const trialRecord = trialKey.extend({
  /** `promptTokens` estimates the instructions and questions. */
  requests: z.array(z.object({ id: text, probes: z.array(text), promptTokens: count })).min(1),
  /** Set where the case could not be made again as it was, and this trial asks other questions of it. */
  probes: z.array(recordedProbe).optional(),
  /** Null while the arm waits for a compacting model, or its proxy has not been started. */
  shown: packStats.nullable(),
  /** The calls to compacting models, each with its estimated input. */
  consulted: z.array(z.object({ id: text, tokens: count, estimate })),
  /** What a factsheet would hold of a window of the log. On the first arm of a dry run on a user's log. */
  identifiers: z.custom<SheetCounts>().optional(),
  /** For the requests, without the calls to compacting models. */
  estimate,
  /** The worst case of its dearest call, which has to fit under the limit beside what is spent. */
  reserveUsd: count.optional(),
});

/** One request to a model, without its content. */
const call = trialKey.extend({ id: text, to: z.enum(['reader', 'summariser', 'scorer']), predictedInput: count });
const usage = z.object({ input: count, cacheRead: count, cacheWrite: count, output: count, reasoning: count });
const failureKind = z.enum(['transient', 'rateLimit', 'timeout', 'rejected', 'fatal']);
const reply = coreType<Reply>(
  z.discriminatedUnion('status', [
    z.object({ status: z.enum(['answered', 'refused', 'truncated']), text, usage: usage.optional() }),
    z.object({ status: z.literal('failed'), kind: failureKind, reason: text, usage: usage.optional() }),
  ]),
);

/** `protocol` is the start of the protocol's hash, which ties the line to its manifest. */
const journalLine = z.object({ protocol: text });

/** What one attempt cost. One with no field was free. */
const bill = z.object({
  cost: z.custom<Cost>().optional(),
  /** The most that it can have cost beyond `cost`, for want of a bill or a price. */
  unbilledUsd: count.optional(),
  /** The model had no price, so `unbilledUsd` is at an assumed one. */
  isAssumed: z.boolean().optional(),
});

/**
 * An attempt's cost without its reply. One at the worst case is written before each direct call leaves, and stands
 * unless a later line has the same `attempt`.
 */
const chargeEntry = journalLine.extend({ type: z.literal('charge'), attempt: text, call, ...bill.shape });

const replyEntry = journalLine.extend({
  type: z.literal('reply'),
  attempt: text,
  call,
  reply,
  at: text,
  /** Absent for a reply that came later, from a batch or a packet. */
  ms: count.optional(),
  /** On a timeout: the deadline that passed. */
  timeoutMs: count.optional(),
  ...bill.shape,
  /** The tag of the submission that it answers. */
  submission: text.optional(),
});

/** Why an attempt of `certify` timed out. It is a miss when the cause is the page. */
const timeoutEntry = journalLine.extend({ type: z.literal('timeout'), attempt: text, cause: z.enum(['page', 'host']) });

/** The run stopped because the worst case of its next call did not fit beside what counts against the limit. */
const limitEntry = journalLine.extend({
  type: z.literal('limit'),
  limitUsd: count,
  committedUsd: count,
  nextCallUsd: count,
});

const heldCall = call.extend({ heldUsd: count.optional() });

/** Written before a batch or a packet is submitted, again with its ticket, and again when it has closed. */
const submissionEntry = journalLine.extend({
  type: z.literal('submission'),
  tag: text,
  at: count,
  state: z.enum(['sending', 'pending', 'closed']),
  /** Each with its worst case. On the first two lines, so that either is enough to collect the batch. */
  calls: z.array(heldCall).optional(),
  ticket: text.optional(),
});

/** A line of `journal.jsonl`. */
const journalEntry = z.discriminatedUnion('type', [chargeEntry, replyEntry, timeoutEntry, limitEntry, submissionEntry]);

export type Manifest = z.infer<typeof manifest> & {
  /** For a folder of an earlier format: what it holds, and the keys of its protocol that today's are not made like. */
  migrated?: {
    stored: Pick<z.infer<typeof manifest>, 'formatVersion' | 'protocol' | 'startedAt'>;
    unlike: (keyof Protocol)[];
  };
};
export type RecordedProbe = z.infer<typeof recordedProbe>;
export type CaseRecord = z.infer<typeof caseRecord>;
export type ProbeFacts = z.infer<typeof probeFacts>;
export type PackStats = z.infer<typeof packStats>;
export type TrialKey = z.infer<typeof trialKey>;
export type TrialRecord = z.infer<typeof trialRecord>;
export type PlannedRequest = TrialRecord['requests'][number];
export type Consultation = TrialRecord['consulted'][number];
export type Call = z.infer<typeof call>;
export type HeldCall = z.infer<typeof heldCall>;
export type AttemptCost = z.infer<typeof bill>;
export type LimitEntry = z.infer<typeof limitEntry>;
export type ReplyEntry = z.infer<typeof replyEntry>;
export type SubmissionEntry = z.infer<typeof submissionEntry>;
export type JournalEntry = z.infer<typeof journalEntry>;
/** A case, and the arms that are to be shown it. */
export type CaseSlot = Pick<CaseRecord, 'case' | 'arms'>;

// These two let pass what `migrate.ts` fills in.
export const isManifest = guard(manifest.partial({ unit: true })) as (value: unknown) => value is Manifest;
export const isJournalEntry = guard(z.union([journalEntry, replyEntry.partial({ attempt: true })])) as (
  value: unknown,
) => value is JournalEntry;
export const isCaseRecord = guard(caseRecord);
export const isTrialRecord = guard(trialRecord);
export const isReply = guard(reply);

export function protocolMark({ protocolHash }: Manifest): string {
  return protocolHash.slice(0, 12);
}

/** An arm's own case, counted from 1. */
export function armSlot(arm: string, number: number): CaseSlot {
  return { case: `${arm}#${number}`, arms: [arm] };
}

export function trialsOf(slots: readonly CaseSlot[]): TrialKey[] {
  return slots.flatMap((slot) => slot.arms.map((arm) => ({ case: slot.case, arm })));
}
