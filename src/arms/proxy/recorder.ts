import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { z } from 'zod';
import { errorMessage } from '../../base/errors.js';
import { MEGABYTE } from '../../base/files.js';
import { countPartTokens, type TokenCounter } from '../../core/client.js';
import type { Conversation } from '../../core/conversation.js';
import { APIS, type Api } from './apis.js';
import { flatten } from './conversation.js';

export const LOOPBACK = '127.0.0.1';
const MAX_BODY_MEGABYTES = 256;
const COUNTING_PATH = /\/(?:count_tokens|input_tokens)$/;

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

async function readConversation(request: IncomingMessage, api: Api): Promise<Conversation> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_MEGABYTES * MEGABYTE) throw new Error(`it is over ${MAX_BODY_MEGABYTES} MB`);
    chunks.push(chunk);
  }
  return api.read(JSON.parse(Buffer.concat(chunks).toString()));
}

function describeFault(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  return issue ? `${issue.path.join('.')}: ${issue.message}` : errorMessage(error);
}

export async function startRecorder(counter: TokenCounter): Promise<Recorder> {
  const conversations: Conversation[] = [];
  const refusals: string[] = [];

  async function answer(request: IncomingMessage, path: string): Promise<object> {
    const api = Object.values(APIS).find((one) => path.replace(COUNTING_PATH, '').endsWith(one.path));
    if (api === undefined) throw new Error('only Messages and Responses are recorded');
    const conversation = await readConversation(request, api);
    if (COUNTING_PATH.test(path)) return { input_tokens: countPartTokens(flatten(conversation), counter) };
    conversations.push(conversation);
    return api.reply;
  }

  const server = createServer(async (request, response) => {
    const [path = ''] = (request.url ?? '').split('?');
    const body = await answer(request, path).catch((error: unknown) => {
      refusals.push(`${request.method} ${path} (${describeFault(error)})`);
      response.statusCode = 400;
      return { error: { type: 'invalid_request_error', message: describeFault(error) } };
    });
    response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
  });
  return {
    url: `http://${LOOPBACK}:${await listenOnFreePort(server)}`,
    conversations,
    refusals,
    close: (): void => server.close().closeAllConnections(),
  };
}
