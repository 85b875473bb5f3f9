import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { z } from 'zod';
import { whole } from '../../base/display.js';
import { errorMessage } from '../../base/errors.js';
import { MEGABYTE } from '../../base/files.js';
import { countPartTokens, type TokenCounter } from '../../core/client.js';
import type { Conversation } from '../../core/conversation.js';
import { APIS } from './apis.js';
import { flatten } from './conversation.js';

export const LOOPBACK = '127.0.0.1';
const COUNTING_PATH = /\/(?:count_tokens|input_tokens)$/;

/** A proxy's upstream. It asks no model. */
export interface Recorder {
  url: string;
  /** What the proxy has asked a model with. */
  conversations: Conversation[];
  /** Why each of its other requests was turned away. */
  refusals: string[];
  /** Aborts, with the reason, once the proxy has sent more than packing one case can take. */
  flooded: AbortSignal;
  close(): void;
}

export async function listenOnFreePort(server: Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), 'listening');
  return (server.address() as AddressInfo).port;
}

function describeFault(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  return issue ? `${issue.path.join('.')}: ${issue.message}` : errorMessage(error);
}

export async function startRecorder(counter: TokenCounter, caseBytes: number): Promise<Recorder> {
  // This leaves room for a proxy that counts the tokens of the whole case many times over.
  const mostBytes = Math.min(64 * MEGABYTE + 32 * caseBytes, 256 * MEGABYTE);
  const flood = new AbortController();
  let bytes = 0;
  const conversations: Conversation[] = [];
  const refusals: string[] = [];

  async function answer(request: IncomingMessage, path: string): Promise<object> {
    const chunks: Buffer[] = [];
    for await (const chunk of request) {
      bytes += chunk.length;
      if (bytes > mostBytes)
        flood.abort(`sent over ${whole(mostBytes / MEGABYTE)} MB for one case. Check it for a loop`);
      flood.signal.throwIfAborted();
      chunks.push(chunk);
    }
    const api = Object.values(APIS).find((one) => path.replace(COUNTING_PATH, '').endsWith(one.path));
    if (api === undefined) throw new Error('only Messages and Responses are recorded');
    const conversation = api.read(JSON.parse(Buffer.concat(chunks).toString()));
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
    flooded: flood.signal,
    close: (): void => server.close().closeAllConnections(),
  };
}
