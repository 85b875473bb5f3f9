import type { Client, ImagePart, ModelReply, Part, Reply, Request } from '../../core/client.js';
import type { HttpClientName, Model } from '../../core/model.js';
import { redactReply, withoutThinking } from '../sanitize.js';
import { type Assemble, readBody } from './body.js';
import { filterToRefusal } from './classify.js';
import type { Connection } from './connection.js';
import { openSession, type SdkFactory } from './session.js';

export interface HttpOptions {
  model: Model;
  connection: Connection;
  effort?: string;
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
  /** Throws when the body is not a finished reply. */
  parse(body: unknown): ModelReply;
}

/** A request's parts in order, the prompt last. `endsPrefix` is true for the part that a cache should reach to. */
export function contentBlocks<Block>(request: Request, toBlock: (part: Part, endsPrefix: boolean) => Block): Block[] {
  // Anthropic refuses a text block that is blank.
  const context = request.context.filter((part) => part.type === 'image' || /\S/.test(part.text));
  const lastShared = request.cacheKey === undefined ? -1 : context.length - 1;
  const parts: Part[] = [...context, { type: 'text', text: request.prompt }];
  return parts.map((part, index) => toBlock(part, index === lastShared));
}

export function toBase64({ png }: ImagePart): string {
  return Buffer.from(png.buffer, png.byteOffset, png.byteLength).toString('base64');
}

/** The reply in a body as the journal keeps it: without thinking, and with the key masked. */
export function parseReply(body: unknown, wire: Wire, { connection, gateway }: HttpOptions): ModelReply {
  const fields = Object.entries(withoutThinking(wire.parse(body)))
    .filter(([name, value]) => value !== undefined && !(name === 'usage' && gateway.ignoreUsage))
    .map(([name, value]) => [name, typeof value === 'string' ? redactReply(value, connection.apiKey) : value]);
  return Object.fromEntries(fields) as ModelReply;
}

/** A client that waits for each reply. */
export function directClient(wire: Wire, options: HttpOptions): Client {
  const session = openSession(options.connection, () => wire.loadSdk(options));
  return {
    name: wire.name,
    ask: (request: Request, signal: AbortSignal): Promise<Reply> =>
      session
        .attempt(signal, async (sdk) => {
          const response = await wire.send(sdk, wire.buildBody(request, options), request, options);
          return parseReply(await readBody(response, wire.assemble), wire, options);
        })
        .then(filterToRefusal),
    prepare: session.prepare,
    close: session.close,
  };
}
