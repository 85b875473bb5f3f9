import { memoised } from '../../base/collections.js';
import { sum } from '../../base/numbers.js';
import { amount, passesOf } from '../../core/usage/usage.js';
import type { DetectedLog } from '../detect.js';
import { asNumber, asString, isAmount } from '../json.js';
import type { LoggedMessage, LoggedSession } from '../message.js';
import { Skips, textLength } from '../skips.js';
import { isBilled, type LoggedRequest, MAIN_THREAD, NO_USAGE, type RequestKind, SIDE_THREAD } from '../usage.js';
import { keyMaker } from './keys.js';
import { type Sample, Sampler } from './sample.js';
import { nothingSince, Thread } from './thread.js';

export interface BilledLog {
  /** The path as it was given, or `-`. */
  source: string;
  format: string;
  warnings: string[];
  /** The log's own total, which can cover requests that it has no record of, or else the sum over its requests. */
  statedUsd?: number;
  /** In file order, each once. Empty if the log records no usage. */
  requests: LoggedRequest[];
  /** Absent if the log holds no text. */
  sample?: Sample;
}

/** What a log paid for, from the whole of it or from its parts in turn. Text is measured, and never printed or masked. */
export function billLog(parts: Iterable<DetectedLog>, source: string): BilledLog {
  const skips = new Skips();
  const list = new RequestList(source);
  const log: BilledLog = { source, format: '', warnings: [], requests: [] };
  let usageWarning: string | undefined;
  for (const { format, records, warnings } of parts) {
    const session = format.read(records, skips, 'bill');
    list.add(session);
    Object.assign(log, { format: format.name, warnings });
    usageWarning ??= session.usageWarning;
    if (isAmount(session.statedUsd)) log.statedUsd = session.statedUsd;
  }
  const requests = list.finish();
  const stated = requests.map(({ statedUsd }) => statedUsd).filter(isAmount);
  return {
    ...log,
    warnings: [...log.warnings, ...skips.warnings(), usageWarning ?? []].flat(),
    statedUsd: log.statedUsd ?? (stated.length > 0 ? sum(stated) : undefined),
    requests,
    sample: list.sampler.sample(),
  };
}

class RequestList {
  readonly sampler = new Sampler();
  readonly #requests = new Map<string | undefined, LoggedRequest>();
  readonly #threads = new Map<string, Thread>();
  readonly #repeats = new Map<string, number>();
  /** Each record has its own copy of a name, and a large log has a million records. */
  readonly #shared = memoised((name: string) => name);
  #session = '';
  #project: string | undefined;

  constructor(readonly source: string) {}

  add(logged: LoggedSession): void {
    const messages = billedMessages(logged);
    const keysOf = keyMaker(messages, this.#repeats);
    // A log with no usage goes by its path, which is what the user needs to be told.
    const hasUsage = messages.some(({ request }) => isBilled(request?.usage));
    if (hasUsage) this.#session ||= asString(logged.session);
    this.#project ??= folderName(logged.project);
    for (const message of messages) {
      if (hasUsage) this.#session = asString(message.session) || this.#session;
      this.#project = folderName(message.project) ?? this.#project;
      const place = `${this.#session}/${asString(message.thread) || MAIN_THREAD}`;
      const thread = this.#threads.get(place) ?? new Thread(this.sampler);
      this.#threads.set(place, thread);
      const request = this.#requestOf(message, thread);
      if (message.request) thread.startReply(request);
      if (request?.keys.length === 0) {
        request.keys = keysOf(request, asString(message.request?.id), this.#session && place);
      }
      const isNew = request && this.#keep(request);
      // What an earlier part held, and a resumed session wrote again, did not join the thread twice.
      if (isNew === false && message.blocks.length > 0) thread.since.added = nothingSince().added;
      thread.addMessage(message, isNew === true && request?.kind === 'request');
    }
  }

  finish(): LoggedRequest[] {
    for (const thread of this.#threads.values()) thread.startReply();
    return [...this.#requests.values()];
  }

  #requestOf(message: LoggedMessage, { since }: Thread): LoggedRequest | undefined {
    const kind = kindOf(message);
    if (!kind) return undefined;
    const {
      keys = [],
      mayCopy,
      isCopy,
      isUnfinished,
      usage = NO_USAGE,
      model,
      time,
      statedUsd,
    } = message.request ?? {};
    return {
      kind,
      keys,
      mayCopy,
      isCopy,
      isUnfinished,
      session: this.#shared(this.#session || this.source),
      project: this.#project,
      thread: message.isSummary ? SIDE_THREAD : this.#shared(asString(message.thread) || MAIN_THREAD),
      model: this.#shared(asString(model)) || undefined,
      time: milliseconds(time),
      usage: kind === 'missing' ? NO_USAGE : usage,
      statedUsd: amount(statedUsd) ?? usage.usd,
      followsCompaction: since.followsCompaction,
      keptReplies: since.keptReplies,
      followsTrim: since.followsTrim || message.request?.followsTrim === true,
      isReread: false,
      added: since.added,
    };
  }

  /** False if the log has had the request before. A reply that was cut in two has its final output in the later half. */
  #keep(request: LoggedRequest): boolean {
    const known = this.#requests.get(request.keys[0]);
    for (const one of [request, ...splitPasses(request)]) {
      if (!this.#requests.has(one.keys[0])) this.#requests.set(one.keys[0], one);
    }
    if (known && request.usage.output > known.usage.output) known.usage = request.usage;
    return !known;
  }
}

/** In a log that says nothing of requests, every reply lacks its usage. */
function billedMessages({ history, billed = history }: LoggedSession): LoggedMessage[] {
  if (history.length === 0 || billed.some(({ request }) => request)) return billed;
  return history.map((message) => (message.from === 'assistant' ? { ...message, request: {} } : message));
}

function kindOf({ request, from, blocks }: LoggedMessage): RequestKind | undefined {
  if (!request || request.isFree) return undefined;
  if (isBilled(request.usage)) {
    // No prompt is empty, so a count of output alone is no bill.
    return request.isSum ? 'sum' : request.usage.input > 0 || request.usage.passes ? 'request' : 'missing';
  }
  const isReply =
    from === 'assistant' && blocks.some(({ role, content }) => role === 'toolCall' || textLength(content));
  return isReply || request.usage === undefined ? 'missing' : undefined;
}

/** A number of ten or eleven digits is in seconds, as no log is from the 1970s. */
function milliseconds(time: unknown): number | undefined {
  const number = asNumber(time);
  return (
    new Date(typeof time === 'string' ? time : number >= 1e9 && number < 1e11 ? number * 1000 : number).getTime() ||
    undefined
  );
}

function folderName(path: unknown): string | undefined {
  return typeof path === 'string' ? path.split(/[\\/]/).findLast(Boolean) : undefined;
}

/** Takes the passes out of a request, so that each is priced as its own model and by the size of its own prompt. */
function splitPasses(request: LoggedRequest): LoggedRequest[] {
  if (!request.usage.passes) return [];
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
  request.usage = usage;
  request.followsCompaction ||= passes.some(({ model, input }) => !model && input > usage.input);
  return listed;
}
