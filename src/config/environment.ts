import { InputError } from '../base/errors.js';
import { CLIENTS, sharesHosts } from '../clients/clients.js';
import type { Connection } from '../clients/http/connection.js';
import type { HttpClientName, Model, ModelDescription } from '../core/model.js';

const PXPIPE_PORT = '47821';

/** A blank variable counts as unset. */
export function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

export interface HostChoice {
  model: Model;
  /** What the user said of the model. */
  described: Partial<ModelDescription>;
  client: HttpClientName;
  baseUrl?: string;
  allowPxpipe?: boolean;
}

/** A host, with the key and the headers that belong to it. */
export interface Host {
  url: string;
  keyVariable?: string;
  headers?: Model['headers'];
}

/** Where a model's calls go. It needs no key, so a dry run can ask. */
export function findHost({ model, described, client, baseUrl }: HostChoice): Host | undefined {
  const { host, key } = CLIENTS[client].variables;
  const { keyVariable, headers } = described;
  if (described.baseUrl !== undefined && (baseUrl ?? described.baseUrl) === described.baseUrl) {
    return { url: described.baseUrl, keyVariable, headers };
  }
  const url = baseUrl ?? variable(host);
  // A key and headers that were named for another host stay with that host.
  if (url !== undefined)
    return described.baseUrl ? { url, keyVariable: key } : { url, keyVariable: keyVariable ?? key, headers };
  if (model.baseUrl === undefined || !sharesHosts(client, model.client)) return undefined;
  return { url: model.baseUrl, keyVariable: model.keyVariable, headers };
}

function parseBaseUrl({ url: baseUrl, keyVariable }: Host, allowPxpipe: boolean): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  // The URL is not repeated, since a key is easily pasted in its place.
  if (url === undefined || !['http:', 'https:'].includes(url.protocol)) {
    throw new InputError('The base URL is not an http or https address. Write it like http://localhost:8000/v1.');
  }
  if (url.username || url.password) {
    throw new InputError(
      `The base URL for ${url.host} holds credentials. Remove them, and put the key in ${keyVariable ?? 'a variable named by "keyVariable"'}.`,
    );
  }
  if (url.port === PXPIPE_PORT && !allowPxpipe) {
    throw new InputError(
      `Port ${PXPIPE_PORT} is pxpipe's proxy, which would turn the text arm into images too. Point the base URL at the provider, or pass --allow-pxpipe.`,
    );
  }
  return url;
}

function readKey(keyVariable: string, host: string): string {
  const key = variable(keyVariable);
  if (key === undefined) {
    throw new InputError(
      `${keyVariable} is not set. Set it to your key for ${host}, or to any word if that server needs none.`,
    );
  }
  if (/[^!-~]/.test(key)) {
    throw new InputError(`${keyVariable} holds a space or a character that no key has. Copy the key again.`);
  }
  return key;
}

function readHeaders(described: NonNullable<Host['headers']>): Pick<Connection, 'headers' | 'headerSecrets'> {
  const headerSecrets: string[] = [];
  const entries = Object.entries(described).map(([name, source]) => {
    const [value, origin] =
      typeof source === 'string' ? [source, 'Its value'] : [variable(source.variable), source.variable];
    if (value === undefined) throw new InputError(`The header "${name}" cannot be sent. ${origin} is not set.`);
    if (/[^ -~]/.test(value)) {
      throw new InputError(
        `The header "${name}" cannot be sent. ${origin} holds a line break or a character outside ASCII.`,
      );
    }
    // A server that echoes a token leaves out the `Bearer` before it.
    if (typeof source !== 'string') headerSecrets.push(value.replace(/^\w+ +/, ''));
    return [name, value];
  });
  return { headers: Object.fromEntries(entries), headerSecrets };
}

function connect(host: Host, allowPxpipe = false): Connection {
  const url = parseBaseUrl(host, allowPxpipe);
  const { keyVariable, headers } = host;
  const either = (name: string): string | undefined => variable(name.toLowerCase()) ?? variable(name);
  const headerVariables = Object.values(headers ?? {}).flatMap((source) =>
    typeof source === 'string' ? [] : source.variable,
  );
  return {
    baseUrl: host.url.replace(/[?#].*/s, ''),
    query: url.search.slice(1),
    apiKey: keyVariable === undefined ? '' : readKey(keyVariable, url.host),
    keyVariable: [keyVariable ?? [], headerVariables].flat().join(' or ') || 'the variable that "keyVariable" names',
    ...(headers && readHeaders(headers)),
    proxy: { httpProxy: either('HTTP_PROXY'), httpsProxy: either('HTTPS_PROXY'), noProxy: either('NO_PROXY') },
  };
}

/** A model's host, with the key and the headers that belong to it read from the environment. */
export function connectionFor(choice: HostChoice): Connection {
  const { model, client, allowPxpipe } = choice;
  const host = findHost(choice);
  if (host !== undefined) return connect(host, allowPxpipe);
  throw new InputError(
    `No host is known for ${model.id} with the ${client} client. Give --base-url, or set ${CLIENTS[client].variables.host}.`,
  );
}

export const TYPESAFE_URL = 'https://api.typesafe.ai';

export function typesafeConnection(): Connection {
  return connect({ url: variable('TYPESAFE_BASE_URL') ?? TYPESAFE_URL, keyVariable: 'TYPESAFE_API_KEY' });
}
