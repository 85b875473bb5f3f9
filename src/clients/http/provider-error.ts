import { isObject } from '../../base/json.js';

/** An error from a provider: an HTTP status, or an error object inside a success, a stream or a batch. */
export class ProviderError extends Error {
  override readonly name = 'ProviderError';
  /** The HTTP status, or the one that the error object stands for. */
  readonly status: number;
  readonly body: unknown;
  /** The body as text, where codes and details can be looked for. */
  readonly raw: string;
  /** How it arrived, such as "HTTP 429". */
  readonly heading: string;
  readonly retryAfterMs: number | undefined;
  /** The HTTP status shows that the model never ran. An error inside a success may have come at any point. */
  readonly isUnbilled: boolean;

  constructor(body: unknown, http?: { status: number; heading?: string; headers?: Pick<Headers, 'get'> }) {
    const raw = (typeof body === 'string' ? body : (JSON.stringify(body) ?? '')).slice(0, MAX_CHARS);
    super((findMessage(body) ?? raw).slice(0, MAX_CHARS));
    this.body = body;
    this.raw = raw;
    this.isUnbilled = http !== undefined && isTurnedAway(http.status) && !AFTER_THE_MODEL_RAN.test(raw);
    this.status = http?.status ?? impliedStatus(raw);
    this.heading = http ? (http.heading ?? `HTTP ${http.status}`) : 'the provider reported';
    this.retryAfterMs = (http?.headers && retryAfterHeader(http.headers)) ?? retryDelayInBody(raw, this.status);
  }
}

const MAX_CHARS = 8000;
const MINUTE_MS = 60_000;

/** Whatever the status: a load balancer that lost the call on its way back, or a filter that read the reply. */
const AFTER_THE_MODEL_RAN =
  /disconnect|connection (?:reset|terminat|closed)|(?:upstream|request|gateway) time(?:d )?out|application error|\boutput\b.{0,40}(?:blocked|filter|inappropriate)/i;

/** Gateways send 408, 424 and 499 for a call that they had already passed on. */
function isTurnedAway(status: number): boolean {
  return status < 500 ? ![408, 424, 499].includes(status) : status === 503 || status === 529;
}

/** The codes of providers' content filters. */
export const POLICY_CODE =
  /"(?:(?:bio|cyber|content|safety)_policy|\w*policy_violation|content_filter|data_inspection_failed|invalid_prompt)"/i;

/** Every vendor nests its message differently, and Gemini wraps it in a list. */
function findMessage(body: unknown, depth = 0): string | undefined {
  if (typeof body === 'string') return /^\s*<[!a-z]/i.test(body) ? describePage(body) : body;
  if (depth > 5) return undefined;
  const fields = isObject(body) ? [body.error, body.message, body.detail, body.msg] : [];
  const inner = Array.isArray(body) ? body.slice(0, 1) : fields;
  return inner.map((value) => findMessage(value, depth + 1)).find(Boolean);
}

function describePage(html: string): string {
  const title = /<title>([^<]+)/i.exec(html)?.[1];
  return title === undefined ? 'an HTML page' : `an HTML page titled "${title}"`;
}

const STATUS_BY_CODE: readonly (readonly [RegExp, number])[] = [
  [/"(?:rate_limit\w*|too_many_requests|RESOURCE_EXHAUSTED)"/, 429],
  [/"(?:authentication_error|invalid_api_key)"/, 401],
  [/"billing_error"/, 402],
  [/"(?:permission_error|data_residency_mismatch)"/, 403],
  [POLICY_CODE, 400],
  [/"(?:not_found_error|model_not_found)"/, 404],
  [/"(?:invalid_\w+|(?:\w+_)?image_\w+|context_length_exceeded|request_too_large)"/, 400],
];

function impliedStatus(raw: string): number {
  const stated = /"(?:code|status)":"?([45]\d\d)\b/.exec(raw)?.[1];
  return stated ? Number(stated) : (STATUS_BY_CODE.find(([code]) => code.test(raw))?.[1] ?? 500);
}

function retryAfterHeader(headers: Pick<Headers, 'get'>): number | undefined {
  const isNumber = (text: string): boolean => /^\d{1,15}(?:\.\d+)?$/.test(text);
  const milliseconds = headers.get('retry-after-ms') ?? '';
  if (isNumber(milliseconds)) return Math.ceil(Number(milliseconds));
  const after = headers.get('retry-after') ?? '';
  if (isNumber(after)) return Math.ceil(Number(after) * 1000);
  // Date.parse makes a date of almost anything, such as "-1".
  const date = /\d\d:\d\d:\d\d/.test(after) ? Date.parse(after) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

/** Gemini gives the wait as a field, and OpenAI and Azure in words. A limit by the minute is over within one. */
function retryDelayInBody(raw: string, status: number): number | undefined {
  const wait = /(?:"retryDelay":"|(?:try again in|retry after) )(?:(\d+)m(?=\d))?(\d+(?:\.\d+)?) ?(ms|s)/i.exec(raw);
  if (wait) return Math.ceil(Number(wait[1] ?? 0) * MINUTE_MS + Number(wait[2]) * (wait[3] === 'ms' ? 1 : 1000));
  return status === 429 && /(?:per|\/)[ _-]?min|\b[IO]?[RT]PM\b|token rate|"type":"tokens"/i.test(raw)
    ? MINUTE_MS
    : undefined;
}

/** The error in a body or an event that came as a success. */
export function findError(body: unknown): unknown {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  if (!isObject(first)) return undefined;
  return first.error || (first.type === 'error' ? first : undefined);
}

/** Gives back a body that came as a success, unless it holds an error. */
export function throwIfError(body: unknown): unknown {
  const error = findError(body);
  if (error) throw new ProviderError({ error });
  return body;
}
