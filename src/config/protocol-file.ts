import { dirname, isAbsolute, join } from 'node:path';
import { definedFields } from '../base/collections.js';
import { parseData, readDataFile } from '../base/data-file.js';
import { InputError } from '../base/errors.js';
import type { ProtocolFields } from './schema.js';
import { validateFields } from './validate.js';

const MAX_NESTING = 50;

function nestsTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth += bracket === '[' || bracket === '{' ? 1 : -1;
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

function parseFile(path: string): unknown {
  const file = readDataFile(path, 'protocol');
  if (nestsTooDeep(file.text)) {
    throw new InputError(`${file.title} nests deeper than the limit of ${MAX_NESTING} levels.`);
  }
  return parseData(file, 'typed') ?? {};
}

/** A protocol file's fields, with its paths made usable from the working folder. */
export function readProtocolFile(path: string): ProtocolFields {
  const fields = validateFields(parseFile(path), path);
  const beside = (file: string): string =>
    file === '-' || isAbsolute(file) ? file : join(dirname(path), file.replaceAll('\\', '/'));
  const { task, transcript, fonts, packet, out } = fields;
  const fontFiles = Object.entries(fonts ?? {}).map(([name, font]) => [
    name,
    typeof font === 'string' ? beside(font) : { ...font, file: beside(font.file) },
  ]);
  const located = {
    task: typeof task === 'object' && task.corpus ? { ...task, corpus: beside(task.corpus) } : task,
    transcript: transcript && [transcript].flat().map(beside),
    fonts: fonts && Object.fromEntries(fontFiles),
    packet: packet && beside(packet),
    out: out && beside(out),
  };
  return { ...fields, ...definedFields(located) };
}
