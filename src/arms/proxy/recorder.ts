import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { z } from 'zod';
import { errorMessage } from '../../base/errors.js';
import { countPartTokens, type TokenCounter } from '../../core/client.js';
import type { Conversation } from '../../core/conversation.js';
import type { Allowance } from './allowance.js';
import { APIS } from './apis.js';
import { flatten } from './conversation.js';

export const LOOPBACK = '127.0.0.1';
const COUNTING_PATH = /\/(?:count_tokens|input_tokens)$/;
const INLINE_PNG = /iVBORw0KGgo[\w+/\\]*/g;

/** A proxy's upstream. It asks no model. */
export interface Recorder {
  url: string;
  /** What the proxy has asked a model with. */
  conversations: Conversation[];
  /** Why each of its other requests was turned away. */
  refusals: string[];
  close(): void;
}

export async function listenOnFreePort(server: Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), 'listening');
  return (server.address() as AddressInfo).port;
}

async function readBody(request: IncomingMessage, allowance: Allowance): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of request) {
    if (!allowance.spend('bytes', chunk.length)) break;
    chunks.push(chunk);
  }
  allowance.exceeded.throwIfAborted();
  const body = Buffer.concat(chunks).toString();
  allowance.spend('text', body.replace(INLINE_PNG, '').length);
  allowance.exceeded.throwIfAborted();
  return body;
}

function describeFault(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  return issue ? `${issue.path.join('.')}: ${issue.message}` : errorMessage(error);
}

export async function startRecorder(counter: TokenCounter, allowance: Allowance): Promise<Recorder> {
  const conversations: Conversation[] = [];
  const refusals: string[] = [];

  async function answer(request: IncomingMessage, path: string): Promise<object> {
    const body = await readBody(request, allowance);
    const api = Object.values(APIS).find((one) => path.replace(COUNTING_PATH, '').endsWith(one.path));
    if (api === undefined) throw new Error('only Messages and Responses are recorded');
    const conversation = api.read(JSON.parse(body));
    if (COUNTING_PATH.test(path)) return { input_tokens: countPartTokens(flatten(conversation), counter) };
    conversations.push(conversation);
    return api.reply;
  }

  const server = createServer(async (request, response) => {
    if (!allowance.spend('requests', 1)) return void request.destroy();
    const [path = ''] = (request.url ?? '').split('?');
    const body = await answer(request, path).catch((error: unknown) => {
      refusals.push(`${request.method} ${path} (${describeFault(error)})`);
      response.statusCode = 400;
      return { error: { type: 'invalid_request_error', message: describeFault(error) } };
    });
    response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
  });
  server.on('connection', (socket) => allowance.spend('connections', 1) || socket.destroy());
  return {
    url: `http://${LOOPBACK}:${await listenOnFreePort(server)}`,
    conversations,
    refusals,
    close: (): void => server.close().closeAllConnections(),
  };
}
