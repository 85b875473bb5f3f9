import { isObject } from '../../../base/json.js';
import { sumBy } from '../../../base/numbers.js';
import { isSearch, openaiUsage } from '../../../core/usage/bodies.js';
import type { Usage } from '../../../core/usage/usage.js';
import { asObject, asString, type JsonObject } from '../../json.js';
import { type Cut, type LoggedMessage, sideRequest } from '../../message.js';
import { count, type RequestFields } from '../../usage.js';

/** A copy of the parent's records is written all at once, and no model replies this fast. */
const COPY_GAP_MS = 500;

/** A request, as its records come. Codex states its usage in a `token_count`, a `token_usage_record`, or both. */
interface FoundRequest {
  /** Stands before the reply, to carry the request. */
  message: LoggedMessage;
  model?: unknown;
  serviceTier?: unknown;
  time?: unknown;
  isCopy: boolean;
  searches: number;
  usage?: Usage;
  /** The thread's running total after it. */
  total?: string;
  record?: JsonObject;
}

export function parentOf(header: JsonObject): unknown {
  return asObject(asObject(asObject(header.source).subagent).thread_spawn).parent_thread_id;
}

function isFromModel({ type, role }: JsonObject): boolean {
  return role === 'assistant' || type === 'reasoning' || asString(type).endsWith('_call');
}

function countsOf(usage: unknown): string {
  const { input_tokens: input, cached_input_tokens: cached, output_tokens: output } = asObject(usage);
  return [input, cached, output].map(count).join('/');
}

/** How many records a fork or a sub-agent starts with that are its parent's. They have new times, or the old ones. */
function copiedRecords(records: readonly JsonObject[]): number {
  let latest = Date.parse(asString(records[0]?.timestamp));
  const end = records.findIndex(({ timestamp }) => {
    const time = Date.parse(asString(timestamp));
    const isCopied = time - latest < COPY_GAP_MS;
    latest = Math.max(latest, time);
    return !isCopied;
  });
  return end < 0 ? records.length : end;
}

/** Cuts before the latest turn. The next part repeats the headers, and the latest settings and running total. */
export function cutBeforeTurn(records: JsonObject[]): Cut | undefined {
  const at = records.findLastIndex(({ type }) => type === 'turn_context');
  const done = records.slice(0, Math.max(at, 0));
  if (!done.some(({ type }) => type === 'response_item')) return undefined;
  const latest = [
    ({ type }: JsonObject) => type === 'turn_context',
    ({ payload }: JsonObject) => asObject(payload).type === 'thread_settings_applied',
    ({ payload }: JsonObject) => asObject(payload).type === 'token_count' && isObject(asObject(payload).info),
  ].map((isKind) => done.findLast(isKind));
  const carried = done.filter((record) => record.type === 'session_meta' || latest.includes(record));
  // A run of copied records is known by its times, so one that goes on must seem unbroken.
  const restamp = copiedRecords(records) > at && { timestamp: records[at]?.timestamp };
  return { done, rest: [...carried.map((record) => ({ ...record, ...restamp })), ...records.slice(at)] };
}

/** The messages, with an empty one before each reply to carry its request. */
export function withRequests(records: readonly JsonObject[], items: Map<JsonObject, LoggedMessage[]>): LoggedMessage[] {
  const headers = records.filter(({ type }) => type === 'session_meta').map(({ payload }) => asObject(payload));
  const own = asString(headers[0]?.id);
  const named = headers.flatMap((header) => [header.id, header.forked_from_id, parentOf(header)].map(asString));
  const ancestors = [...new Set(named)].filter((id) => id && id !== own);
  const copied = ancestors.length > 0 ? copiedRecords(records) : 0;
  const finder = new RequestFinder();
  for (const [index, record] of records.entries()) {
    finder.read(record, index < copied);
    finder.billed.push(...(items.get(record) ?? []));
  }
  for (const found of finder.found) found.message.request = toFields(found, own, ancestors);
  return finder.billed;
}

/** Some versions write a request's usage before the reply and some after, so either opens it and the other joins it. */
class RequestFinder {
  readonly billed: LoggedMessage[] = [];
  readonly found: FoundRequest[] = [];
  #now: Pick<FoundRequest, 'model' | 'serviceTier' | 'time' | 'isCopy'> = { isCopy: false };
  #open: FoundRequest | undefined;
  #isAnswered = false;
  /** The latest running total, and how many requests had been found by then. */
  #total = { counts: '', input: 0, found: 0 };

