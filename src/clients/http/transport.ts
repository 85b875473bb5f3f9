import type { RequestInit as UndiciInit } from 'undici';
import { InputError } from '../../base/errors.js';
import { parseOrNothing } from '../../base/json.js';
import type { Connection } from './connection.js';
import { Complaint } from './provider-error.js';

export interface Transport {
  /** Resolves to a successful response. Any other status is thrown as a `Complaint`. */
  send(url: string, init: RequestInit, signal: AbortSignal): Promise<Response>;
  close(): Promise<void>;
}

/** HTTP through the given proxies, with no time limit but the signal's. */
export async function openTransport(connection: Connection): Promise<Transport> {
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const dispatcher = new EnvHttpProxyAgent({
    // Empty strings, because undici fills in from the environment whatever is undefined.
    httpProxy: proxyUrl(connection.proxy.httpProxy, 'HTTP_PROXY'),
    httpsProxy: proxyUrl(connection.proxy.httpsProxy, 'HTTPS_PROXY'),
    noProxy: connection.proxy.noProxy ?? '',
    // Both default to 300 s, which a reasoning model can outlast.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return {
    async send(url: string, init: RequestInit, signal: AbortSignal): Promise<Response> {
      const response = await fetch(url, { ...(await portable(init)), signal, dispatcher, redirect: 'manual' });
      if (response.ok) return response as Response;
      const text = await response.text().catch(() => '');
      const location = response.status < 400 ? response.headers.get('location') : null;
      throw new Complaint(location === null ? (parseOrNothing(text) ?? text) : `to ${location}`, response);
    },
    close: (): Promise<void> => dispatcher.destroy(),
  };
}

function proxyUrl(value: string | undefined, variable: string): string {
  if (!value) return '';
  // curl takes a bare host:port, so shells are often set up that way.
  const url = value.includes('://') ? value : `http://${value}`;
  if (URL.canParse(url) && /^(?:https?|socks5?):/i.test(url)) return url;
  throw new InputError(`${variable} is not a proxy's address. Write it like http://host:3128.`);
}

/** undici does not know the Headers and FormData classes of the copy that is built into Node. */
async function portable({ method, headers, body }: RequestInit): Promise<UndiciInit> {
  const plain = Object.fromEntries(new Headers(headers));
  if (!(body instanceof FormData)) return { method, headers: plain, body: body as string | undefined };
  const form = new Response(body);
  return { method, headers: { ...plain, ...Object.fromEntries(form.headers) }, body: await form.blob() };
}
