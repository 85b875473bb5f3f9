import { ZodError } from 'zod';
import { definedFields } from '../../base/collections.js';
import { errorCode, errorMessage, InputError } from '../../base/errors.js';
import { clipped } from '../../base/text.js';
import type { Failure, FailureKind, Reply } from '../../core/client.js';
import { failure, unbilled } from '../failure.js';
import { oneLine } from '../sanitize.js';
import { type Connection, redactError } from './connection.js';
import { POLICY_CODE, ProviderError } from './provider-error.js';

interface ErrorRule {
  /** The rule applies to one of these statuses (any, when absent) with a body that matches `pattern` (any, when absent). */
  statuses?: readonly number[];
  pattern?: RegExp;
  kind: FailureKind;
  cause: string;
  /** `{key}` stands for the key's variable. */
  advice?: string;
}

const BAD_REQUEST = [400, 422];
const UNSUPPORTED =
  'unsupported|not supported|not support|unknown (?:name|field|param)|unrecognized|not permitted|not allowed';

const NO_CREDIT = {
  kind: 'fatal',
  cause: 'The quota or credit is spent',
  advice: 'Add credit or raise the limit for {key}, then run the same command again.',
} as const;
const BAD_KEY = { kind: 'fatal', cause: 'The key was refused', advice: 'Check {key} and the base URL.' } as const;
const TOO_LARGE = { kind: 'rejected', cause: 'The request is too large', advice: 'Lower --chars.' } as const;

const FILTERED = "The provider's filter blocked the request";

/** The first rule that applies decides. */
const RULES: readonly ErrorRule[] = [
  { statuses: [400, 403, 451], pattern: POLICY_CODE, kind: 'rejected', cause: FILTERED },
  { statuses: [402], ...NO_CREDIT },
  // Gemini words its limit per minute as "exceeded your current quota", so that phrase proves nothing.
  {
    pattern:
      /insufficient_quota|credit.balance|spend(?:ing)?.limit|hard.limit|usage[ _]limit|(?:available|any|of) credits|PerDay/i,
    ...NO_CREDIT,
  },
  { statuses: [401], ...BAD_KEY },
  {
    statuses: [400, 403],
    pattern: /(?:incorrect|invalid|valid|missing|no) api.key|api.key.(?:is )?(?:not valid|invalid|expired)/i,
    ...BAD_KEY,
  },
  { statuses: [413], ...TOO_LARGE },
  // A request above the account's tokens per minute will never fit, however long we wait.
  { statuses: [429], pattern: /request too large/i, ...TOO_LARGE },
  { statuses: [429], kind: 'rateLimit', cause: 'Rate limited' },
  {
    statuses: BAD_REQUEST,
    pattern: /context.(?:length|window|limit|size)|prompt (?:is too long|length)/i,
    ...TOO_LARGE,
  },
  {
    statuses: BAD_REQUEST,
    pattern:
      /\bstream\w*\W{1,4}(?:must be|is required|should be)|(?:only supports?|requires?|must use) \W{0,2}stream|non-?stream/i,
    kind: 'fatal',
    cause: 'The server only streams',
    advice: 'Add `gateway: { stream: true }` to the protocol.',
  },
  {
    statuses: BAD_REQUEST,
    pattern: /use \W{0,2}max_(?:completion_)?tokens\W{0,2} instead/i,
    kind: 'fatal',
    cause: 'The output cap goes by another name here',
    advice: "Set the model's `capField`, or add `gateway: { omitOutputCap: true }` to the protocol.",
  },
  {
    statuses: BAD_REQUEST,
    pattern: /max_(?:output_|completion_)?tokens/,
    kind: 'fatal',
    cause: 'The output cap was refused',
    advice: 'Change `maxOutputTokens`, or add `gateway: { omitOutputCap: true }` to the protocol.',
  },
  {
    statuses: BAD_REQUEST,
    pattern: /prompt_cache|cache_control/,
    kind: 'fatal',
    cause: 'The server does not take cache settings',
    advice: 'Give the model `cache: none` in the protocol.',
  },
  {
    statuses: BAD_REQUEST,
    pattern: /\btemperature\b/,
    kind: 'fatal',
    cause: 'The temperature was refused',
    advice: 'Remove "temperature". Claude up to 4.6 takes one only with `gateway: { anthropicVersion: "2023-06-01" }`.',
  },
  {
    statuses: BAD_REQUEST,
    pattern: /anthropic-version/i,
    kind: 'fatal',
    cause: 'The API version was refused',
    advice: 'Add `gateway: { anthropicVersion: "2023-06-01" }` to the protocol.',
  },
  {
    statuses: [400, 403, 404, 422],
    pattern:
      /model_not_found|"model: |(?:unknown|invalid|no such|not a valid) model|\bmodels?\b.{0,120}(?:not found|not exist)/i,
    kind: 'fatal',
    cause: 'The model is not known there',
    advice: 'Check --model, the base URL, and that {key} may use it.',
  },
  {
    statuses: [400, 404, 422, 500],
    pattern: /image input|not support (?:image|vision)|not a multimodal/i,
    kind: 'fatal',
    cause: 'The model does not take images',
    advice: 'Choose a vision model.',
  },
  {
    statuses: [400, 403],
    pattern: /content.(?:filter|policy|management)|usage polic|flagged|sensitive content|prohibited.content/i,
    kind: 'rejected',
    cause: FILTERED,
  },
  { statuses: BAD_REQUEST, pattern: /too.(?:large|long|big|many)|exceed|at most \d+ image/i, ...TOO_LARGE },
  {
    statuses: BAD_REQUEST,
    pattern: new RegExp(`${UNSUPPORTED}|invalid.value|effort|\\.detail`, 'i'),
    kind: 'fatal',
    cause: 'A parameter is not supported',
    advice: "Check --effort, --client and the model's description.",
  },
  { statuses: BAD_REQUEST, kind: 'rejected', cause: 'The request was refused' },
  { statuses: [403], kind: 'fatal', cause: 'Access was denied', advice: 'Check what {key} is allowed to do.' },
  {
    statuses: [404],
    pattern: /(?:no (?:such )?|find )(?:batch|file)|batch\b.{0,80}not found|batch_\w/i,
    kind: 'fatal',
    cause: 'The batch or its results are not there',
    advice: 'Use the base URL and the {key} that sent it, or start a new run with --out.',
  },
  {
    statuses: [404, 405],
    kind: 'fatal',
    cause: 'The server has no such endpoint',
    advice: 'Check the base URL: it ends in /v1 for the responses and chat clients, and has no /v1 for the others.',
  },
  {
    statuses: [301, 302, 303, 307, 308],
    kind: 'fatal',
    cause: 'The server redirects, and the key is not sent on',
    advice: 'Give the final address as the base URL.',
  },
];

