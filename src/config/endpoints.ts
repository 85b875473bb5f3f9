import { InputError, suggestion } from '../base/errors.js';
import { BATCH_CLIENTS, HTTP_CLIENTS } from '../clients/clients.js';
import { commandClient } from '../clients/command/command.js';
import type { HttpOptions } from '../clients/http/connection.js';
import { ocrClient } from '../clients/ocr/ocr.js';
import { packetClient } from '../clients/packet.js';
import { redactReply } from '../clients/redact.js';
import { typesafeClient } from '../clients/typesafe.js';
import type { CompactingModel } from '../core/arm.js';
import type { Client, DeferredClient } from '../core/client.js';
import type { HttpClientName, Model, ModelDescription } from '../core/model.js';
import { isHttpClient } from '../core/model.js';
import { resolveModel } from '../models/models.js';
import { costOf } from '../models/prices.js';
import type { Endpoint, Setup } from '../run/setup.js';
import type { Pricing } from '../run/spend/call-cost.js';
import { DEFAULTS } from './defaults.js';
import { connectionFor, typesafeConnection } from './environment.js';
import type { Choices } from './options.js';

/** A model, and what the user said of it. */
export interface ChosenModel {
  model: Model;
  described: ModelDescription;
}

type Hosted<Kind> = Endpoint<Kind> & { id: string; host?: string };

function required<T>(value: T | undefined, message: string): T {
  if (value === undefined) throw new InputError(message);
  return value;
}

/** Readers that are not a provider, and so cost nothing that we can count. */
const LOCAL_CLIENTS: Record<string, (choices: Choices) => Client | DeferredClient> = {
  ocr: () => ocrClient(),
  command: ({ command, commandFolder }) =>
    commandClient({
      command: required(
        command,
        'The command client needs a program. Put it after "--", or under "command" in the protocol.',
      ),
      directory: commandFolder,
      environment: process.env,
    }),
  packet: ({ packet }) =>
    packetClient({ directory: required(packet, 'The packet client needs a folder. Add --packet DIR.') }),
};

export function chooseModel(choice: string | ModelDescription, price?: Model['price']): ChosenModel {
  const described = { price, ...(typeof choice === 'string' ? { id: choice } : choice) };
  return { model: resolveModel(described), described };
}

export function clientNameOf({ client }: Choices, { model }: ChosenModel): string {
  if (typeof client === 'object') return client.name;
  const known = [...Object.keys(HTTP_CLIENTS), ...Object.keys(LOCAL_CLIENTS)];
  if (client === undefined || known.includes(client)) return client ?? model.client;
  throw new InputError(`Unknown client "${client}".${suggestion(client, known)} The clients are ${known.join(', ')}.`);
}

function pricingOf(model: Model, { maxOutputTokens = DEFAULTS.maxOutputTokens }: Choices, batch = false): Pricing {
  return { costOf: (usage) => costOf(model, usage, { batch }), maxOutputTokens, tokenizer: model.tokenizer };
}

function hosted<Kind>(
  chosen: ChosenModel,
  choices: Omit<Choices, 'client'> & { client: HttpClientName },
  clients: Record<HttpClientName, (options: HttpOptions) => Kind>,
): Hosted<Kind> {
  const { model } = chosen;
  const { client, baseUrl, allowPxpipe, effort, gateway = {}, batch, live } = choices;
  const endpoint = { id: model.id, pricing: pricingOf(model, choices, batch) };
  if (!live) return endpoint;
  const connection = connectionFor({ ...chosen, client, baseUrl, allowPxpipe });
  const { maxOutputTokens } = endpoint.pricing;
  return {
    ...endpoint,
    // Some gateways take the key in the path too, and the host is written down.
    host: redactReply(connection.baseUrl, connection.apiKey),
    client: clients[client]({ model, connection, effort, maxOutputTokens, gateway }),
  };
}

function readerOf(chosen: ChosenModel, choices: Choices): Hosted<Client | DeferredClient> {
  const { id } = chosen.model;
  const client = clientNameOf(choices, chosen);
  const isProvider = typeof choices.client !== 'object' && isHttpClient(client);
  if (isProvider) {
    return hosted<Client | DeferredClient>(
      chosen,
      { ...choices, client },
      choices.batch ? BATCH_CLIENTS : HTTP_CLIENTS,
    );
  }
  if (choices.batch) throw new InputError(`--batch needs a provider's batch API, and the ${client} client has none.`);
  const pricing = pricingOf(chosen.model, choices);
  if (typeof choices.client === 'object') return { id, pricing, client: choices.live ? choices.client : undefined };
  const free = { ...pricing, costOf: (): { usd: number; uncachedUsd: number } => ({ usd: 0, uncachedUsd: 0 }) };
  return { id, pricing: free, client: choices.live ? LOCAL_CLIENTS[client]?.(choices) : undefined };
}

/** Summaries are always asked for directly, since the questions cannot be written until they are in. */
function summariserOf(chosen: ChosenModel, choices: Choices): Hosted<Client> {
  const readerClient = clientNameOf(choices, chosen);
  if (choices.summariser === undefined) {
    const reader = readerOf(chosen, { ...choices, batch: false });
    const { client } = reader;
    const canWrite = readerClient !== 'ocr' && readerClient !== 'packet';
    if (canWrite && (client === undefined || 'ask' in client)) return { ...reader, client };
    throw new InputError(`The ${readerClient} client cannot write a summary. Name a model with --summariser.`);
  }
  const own = chooseModel(choices.summariser);
  const { client } = own.model;
  // --base-url is the reader's, and serves a summariser only if that speaks the same protocol and has no host of its own.
  const sharesHost =
    !own.described.baseUrl &&
    (!isHttpClient(readerClient) || (readerClient === 'messages') === (client === 'messages'));
  const { live, allowPxpipe, maxOutputTokens, baseUrl, gateway } = choices;
  return hosted(
    own,
    { live, allowPxpipe, maxOutputTokens, client, ...(sharesHost && { baseUrl, gateway }) },
    HTTP_CLIENTS,
  );
}

function scorerOf({ scorer = {}, live }: Choices): Hosted<Client> {
  const id = scorer.model ?? DEFAULTS.scorer;
  const model = resolveModel({ id, billing: { rule: 'flat', tokens: 1 }, price: scorer.price });
  // It writes no text, only a number for each question.
  const endpoint = { id, pricing: pricingOf(model, { maxOutputTokens: 1_000 }) };
  if (!live) return endpoint;
  const connection = typesafeConnection();
  return { ...endpoint, host: connection.baseUrl, client: typesafeClient({ connection, model: id }) };
}

export type Endpoints = Setup['endpoints'] & { reader: Hosted<unknown> } & Partial<
    Record<CompactingModel, Hosted<Client>>
  >;

/** Every model that the run asks. In a live run a missing key is an error here, before anything is written or sent. */
export function endpointsFor(chosen: ChosenModel, choices: Choices, compactors: readonly CompactingModel[]): Endpoints {
  return {
    reader: readerOf(chosen, choices),
    ...(compactors.includes('summariser') && { summariser: summariserOf(chosen, choices) }),
    ...(compactors.includes('scorer') && { scorer: scorerOf(choices) }),
  };
}
