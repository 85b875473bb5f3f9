import type { Turn } from '../core/transcript.js';
import type { JsonObject } from './json.js';
import type { Skips } from './skips.js';
import { type RequestFields, SIDE_THREAD } from './usage.js';

/** A turn whose content is still the log's own JSON. It becomes text only when a transcript is asked for. */
export type LoggedBlock =
  | { role: 'user' | 'assistant' | 'thinking' | 'plain'; content: unknown }
  | { role: 'toolCall'; content: unknown; id: unknown; name: unknown }
  | { role: 'toolResult'; content: unknown; id: unknown; isError: boolean };

/** One message as a format stored it. */
export interface LoggedMessage extends Pick<Turn, 'context'> {
  /** The speaker that `inspect` counts it for. Absent for tool results alone, and for text that the agent injects. */
  from?: 'user' | 'assistant';
  blocks: LoggedBlock[];
  /** True of a compaction's summary of earlier messages. */
  isSummary?: boolean;
  /** What a later compaction may call it. */
  id?: unknown;
  /** On a summary: the id of the oldest message that the compaction kept after it. */
  keptFrom?: unknown;
  /** Before the next request, history was dropped with no summary: the user went back, or the agent cleared old results. */
  isTrim?: boolean;
  /** The id of the sub-agent whose message it is. */
  thread?: unknown;
  /** The session's id, where it is not that of the message before. */
  session?: unknown;
  /** The folder that the agent worked in, where it is not that of the message before. */
  project?: unknown;
  /** The request that this message is the reply to. One with no `usage` marks a reply that lacks it. */
  request?: RequestFields;
}

export interface LoggedSession {
  history: LoggedMessage[];
  /** What the model would get with its next request. The whole history, unless this says otherwise. */
  live?: LoggedMessage[];
  /** All that was paid for, in file order, abandoned branches included. The history, unless this says otherwise. */
  billed?: LoggedMessage[];
  session?: unknown;
  /** The folder that the agent worked in, as a path or a name. */
  project?: unknown;
  /** The dollars that the log states as its total. */
  statedUsd?: unknown;
  /** What the log leaves unsaid about its usage. */
  usageWarning?: string;
}

export interface Format {
  name: string;
  /** Whether this record alone identifies the format. */
  recognises(record: JsonObject): boolean;
  /** For a bill, a format that gives `billed` may leave the history empty. */
  read(records: readonly JsonObject[], skips: Skips, use?: 'bill'): LoggedSession;
  /** Divides the records so far of a log that is too large to hold. Nothing if there is no place to cut yet. */
  cut?(records: JsonObject[]): Cut | undefined;
}

/** The records that can be billed now, and those that the next part of the log must start with. */
export interface Cut {
  done: JsonObject[];
  rest: JsonObject[];
}

/** A speaker's message, unless it only carries tool results. */
export function messageFrom(from: 'user' | 'assistant', blocks: LoggedBlock[]): LoggedMessage {
  const isResults = from === 'user' && blocks.length > 0 && blocks.every(({ role }) => role === 'toolResult');
  return isResults ? { blocks } : { from, blocks };
}

/** Text that the agent put into the context on the user's side. */
export function injectedMessage(content: unknown): LoggedMessage {
  return { blocks: [{ role: 'user', content }] };
}

export function summaryMessage(content: unknown): LoggedMessage {
  return { ...injectedMessage(content), isSummary: true };
}

/** For `history`: a message that the user took back. A thread of its own keeps it out of every later request's context. */
export function undone(message: LoggedMessage): LoggedMessage {
  return { ...message, thread: Symbol() };
}

/** Stands in `billed` for a request that has no message. It is no part of the dialogue's thread. */
export function sideRequest(request: RequestFields): LoggedMessage {
  return { thread: SIDE_THREAD, blocks: [], request };
}

/** A command that the user ran, with its output. */
export function commandMessage(command: string, output: unknown): LoggedMessage {
  return injectedMessage(typeof output === 'string' ? `$ ${command}\n${output}` : [`$ ${command}`, output]);
}

/** The path from the root to the last entry. Where there is no link, or its target was damaged, file order stands in. */
export function activeBranch(entries: readonly JsonObject[], idKey: string, parentKey: string): JsonObject[] {
  const indexes = new Map<unknown, number>();
  const parents = entries.map(({ [idKey]: id, [parentKey]: parentId }, index) => {
    const parent = parentId === null ? -1 : (indexes.get(parentId) ?? index - 1);
    if (typeof id === 'string') indexes.set(id, index);
    return parent;
  });
  const onBranch = new Set<number>();
  for (let index = entries.length - 1; index >= 0; index = parents[index] ?? -1) onBranch.add(index);
  return entries.filter((_, index) => onBranch.has(index));
}
