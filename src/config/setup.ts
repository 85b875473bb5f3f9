import { buildFactsheet } from '../arms/factsheet.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import { transcriptText } from '../core/transcript.js';
import { FORMAT_VERSION, type Manifest } from '../journal/records.js';
import type { Plan } from '../methods/method.js';
import type { ProtocolCommand } from '../methods/methods.js';
import { countTokens } from '../models/text-tokens.js';
import { fontVersions } from '../render/fonts/fonts.js';
import type { CaseSource, Setup } from '../run/setup.js';
import { ASSUMED_PRICE, hasPrice } from '../run/spend/call-cost.js';
import { type ArmSet, armSetFor } from './arms.js';
import { describeDestination, hostOverride } from './destination.js';
import { inputsToKeep } from './earlier/kept-inputs.js';
import { type ChosenModel, chooseModel, endpointsFor } from './endpoints.js';
import type { SourceLog } from './logs.js';
import { surveyLogs } from './moments.js';
import { DEFAULTS, packageVersion } from './options/defaults.js';
import { type ChosenProxy, chooseProxies } from './proxies.js';

/** What a run is set up from. */
export interface RunInputs {
  command: ProtocolCommand;
  /** With the method's defaults filled in, and one model. */
  options: Plan & Required<Pick<Options, 'model'>>;
  logs: readonly SourceLog[];
  source: CaseSource;
}

/** The inputs, and the model, arms and clients that their options name. */
export interface RunParts extends RunInputs {
  chosen: ChosenModel;
  armSet: ArmSet;
  endpoints: Setup['endpoints'];
  proxies: readonly ChosenProxy[];
}

export async function openParts(inputs: RunInputs, variant?: Protocol['variant']): Promise<RunParts> {
  const { options } = inputs;
  const { arms = [] } = options;
  const chosen = chooseModel(options.model, options.price);
  if (variant?.effortAlone) chosen.model.effortNeedsThinking = undefined;
  const proxies = chooseProxies(options, chosen);
  const armSet = await armSetFor(arms, { ...options, variant }, chosen.model, proxies);
  const endpoints = endpointsFor(chosen, options, [
    ...armSet.compactors,
    ...(options.summariser && arms.some((arm) => typeof arm === 'object') ? (['summariser'] as const) : []),
  ]);
  return { ...inputs, chosen, armSet, endpoints, proxies };
}

/** What identifies a run. A resumed run takes it from its folder, unchanged. */
type Identity = Pick<Manifest, 'protocol' | 'protocolHash' | 'shards' | 'migrated'> & { folder: string };

export function setUp(parts: RunParts, { folder, ...identity }: Identity): Setup {
  const { options, logs, source, chosen, armSet, endpoints, proxies } = parts;
  const { live = false, maxCost: maxCostUsd = DEFAULTS.maxCost } = options;
  const unpriced = [...new Set(Object.values(endpoints).flatMap(({ id, pricing }) => (hasPrice(pricing) ? [] : [id])))];
  const { warnings = [], ...given } = options;
  return {
    manifest: {
      formatVersion: FORMAT_VERSION,
      ...identity,
      versions: { pxrecall: packageVersion(), fonts: fontVersions() },
      startedAt: new Date().toISOString(),
      unit: source.unit,
      flags: options.flags,
      logNames: logs.flatMap(({ name }) => name ?? []),
      ...(parts.command === 'certify' && surveyLogs(logs)),
      live,
      maxCostUsd,
      unpriced,
      hosts: endpoints.reader.host === undefined ? [] : [endpoints.reader.host.replace(/\/+$/, '')],
      assumedFrom: chosen.model.assumedFrom,
    },
    folder,
    arms: armSet.arms,
    makeCase: source.makeCase,
    billed: { logs: source.billedLogs, model: chosen.model, rereads: options.rereads ?? DEFAULTS.rereads },
    endpoints,
    countTokens,
    imageTokens: armSet.imageTokens,
    surveyIdentifiers:
      live || logs.length === 0
        ? undefined
        : (random) =>
            buildFactsheet(transcriptText(source.sample(random)), { countTokens, budget: options.factsheetTokens })
              .byShape,
    inputs: () => inputsToKeep({ ...given, baseUrl: hostOverride(options, chosen) }, logs, endpoints),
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
      ...warnings,
      ...armSet.warnings,
      ...Object.values(endpoints).flatMap(({ warning }) => warning ?? []),
      ...unpriced.map(
        (id) =>
          `No price for ${id}, so the cost limit counts $${ASSUMED_PRICE.input} for a million tokens in and $${ASSUMED_PRICE.output} out. Give --price IN,OUT, or --price 0 if it is free.`,
      ),
    ],
  };
}
