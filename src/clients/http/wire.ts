import type { Client, ImagePart, ModelReply, Part, Reply, Request } from '../../core/client.js';
import type { HttpClientName } from '../../core/model.js';
import { redactReply } from '../redact.js';
import { withoutThoughts } from '../thoughts.js';
import { type Assemble, readBody } from './body.js';
import { orRefusal } from './classify.js';
import type { HttpOptions } from './connection.js';
import type { Session } from './session.js';

/** How one protocol writes a request and reads a reply, whether it is asked directly or in a batch. */
export interface Wire<Body> {
  name: HttpClientName;
  body(request: Request, options: HttpOptions): Body;
  assemble: Assemble;
  /** Throws when the body is not a finished reply. */
  read(body: unknown): ModelReply;
}

/** A request's parts in order, the prompt last. `endsPrefix` is true for the part that a cache should reach to. */
export function contentOf<Block>(request: Request, blockOf: (part: Part, endsPrefix: boolean) => Block): Block[] {
  // Anthropic refuses a text block that is blank.
  const context = request.context.filter((part) => part.type === 'image' || /\S/.test(part.text));
  const lastShared = request.cacheKey === undefined ? -1 : context.length - 1;
  const parts: Part[] = [...context, { type: 'text', text: request.prompt }];
  return parts.map((part, index) => blockOf(part, index === lastShared));
}

export function base64Of({ png }: ImagePart): string {
  return Buffer.from(png.buffer, png.byteOffset, png.byteLength).toString('base64');
}

/** The reply in a body, as it is to be journalled. */
export function replyIn(body: unknown, wire: Wire<unknown>, { connection, gateway }: HttpOptions): ModelReply {
  const fields = Object.entries(withoutThoughts(wire.read(body)))
    .filter(([name, value]) => value !== undefined && !(name === 'usage' && gateway.ignoreUsage))
    .map(([name, value]) => [name, typeof value === 'string' ? redactReply(value, connection.apiKey) : value]);
  return Object.fromEntries(fields) as ModelReply;
}

/** A client that waits for each reply. */
export function directClient<Sdk, Body>(parts: {
  wire: Wire<Body>;
  options: HttpOptions;
  session: Session<Sdk>;
  send(sdk: Sdk, body: Body, request: Request): Promise<Response>;
}): Client {
  const { wire, options, session, send } = parts;
  return {
    name: wire.name,
    ask: (request: Request, signal: AbortSignal): Promise<Reply> =>
      session
        .attempt(signal, async (sdk) => {
          const response = await send(sdk, wire.body(request, options), request);
          return replyIn(await readBody(response, wire.assemble), wire, options);
        })
        .then(orRefusal),
    prepare: session.prepare,
    close: session.close,
  };
}
