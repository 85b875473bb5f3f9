import { join } from 'node:path';
import { InputError } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import type { Options } from '../core/options.js';
import type { Protocol, Shard } from '../core/protocol.js';
import { PROTOCOL_METHODS, type ProtocolCommand } from '../methods/methods.js';
import type { Setup } from '../run/setup.js';
import { loadCaseSource } from './cases.js';
import { namedFolder, payOnlyOnce, RUNS_FOLDER } from './earlier/repeat.js';
import { chooseModel } from './endpoints.js';
import { loadLogs } from './logs.js';
import { DEFAULTS } from './options/defaults.js';
import { parseShard } from './options/read.js';
import { resolveProtocol } from './protocol.js';
import { openParts, type RunInputs, setUp } from './setup.js';

function folderName({ model, client }: Protocol, hash: string, shard: Shard | undefined): string {
  const words = [
    model.id.replace(/[^\w.-]+/g, '-'),
    client === 'ocr' && client,
    hash.slice(0, 8),
    shard && `shard-${shard.index}-of-${shard.count}`,
  ];
  return words.filter(Boolean).join('-');
}

async function setUpNew(inputs: RunInputs): Promise<Setup> {
  const { options } = inputs;
  const parts = await openParts(inputs);
  const protocol = await resolveProtocol(parts);
  const protocolHash = hashJson(protocol);
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  if (shard && shard.index > protocol.trials) {
    throw new InputError(
      `Shard ${shard.index}/${shard.count} would be empty, as the sweep has ${protocol.trials} cases. Raise --trials, or use fewer shards.`,
    );
  }
  const { synonyms } = parts.armSet;
  if (synonyms) throw new InputError(`The same arm is listed twice, as ${synonyms.join(' and ')}. Remove one.`);
  const folder = namedFolder(options) ?? join(options.out ?? RUNS_FOLDER, folderName(protocol, protocolHash, shard));
  return setUp(parts, { protocol, protocolHash, shards: shard && [shard], folder });
}

/** One setup for each model of a protocol, all checked before any of them runs. */
export async function prepare(command: ProtocolCommand, given: Options): Promise<Setup[]> {
  if (given.models && given.price) throw new InputError('With several models, put "price" in the description of each.');
  const method = PROTOCOL_METHODS[command];
  const logs = await loadLogs(given);
  const defaults = method.defaults(given);
  const defaulted = { ...defaults, arms: [...(defaults.arms ?? []), ...Object.keys(given.proxies ?? {})], ...given };
  const source = loadCaseSource(defaulted, logs);
  const plan = method.plan(defaulted, source);
  const runs = await Promise.all(
    (given.models ?? [given.model ?? DEFAULTS.model]).map(async (model) => {
      const options = { ...(method.fitToModel?.(plan, chooseModel(model).model) ?? plan), model };
      const inputs = { command, options, logs, source };
      return { inputs, setup: await setUpNew(inputs) };
    }),
  );
  if (new Set(runs.map(({ setup }) => setup.folder)).size < runs.length) {
    throw new InputError('A model is listed twice in "models". Remove one.');
  }
  return payOnlyOnce(runs, given);
}
