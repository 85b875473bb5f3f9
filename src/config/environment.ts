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

function chooseHost({
  model,
  described,
  client,
  baseUrl,
}: HostChoice): { url: string; keyVariable?: string } | undefined {
  const { host, key } = CLIENTS[client].variables;
  if (described.baseUrl !== undefined && (baseUrl ?? described.baseUrl) === described.baseUrl) {
    return { url: described.baseUrl, keyVariable: described.keyVariable };
  }
  const override = baseUrl ?? variable(host);
  // A key that was named for another host stays with that host.
  if (override !== undefined) {
    return { url: override, keyVariable: (described.baseUrl ? undefined : described.keyVariable) ?? key };
  }
  if (model.baseUrl !== undefined && sharesHosts(client, model.client)) {
    return { url: model.baseUrl, keyVariable: model.keyVariable };
  }
  return undefined;
}

/** Where a model's calls would go. It needs no key, so a dry run can ask. */
export function hostUrl(choice: HostChoice): URL | undefined {
  const url = chooseHost(choice)?.url ?? '';
  return URL.canParse(url) ? new URL(url) : undefined;
}

function connect(baseUrl: string, keyVariable: string | undefined, allowPxpipe = false): Connection {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  // The URL is not repeated, since a key is easily pasted in its place.
  if (url === undefined || !['http:', 'https:'].includes(url.protocol)) {
    throw new InputError('The base URL is not an http or https address. Write it like http://localhost:8000/v1.');
  }
  if (url.username || url.password || url.search) {
    throw new InputError(
      `The base URL for ${url.host} holds credentials or a query. Remove them, and put the key in ${keyVariable ?? 'a variable named by "keyVariable"'}.`,
    );
  }
  if (url.port === PXPIPE_PORT && !allowPxpipe) {
    throw new InputError(
      `Port ${PXPIPE_PORT} is pxpipe's proxy, which would turn the text arm into images too. Point the base URL at the provider, or pass --allow-pxpipe.`,
    );
  }
  const apiKey = keyVariable === undefined ? '' : variable(keyVariable);
  if (apiKey === undefined) {
    throw new InputError(
      `${keyVariable} is not set. Set it to your key for ${url.host}, or to any word if that server needs none.`,
    );
  }
  if (/[^!-~]/.test(apiKey)) {
    throw new InputError(`${keyVariable} holds a space or a character that no key has. Copy the key again.`);
  }
  const either = (name: string): string | undefined => variable(name.toLowerCase()) ?? variable(name);
  const proxy = { httpProxy: either('HTTP_PROXY'), httpsProxy: either('HTTPS_PROXY'), noProxy: either('NO_PROXY') };
  return { baseUrl, apiKey, keyVariable: keyVariable ?? 'the variable that "keyVariable" names', proxy };
}

/** A model's host, with the one key that belongs to it. */
export function connectionFor(choice: HostChoice): Connection {
  const { model, client, allowPxpipe } = choice;
  const host = chooseHost(choice);
  if (host !== undefined) return connect(host.url, host.keyVariable, allowPxpipe);
  throw new InputError(
    `No host is known for ${model.id} with the ${client} client. Give --base-url, or set ${CLIENTS[client].variables.host}.`,
  );
}

export function typesafeConnection(): Connection {
  return connect(variable('TYPESAFE_BASE_URL') ?? 'https://api.typesafe.ai', 'TYPESAFE_API_KEY');
}
