import type { Turn } from '../core/transcript.js';
import type { JsonObject } from './json.js';
import type { Meter } from './usage.js';

/** One message as a format stored it. Its text is raw, and its call ids are the log's own. */
export interface Message {
  /** The speaker that `inspect` counts it for. Absent for tool results alone, and for text that the agent injects. */
  from?: 'user' | 'assistant';
  turns: Turn[];
  /** True of a compaction's summary of earlier messages. */
  isSummary?: boolean;
}

export interface Conversation {
  history: Message[];
  /** What the model would get with its next request. The whole history, unless this says otherwise. */
  live?: Message[];
}

/** Reports a record that the format does not know, by its type. */
export type SkipRecord = (type: unknown) => void;

export interface Format {
  name: string;
  /** Whether this record alone identifies the format. */
  recognises(record: JsonObject): boolean;
  read(records: readonly JsonObject[], skip: SkipRecord): Conversation;
  /** Absent if the format does not record what each request was billed. */
  readUsage?(records: readonly JsonObject[], meter: Meter): void;
}

/** A user's message, unless it only carries tool results. */
export function userMessage(turns: Turn[]): Message {
  return turns.length > 0 && turns.every(({ role }) => role === 'toolResult') ? { turns } : { from: 'user', turns };
}

export function summaryMessage(text: string): Message {
  return { turns: [{ role: 'user', text }], isSummary: true };
}

/** Joins the requests of one conversation, each of which repeats the messages of the one before. */
export function joinRequests(requests: readonly Message[][]): Message[] {
  return requests.flatMap((messages, index) => {
    const earlier = requests[index - 1] ?? [];
    const firstNew = messages.findIndex((message, at) => !isSameMessage(message, earlier[at]));
    return firstNew < 0 ? [] : messages.slice(firstNew);
  });
}

function isSameMessage(message: Message, other: Message | undefined): boolean {
  return (
    other?.turns.length === message.turns.length &&
    message.turns.every(({ role, text }, at) => other.turns[at]?.role === role && other.turns[at].text === text)
  );
}

/**
 * Gives each call an id of its own, and each result the id of its call, in place. Logs reuse ids and leave them out, so
 * a result takes the nearest earlier unanswered call with its id or, lacking one, the next of the latest reply.
 */
export function pairCalls(messages: readonly Message[]): void {
  const waiting = new Map<string, number[]>();
  const isAnswered: boolean[] = [];
  let nextInReply = 0;

  const open = ({ callId }: Turn): number => {
    const call = isAnswered.push(false) - 1;
    if (callId && waiting.has(callId)) waiting.get(callId)?.push(call);
    else if (callId) waiting.set(callId, [call]);
    return call;
  };
  const close = ({ callId }: Turn): number | undefined => {
    while (isAnswered[nextInReply]) nextInReply++;
    const call = callId ? waiting.get(callId)?.pop() : nextInReply;
    if (call === undefined || isAnswered[call] !== false) return undefined;
    isAnswered[call] = true;
    return call;
  };

  for (const { from, turns } of messages) {
    if (from === 'assistant' && turns.some(({ role }) => role === 'toolCall')) nextInReply = isAnswered.length;
    for (const turn of turns) {
      if (turn.role !== 'toolCall' && turn.role !== 'toolResult') continue;
      const call = turn.role === 'toolCall' ? open(turn) : close(turn);
      if (call === undefined) delete turn.callId;
      else turn.callId = `call-${call + 1}`;
    }
  }
}
