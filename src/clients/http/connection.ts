import type { Dispatcher, RequestInit as UndiciInit } from 'undici';
import { InputError } from '../../base/errors.js';
import { parseOrNothing } from '../../base/json.js';
import { ProviderError } from './provider-error.js';

/** Where calls go, and with what key. */
export interface Connection {
  baseUrl: string;
  /** Empty for a server that needs none. */
  apiKey: string;
  /** Named in messages. */
  keyVariable: string;
  proxy: { httpProxy?: string; httpsProxy?: string; noProxy?: string };
}

/** A pool of sockets through the connection's proxies, with no time limit of its own. */
export async function openDispatcher({ proxy }: Connection): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici');
  return new EnvHttpProxyAgent({
    // Empty strings, because undici fills in from the environment whatever is undefined.
    httpProxy: parseProxyUrl(proxy.httpProxy, 'HTTP_PROXY'),
    httpsProxy: parseProxyUrl(proxy.httpsProxy, 'HTTPS_PROXY'),
    noProxy: proxy.noProxy ?? '',
    // Both default to 300 s, which a reasoning model can outlast.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}

/** Resolves to a successful response, and throws any other as a `ProviderError`. Redirects are not followed. */
export async function fetchOk(url: string, init: RequestInit, dispatcher: Dispatcher): Promise<Response> {
  const { fetch } = await import('undici');
  const response = await fetch(url, { ...(await forUndici(init)), dispatcher, redirect: 'manual' });
  if (response.ok) return response as Response;
  const text = await response.text().catch(() => '');
  const location = response.status < 400 ? response.headers.get('location') : null;
  throw new ProviderError(location === null ? (parseOrNothing(text) ?? text) : `to ${location}`, response);
}

function parseProxyUrl(value: string | undefined, variable: string): string {
  if (!value) return '';
  // curl takes a bare host:port, so shells are often set up that way.
  const url = value.includes('://') ? value : `http://${value}`;
  if (URL.canParse(url) && /^(?:https?|socks5?):/i.test(url)) return url;
  throw new InputError(`${variable} is not a proxy's address. Write it like http://host:3128.`);
}

/** undici does not know the Headers and FormData classes of the copy that is built into Node. */
async function forUndici({ method, headers, body, signal }: RequestInit): Promise<UndiciInit> {
  const plain = Object.fromEntries(new Headers(headers));
  if (!(body instanceof FormData)) return { method, signal, headers: plain, body: body as string | undefined };
  const form = new Response(body);
  return { method, signal, headers: { ...plain, ...Object.fromEntries(form.headers) }, body: await form.blob() };
}
