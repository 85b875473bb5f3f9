import { errorMessage } from '../base/errors.js';
import { parseOrNothing } from '../base/json.js';
import { packedThrough } from '../core/schedule.js';
import { type PackResult, unpacked, withoutEarlierThinking } from './pack.js';
import { INVALID_REQUEST, Packer } from './packer.js';
import { openProfile, type Profile } from './profile.js';
import { entriesOf, splitRequest } from './rounds.js';
import { serialise } from './serialise.js';
import { bindsThinking, holdsThinking } from './thinking.js';

type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** What was decided for a request. After `rejected`, it is sent again in another form. */
export interface PackEvent extends Omit<PackResult, 'body'> {
  type: 'packed' | 'unpacked' | 'rejected';
}

export interface PackingFetchOptions {
  /** What sends the requests. By default the global `fetch`. */
  fetch?: Fetch;
  onEvent?(event: PackEvent): void;
}

const ROUTE = /^[^?#]*\/(?:responses|messages(?<counts>\/count_tokens)?|(?<chat>chat\/completions))\/?(?:[?#]|$)/;
const MAX_QUOTED = 300;

/**
 * A `fetch` for the official SDKs, which packs each Messages or Responses request and passes all else on. It throws for
 * a profile that is not valid. If its page has changed, it warns at once, and answers each such request with a 400.
 */
export function packingFetch(profile: Profile, options: PackingFetchOptions = {}): Fetch {
  const { fetch: send = globalThis.fetch, onEvent } = options;
  const opened = openProfile(profile);
  const packer = new Packer(opened);
  const refusal = opened.verify().catch((error): string => {
    process.emitWarning(error);
    return errorMessage(error);
  });
  // A listener that fails must not lose a reply.
  const tell = (type: PackEvent['type'], { body: _, ...result }: PackResult): void =>
    void (async () => onEvent?.({ type, ...result }))().catch(process.emitWarning);

  return async (input, init) => {
    const request = typeof input === 'object' && 'url' in input ? input : undefined;
    const route = ROUTE.exec(request?.url ?? String(input));
    if (!route || (init?.method ?? request?.method)?.toUpperCase() !== 'POST') return send(input, init);
    if (route.groups?.chat) {
      tell('unpacked', unpacked(undefined, 'Chat Completions is not served. Use responses.create or messages.create.'));
      return send(input, init);
    }
    // An SDK takes a rejected fetch for a connection error, which it retries, and whose cause it may not show.
    const message = await refusal;
    if (message)
      return Response.json({ type: 'error', error: { type: 'invalid_request_error', message } }, { status: 400 });
    const headers = new Headers(init?.headers ?? request?.headers);
    headers.delete('content-length');
    const body = await readJson(init?.body, request);
    const post = (sent: unknown): Promise<Response> =>
      sent === body ? send(input, init) : send(input, { ...init, headers, body: serialise(sent) });
    if (headers.get('authorization')?.startsWith('AWS4-') || headers.has('content-digest')) {
      tell('unpacked', unpacked(body, 'The body is signed, and so cannot be changed.'));
      return post(body);
    }

    // Left as text, a count tells the agent how large its own history is.
    const isCount = route.groups?.counts !== undefined;
    const result = isCount ? unpacked(body, 'A count of tokens is not packed.') : await packer.pack(body);
    tell(result.pages > 0 ? 'packed' : 'unpacked', result);
    let response = await post(result.body);
    const resend = async (sent: unknown): Promise<string> => {
      const reason = `The provider answered ${response.status}: ${(await response.text()).slice(0, MAX_QUOTED)}`;
      tell('rejected', unpacked(sent, reason));
      response = await post(sent);
      return reason;
    };

    let reason = result.pages > 0 && INVALID_REQUEST.has(response.status) ? await resend(body) : undefined;
    const thoughtless = response.status === 400 ? withoutPackedThinking(body) : undefined;
    const dropsThinking = !!thoughtless && (await response.clone().text()).includes('thinking');
    if (dropsThinking) {
      const second = await resend(thoughtless);
      reason ??= second;
    }
    // If the text is refused as well, the pages were not at fault.
    if (reason && !isCount && !INVALID_REQUEST.has(response.status)) packer.giveUp(body, reason, { dropsThinking });
    return response;
  };
}

/** Nothing for a stream, which could not be sent once it had been read. */
async function readJson(given: RequestInit['body'], request: Request | undefined): Promise<unknown> {
  if (typeof given === 'string') return parseOrNothing(given);
  if (given && Symbol.asyncIterator in given) return undefined;
  return parseOrNothing(await (given || !request ? new Response(given) : request.clone()).text());
}

/** Thinking that was done over pages is not valid over their text. Nothing if the body can hold none of that. */
function withoutPackedThinking(body: unknown): unknown {
  const request = splitRequest(body);
  if (typeof request === 'string' || !bindsThinking(request.body)) return undefined;
  const { api, prompt, rounds } = request;
  // The steps that a compaction keeps may have come after any number of others.
  const late = prompt.some(api.isCompaction)
    ? prompt.concat(rounds.flatMap(entriesOf))
    : rounds.flatMap(({ reply }, index) => (packedThrough(index) > 0 ? reply : []));
  return late.some(holdsThinking) ? withoutEarlierThinking(request, rounds.length) : undefined;
}
