import { basename, join } from 'node:path';
import { SCORER_PROMPTS } from '../arms/compactors/scored-prune.js';
import { SUMMARY_PROMPT } from '../arms/compactors/summary.js';
import { buildFactsheet } from '../arms/factsheet.js';
import { PAGE_PROMPTS } from '../arms/pages.js';
import { dollars } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import { localClient } from '../clients/clients.js';
import type { Arm } from '../core/arm.js';
import { PROMPTS } from '../core/prompts.js';
import type { Protocol, Shard } from '../core/protocol.js';
import { transcriptText } from '../core/transcript.js';
import { FORMAT_VERSION } from '../journal/records.js';
import { assertCertifiable, ladderFor } from '../methods/certify/plan.js';
import { countTokens } from '../models/text-tokens.js';
import { fontVersions } from '../render/fonts/fonts.js';
import type { Setup } from '../run/setup.js';
import { armSetFor } from './arms.js';
import { type CaseSource, caseSourceFor } from './cases.js';
import { CERTIFY_LIMITS, DEFAULTS, OCR_DEFAULTS } from './defaults.js';
import { type ChosenModel, chooseModel, clientNameOf, type Endpoints, endpointsFor } from './endpoints.js';
import { type Choices, choicesOf, type ProtocolOptions } from './options.js';
import { packageVersion } from './version.js';

interface Plan {
  command: Protocol['command'];
  choices: Choices;
  arms: readonly (string | Arm)[];
  source: CaseSource;
}

function folderName({ model, client }: Protocol, hash: string, shard: Shard | undefined): string {
  const words = [
    model.id.replace(/[^\w.-]+/g, '-'),
    client === 'ocr' && client,
    hash.slice(0, 8),
    shard && `shard-${shard.index}-of-${shard.count}`,
  ];
  return words.filter(Boolean).join('-');
}

/** A limit that the user asked for has to be enforceable; the default one is only reported as missing. */
function priceWarnings(endpoints: Endpoints, { live, maxCost }: Choices): string[] {
  const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, reasoning: 0 };
  const unpriced = new Set(Object.values(endpoints).flatMap(({ id, pricing }) => (pricing.costOf(usage) ? [] : [id])));
  return [...unpriced].map((id) => {
    if (live && maxCost !== undefined) {
      throw new InputError(`No price for ${id}. Add "price" to the protocol, or drop --max-cost.`);
    }
    return `No price for ${id}, so its cost is unknown and the limit of ${dollars(DEFAULTS.maxCost)} cannot hold it. Add "price" to the protocol.`;
  });
}

async function setupFor(chosen: ChosenModel, { command, choices, arms, source }: Plan): Promise<Setup> {
  const { client: _client, baseUrl: _baseUrl, keyVariable: _keyVariable, price: _price, ...model } = chosen.model;
  const client = clientNameOf(choices, chosen);
  const armSet = await armSetFor(arms, choices, chosen.model);
  const endpoints = endpointsFor(chosen, choices, [
    ...armSet.compactors,
    ...(choices.summariser && arms.some((arm) => typeof arm === 'object') ? (['summariser'] as const) : []),
  ]);
  const protocol: Protocol = {
    command,
    model,
    client,
    // Folders differ between the machines of one sweep.
    programHash:
      client === 'command'
        ? hashJson(choices.command?.map((word) => (/^(\w:|\.{0,2})[\\/]/.test(word) ? basename(word) : word)) ?? [])
        : undefined,
    ...source.protocol,
    arms: arms.map((arm) => (typeof arm === 'string' ? arm : arm.name)),
    separateCases: localClient(client)?.remembersCases ?? false,
    trials: command === 'certify' ? 0 : (choices.trials ?? DEFAULTS.trials),
    seed: choices.seed ?? DEFAULTS.seed,
    page: armSet.page,
    pageChars: choices.pageChars ?? DEFAULTS.pageChars,
    effort: choices.effort,
    maxOutputTokens: endpoints.reader.pricing.maxOutputTokens,
    factsheetTokens: choices.factsheetTokens,
    tailTokens: choices.tailTokens,
    fonts: armSet.fontHashes,
    summariser: endpoints.summariser?.id,
    scorer: endpoints.scorer?.id,
    promptHash: hashJson([
      PROMPTS,
      PAGE_PROMPTS,
      endpoints.summariser && SUMMARY_PROMPT,
      endpoints.scorer && SCORER_PROMPTS,
    ]),
    gate: choices.gate,
    certify: command === 'certify' ? { ...CERTIFY_LIMITS, ...choices.certify } : undefined,
  };
  const protocolHash = hashJson(protocol);
  const { shard, out, models, live = false } = choices;
  if (shard && shard.index > protocol.trials) {
    throw new InputError(
      `Shard ${shard.index}/${shard.count} would be empty, as the sweep has ${protocol.trials} cases. Raise --trials, or use fewer shards.`,
    );
  }
  return {
    manifest: {
      formatVersion: FORMAT_VERSION,
      protocol,
      protocolHash,
      versions: { pxrecall: packageVersion(), fonts: fontVersions() },
      live,
      hosts: endpoints.reader.host === undefined ? [] : [endpoints.reader.host.replace(/\/+$/, '')],
      shards: shard && [shard],
    },
    folder:
      out !== undefined && models === undefined ? out : join(out ?? 'runs', folderName(protocol, protocolHash, shard)),
    arms: armSet.arms,
    makeCase: source.makeCase,
    endpoints,
    countTokens,
    imageTokens: armSet.imageTokens,
    surveyIdentifiers:
      live || protocol.transcripts.length === 0
        ? undefined
        : (random) =>
            buildFactsheet(transcriptText(source.sample(random)), { countTokens, budget: choices.factsheetTokens })
              .byShape,
    transport: {
      concurrency: choices.concurrency ?? DEFAULTS.concurrency,
      timeoutMs: 1000 * (choices.timeout ?? DEFAULTS.timeout),
      retry: { ...DEFAULTS.retry, ...choices.retry },
    },
    maxCostUsd: choices.maxCost ?? DEFAULTS.maxCost,
    wait: choices.wait ?? true,
    warnings: [...source.warnings, ...armSet.warnings, ...priceWarnings(endpoints, choices)],
  };
}

/** One setup for each model of a protocol, all checked before any of them runs. `out` is where a joint report goes. */
export async function prepare(
  command: Protocol['command'],
  options: ProtocolOptions,
): Promise<{ setups: Setup[]; out?: string }> {
  const given = choicesOf(options);
  const choices = command === 'sweep' && given.client === 'ocr' ? { ...OCR_DEFAULTS, ...given } : given;
  if (choices.models && choices.price) {
    throw new InputError('With several models, put "price" in the description of each.');
  }
  const models = (choices.models ?? [choices.model ?? DEFAULTS.model]).map((model) =>
    chooseModel(model, choices.price),
  );
  const arms = command === 'certify' ? ladderFor(choices) : (choices.arms ?? DEFAULTS.arms);
  const source = await caseSourceFor(choices);
  if (command === 'certify') assertCertifiable(source, { ...CERTIFY_LIMITS, ...choices.certify }, arms.length);
  const setups = await Promise.all(models.map((model) => setupFor(model, { command, choices, arms, source })));
  if (new Set(setups.map(({ folder }) => folder)).size < setups.length) {
    throw new InputError('A model is listed twice in "models". Remove one.');
  }
  return { setups, out: choices.out };
}
