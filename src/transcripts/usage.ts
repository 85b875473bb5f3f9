import { asNumber, asObject, asString, isAmount, type JsonObject } from './json.js';
import type { Conversation } from './message.js';
import { textLength } from './skips.js';

/** A request's billed tokens. The prompt is `uncached + cacheRead + cacheWrite`. */
export interface LoggedUsage {
  uncached: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that was written for an hour rather than five minutes. */
  cacheWrite1h: number;
  /** Reasoning included. */
  output: number;
}

export interface LoggedRequest {
  /** The same in every file that repeats this request. Copies can differ in `output`; the largest is the final one. */
  id: string;
  /** The log's own session id, which a sub-agent's file shares with its parent, or else the file's path. */
  session: string;
  /** `main`, or the id of a sub-agent. */
  thread: string;
  /** As the log spells it. */
  model?: string;
  /** Milliseconds since 1970. */
  time?: number;
  usage: LoggedUsage;
  statedUsd?: number;
  serviceTier?: string;
  /** A compaction came between the thread's previous request and this one. */
  followsCompaction: boolean;
  callsTools: boolean;
  /** What joined the thread since its previous request, that request's reply included. */
  added: { chars: number; toolResults: number; toolResultChars: number };
}

/** A request's fields as they stand in a log, unchecked. */
export type RequestFields = { usage: LoggedUsage } & {
  [Field in 'id' | 'model' | 'time' | 'statedUsd' | 'serviceTier']?: unknown;
};

/** `total` settles the output where a log may or may not have counted reasoning in it. */
type TokenFields = { [Field in 'input' | 'cacheRead' | 'cacheWrite' | 'cacheWrite1h' | 'output' | 'total']?: unknown };

/** Usage from a log whose `input` leaves out cached tokens, as Anthropic counts. */
export function usageBesideCache(fields: TokenFields): LoggedUsage {
  const uncached = asNumber(fields.input);
  const cacheRead = asNumber(fields.cacheRead);
  const cacheWrite = asNumber(fields.cacheWrite);
  const rest = asNumber(fields.total) - uncached - cacheRead - cacheWrite;
  const cacheWrite1h = Math.min(asNumber(fields.cacheWrite1h), cacheWrite);
  return { uncached, cacheRead, cacheWrite, cacheWrite1h, output: rest > 0 ? rest : asNumber(fields.output) };
}

/** Usage from a log whose `input` includes cached tokens, as OpenAI and Google count. */
export function usageIncludingCache(fields: TokenFields): LoggedUsage {
  const input = asNumber(fields.input) - asNumber(fields.cacheRead) - asNumber(fields.cacheWrite);
  return usageBesideCache({ ...fields, input });
}

export function anthropicUsage(usage: JsonObject): LoggedUsage {
  return usageBesideCache({
    input: usage.input_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    cacheWrite1h: asObject(usage.cache_creation).ephemeral_1h_input_tokens,
    output: usage.output_tokens,
  });
}

/** The spelling that Cline, Copilot and Goose share. */
export function camelCaseUsage(usage: JsonObject): LoggedUsage {
  return usageIncludingCache({
    input: usage.inputTokens,
    cacheRead: usage.cacheReadTokens,
    cacheWrite: usage.cacheWriteTokens,
    output: usage.outputTokens,
  });
}

export function isBilled({ uncached, cacheRead, cacheWrite, output }: LoggedUsage): boolean {
  return uncached + cacheRead + cacheWrite + output > 0;
}

/** The `index`th of `count` whole shares, which differ by one at most and add up to `total`. */
export function evenShare(total: number, count: number, index: number): number {
  return Math.floor((total + index) / count);
}

type ThreadState = Pick<LoggedRequest, 'followsCompaction' | 'added'> & { latest?: LoggedRequest };

function newThreadState(followsCompaction: boolean, latest?: LoggedRequest): ThreadState {
  return { followsCompaction, added: { chars: 0, toolResults: 0, toolResultChars: 0 }, latest };
}

/** The requests that were billed, each once and in file order. Text is measured and never built, which is quick. */
export function listRequests(conversation: Conversation, path: string): LoggedRequest[] {
  const requests = new Map<string, LoggedRequest>();
  const threads = new Map<string, ThreadState>();
  let session = asString(conversation.session) || path;
  for (const message of conversation.billed ?? conversation.history) {
    session = asString(message.session) || session;
    const thread = asString(message.thread) || 'main';
    const key = `${session}/${thread}`;
    let state = threads.get(key) ?? newThreadState(false);
    if (message.request && isBilled(message.request.usage)) {
      const { followsCompaction, added } = state;
      const fields = checkFields(message.request, `${session}/${requests.size}`);
      const request = { ...fields, session, thread, followsCompaction, callsTools: false, added };
      if (!requests.has(request.id)) requests.set(request.id, request);
      state = newThreadState(false, request);
    } else if (message.request) state.latest = undefined;
    if (message.isSummary) state = newThreadState(true);
    threads.set(key, state);
    for (const { role, content } of message.blocks) {
      const chars = textLength(content);
      state.added.chars += chars;
      if (role === 'toolCall' && state.latest) state.latest.callsTools = true;
      if (role !== 'toolResult') continue;
      state.added.toolResults++;
      state.added.toolResultChars += chars;
    }
  }
  return [...requests.values()];
}

/** `place` identifies a request that has neither an id nor a time. */
function checkFields(fields: RequestFields, place: string): Pick<LoggedRequest, keyof RequestFields> {
  const { usage, statedUsd } = fields;
  const model = asString(fields.model) || undefined;
  const time = (typeof fields.time === 'string' ? Date.parse(fields.time) : asNumber(fields.time)) || undefined;
  return {
    // A forked session has a new id but keeps the times of the requests that it copied.
    id: asString(fields.id) || [time ?? place, model, ...Object.values(usage)].join('/'),
    model,
    time,
    usage,
    statedUsd: isAmount(statedUsd) ? statedUsd : undefined,
    serviceTier: asString(fields.serviceTier) || undefined,
  };
}
