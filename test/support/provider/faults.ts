import type { ServerResponse } from 'node:http';
import { type Call, DIALECTS, errorBody, sendJson } from './wire.js';

export type SendFault = (response: ServerResponse, call: Call) => void;

const error =
  (status: number, type: string, message: string, code?: string, headers = {}): SendFault =>
  (response, { api }) =>
    sendJson(response, errorBody(api, type, message, code), status, headers);

const byApi =
  (anthropic: SendFault, others: SendFault): SendFault =>
  (response, call) =>
    (call.api === 'messages' ? anthropic : others)(response, call);

/** Sends the start of a reply, in the form that was asked for, and then calls `next`. */
function beginReply(response: ServerResponse, { api, body, model }: Call, next?: () => void) {
  if (api === 'typesafe' || !body.stream) {
    response.writeHead(200, { 'content-type': 'application/json' }).write('{"id":"1","model":"', next);
    return;
  }
  const events = DIALECTS[api].events(DIALECTS[api].body({ text: 'half an answer', model }));
  const start = events.slice(0, api === 'chat' ? -3 : -2).join('');
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(start, next);
}

/** The same request succeeds when it is sent again. */
const TRANSIENT = {
  rateLimit: error(429, 'rate_limit_error', 'Too many requests.', 'rate_limit_exceeded'),
  rateLimitRetryAfter: error(429, 'rate_limit_error', 'Too many requests.', undefined, { 'retry-after': '1' }),
  rateLimitRetryAfterMs: error(429, 'rate_limit_error', 'Too many requests.', undefined, { 'retry-after-ms': '20' }),
  serverError: error(500, 'api_error', 'Internal server error.'),
  overloaded: error(529, 'overloaded_error', 'Overloaded.'),
  gatewayTimeout: (response) => response.writeHead(504).end('<html><title>504 Gateway Time-out</title></html>'),
  badGateway: (response) => response.writeHead(502).end('<html><title>502 Bad Gateway</title></html>'),
  html200: (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>Please sign in</html>'),
  error200: error(200, 'api_error', 'The upstream model failed.'),
  empty200: (response) => response.writeHead(200, { 'content-type': 'application/json' }).end(),
  wrongShape200: (response) => sendJson(response, { ok: true }),
  brokenJson: (response) => response.writeHead(200, { 'content-type': 'application/json' }).end('{"id": "1", "out'),
  reset: (response) => response.socket?.resetAndDestroy(),
  resetInBody: (response, call) => beginReply(response, call, () => response.destroy()),
  streamCutShort: (response, call) => beginReply(response, call, () => response.end()),
  errorInStream: (response, call) =>
    beginReply(response, call, () =>
      response.end(`event: error\ndata: ${JSON.stringify(errorBody(call.api, 'overloaded_error', 'Overloaded.'))}\n\n`),
    ),
  stalledBody: (response, call) => beginReply(response, call),
  noHeaders: () => {},
} satisfies Record<string, SendFault>;

const PERMANENT = {
  quota: byApi(
    error(400, 'invalid_request_error', 'Your credit balance is too low to access the API.'),
    error(429, 'insufficient_quota', 'You exceeded your current quota.', 'insufficient_quota'),
  ),
  // It echoes the key, as some gateways do.
  badKey: (response, call) =>
    error(
      401,
      'authentication_error',
      `Not accepted: ${call.headers.authorization}`,
      'invalid_api_key',
    )(response, call),
  unknownModel: (response, call) =>
    byApi(
      error(404, 'not_found_error', `model: ${call.model}`),
      error(404, 'invalid_request_error', `The model \`${call.model}\` does not exist.`, 'model_not_found'),
    )(response, call),
  unsupportedParameter: error(400, 'invalid_request_error', "Unsupported parameter: 'reasoning.effort'."),
  filtered: error(400, 'invalid_request_error', 'Your prompt was flagged.', 'invalid_prompt'),
  tooLarge: error(413, 'request_too_large', 'Request exceeds the maximum allowed number of bytes.'),
  streamRequired: (response) => sendJson(response, { detail: 'Stream must be set to true' }, 400),
  outputCapRefused: (response) => sendJson(response, { detail: 'Unsupported parameter: max_output_tokens' }, 400),
} satisfies Record<string, SendFault>;

export type Fault = keyof typeof TRANSIENT | keyof typeof PERMANENT;

export const FAULTS: Record<Fault, SendFault> = { ...TRANSIENT, ...PERMANENT };

export const TRANSIENT_FAULTS = Object.keys(TRANSIENT) as readonly Fault[];

/** The transient faults that last until the caller's deadline. */
export const STALLING_FAULTS: readonly Fault[] = ['stalledBody', 'noHeaders'];
