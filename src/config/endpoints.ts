import { InputError } from '../base/errors.js';
import { withoutPathTokens } from '../base/url.js';
import { CLIENTS, checkClientName, isHttpClient, localClient, sharesHosts } from '../clients/clients.js';
import { batchClient } from '../clients/http/batch.js';
import { directClient, type HttpOptions } from '../clients/http/wire.js';
import { redactReply } from '../clients/sanitize.js';
import { typesafeClient } from '../clients/typesafe.js';
import type { CompactingModel } from '../core/arm.js';
import type { Client, DeferredClient } from '../core/client.js';
import type { Cost, HttpClientName, Model, ModelDescription } from '../core/model.js';
import type { Options } from '../core/options.js';
import { requestLimits } from '../models/listing.js';
import { resolveModel } from '../models/models.js';
import { costOf } from '../models/prices.js';
import type { Endpoint, Setup } from '../run/setup.js';
import type { Pricing } from '../run/spend/call-cost.js';
import { listCredentials } from '../transcripts/mask/mask.js';
import { connectionFor, findHost, TYPESAFE_URL, typesafeConnection } from './environment.js';
import { DEFAULTS } from './options/defaults.js';

/** A model, and what the user said of it. */
export interface ChosenModel {
  model: Model;
  described: ModelDescription;
}

export function chooseModel(choice: string | ModelDescription, price?: Model['price']): ChosenModel {
  const described = { price, ...(typeof choice === 'string' ? { id: choice } : choice) };
  if (listCredentials(JSON.stringify(described.body ?? {})).length > 0) {
    throw new InputError(
      `The "body" of ${described.id} holds a credential, and it is stored with the run. Send that under "headers", which are not.`,
    );
  }
  return { model: resolveModel(described), described };
}

export function clientNameOf({ client }: Options, { model }: ChosenModel): string {
  return typeof client === 'object' ? client.name : checkClientName(client ?? model.client);
}

function pricingOf(model: Model, { maxOutputTokens = DEFAULTS.maxOutputTokens, batch }: Options): Pricing {
  // Until a reply says otherwise, a call costs what the tier that it asks for does.
  const asked = model.body?.speed === 'fast' ? 'fast' : model.body?.service_tier;
  const serviceTier = typeof asked === 'string' ? asked : undefined;
  return {
    costOf: (usage) => costOf(model, { serviceTier, ...usage }, { batch }),
    maxOutputTokens,
    tokenizer: model.tokenizer,
    textTokens: model.textTokens,
  };
}

function openHttpEndpoint(
  chosen: ChosenModel,
  client: HttpClientName,
  options: Options,
): Endpoint<Client | DeferredClient> {
  const { baseUrl, allowPxpipe, effort, temperature, gateway = {}, batch, live } = options;
  const { wire, batches, counting } = CLIENTS[client];
  const hostChoice = { ...chosen, client, baseUrl, allowPxpipe };
  const host = findHost(hostChoice);
  const hostname = host && URL.canParse(host.url) ? new URL(host.url).hostname : '';
  if (batch && batches.refusedHosts?.test(hostname)) {
    throw new InputError(`--batch needs OpenAI's or Anthropic's batch API, and ${hostname} has another. Drop --batch.`);
  }
  const model = { ...chosen.model, baseUrl: host?.url };
  const limits = requestLimits(model, chosen.described.maxImages);
  const isCapped = model.capsReasoning && !gateway.omitOutputCap;
  const endpoint = {
    id: model.id,
    pricing: { ...pricingOf(model, options), uncapped: isCapped ? undefined : { contextWindow: limits.tokens } },
    limits,
    warning:
      host && model.headers && !host.headers
        ? `The headers of ${model.id} are for its own baseUrl, so they are not sent to ${hostname}.`
        : undefined,
  };
  if (!live) return endpoint;
  const connection = connectionFor(hostChoice);
  const { maxOutputTokens } = endpoint.pricing;
  const http: HttpOptions = { model, connection, effort, temperature, maxOutputTokens, gateway };
  return {
    ...endpoint,
    // Some gateways take a key in the path, and the host is written down.
    host: withoutPathTokens(redactReply(connection.baseUrl, connection.apiKey)),
    client: batch ? batchClient(batches, http) : directClient(wire, http),
    counter: counting && directClient(counting, http),
  };
}

function openReader(chosen: ChosenModel, options: Options): Endpoint<Client | DeferredClient> {
  const { id } = chosen.model;
  const { client: own, live } = options;
  const name = clientNameOf(options, chosen);
  if (typeof own !== 'object' && isHttpClient(name)) return openHttpEndpoint(chosen, name, options);
  if (options.batch) throw new InputError(`--batch needs a provider's batch API, and the ${name} client has none.`);
  const pricing = pricingOf(chosen.model, options);
  const limits = { images: chosen.model.maxImages };
  if (typeof own === 'object') return { id, pricing, limits, client: live ? own : undefined };
  const secrets = listCredentials(options.command?.join(' ') ?? '');
  const client = live ? localClient(name)?.create({ ...options, environment: process.env, secrets }) : undefined;
  return { id, pricing: { ...pricing, costOf: (): Cost => ({ usd: 0, uncachedUsd: 0 }) }, limits, client };
}

/** Summaries are always asked for directly, since the questions cannot be written until they are in. */
function openSummariser(chosen: ChosenModel, options: Options): Endpoint {
  const reader = clientNameOf(options, chosen);
  if (options.summariser === undefined) {
    if (localClient(reader)?.writesSummaries === false) {
      throw new InputError(`The ${reader} client cannot write a summary. Name a model with --summariser.`);
    }
    return openReader(chosen, { ...options, batch: false }) as Endpoint;
  }
  const own = chooseModel(options.summariser);
  const { client } = own.model;
  // --base-url is the reader's, and serves a summariser only if that speaks the same API and has no host of its own.
  const usesReaderHost = !own.described.baseUrl && (!isHttpClient(reader) || sharesHosts(reader, client));
  const { live, allowPxpipe, maxOutputTokens, baseUrl, gateway } = options;
  const shared = { live, allowPxpipe, maxOutputTokens, ...(usesReaderHost && { baseUrl, gateway }) };
  return openHttpEndpoint(own, client, shared) as Endpoint;
}

function openScorer({ scorer = {}, live }: Options): Endpoint {
  const id = scorer.model ?? DEFAULTS.scorer;
  const model = resolveModel({ id, billing: { rule: 'flat', tokens: 1 }, baseUrl: TYPESAFE_URL, price: scorer.price });
  // It writes no text, only a number for each question.
  const endpoint = { id, pricing: pricingOf(model, { maxOutputTokens: 1_000 }) };
  if (!live) return endpoint;
  const connection = typesafeConnection();
  return {
    ...endpoint,
    host: withoutPathTokens(connection.baseUrl),
    client: typesafeClient({ connection, model: id }),
  };
}

/** Every model that the run asks. In a live run a missing key is an error here, before anything is written or sent. */
export function endpointsFor(
  chosen: ChosenModel,
  options: Options,
  compactors: readonly CompactingModel[],
): Setup['endpoints'] {
  return {
    reader: openReader(chosen, options),
    ...(compactors.includes('summariser') && { summariser: openSummariser(chosen, options) }),
    ...(compactors.includes('scorer') && { scorer: openScorer(options) }),
  };
}
