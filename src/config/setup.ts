import { join } from 'node:path';
import { buildFactsheet } from '../arms/factsheet.js';
import { InputError } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import type { ModelDescription } from '../core/model.js';
import type { Options } from '../core/options.js';
import type { Protocol, Shard } from '../core/protocol.js';
import { transcriptText } from '../core/transcript.js';
import { holdsRun } from '../journal/read.js';
import { FORMAT_VERSION } from '../journal/records.js';
import type { Plan, ProtocolCommand } from '../methods/methods.js';
import { PROTOCOL_METHODS } from '../methods/methods.js';
import { countTokens } from '../models/text-tokens.js';
import { fontVersions } from '../render/fonts/fonts.js';
import type { CaseSource, Setup } from '../run/setup.js';
import { ASSUMED_PRICE, hasPrice } from '../run/spend/call-cost.js';
import { armSetFor } from './arms.js';
import { loadCaseSource } from './cases.js';
import { describeDestination, hostOverride } from './destination.js';
import { inputsToKeep } from './earlier/kept-inputs.js';
import { assertNoneUnfinished, findEarlierRuns, holdsSetup, isFormat1, RUNS_FOLDER } from './earlier/runs.js';
import { chooseModel, endpointsFor } from './endpoints.js';
import type { SourceLog } from './logs.js';
import { loadLogs } from './logs.js';
import { DEFAULTS, packageVersion } from './options/defaults.js';
import { parseShard } from './options/read.js';
import { resolveProtocol } from './protocol.js';
import { chooseProxies } from './proxies.js';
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

/** One way to read what the user gave: under today's defaults, or under those of format 1. */
interface Reading {
  command: ProtocolCommand;
  /** With the method's defaults, and then as the method has settled them. */
  defaulted: Options;
  options: Plan;
  logs: readonly SourceLog[];
  source: CaseSource;
  isFormat1: boolean;
}

async function setUp(choice: string | ModelDescription, reading: Reading): Promise<Setup> {
  const { command, defaulted, logs, source } = reading;
  const chosen = chooseModel(choice, reading.options.price);
  const options =
    (!reading.isFormat1 && PROTOCOL_METHODS[command].fitToModel?.(reading.options, chosen.model)) || reading.options;
  // Format 1 left thinking off at any effort, and one run must not mix replies with and without it.
  if (reading.isFormat1) chosen.model.effortNeedsThinking = undefined;
  const { arms = [], out, models, live = false } = options;
  const proxies = chooseProxies(options, chosen);
  const armSet = await armSetFor(arms, options, chosen.model, proxies);
  const endpoints = endpointsFor(chosen, options, [
    ...armSet.compactors,
    ...(options.summariser && arms.some((arm) => typeof arm === 'object') ? (['summariser'] as const) : []),
  ]);
  const protocol = await resolveProtocol(options, { ...reading, chosen, armSet, endpoints });
  const protocolHash = hashJson(protocol);
  const unpriced = [...new Set(Object.values(endpoints).flatMap(({ id, pricing }) => (hasPrice(pricing) ? [] : [id])))];
  const maxCostUsd = options.maxCost ?? DEFAULTS.maxCost;
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  if (shard && shard.index > protocol.trials) {
    throw new InputError(
      `Shard ${shard.index}/${shard.count} would be empty, as the sweep has ${protocol.trials} cases. Raise --trials, or use fewer shards.`,
    );
  }
  const folder =
    out !== undefined && models === undefined
      ? out
      : join(out ?? RUNS_FOLDER, folderName(protocol, protocolHash, shard));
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
      startedAt: reading.isFormat1 ? undefined : new Date().toISOString(),
      unit: source.unit,
      flags: options.flags,
      logNames: logs.flatMap(({ name }) => name ?? []),
      live,
      maxCostUsd,
      unpriced,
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
    inputs: () =>
      inputsToKeep({ ...defaulted, model: choice, baseUrl: hostOverride(options, chosen) }, logs, endpoints),
    destination: describeDestination(options, chosen),
    programs: proxies.map(({ name, commandLine }) => `the proxy ${name} as: ${commandLine}`),
    transport: {
      concurrency: options.concurrency ?? DEFAULTS.concurrency,
      timeoutMs: 1000 * (options.timeout ?? DEFAULTS.timeout),
      retry: { ...DEFAULTS.retry, ...options.retry },
    },
    maxCostUsd,
    wait: options.wait ?? true,
    resend: options.resend,
    warnings: [
      ...source.warnings,
      ...(options.warnings ?? []),
      ...armSet.warnings,
      ...Object.values(endpoints).flatMap(({ warning }) => warning ?? []),
      ...unpriced.map(
        (id) =>
          `No price for ${id}, so the cost limit counts $${ASSUMED_PRICE.input} for a million tokens in and $${ASSUMED_PRICE.output} out. Give --price IN,OUT, or --price 0 if it is free.`,
      ),
    ],
  };
}

/** One setup for each model of a protocol, all checked before any of them runs. */
export async function prepare(command: ProtocolCommand, given: Options, keptLogs?: SourceLog[]): Promise<Setup[]> {
  if (given.models && given.price) throw new InputError('With several models, put "price" in the description of each.');
  const method = PROTOCOL_METHODS[command];
  const logs = keptLogs ?? (await loadLogs(given));
  const read = (isFormat1: boolean): Reading => {
    const defaults = { ...method.defaults(given), ...(isFormat1 && method.format1Defaults) };
    const defaulted = { ...defaults, arms: [...(defaults.arms ?? []), ...Object.keys(given.proxies ?? {})], ...given };
    const source = loadCaseSource(defaulted, logs);
    return { command, defaulted, options: method.plan(defaulted, source), logs, source, isFormat1 };
  };
  let reading: Reading | undefined;

  async function setUpOrGoOn(choice: string | ModelDescription): Promise<Setup> {
    const earlier = findEarlierRuns(command, typeof choice === 'string' ? choice : choice.id, given);
    const format1Runs = earlier.filter(
      ({ folder, manifest }) => isFormat1(manifest) && (manifest.live || folder === given.out),
    );
    const asFormat1 = format1Runs.length > 0 ? await setUp(choice, read(true)) : undefined;
    if (asFormat1 && format1Runs.some((run) => holdsSetup(run, asFormat1))) return asFormat1;
    reading ??= read(false);
    const setup = await setUp(choice, reading);
    const startsToPay = given.live && !earlier.some((run) => run.manifest.live && holdsSetup(run, setup));
    if (startsToPay) assertNoneUnfinished(earlier, [setup.manifest, (asFormat1 ?? setup).manifest], given, logs);
    return setup;
  }

  const setups = await Promise.all((given.models ?? [given.model ?? DEFAULTS.model]).map(setUpOrGoOn));
  if (new Set(setups.map(({ folder }) => folder)).size < setups.length) {
    throw new InputError('A model is listed twice in "models". Remove one.');
  }
  return setups;
}
