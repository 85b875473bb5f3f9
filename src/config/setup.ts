import { join } from 'node:path';
import { buildFactsheet } from '../arms/factsheet.js';
import { dollars } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import type { Options } from '../core/options.js';
import type { Protocol, Shard } from '../core/protocol.js';
import { transcriptText } from '../core/transcript.js';
import { holdsRun } from '../journal/read.js';
import { FORMAT_VERSION } from '../journal/records.js';
import { METHODS } from '../methods/methods.js';
import { countTokens } from '../models/text-tokens.js';
import { fontVersions } from '../render/fonts/fonts.js';
import type { CaseSource, Setup } from '../run/setup.js';
import { armSetFor } from './arms.js';
import { loadCaseSource } from './cases.js';
import { DEFAULTS, packageVersion } from './defaults.js';
import { type ChosenModel, chooseModel, type Endpoints, endpointsFor } from './endpoints.js';
import { resolveProtocol } from './protocol.js';
import { parseShard } from './read-options.js';
import { replayRun } from './replay.js';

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
function priceWarnings(endpoints: Endpoints, { live, maxCost }: Options): string[] {
  const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, reasoning: 0 };
  const unpriced = new Set(Object.values(endpoints).flatMap(({ id, pricing }) => (pricing.costOf(usage) ? [] : [id])));
  return [...unpriced].map((id) => {
    if (live && maxCost !== undefined) {
      throw new InputError(`No price for ${id}. Add "price" to the protocol, or drop --max-cost.`);
    }
    return `No price for ${id}, so its cost is unknown and the limit of ${dollars(DEFAULTS.maxCost)} cannot hold it. Add "price" to the protocol.`;
  });
}

async function setUp(
  command: Protocol['command'],
  options: Options & Pick<Protocol, 'certify'>,
  chosen: ChosenModel,
  source: CaseSource,
): Promise<Setup> {
  const { arms = [], out, models, live = false } = options;
  const armSet = await armSetFor(arms, options, chosen.model);
  const endpoints = endpointsFor(chosen, options, [
    ...armSet.compactors,
    ...(options.summariser && arms.some((arm) => typeof arm === 'object') ? (['summariser'] as const) : []),
  ]);
  const protocol = resolveProtocol(options, { command, chosen, source, armSet, endpoints });
  const protocolHash = hashJson(protocol);
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  if (shard && shard.index > protocol.trials) {
    throw new InputError(
      `Shard ${shard.index}/${shard.count} would be empty, as the sweep has ${protocol.trials} cases. Raise --trials, or use fewer shards.`,
    );
  }
  const folder =
    out !== undefined && models === undefined ? out : join(out ?? 'runs', folderName(protocol, protocolHash, shard));
  // Format 1 took such names for two arms, and its runs have to go on.
  if (armSet.synonyms && !holdsRun(folder)) {
    throw new InputError(`The same arm is listed twice, as ${armSet.synonyms.join(' and ')}. Remove one.`);
  }
  return {
    manifest: {
      formatVersion: FORMAT_VERSION,
      protocol,
      protocolHash,
      versions: { pxrecall: packageVersion(), fonts: fontVersions() },
      live,
      hosts: endpoints.reader.host === undefined ? [] : [endpoints.reader.host.replace(/\/+$/, '')],
      assumedFrom: chosen.model.assumedFrom,
      shards: shard && [shard],
      replay: await replayRun(source.billedLogs, { model: chosen.model, armSet, options }),
    },
    folder,
    arms: armSet.arms,
    makeCase: source.makeCase,
    endpoints,
    countTokens,
    imageTokens: armSet.imageTokens,
    surveyIdentifiers:
      live || protocol.transcripts.length === 0
        ? undefined
        : (random) =>
            buildFactsheet(transcriptText(source.sample(random)), { countTokens, budget: options.factsheetTokens })
              .byShape,
    transport: {
      concurrency: options.concurrency ?? DEFAULTS.concurrency,
      timeoutMs: 1000 * (options.timeout ?? DEFAULTS.timeout),
      retry: { ...DEFAULTS.retry, ...options.retry },
    },
    maxCostUsd: options.maxCost ?? DEFAULTS.maxCost,
    wait: options.wait ?? true,
    warnings: [
      ...source.warnings,
      ...armSet.warnings,
      ...Object.values(endpoints).flatMap(({ warning }) => warning ?? []),
      ...priceWarnings(endpoints, options),
    ],
  };
}

/** One setup for each model of a protocol, all checked before any of them runs. */
export async function prepare(command: Protocol['command'], given: Options): Promise<Setup[]> {
  const method = METHODS[command];
  const defaulted = { ...method.defaults(given), ...given };
  if (given.models && given.price) throw new InputError('With several models, put "price" in the description of each.');
  const models = (given.models ?? [given.model ?? DEFAULTS.model]).map((model) => chooseModel(model, given.price));
  const source = await loadCaseSource(defaulted);
  const { warnings = [], ...options } = method.plan(defaulted, source);
  const setups = await Promise.all(models.map((model) => setUp(command, options, model, source)));
  if (new Set(setups.map(({ folder }) => folder)).size < setups.length) {
    throw new InputError('A model is listed twice in "models". Remove one.');
  }
  return setups.map((setup) => ({ ...setup, warnings: [...setup.warnings, ...warnings] }));
}