  read({ type, timestamp: time, payload: body }: JsonObject, isCopy: boolean): void {
    const payload = asObject(body);
    const now = Object.assign(this.#now, { time, isCopy });
    if (type === 'turn_context' || payload.type === 'thread_settings_applied') {
      const { model = now.model, service_tier: tier } = asObject(payload.thread_settings ?? payload);
      // The thread's settings come whole, so a tier that they leave out has been turned off.
      Object.assign(now, {
        model,
        serviceTier: tier === undefined && type === 'turn_context' ? now.serviceTier : tier,
      });
    } else if (type === 'response_item') this.#readItem(payload);
    else if (type === 'token_usage_record') this.#readRecord(payload);
    else if (payload.type === 'token_count' && isObject(payload.info)) this.#readCount(payload.info);
    else if (type === 'compacted') this.#readCompaction(payload);
    else if (payload.type === 'thread_rolled_back') this.billed.push({ blocks: [], isTrim: true });
    if (type === 'turn_context' || type === 'compacted' || payload.role === 'user') this.#open = undefined;
  }

  #readItem(item: JsonObject): void {
    if (!isFromModel(item)) this.#isAnswered = true;
    else if (!this.#open || (this.#open.usage && this.#isAnswered)) this.#openReply();
    if (this.#open && isSearch(item)) this.#open.searches++;
  }

  #readRecord(record: JsonObject): void {
    const last = this.found.at(-1)?.record;
    if (last && last.response_id === record.response_id && countsOf(last.usage) === countsOf(record.usage)) return;
    const request = this.#ownerOf(record.usage, 'record');
    if (request) request.record = record;
  }

  #readCount({ last_token_usage: last, total_token_usage: running = last }: JsonObject): void {
    const before = this.#total;
    const counts = countsOf(running);
    if (counts === before.counts) return;
    const request = this.#ownerOf(last, 'total');
    if (request) request.total = counts;
    // A total that grew by more than the requests since the last one covers a request that was not logged.
    const input = count(asObject(running).input_tokens);
    const logged = sumBy(this.found.slice(before.found), ({ usage }) => usage?.input ?? Infinity);
    if (before.counts && logged > 0 && input - before.input > logged) this.#add(sideRequest({}));
    this.#total = { counts, input, found: this.found.length };
  }

  /** A summary that the server wrote has no text here, and older versions do not log its request. */
  #readCompaction({ message, compaction_response_id: id }: JsonObject): void {
    const isLogged = message !== '' || (id && this.found.some(({ record }) => record?.response_id === id));
    if (!isLogged) this.#add(sideRequest({}));
  }

  /** The request that some usage belongs to. That is the last one, if it has had the same from the other source only. */
  #ownerOf(stated: unknown, source: 'total' | 'record'): FoundRequest | undefined {
    const usage = openaiUsage({ usage: stated });
    if (!usage) return undefined;
    const last = this.found.findLast((one) => one.usage);
    if (last && !last[source] && last.usage?.input === usage.input && last.usage.output === usage.output) return last;
    const request = this.#open && !this.#open.usage ? this.#open : this.#openReply();
    return Object.assign(request, { usage, time: this.#now.time });
  }

  #openReply(): FoundRequest {
    this.#isAnswered = false;
    this.#open = this.#add({ blocks: [] });
    return this.#open;
  }

  #add(message: LoggedMessage): FoundRequest {
    const request = { ...this.#now, message, searches: 0 };
    this.billed.push(message);
    this.found.push(request);
    return request;
  }
}

/** A request is known by its thread and that thread's running total, since a copy has neither its time nor always an id. */
function toFields(found: FoundRequest, own: string, ancestors: readonly string[]): RequestFields {
  const { model, time, usage, total, record, searches, serviceTier } = found;
  const maker = asString(record?.thread_id);
  const isCopy = maker && own ? maker !== own : found.isCopy;
  if (!usage) return { model, time, isFree: isCopy };
  if (searches > 0) usage.searches = searches;
  if (asString(serviceTier)) usage.serviceTier = asString(serviceTier);
  if (!own) return { model, time, usage };
  const under = (threads: readonly string[]): string[] =>
    threads.flatMap((thread) => [
      ...(total ? [`${thread}/${total}/${usage.input}`] : []),
      ...(record ? [`${thread}/${asString(record.response_id ?? time)}/${countsOf(record.usage)}`] : []),
    ]);
  const keys = under(isCopy ? [own, ...ancestors] : [own]);
  // Without the name of its maker only the times tell a copy, and they are not enough to say that it is none.
  return { model, time, usage, keys, isCopy, mayCopy: isCopy || maker ? undefined : under(ancestors) };
}
