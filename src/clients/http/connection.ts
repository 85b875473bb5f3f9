import type { Dispatcher, RequestInit as UndiciInit } from 'undici';
import { InputError } from '../../base/errors.js';
import { parseOrNothing } from '../../base/json.js';
import { pathTokens } from '../../base/url.js';
import { redactMessage, redactReply } from '../sanitize.js';
import { ProviderError } from './provider-error.js';

/** Where calls go, and with what key. */
export interface Connection {
  /** Without its query. */
  baseUrl: string;
  /** The base URL's query, such as `api-version=1`, which goes on every request. */
  query?: string;
  /** Empty for a server that needs none. */
  apiKey: string;
  /** Named in messages. */
  keyVariable: string;
  /** The user's own, which replace the SDK's of the same name. */
  headers?: Record<string, string>;
  /** What the variables of those headers hold. */
  headerSecrets?: string[];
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

/** A request of an SDK's, with the connection's query and headers. */
export function customise(url: string, init: RequestInit, connection: Connection): [string, RequestInit] {
  const { query, apiKey, headers: own } = connection;
  const headers = new Headers(init.headers);
  // The key is then in a header of the user's, and a host may refuse a placeholder beside it.
  if (own && apiKey === '') headers.delete('authorization');
  for (const [name, value] of Object.entries(own ?? {})) headers.set(name, value);
  return [query ? `${url}${url.includes('?') ? '&' : '?'}${query}` : url, { ...init, headers }];
}

/** A model's text without the key or a header's secret. */
export function redactText(text: string, { apiKey, headerSecrets = [] }: Connection): string {
  return [...headerSecrets, apiKey].reduce(redactReply, text);
}

/** The parts of the base URL that could be a token. */
export function urlTokens({ baseUrl, query }: Connection): string[] {
  const inQuery = [...new URLSearchParams(query)].flatMap(([name, value]) => (name === 'api-version' ? [] : value));
  return [...inQuery, ...pathTokens(baseUrl)];
}

/** A server's message without the key, a token from the URL's path, or any value of a header or of the query. */
export function redactError(text: string, connection: Connection): string {
  const { apiKey, headers = {}, headerSecrets = [] } = connection;
  return [...Object.values(headers), ...headerSecrets, apiKey, ...urlTokens(connection)].reduce(redactMessage, text);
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
