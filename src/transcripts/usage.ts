import { groupBy } from '../base/collections.js';
import { type Usage, usageIncludingCache } from '../core/usage/usage.js';
import type { JsonObject } from './json.js';

export { count, usageBesideCache, usageIncludingCache } from '../core/usage/usage.js';

/**
 * - `pass`: one of the `passes` of the request before it.
 * - `sum`: the total of requests that the log does not list, so that the size of their prompts is unknown.
 * - `missing`: a reply whose usage the log lacks. Its counts are zero.
 */
export type RequestKind = 'request' | 'pass' | 'sum' | 'missing';

export interface LoggedRequest {
  kind: RequestKind;
  /** A request in any file that shares one of these is the same request. */
  keys: string[];
  /** The keys that its original has, if it is a copy. Two requests with the same ones need not be the same. */
  mayCopy?: string[];
  /** It was made in another session, and `time` is only when it was copied. */
  isCopy?: boolean;
  /** The log's own session id, which a sub-agent's file shares with its parent, or else the file's path. */
  session: string;
  /** The name of the folder that the agent worked in. */
  project?: string;
  /** `main`, or the id of a sub-agent. */
  thread: string;
  /** As the log spells it. */
  model?: string;
  /** Milliseconds since 1970. */
  time?: number;
  usage: Usage;
  /** The log was written while the reply streamed, and its count of output is far short of the reply's text. */
  isUnfinished?: boolean;
  statedUsd?: number;
  /** A compaction came between the thread's previous request and this one. */
  followsCompaction: boolean;
  /** How many of the latest replies that compaction kept, where the log says. */
  keptReplies?: number;
  /** The user went back, or the agent cleared old results, between the two. */
  followsTrim: boolean;
  /** Its calls only looked, and mostly at lines that the thread had already held. */
  isReread: boolean;
  /** What joined the thread since its previous request, that request's reply included. */
  added: { chars: number; toolResults: number; toolChars: number };
}

/** A request as a format found it. The fields of unknown type are the log's own, unchecked. */
export interface RequestFields
  extends Partial<Pick<LoggedRequest, 'keys' | 'mayCopy' | 'isCopy' | 'isUnfinished' | 'followsTrim'>> {
  /** Leave it out for a reply that lacks usage. Zeros mean the same, if they are those of a reply with some text. */
  usage?: Usage;
  /** No model was paid for this message. */
  isFree?: boolean;
  isSum?: boolean;
  id?: unknown;
  model?: unknown;
  time?: unknown;
  statedUsd?: unknown;
}

export const MAIN_THREAD = 'main';
/** Holds the requests that are no part of any dialogue, such as one that writes a summary. */
export const SIDE_THREAD = 'side requests';

/** A stream opens with a count of output that is no more than this. */
export const OPENING_OUTPUT = 10;

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 };

export function splitThreads(requests: readonly LoggedRequest[]): LoggedRequest[][] {
  return [...groupBy(requests, ({ session, thread }) => `${session}/${thread}`).values()];
}

/** The spelling that Cline, Copilot and Goose share. */
export function camelCaseUsage(usage: JsonObject): Usage {
  return usageIncludingCache({
    input: usage.inputTokens,
    cacheRead: usage.cacheReadTokens,
    cacheWrite: usage.cacheWriteTokens,
    output: usage.outputTokens,
  });
}

export function isBilled(usage: Usage | undefined): usage is Usage {
  return usage !== undefined && (usage.input + usage.output > 0 || usage.passes !== undefined);
}

/** The `index`th of `count` whole shares, which differ by one at most and add up to `total`. */
export function evenShare(total: number, count: number, index: number): number {
  return Math.floor((total + index) / count);
}
