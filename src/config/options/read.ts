import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { definedFields } from '../../base/collections.js';
import { parseData, readDataFile } from '../../base/data-file.js';
import { InputError } from '../../base/errors.js';
import { cleanText, plainText } from '../../base/text.js';
import { type GivenOptions, nameOf, type Options, type ProtocolFile } from '../../core/options.js';
import type { Shard } from '../../core/protocol.js';
import { locateProxies } from '../proxies.js';
import { validateFields } from './validate.js';

export function parseShard(shard: string): Shard {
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
function impliedClient({ command, packet }: Pick<ProtocolFile, 'command' | 'packet'>): string | undefined {
  if (command && packet) throw new InputError('Both a program and a packet folder are named. Keep one.');
  return command ? 'command' : packet ? 'packet' : undefined;
}

/** Checks the options, and lays them over their protocol file. */
export function readOptions(options: GivenOptions): Options {
  const { protocol, arms, task, client, live, batch, wait, shard, startProxies, resend, commandFolder, ...given } =
    options;
  const isOwnTask = typeof task === 'object' && 'makeCase' in task;
  if (isOwnTask) assertHas(task, 'makeCase', 'task');
  if (typeof client === 'object') assertHas(client, 'ask', 'client');
  for (const arm of arms ?? []) if (typeof arm === 'object') assertHas(arm, 'pack', 'arm');
  const named = {
    arms: Array.isArray(arms) ? arms.map(nameOf) : arms,
    task: isOwnTask ? task.name : task,
    client: client && nameOf(client),
  };
  const plain = { ...validateFields(definedFields({ ...given, ...named }), 'Bad option'), arms, task, client };
  for (const [name, value] of Object.entries({ live, startProxies, resend })) {
    if (value !== undefined && typeof value !== 'boolean')
      throw new InputError(`Bad option: "${name}" is true or false.`);
  }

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
    ...definedFields({ startProxies, resend, proxies: locateProxies(plain.proxies ?? file.proxies, '.') }),
    certify: { ...file.certify, ...plain.certify },
    ...(model !== undefined && { models: undefined }),
    // The file's price is that of the file's model.
    ...(model !== undefined && fileModels.length > 0 && !fileModels.includes(model) && { price: plain.price }),
    commandFolder: protocol === undefined || plain.command ? commandFolder : dirname(protocol),
    shard,
  };
}

/** A file's name is matched byte for byte, so the path of one that exists is kept as written. Other text is NFC. */
function cleanUnlessPath(text: string, folder: string): string {
  const segments = text.split(/[/\\]/);
  const last = segments.findLastIndex((segment) => /\P{ASCII}/u.test(segment));
  return last < 0 || existsSync(resolve(folder, segments.slice(0, last + 1).join('/'))) ? text : cleanText(text);
}

/** A protocol file's fields, with its paths made usable from the working folder. */
export function readProtocolFile(path: string): ProtocolFile {
  const data = parseData(readDataFile(path, 'protocol', plainText), 'typed', (text) =>
    cleanUnlessPath(text, dirname(path)),
  );
  const fields = validateFields(data ?? {}, path);
  const beside = (file: string): string =>
    file === '-' || isAbsolute(file) ? file : join(dirname(path), file.replaceAll('\\', '/'));
  const { transcript, packet, out } = fields;
  const located = {
    transcript: transcript && [transcript].flat().map(beside),
    proxies: locateProxies(fields.proxies, dirname(path)),
    packet: packet && beside(packet),
    out: out && beside(out),
  };
  return { ...mapFiles(fields, beside), ...definedFields(located) };
}

/** Replaces the paths of the files that define a measurement, other than the logs. */
export function mapFiles<Given extends Pick<Options, 'task' | 'fonts'>>(
  options: Given,
  map: (path: string) => string,
): Given {
  const { task, fonts } = options;
  const fontFiles = Object.entries(fonts ?? {}).map(([name, font]) => [
    name,
    typeof font === 'string' ? map(font) : { ...font, file: map(font.file) },
  ]);
  return {
    ...options,
    ...(typeof task === 'object' && 'corpus' in task && task.corpus && { task: { ...task, corpus: map(task.corpus) } }),
    ...(fonts && { fonts: Object.fromEntries(fontFiles) }),
  };
}