const OTHERWISE: ErrorRule = { kind: 'transient', cause: 'The server failed' };
const MAX_QUOTED_CHARS = 200;

/** What an error thrown during a call means for the run. */
export function classify(error: unknown, connection: Connection): Failure {
  // Redacted before it is cut, or the cut could leave most of a key behind.
  const quote = (text: string): string => clipped(redactError(oneLine(text), connection), MAX_QUOTED_CHARS);
  if (error instanceof InputError) return failure('fatal', error.message);
  if (error instanceof ZodError) {
    return failure('transient', "The reply is not in this client's format. Check --client and the base URL.");
  }
  if (!(error instanceof ProviderError)) {
    const failed = failure('transient', quote(describeNetworkError(error, connection)));
    return neverConnected(rootCause(error)) ? unbilled(failed) : failed;
  }

  const { kind, cause, advice } = RULES.find((rule) => applies(rule, error)) ?? OTHERWISE;
  const quoted = [error.heading, quote(error.message)].filter(Boolean).join(': ');
  const wayOut = advice === undefined ? '' : ` ${advice.replace('{key}', () => connection.keyVariable)}`;
  const { retryAfterMs, isUnbilled } = error;
  return {
    ...failure(kind, `${cause} (${quoted}).${wayOut}`),
    ...(retryAfterMs !== undefined && { retryAfterMs }),
    ...(isUnbilled && { unbilled: true }),
  };
}

/** A filter's block depends on the content, so it is a refusal, though it comes as an error. */
export function filterToRefusal(failed: Failure): Reply {
  if (!failed.reason.startsWith(FILTERED)) return failed;
  const { reason, usage, unbilled } = failed;
  return { status: 'refused', text: reason, stop: 'content_filter', ...definedFields({ usage, unbilled }) };
}

function applies({ statuses, pattern }: ErrorRule, { status, raw }: ProviderError): boolean {
  return (statuses?.includes(status) ?? true) && (pattern?.test(raw) ?? true);
}

/** Fetch says only "fetch failed" or "terminated", and keeps what happened at the end of a chain of causes. */
function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}

/** Whether it failed at the name, the socket, the proxy's tunnel or the handshake, before any request was written. */
function neverConnected(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.every(neverConnected);
  const step = `${errorCode(error)} ${errorMessage(error)}`;
  return /\b(?:connect|getaddrinfo) E|CONNECT_TIMEOUT|CERT|LEAF_SIGNATURE|WRONG_VERSION_NUMBER|HTTP Tunneling/.test(
    step,
  );
}

function describeNetworkError(error: unknown, { baseUrl }: Connection): string {
  const root = rootCause(error);
  if (root === error) return errorMessage(error);
  const code = errorCode(root) ?? '';
  const advice = /CERT|SIGNATURE/.test(code)
    ? 'Name a private authority in NODE_EXTRA_CA_CERTS.'
    : 'Check the base URL and any proxy.';
  return `The connection to ${new URL(baseUrl).host} failed (${errorMessage(root).slice(0, 90) || code}). ${advice}`;
}
