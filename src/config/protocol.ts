import { basename } from 'node:path';
import { hashJson } from '../base/hash.js';
import { localClient } from '../clients/clients.js';
import { COMPACTING_MODELS } from '../core/arm.js';
import { type Model, UNMEASURED_FIELDS } from '../core/model.js';
import { MEASURED_KEYS, type MeasuredOptions, type Options } from '../core/options.js';
import { ALWAYS_WRITTEN, type MeasuredModel, type Protocol } from '../core/protocol.js';
import type { CaseSource } from '../run/setup.js';
import type { ArmSet } from './arms.js';
import { DEFAULTS } from './defaults.js';
import { type ChosenModel, clientNameOf, type Endpoints } from './endpoints.js';
import { promptHash } from './prompt-hash.js';

type Measured = MeasuredOptions & Pick<Protocol, (typeof ALWAYS_WRITTEN)[number]>;

interface Parts {
  command: Protocol['command'];
  chosen: ChosenModel;
  source: CaseSource;
  armSet: ArmSet;
  endpoints: Endpoints;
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

function programHash({ command = [] }: Options): string {
  // Folders differ between the machines of one sweep.
  return hashJson(command.map((word) => (/^(\w:|\.{0,2})[\\/]/.test(word) ? basename(word) : word)));
}

/** The measured options, with each name of a file or a part replaced by what it stands for. */
export function resolveProtocol(options: Options & Pick<Protocol, 'certify'>, parts: Parts): Protocol {
  const { command, chosen, source, armSet, endpoints } = parts;
  const { transcript: _paths, ...measured } = measuredOptions(options);
  const client = clientNameOf(options, chosen);
  return {
    ...measured,
    ...source.protocol,
    command,
    model: measuredModel(chosen.model),
    client,
    programHash: client === 'command' ? programHash(options) : undefined,
    arms: (options.arms ?? []).map((arm) => (typeof arm === 'string' ? arm : arm.name)),
    separateCases: localClient(client)?.remembersCases ?? false,
    page: armSet.page,
    fonts: armSet.fontHashes,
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
