import { SUMMARY_LEFT_OUT, type Turn } from '../core/transcript.js';
import { boundaryBefore } from './boundary.js';
import type { LoggedMessage, LoggedSession } from './message.js';

/** All history; the context as the model has it now; or the part of that which a compaction would replace. */
export type Scope = 'all' | 'live' | 'replaced';

/** Agents keep their newest 20,000 tokens verbatim, and take four characters for a token. */
const KEPT_CHARS = 20_000 * 4;

/** How many replies the summary at an index kept, if it names any. */
function keptBy(history: readonly LoggedMessage[], at: number): number | undefined {
  const { keptFrom, thread } = history[at] ?? {};
  const start = keptFrom === undefined ? -1 : history.findIndex(({ id }) => id === keptFrom);
  if (start < 0) return undefined;
  return history.slice(start, at).filter((one) => one.from === 'assistant' && one.thread === thread && !one.isSummary)
    .length;
}

function withContexts(history: readonly LoggedMessage[]): LoggedMessage[] {
  const byThread = new Map<unknown, Turn['context']>();
  let count = 0;
  return history.map((message, at) => {
    const { thread, isSummary } = message;
    if (isSummary || !byThread.has(thread)) byThread.set(thread, { id: count++, keptReplies: keptBy(history, at) });
    const context = byThread.get(thread);
    return context?.id ? { ...message, context } : message;
  });
}

/** A summary is never shown beside the turns that it restates, where it would give their values a second time. */
export function messagesInScope({ history, live }: LoggedSession, scope: Scope): LoggedMessage[] {
  if (scope !== 'all') return live ?? history;
  const first = history.findIndex(({ blocks }) => blocks.length > 0);
  return withContexts(history).flatMap((message, index): LoggedMessage[] => {
    // A log that opens with a summary has no other record of what came before.
    if (!message.isSummary || index === first) return [message];
    const { from, context } = message;
    return from ? [{ from, context, blocks: [{ role: from, content: SUMMARY_LEFT_OUT }] }] : [];
  });
}

/** Drops the newest messages, which a compaction would keep, without separating a call from its result. */
export function withoutNewest(messages: readonly Turn[][]): Turn[][] {
  const only = messages[0]?.[0];
  if (only?.role === 'plain') {
    const end = boundaryBefore(only.text, Math.max(only.text.length - KEPT_CHARS, 0), 2000);
    return end > 0 ? [[{ ...only, text: only.text.slice(0, end) }]] : [];
  }
  let kept = 0;
  const limit = messages.findLastIndex((turns) => {
    for (const { text } of turns) kept += text.length;
    return kept >= KEPT_CHARS;
  });
  const cuts = safeCuts(messages);
  return messages.slice(0, cuts.find((cut) => cut >= limit) ?? cuts.at(-1));
}

/** The indexes of the messages before which no call is waiting for its result. */
function safeCuts(messages: readonly Turn[][]): number[] {
  const lastSeen = new Map<string | undefined, number>();
  messages.forEach((turns, index) => {
    for (const { callId } of turns) if (callId !== undefined) lastSeen.set(callId, index);
  });
  let waitingUntil = -1;
  return messages.flatMap((turns, index) => {
    const isSafe = index > waitingUntil;
    for (const { callId } of turns) waitingUntil = Math.max(waitingUntil, lastSeen.get(callId) ?? -1);
    return isSafe ? [index] : [];
  });
}
