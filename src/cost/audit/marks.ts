import { sumBy } from '../../base/numbers.js';
import { CLOSED_FORMATS } from '../../core/protocol.js';
import type { Usage } from '../../core/usage/usage.js';
import type { BilledLog } from '../../transcripts/load.js';
import { type LoggedRequest, SIDE_THREAD, splitThreads } from '../../transcripts/usage.js';

export const MISS_CAUSES = ['pause', 'model', 'compaction', 'repack', 'unknown'] as const;
export type MissCause = (typeof MISS_CAUSES)[number];

/** What the audit found at one request. */
export interface Marks {
  isReread: boolean;
  /** Its prompt is the first after one of these. */
  shrink?: 'repack' | 'compaction';
  /** At a shrink with ten requests on either side: the rereads in the ten from it on, less those in the ten before. */
  extraRereads?: number;
  /** `tokens` were in the prompt before, and were paid for again. */
  miss?: { cause: MissCause; tokens: number };
  /** Where the request stands among the repacks. Present throughout a thread that has one. */
  packing?: { isAfterFirst: boolean; isBeforeLast: boolean; isJustBefore: boolean };
}

const REPACK_SHARE = 0.9;
/** A shorter run of growing prompts has no old history to pack, and is more likely a series of unrelated requests. */
const FEWEST_BEFORE_REPACK = 3;
const WINDOW = 10;
/** By the last five requests before a repack, the rereads that the one before it set off have died down. */
const JUST_BEFORE = 5;
/** Few providers cache a shorter prompt. */
const SHORTEST_CACHED = 1024;
const MINUTE_MS = 60_000;
/** After so long, Claude Code clears old results without a record, and a resumed session may have fewer tools. */
const IDLE_MS = 60 * MINUTE_MS;

/** The marks of each request in one log. Sums, passes and requests outside the dialogue have none. */
export function markRequests({ requests, format }: Pick<BilledLog, 'requests' | 'format'>): Map<LoggedRequest, Marks> {
  const inDialogue = requests.filter(({ kind, thread }) => kind === 'request' && thread !== SIDE_THREAD);
  const marked = new Map<LoggedRequest, Marks>();
  for (const thread of splitThreads(inDialogue)) {
    // Where no proxy can pack, it was the agent that shortened its history.
    const marks = markShrinks(thread, CLOSED_FORMATS.includes(format) ? 'compaction' : 'repack');
    markMisses(thread, marks);
    markRereadsAroundShrinks(marks);
    for (const [index, request] of thread.entries()) marked.set(request, marks[index] as Marks);
  }
  return marked;
}

/** `unexplained` is the mark of a prompt over 10% smaller than the one before it, for no reason that the log gives. */
function markShrinks(thread: readonly LoggedRequest[], unexplained: Marks['shrink']): Marks[] {
  let grown = 0;
  let turnReasoning = 0;
  return thread.map((request, index): Marks => {
    const { usage, isReread, followsCompaction, followsTrim } = request;
    const { usage: before = usage, model = request.model, time = Infinity } = thread[index - 1] ?? {};
    const startsTurn = request.added.toolResults === 0;
    // Providers drop a turn's reasoning when the user speaks again.
    const expected = before.input - (startsTurn ? turnReasoning : 0);
    const wasIdle = (request.time ?? 0) - time > IDLE_MS;
    // Codex asks for its summary in the thread, without the tools' definitions.
    const isExplained = followsTrim || wasIdle || model !== request.model || thread[index + 1]?.followsCompaction;
    const isSmaller = usage.input < REPACK_SHARE * expected;
    // Gemini's logs have lone prompts that are several times too large.
    const endsSpike = usage.input >= (thread[index - 2]?.usage.input ?? 0);
    // If the next request finds the longer prompt in the cache, no history was replaced.
    const isDip = (thread[index + 1]?.usage.cacheRead ?? 0) >= before.input;
    const hasShrunk = isSmaller && !isExplained && !endsSpike && !isDip && grown >= FEWEST_BEFORE_REPACK;
    grown = isSmaller || followsCompaction ? 1 : grown + 1;
    // Claude's logs do not say how much of the output was reasoning.
    turnReasoning = (startsTurn ? 0 : turnReasoning) + (usage.reasoning || usage.output);
    if (followsCompaction) return { isReread, shrink: 'compaction' };
    return hasShrunk ? { isReread, shrink: unexplained } : { isReread };
  });
}

/** A miss reads from the cache under half of what the prompt before it could have left there. */
function markMisses(thread: readonly LoggedRequest[], marks: readonly Marks[]): void {
  if (!thread.some(({ usage }) => usage.cacheRead + usage.cacheWrite > 0)) return;
  let lastWrite: Usage | undefined;
  for (const [index, request] of thread.entries()) {
    const [before, mark] = [thread[index - 1], marks[index]];
    const { input, cacheRead, cacheWrite } = request.usage;
    const cached = Math.min(input, before?.usage.input ?? 0);
    if (before && mark && cached >= SHORTEST_CACHED && cacheRead < cached / 2) {
      const hasExpired = (request.time ?? Number.NaN) - (before.time ?? Number.NaN) > lifetimeMs(lastWrite);
      const other = hasExpired ? 'pause' : thread[index + 1]?.followsCompaction ? 'compaction' : 'unknown';
      const cause = request.model !== before.model ? 'model' : (mark.shrink ?? other);
      mark.miss = { cause, tokens: cached - cacheRead };
    }
    if (cacheWrite > 0) lastWrite = request.usage;
  }
}

function lifetimeMs(write: Usage | undefined): number {
  if (write?.cacheWrite12h) return 12 * 60 * MINUTE_MS;
  return (write?.cacheWrite1h ? 60 : 5) * MINUTE_MS;
}

export function countRereads(marks: readonly Marks[]): number {
  return sumBy(marks, ({ isReread }) => Number(isReread));
}

function markRereadsAroundShrinks(marks: readonly Marks[]): void {
  const rereadsFrom = (start: number): number => countRereads(marks.slice(start, start + WINDOW));
  const isRepack = ({ shrink }: Marks): boolean => shrink === 'repack';
  const [first, last] = [marks.findIndex(isRepack), marks.findLastIndex(isRepack)];
  for (const [index, mark] of marks.entries()) {
    if (mark.shrink && index >= WINDOW && index + WINDOW <= marks.length) {
      mark.extraRereads = rereadsFrom(index) - rereadsFrom(index - WINDOW);
    }
    if (first < 0) continue;
    const isJustBefore = marks.slice(index + 1, index + 1 + JUST_BEFORE).some(isRepack);
    mark.packing = { isAfterFirst: index >= first, isBeforeLast: index < last, isJustBefore };
  }
}
