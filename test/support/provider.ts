import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HttpClientName } from '../../src/core/model.js';
import { type Batches, batchEndpoints } from './provider/batches.js';
import { FAULTS, type Fault, type SendFault } from './provider/faults.js';
import { type Answer, type Call, DIALECTS, errorBody, type Json, partsOf, sendJson } from './provider/wire.js';

export { type Fault, STALLING_FAULTS, TRANSIENT_FAULTS } from './provider/faults.js';
export type { Answer, Call } from './provider/wire.js';

export interface ProviderOptions {
  answer(call: Call): Answer | Promise<Answer>;
  /** Asked before `answer`, for direct calls: a fault's name, or a way to respond. Items of a batch fail through `batches.fate`. */
  fault?(call: Call): Fault | SendFault | undefined;
  /** TypeSafe's probability for one question; 0.5 when absent. */
  score?(name: string, instructions: string, state: Json): number;
  /** When set, the endpoints that count tokens exist. Their calls are not kept in `calls`. */
  count?(call: Call): number;
  /** Sees every request first, and may rewrite its `url`. */
  onRequest?(request: IncomingMessage): void;
  /** When set, any other key gets a 401. */
  apiKey?: string;
  /** False leaves `calls` empty, for runs too long to keep. */
  keepCalls?: boolean;
}

export interface Provider {
  /** The origin, without /v1. */
  url: string;
  calls: Call[];
  batches: Batches;
  /** Rejects if one of the options' functions threw. */
  close(): Promise<void>;
}

const APIS: Record<string, Call['api']> = {
  '/v1/responses': 'responses',
  '/v1/messages': 'messages',
  '/v1/chat/completions': 'chat',
  '/v1/systemone': 'typesafe',
};

const COUNTED: Record<string, Call['api']> = {
  '/v1/responses/input_tokens': 'responses',
  '/v1/messages/count_tokens': 'messages',
};

/** A server on a free loopback port. */
export async function listen(listener: RequestListener) {
  const server = createServer({ keepAliveTimeout: 60_000 }, listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    server,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

/** A stand-in for every provider that the clients speak to. */
export async function startProvider(options: ProviderOptions): Promise<Provider> {
  const calls: Call[] = [];
  const errors: unknown[] = [];
  let count = 0;

  function record(api: Call['api'], body: Json, { headers }: IncomingMessage, customId?: string): Call {
    const call = { api, index: count++, model: body.model, ...partsOf(api, body), body, headers, customId };
    if (options.keepCalls !== false) calls.push(call);
    return call;
  }

  async function reply(call: Call): Promise<Json> {
    const given = await options.answer(call);
    const answer = typeof given === 'string' ? { text: given } : given;
    if (answer.delayMs) await sleep(answer.delayMs, undefined, { ref: false });
    return DIALECTS[call.api as HttpClientName].body({ ...answer, model: answer.model ?? call.model });
  }

  function scores({ body, model }: Call): Json {
    const answers = Object.entries<Json>(body.questions).map(([name, { instructions }]) => [
      name,
      { type: 'noul', noul: options.score ? options.score(name, instructions, body.state) : 0.5 },
    ]);
    return { model, answers: Object.fromEntries(answers), usage: { input_tokens: null, output_tokens: null } };
  }

  const { batches, serve } = batchEndpoints({ record, reply });

  async function handle(request: IncomingMessage, bytes: Buffer, response: ServerResponse) {
    options.onRequest?.(request);
    const isAllowed = options.apiKey === undefined || request.headers.authorization === `Bearer ${options.apiKey}`;
    const counted = COUNTED[request.url ?? ''];
    if (counted && options.count && isAllowed) {
      const body = JSON.parse(bytes.toString());
      const call = {
        api: counted,
        index: -1,
        model: body.model,
        ...partsOf(counted, body),
        body,
        headers: request.headers,
      };
      return sendJson(response, { input_tokens: options.count(call) });
    }
    const api = APIS[request.url ?? ''];
    if (api === undefined) {
      if (!isAllowed) return sendJson(response, errorBody('chat', 'authentication_error', 'Not accepted.'), 401);
      if (await serve(request, bytes, response)) return;
      return sendJson(response, errorBody('chat', 'not_found_error', `Invalid URL (${request.url})`), 404);
    }
    const call = record(api, JSON.parse(bytes.toString()), request);
    const fault = isAllowed ? options.fault?.(call) : 'badKey';
    if (fault) return (typeof fault === 'string' ? FAULTS[fault] : fault)(response, call);
    if (api === 'typesafe') return sendJson(response, scores(call));
    const body = await reply(call);
    if (!call.body.stream) return sendJson(response, body);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(DIALECTS[api].events(body).join(''));
  }

  const { url, close } = await listen((request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () =>
      handle(request, Buffer.concat(chunks.splice(0)), response).catch((error) => {
        errors.push(error);
        sendJson(response, errorBody('chat', 'api_error', `The test's provider threw: ${error}`), 500);
      }),
    );
  });

  return {
    url,
    calls,
    batches,
    async close() {
      await close();
      if (errors.length > 0) throw errors[0];
    },
  };
}
