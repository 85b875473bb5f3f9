import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { duration } from '../../base/display.js';
import { errorMessage, InputError } from '../../base/errors.js';
import { oneLine } from '../../clients/sanitize.js';
import type { TokenCounter } from '../../core/client.js';
import type { Conversation } from '../../core/conversation.js';
import type { ProxyDescription } from '../../core/options.js';
import { APIS, DUMMY_KEY, type ProxyApi } from './apis.js';
import { type ProxyProcess, startProcess } from './process.js';
import { LOOPBACK, listenOnFreePort, type Recorder, startRecorder } from './recorder.js';

const POLL_MS = 25;
// A program that dies resets its connections just before we hear of its exit.
const EXIT_GRACE_MS = 200;
const QUOTED_CHARS = 600;

/** A proxy with its defaults filled in. It gets no environment variable but HOME and those in `env`. */
export interface ProxySettings extends Required<Pick<ProxyDescription, 'command' | 'env' | 'api' | 'timeout'>> {
  name: string;
  /** The id of the model that requests name. */
  model: string;
  system?: string;
}

async function findFreePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnFreePort(server);
  await once(server.close(), 'close');
  return port;
}

function launch({ command, env }: ProxySettings, port: number, upstream: string): ProxyProcess {
  const fill = (text: string): string =>
    text.replaceAll('{port}', String(port)).replaceAll('{upstream}', upstream).replaceAll('{key}', DUMMY_KEY);
  const variables = Object.entries(env).map(([name, value]) => [name, fill(String(value))]);
  return startProcess(command.map(fill), Object.fromEntries(variables));
}

async function waitForPort(port: number, signal: AbortSignal): Promise<void> {
  for (;;) {
    const socket = connect(port, LOOPBACK).on('error', () => {});
    const isOpen = await once(socket, 'connect', { signal }).catch(() => false);
    socket.destroy();
    if (isOpen) return;
    await delay(POLL_MS, undefined, { signal });
  }
}

/** Sends a request's body, and gives the status and the start of the proxy's answer. */
async function post({ path, headers }: ProxyApi, body: string, port: number, signal: AbortSignal): Promise<string> {
  const sent = request(`http://${LOOPBACK}:${port}/v1${path}`, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    agent: false,
    signal,
  });
  sent.on('error', () => {}).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  let answer = '';
  for await (const text of response.setEncoding('utf8')) answer = (answer + text).slice(0, QUOTED_CHARS);
  return `${response.statusCode} ${answer}`;
}

/** The one conversation that the proxy sent on, or else what went wrong. */
function recorded({ conversations, refusals }: Recorder, answer: string): Conversation | string {
  const [first, ...others] = conversations;
  if (first?.messages.length) {
    if (others.every((other) => isDeepStrictEqual(other, first))) return first;
    return `sent ${conversations.length} requests upstream for one. A proxy that asks a model in order to pack cannot be measured`;
  }
  if (refusals.length > 0) return `forwarded nothing that can be sent to a model: ${refusals.at(-1)}`;
  return `forwarded nothing, and answered ${answer.trim()}. Check that {upstream} is where it sends requests`;
}

/** What a fresh process of the proxy sends on for a conversation. Nothing of it is left afterwards. */
export async function forward(
  proxy: ProxySettings,
  conversation: Conversation,
  { signal, ...counter }: TokenCounter & { signal?: AbortSignal },
): Promise<Conversation> {
  const api = APIS[proxy.api];
  const body = JSON.stringify({ model: proxy.model, ...api.write(conversation) });
  const recorder = await startRecorder(counter, Buffer.byteLength(body));
  try {
    const port = await findFreePort();
    const running = launch(proxy, port, recorder.url);
    const deadline = AbortSignal.timeout(Math.ceil(1000 * proxy.timeout));
    const stop = AbortSignal.any([running.gone, recorder.flooded, deadline, ...(signal ? [signal] : [])]);
    let awaited = 'listen on {port}';
    let result: Conversation | string;
    try {
      await waitForPort(port, stop);
      awaited = 'answer';
      result = recorded(recorder, await post(api, body, port, stop));
    } catch (error) {
      await delay(EXIT_GRACE_MS, undefined, { signal: stop }).catch(() => undefined);
      if (running.gone.aborted) result = running.gone.reason;
      else if (!deadline.aborted) result = `broke the connection (${errorMessage(error)})`;
      else
        result = `did not ${awaited} within ${duration(1000 * proxy.timeout)}. If it is only slow, raise its "timeout"`;
    }
    if (recorder.flooded.aborted) result = recorder.flooded.reason;
    const output = oneLine(await running.end()).slice(-QUOTED_CHARS);
    if (typeof result !== 'string') return result;
    throw new InputError(
      `The proxy "${proxy.name}" ${oneLine(result)}. ${output ? `Its last output: ${output}` : 'It printed nothing.'}`,
    );
  } finally {
    recorder.close();
  }
}
