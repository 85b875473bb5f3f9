import { hashJson } from '../base/hash.js';
import { localClient } from '../clients/clients.js';
import { type Model, UNMEASURED_FIELDS } from '../core/model.js';
import { MEASURED_KEYS, type MeasuredOptions, nameOf, type Options } from '../core/options.js';
import { ALWAYS_WRITTEN, type MeasuredModel, type Protocol } from '../core/protocol.js';
import { clientNameOf } from './endpoints.js';
import { fingerprintArms } from './fingerprints.js';
import { DEFAULTS } from './options/defaults.js';
import { hashOwnParts, hashProgram } from './own-parts.js';
import type { RunParts } from './setup.js';

type MeasuredFields = MeasuredOptions & Pick<Protocol, (typeof ALWAYS_WRITTEN)[number]>;
type HashKey = 'programHash' | 'own' | 'fonts' | 'proxies' | 'promptHash';

/** Every measured option. One at its default is left out, so that a new key moves the hash of no earlier run. */
function measuredOptions(options: Options): MeasuredFields {
  const defaults: Record<string, unknown> = DEFAULTS;
  const changed = MEASURED_KEYS.filter((key) => options[key] !== undefined && options[key] !== defaults[key]);
  return Object.fromEntries(
    [...ALWAYS_WRITTEN, ...changed].map((key) => [key, options[key] ?? defaults[key]]),
  ) as MeasuredFields;
}

function measuredModel(model: Model): MeasuredModel {
  const measured: Partial<Model> & MeasuredModel = { ...model };
  for (const field of UNMEASURED_FIELDS) delete measured[field];
  return measured;
}

/** The hashes that stand in a protocol for programs, code, fonts and prompts. */
export function hashParts({ options, chosen, source, armSet }: RunParts): Pick<Protocol, HashKey> {
  return {
    programHash: clientNameOf(options, chosen) === 'command' ? hashProgram(options) : undefined,
    own: hashOwnParts(options, source.example),
    fonts: armSet.fontHashes,
    proxies: armSet.proxyHashes,
    promptHash: hashJson([...new Set([...source.prompts, ...armSet.prompts])].sort()),
  };
}

/** The measured options, with each name of a file or a part replaced by what it stands for. */
export async function resolveProtocol(parts: RunParts): Promise<Protocol> {
  const { command, options, chosen, source, armSet, endpoints } = parts;
  const { transcript: _paths, proxies: _programs, ...measured } = measuredOptions(options);
  const client = clientNameOf(options, chosen);
  return {
    ...measured,
    ...source.protocol,
    command,
    model: measuredModel(chosen.model),
    client,
    ...hashParts(parts),
    fingerprints: await fingerprintArms(options.arms ?? [], options),
    arms: (options.arms ?? []).map(nameOf),
    // Moments are compared in pairs, so every arm needs the same ones.
    separateCases: !source.example.probes[0]?.moment && (localClient(client)?.remembersCases ?? false),
    page: armSet.page,
    pages: armSet.pages,
    summariser: endpoints.summariser?.id,
    summariserBody:
      endpoints.summariser && typeof options.summariser === 'object' ? options.summariser.body : undefined,
    scorer: endpoints.scorer?.id,
    certify: options.certify,
  };
}
