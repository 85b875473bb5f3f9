import { dirname } from 'node:path';
import { definedFields } from '../base/collections.js';
import { InputError } from '../base/errors.js';
import type { Arm } from '../core/arm.js';
import type { Client } from '../core/client.js';
import type { Shard } from '../core/protocol.js';
import type { Task } from '../core/task.js';
import { readProtocolFile } from './protocol-file.js';
import type { ProtocolFields } from './schema.js';
import { validateFields } from './validate.js';

/** A protocol's fields, which override those of its file, and how to run it. */
export interface ProtocolOptions extends Omit<ProtocolFields, '$schema' | 'models' | 'arms' | 'task' | 'client'> {
  /** A protocol file to start from. */
  protocol?: string;
  arms?: readonly (string | Arm)[];
  task?: ProtocolFields['task'] | Task;
  client?: string | Client;
  /** Nothing is sent or spent without it. */
  live?: boolean;
  /** Sends a sweep through the provider's batch API. */
  batch?: boolean;
  /** Set to false to return with a batch still pending. */
  wait?: boolean;
  /** `i/n`: runs every nth case of a sweep, from case i. */
  shard?: string;
}

/** The options laid over their file. */
export type Choices = Omit<ProtocolOptions, 'protocol' | 'shard'> &
  Pick<ProtocolFields, 'models'> & {
    shard?: Shard;
    /** Where the relative paths in `command` start from. */
    commandFolder?: string;
  };

function parseShard(shard: string): Shard {
  const [, index = 0, count = 0] = /^(\d{1,5})\/(\d{1,5})$/.exec(shard)?.map(Number) ?? [];
  if (index < 1 || index > count) {
    throw new InputError(`"${shard}" is not a shard. Write i/n with i from 1 to n, such as 1/3.`);
  }
  return { index, count };
}

function assertHas(part: object, method: string, what: string): void {
  const { name, [method]: action } = part as Record<string, unknown>;
  if (typeof name !== 'string' || name === '' || typeof action !== 'function') {
    throw new InputError(`Your own ${what} needs a "name" and a "${method}" function.`);
  }
}

/** A program or a packet folder names its client, so that leaving out --client never sends the log to a provider. */
function impliedClient({ command, packet }: Pick<ProtocolFields, 'command' | 'packet'>): string | undefined {
  if (command && packet) throw new InputError('Both a program and a packet folder are named. Keep one.');
  return command ? 'command' : packet ? 'packet' : undefined;
}

export function choicesOf(options: ProtocolOptions): Choices {
  const { protocol, arms, task, client, live, batch, wait, shard, ...plain } = options;
  const isOwnTask = typeof task === 'object' && 'makeCase' in task;
  if (isOwnTask) assertHas(task, 'makeCase', 'task');
  if (typeof client === 'object') assertHas(client, 'ask', 'client');
  for (const arm of arms ?? []) if (typeof arm === 'object') assertHas(arm, 'pack', 'arm');
  const nameOf = (part: string | { name: string }): string => (typeof part === 'string' ? part : part.name);
  const named = {
    arms: Array.isArray(arms) ? arms.map(nameOf) : arms,
    task: isOwnTask ? task.name : task,
    client: client && nameOf(client),
  };
  validateFields(definedFields({ ...plain, ...named }), 'Bad option');
  if (live !== undefined && typeof live !== 'boolean') throw new InputError('Bad option: "live" is true or false.');

  const file = protocol === undefined ? {} : readProtocolFile(protocol);
  const implied = impliedClient(plain);
  if (implied && (client ?? implied) !== implied) {
    throw new InputError(
      `A ${implied === 'packet' ? 'packet folder' : 'program'} is for the ${implied} client. Remove it, or leave out --client.`,
    );
  }
  const reader = client ?? implied ?? file.client ?? impliedClient(file);
  const fileModels = [file.model ?? [], file.models ?? []].flat();
  // Naming a model that the file describes picks that description.
  const model = fileModels.find((one) => typeof one === 'object' && one.id === plain.model) ?? plain.model;
  const isFileTask = typeof file.task === 'object' && file.task.name === task;
  return {
    ...file,
    ...definedFields({ ...plain, model, arms, client: reader, task: isFileTask ? file.task : task, live, batch, wait }),
    certify: { ...file.certify, ...plain.certify },
    ...(model !== undefined && { models: undefined }),
    // The file's price is that of the file's model.
    ...(model !== undefined && fileModels.length > 0 && !fileModels.includes(model) && { price: plain.price }),
    commandFolder: protocol === undefined || plain.command ? undefined : dirname(protocol),
    shard: shard === undefined ? undefined : parseShard(shard),
  };
}
