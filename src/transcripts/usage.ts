import { sha256 } from '../base/hash.js';
import { amount, passesOf, type Usage, usageIncludingCache } from '../core/usage/usage.js';
import { asNumber, asString, type JsonObject } from './json.js';
import type { LoggedMessage, LoggedSession } from './message.js';
import { textLength } from './skips.js';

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
  statedUsd?: number;
  /** A compaction came between the thread's previous request and this one. */
  followsCompaction: boolean;
  /** What joined the thread since its previous request, that request's reply included. */
  added: { chars: number; toolResults: number; toolChars: number };
}

/** A request as a format found it. The fields of unknown type are the log's own, unchecked. */
export interface RequestFields extends Partial<Pick<LoggedRequest, 'keys' | 'mayCopy' | 'isCopy'>> {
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

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 };

/** A provider's id is random, while a gateway's can be a constant or a counter. */
const RANDOM_ID = /[A-Za-z\d]{20}|[\da-f]{8}(?:-[\da-f]{4}){3}-/;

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

type ThreadState = Pick<LoggedRequest, 'followsCompaction' | 'added'>;

function newThreadState(followsCompaction: boolean): ThreadState {
  return { followsCompaction, added: { chars: 0, toolResults: 0, toolChars: 0 } };
}

/** What was paid for, each once and in file order. Text is measured and never built, which is quick. */
export function listRequests(conversation: LoggedSession, path: string): LoggedRequest[] {
  const messages = billedMessages(conversation);
  const keysOf = identifier(messages);
  const requests = new Map<string | undefined, LoggedRequest>();
  const threads = new Map<string, ThreadState>();
  // A log with no usage goes by its path, which is what the user needs to be told.
  const hasUsage = messages.some(({ request }) => isBilled(request?.usage));
  let session = hasUsage ? asString(conversation.session) : '';
  let project = folderName(conversation.project);
  for (const message of messages) {
    if (hasUsage) session = asString(message.session) || session;
    project = folderName(message.project) ?? project;
    const thread = asString(message.thread) || MAIN_THREAD;
    const place = `${session}/${thread}`;
    let state = threads.get(place) ?? newThreadState(false);
    const kind = kindOf(message);
    if (kind && message.request) {
      const request = { kind, session: session || path, project, thread, ...state, ...checkFields(message.request) };
      if (request.keys.length === 0) request.keys = keysOf(request, asString(message.request.id), session && place);
      for (const one of withPasses(request)) if (!requests.has(one.keys[0])) requests.set(one.keys[0], one);
      if (kind === 'request') state = newThreadState(false);
    }
    if (message.isSummary) state = newThreadState(true);
    threads.set(place, state);
    for (const { role, content } of message.blocks) {
      const chars = textLength(content);
      state.added.chars += chars;
      if (role === 'toolCall' || role === 'toolResult') state.added.toolChars += chars;
      if (role === 'toolResult') state.added.toolResults++;
    }
  }
  return [...requests.values()];
}

/** In a log that says nothing of requests, every reply lacks its usage. */
function billedMessages({ history, billed = history }: LoggedSession): LoggedMessage[] {
  if (billed.some(({ request }) => request)) return billed;
  return history.map((message) => (message.from === 'assistant' ? { ...message, request: {} } : message));
}

function kindOf({ request, from, blocks }: LoggedMessage): RequestKind | undefined {
  if (!request || request.isFree) return undefined;
  if (isBilled(request.usage)) return request.isSum ? 'sum' : 'request';
  const isReply =
    from === 'assistant' && blocks.some(({ role, content }) => role === 'toolCall' || textLength(content));
  return isReply || request.usage === undefined ? 'missing' : undefined;
}

function folderName(path: unknown): string | undefined {
  return typeof path === 'string' ? path.split(/[\\/]/).findLast(Boolean) : undefined;
}

type CheckedFields = Pick<LoggedRequest, 'keys' | 'mayCopy' | 'isCopy' | 'model' | 'time' | 'usage' | 'statedUsd'>;

function checkFields({ keys = [], mayCopy, isCopy, usage = NO_USAGE, ...fields }: RequestFields): CheckedFields {
  const model = asString(fields.model) || undefined;
  const time = new Date(typeof fields.time === 'string' ? fields.time : asNumber(fields.time)).getTime() || undefined;
  return { keys, mayCopy, isCopy, model, time, usage, statedUsd: amount(fields.statedUsd) ?? usage.usd };
}

/**
 * Works out the keys of a log's requests. An id alone is never enough, since gateways reuse them. `place` is the session
 * and thread, or empty if the log names no session.
 */
function identifier(messages: LoggedMessage[]): (request: LoggedRequest, id: string, place: string) => string[] {
  const repeats = new Map<string, number>();
  let wholeLog: string | undefined;
  return ({ model, time, usage }, id, place) => {
    // A copy that was written while the reply streamed has a placeholder for its output.
    const facts = [id || usage.output, model, usage.input, usage.cacheRead].join('/');
    if (RANDOM_ID.test(id)) return [facts];
    // A resumed or forked session has a new id, but keeps the times of what it copied.
    const keys = time === undefined ? [] : [`${facts}/${time}`];
    if (time !== undefined && !(id && place)) return keys;
    if (!place) wholeLog ??= sha256(messages.map((message) => sha256(JSON.stringify(message))).join());
    const key = `${facts}/${place || wholeLog}`;
    repeats.set(key, (repeats.get(key) ?? 0) + 1);
    return [...keys, `${key}/${repeats.get(key)}`];
  };
}

/** Each pass is listed by itself, to be priced as its own model and by the size of its own prompt. */
function withPasses(request: LoggedRequest): LoggedRequest[] {
  if (!request.usage.passes) return [request];
  const listed = passesOf(request.usage).map(
    ({ model, ...usage }, index): LoggedRequest => ({
      ...request,
      kind: 'pass',
      keys: request.keys.map((key) => `${key}/pass ${index}`),
      model: model ?? request.model,
      usage,
      statedUsd: request.statedUsd === undefined ? undefined : 0,
    }),
  );
  // The model's own pass over a longer prompt was the server compacting it.
  const { passes, ...usage } = request.usage;
  const followsCompaction =
    request.followsCompaction || passes.some(({ model, input }) => !model && input > usage.input);
  return [{ ...request, usage, followsCompaction }, ...listed];
}
