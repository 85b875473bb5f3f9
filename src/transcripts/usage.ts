import { asNumber, asString, textLength } from './json.js';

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
type RequestFields = { usage?: LoggedUsage } & {
  [Field in 'id' | 'model' | 'time' | 'statedUsd' | 'serviceTier']?: unknown;
};

type TokenFields = { [Field in 'input' | 'cacheRead' | 'cacheWrite' | 'cacheWrite1h' | 'output']?: unknown };

export const MAIN_THREAD = 'main';

/** Usage from a log whose `input` leaves out cached tokens, as Anthropic counts. */
export function usageBesideCache(fields: TokenFields): LoggedUsage {
  const cacheWrite = asNumber(fields.cacheWrite);
  return {
    uncached: asNumber(fields.input),
    cacheRead: asNumber(fields.cacheRead),
    cacheWrite,
    cacheWrite1h: Math.min(asNumber(fields.cacheWrite1h), cacheWrite),
    output: asNumber(fields.output),
  };
}

/** Usage from a log whose `input` includes cached tokens, as OpenAI and Google count. */
export function usageIncludingCache(fields: TokenFields): LoggedUsage {
  const usage = usageBesideCache(fields);
  return { ...usage, uncached: Math.max(usage.uncached - usage.cacheRead - usage.cacheWrite, 0) };
}

function isBilled({ uncached, cacheRead, cacheWrite, output }: LoggedUsage): boolean {
  return uncached + cacheRead + cacheWrite + output > 0;
}

type Gap = Pick<LoggedRequest, 'followsCompaction' | 'added'>;

const emptyGap = (): Gap => ({ followsCompaction: false, added: { chars: 0, toolResults: 0, toolResultChars: 0 } });

/**
 * Collects a log's requests as a format walks its records. The format reports each request first, and then the text of
 * its reply and whatever followed. Text is measured and never built, which keeps this quick.
 */
export class Meter {
  /** The dollars that the log states as a total, if it has one. */
  statedUsd: number | undefined;
  #session: string;
  #thread = MAIN_THREAD;
  readonly #requests = new Map<unknown, LoggedRequest>();
  readonly #threads = new Map<string, { gap: Gap; latest?: LoggedRequest }>();

  constructor(path: string) {
    this.#session = path;
  }

  /** Says whose records follow. The session stays as it was if the log names none. */
  enter(session: unknown, thread: unknown = MAIN_THREAD): void {
    this.#session = asString(session) || this.#session;
    this.#thread = asString(thread) || MAIN_THREAD;
  }

  /** Adds a request, or updates the one that has this id. */
  request(fields: RequestFields): LoggedRequest {
    const state = this.#state();
    const key = asString(fields.id) || this.#requests.size;
    let request = this.#requests.get(key);
    if (request === undefined) {
      const usage = usageBesideCache({});
      request = { id: '', session: this.#session, thread: this.#thread, usage, callsTools: false, ...state.gap };
      this.#requests.set(key, request);
      state.gap = emptyGap();
    }
    state.latest = request;
    this.update(request, fields);
    return request;
  }

  /** For logs that give a request's usage apart from its reply. */
  update(request: LoggedRequest, { id, model, time, usage, statedUsd, serviceTier }: RequestFields): void {
    request.id ||= asString(id);
    request.model ??= asString(model) || undefined;
    request.time ??= (typeof time === 'string' ? Date.parse(time) : asNumber(time)) || undefined;
    if (usage === undefined || !isBilled(usage)) return;
    request.usage = usage;
    if (typeof statedUsd === 'number') request.statedUsd = asNumber(statedUsd);
    if (asString(serviceTier)) request.serviceTier = asString(serviceTier);
  }

  text(content: unknown): void {
    this.#state().gap.added.chars += textLength(content);
  }

  toolCall(input: unknown): void {
    const { latest } = this.#state();
    if (latest) latest.callsTools = true;
    this.text(input);
  }

  toolResult(output: unknown): void {
    const { added } = this.#state().gap;
    const chars = textLength(output);
    added.chars += chars;
    added.toolResultChars += chars;
    added.toolResults++;
  }

  compaction(): void {
    this.#state().gap = { ...emptyGap(), followsCompaction: true };
  }

  /** The requests that were billed, in file order. What came before an unbilled one counts towards the next. */
  finish(): LoggedRequest[] {
    const unbilled = new Map<string, Gap>();
    return [...this.#requests.values()].filter((request, index) => {
      const { session, thread, time, model, usage, added } = request;
      const key = `${session}/${thread}`;
      const earlier = unbilled.get(key);
      unbilled.delete(key);
      if (earlier && !request.followsCompaction) {
        request.followsCompaction = earlier.followsCompaction;
        added.chars += earlier.added.chars;
        added.toolResults += earlier.added.toolResults;
        added.toolResultChars += earlier.added.toolResultChars;
      }
      if (!isBilled(usage)) unbilled.set(key, request);
      // A forked session has a new id but keeps the times of the requests that it copied.
      request.id ||= [time ?? `${session}/${index}`, model, ...Object.values(usage)].join('/');
      return isBilled(usage);
    });
  }

  #state(): { gap: Gap; latest?: LoggedRequest } {
    const key = `${this.#session}/${this.#thread}`;
    const state = this.#threads.get(key) ?? { gap: emptyGap() };
    this.#threads.set(key, state);
    return state;
  }
}
