import { isObject } from '../../base/json.js';
import type { Client, Failure, ImagePart, ModelReply, Reply, Request, Usage } from '../../core/client.js';
import type { Block, Conversation, Message } from '../../core/conversation.js';
import type { HttpClientName, Model } from '../../core/model.js';
import { redactReply, withoutThinking } from '../sanitize.js';
import { type Assemble, readBody } from './body.js';
import { classify, filterToRefusal } from './classify.js';
import { type Connection, redactText, urlTokens } from './connection.js';
import { ProviderError, throwIfError } from './provider-error.js';
import { openSession, type SdkFactory } from './session.js';

export interface HttpOptions {
  model: Model;
  connection: Connection;
  effort?: string;
  temperature?: number;
  maxOutputTokens: number;
  gateway: { stream?: boolean; omitOutputCap?: boolean; ignoreUsage?: boolean; anthropicVersion?: string };
}

/** How one API writes a request and reads a reply, whether it is asked directly or in a batch. */
export interface Wire<Sdk = unknown, Body = unknown> {
  name: HttpClientName;
  loadSdk(options: HttpOptions): Promise<SdkFactory<Sdk>>;
  buildBody(request: Request, options: HttpOptions): Body;
  send(sdk: Sdk, body: Body, request: Request, options: HttpOptions): Promise<Response>;
  assemble: Assemble;
  /** The usage that a body states, be it a reply or an error. */
  usage(body: unknown): Usage | undefined;
  /** Throws when the body is not a finished reply. */
  parse(body: unknown): ModelReply;
}

/** The block that a cache should reach to, and what an API puts on it to say so. */
export interface CacheMark<Value> {
  block: Block | undefined;
  value: Value | undefined;
}

/**
 * A request as a conversation whose last message ends with the prompt, and the last block that it shares with others.
 * `canMark` leaves out the messages on which an API takes no cache mark.
 */
export function withPrompt(
  request: Request,
  canMark: (message: Message) => boolean = () => true,
): { conversation: Conversation; lastShared?: Block } {
  // Anthropic refuses a text block that is blank.
  const context = request.context.filter((part) => part.type === 'image' || /\S/.test(part.text));
  const { messages, tools } = request.conversation ?? { messages: [{ role: 'user', blocks: context }], tools: [] };
  // Copies, since an arm may show one part twice.
  const shared = messages.map(({ role, blocks }): Message => ({ role, blocks: blocks.map((block) => ({ ...block })) }));
  const last = shared.at(-1);
  const [earlier, own] = last?.role === 'user' ? [shared.slice(0, -1), last.blocks] : [shared, []];
  const asking: Message = { role: 'user', blocks: [...own, { type: 'text', text: request.prompt }] };
  const markable = shared.findLast((message) => canMark(message) && message.blocks.length > 0);
  return {
    conversation: { messages: [...earlier, asking], tools },
    lastShared: request.cacheKey === undefined ? undefined : markable?.blocks.at(-1),
  };
}

/** The wire's body, with the temperature and then the model's own `body` laid over it. */
export function requestBody(request: Request, wire: Wire, options: HttpOptions): unknown {
  return merge(wire.buildBody(request, options), { temperature: options.temperature, ...options.model.body });
}

/** Objects are merged key by key, so that `reasoning: { summary }` keeps the effort. Anything else is replaced. */
function merge(base: unknown, over: unknown): unknown {
  if (!isObject(base) || !isObject(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

export function toBase64({ png }: ImagePart): string {
  return Buffer.from(png.buffer, png.byteOffset, png.byteLength).toString('base64');
}

/** The reply in a body as the journal keeps it: without thinking, and with the key masked. */
export function toReply(body: unknown, wire: Wire, options: HttpOptions): Reply {
  try {
    const { connection, gateway } = options;
    const reply = withoutThinking(wire.parse(throwIfError(body)));
    // Some gateways give an error, with its URL, as the text. The served model's name may well be in the path.
    const fields = Object.entries({ ...reply, text: urlTokens(connection).reduce(redactReply, reply.text) })
      .filter(([name, value]) => value !== undefined && !(name === 'usage' && gateway.ignoreUsage))
      .map(([name, value]) => [name, typeof value === 'string' ? redactText(value, connection) : value]);
    return Object.fromEntries(fields) as ModelReply;
  } catch (error) {
    return filterToRefusal(toFailure(error, wire, options, body));
  }
}

/** What an error means for the run. Usage that came with it is the bill, whatever its status suggests. */
export function toFailure(
  error: unknown,
  wire: Wire,
  { connection, gateway }: HttpOptions,
  body = error instanceof ProviderError ? error.body : undefined,
): Failure {
  const failed = classify(error, connection);
  const usage = wire.usage(body);
  if (usage === undefined) return failed;
  const { unbilled: _, ...billed } = failed;
  return gateway.ignoreUsage ? billed : { ...billed, usage };
}

/** A client that waits for each reply. */
export function directClient(wire: Wire, options: HttpOptions): Client {
  const session = openSession(
    options.connection,
    () => wire.loadSdk(options),
    (error) => toFailure(error, wire, options),
  );
  // OpenAI asks that a context be sent again with the image compression that it first chose for it.
  const compressions = new Map<string | undefined, ModelReply['imageCompression']>();
  return {
    name: wire.name,
    async ask(request: Request, signal: AbortSignal): Promise<Reply> {
      const reply = await session.attempt(signal, async (sdk) => {
        const compression = compressions.get(request.cacheKey);
        const body = requestBody(request, wire, options);
        const repeating = compression ? merge({ image: { context_compression: compression } }, body) : body;
        const response = await wire.send(sdk, repeating, request, options);
        return toReply(await readBody(response, wire.assemble), wire, options);
      });
      if (reply.status === 'failed') return filterToRefusal(reply);
      if (request.cacheKey && reply.imageCompression) compressions.set(request.cacheKey, reply.imageCompression);
      return reply;
    },
    prepare: session.prepare,
    close: session.close,
  };
}
