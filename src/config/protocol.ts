import { localClient } from '../clients/clients.js';
import { COMPACTING_MODELS } from '../core/arm.js';
import { type Model, UNMEASURED_FIELDS } from '../core/model.js';
import { MEASURED_KEYS, type MeasuredOptions, type Options } from '../core/options.js';
import { ALWAYS_WRITTEN, type MeasuredModel, type Protocol } from '../core/protocol.js';
import type { Plan } from '../methods/methods.js';
import type { CaseSource } from '../run/setup.js';
import type { ArmSet } from './arms.js';
import { type ChosenModel, clientNameOf, type Endpoints } from './endpoints.js';
import { DEFAULTS } from './options/defaults.js';
import { hashOwnParts, hashProgram, hashProgramByNames } from './own-parts.js';
import { promptHash } from './prompt-hash.js';

type Measured = MeasuredOptions & Pick<Protocol, (typeof ALWAYS_WRITTEN)[number]>;

interface Parts {
  command: Protocol['command'];
  chosen: ChosenModel;
  source: CaseSource;
  armSet: ArmSet;
  endpoints: Endpoints;
  /** Gives the protocol as format 1 would have, which knew a user's own parts by their names alone. */
  isFormat1: boolean;
}

/** Every measured option. One at its default is left out, so that a new key moves the hash of no earlier run. */
function measuredOptions(options: Options): Measured {
  const defaults: Record<string, unknown> = DEFAULTS;
  const changed = MEASURED_KEYS.filter((key) => options[key] !== undefined && options[key] !== defaults[key]);
  return Object.fromEntries(
    [...ALWAYS_WRITTEN, ...changed].map((key) => [key, options[key] ?? defaults[key]]),
  ) as Measured;
}

function measuredModel(model: Model): MeasuredModel {
  const measured: Partial<Model> & MeasuredModel = { ...model };
  for (const field of UNMEASURED_FIELDS) delete measured[field];
  return measured;
}

/** The measured options, with each name of a file or a part replaced by what it stands for. */
export async function resolveProtocol(options: Plan, parts: Parts): Promise<Protocol> {
  const { isFormat1, command, chosen, source, armSet, endpoints } = parts;
  const { transcript: _paths, ...measured } = measuredOptions(options);
  const client = clientNameOf(options, chosen);
  return {
    ...measured,
    ...source.protocol,
    command,
    model: measuredModel(chosen.model),
    client,
    programHash: client === 'command' ? (isFormat1 ? hashProgramByNames : hashProgram)(options) : undefined,
    own: isFormat1 ? undefined : await hashOwnParts(options, armSet.page, source.example),
    arms: (options.arms ?? []).map((arm) => (typeof arm === 'string' ? arm : arm.name)),
    separateCases: localClient(client)?.remembersCases ?? false,
    page: armSet.page,
    pages: armSet.pages,
    fonts: armSet.fontHashes,
    proxies: armSet.proxyHashes,
    summariser: endpoints.summariser?.id,
    summariserBody:
      endpoints.summariser && typeof options.summariser === 'object' ? options.summariser.body : undefined,
    scorer: endpoints.scorer?.id,
    promptHash: promptHash(
      [...source.prompts, ...armSet.prompts],
      COMPACTING_MODELS.filter((one) => endpoints[one]),
    ),
    certify: options.certify,
  };
}
