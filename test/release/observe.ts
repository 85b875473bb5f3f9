/** Turns what a version of the product did into something that can be kept and compared. */
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { PASSWORD, passwordLog } from './scenarios.js';

export const FIXTURES = fileURLToPath(new URL('../fixtures/release', import.meta.url));

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** The commits that were released, oldest first. The last one's interface is what programs are written against. */
export const RELEASES = ['4cf65b9', '0e03f01'];
export const LATEST = RELEASES.at(-1);

export const pinned = (name: string, release = LATEST) => readJson(FIXTURES, release, 'pins', `${name}.json`);

export function copyInputs(to: string) {
  cpSync(join(FIXTURES, 'inputs'), to, { recursive: true });
  writeFileSync(join(to, 'password.jsonl'), passwordLog(readFileSync(join(to, 'session.jsonl'), 'utf8')));
}

/** Replaces words in the inputs that run folders keep. A fixture has placeholders for its folder, host and password. */
export function replaceInInputs(root: string, replacements: string[][]) {
  for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
    if (!/inputs.(options\.json|log-.*\.gz)$/.test(name)) continue;
    const [path, isPacked] = [join(root, name), name.endsWith('.gz')];
    const text = String(isPacked ? gunzipSync(readFileSync(path)) : readFileSync(path));
    const replaced = replacements.reduce((all, [from, to]) => all.replaceAll(from, to), text);
    writeFileSync(path, isPacked ? gzipSync(replaced) : replaced);
  }
}

export function placeholders(folder: string, host: string) {
  return [
    ['{folder}', folder],
    ['{host}', host],
    ['{password}', PASSWORD],
  ];
}

export function copyRun(name: string, to: string, host: string, release = LATEST) {
  cpSync(join(FIXTURES, release, 'runs', name), to, { recursive: true });
  replaceInInputs(to, placeholders(to, host));
}

const hashOf = (data: string | Uint8ClampedArray) => createHash('sha256').update(data).digest('hex').slice(0, 16);

/** Tells requests apart by their words and page sizes. Pixels are left out, since smoothing varies by platform. */
export function requestKey({ model, texts, prompt, images }) {
  const sizes = images.map((png: Uint8Array) => Buffer.from(png.subarray(16, 24)).toString('hex'));
  return hashOf(JSON.stringify([model, texts, prompt, sizes]));
}

/** Decoded, so that another way to encode the same picture is no change. */
export async function pictureOf({ png, width, height }) {
  const context = createCanvas(width, height).getContext('2d');
  context.drawImage(await loadImage(Buffer.from(png)), 0, 0);
  return { size: `${width}x${height}`, pixels: hashOf(context.getImageData(0, 0, width, height).data) };
}

/** The figures that a reader of a summary acts on. */
export function findingsOf({ status, calls, pending, verdict, certified, candidate, certification, ...summary }) {
  const steps = certification?.steps.map(({ arm, outcome, trials }) => ({ arm, outcome, trials }));
  const arms = summary.arms.map(({ arm, outcomes, verdict, gate, trials, usage }) => ({
    arm,
    outcomes,
    verdict,
    gate,
    trials,
    usage,
  }));
  const { task, protocolHash, promptHash, corpusHash, questions } = summary;
  const run = { task, protocolHash, promptHash, corpusHash, questions, ladder: certification?.ladder };
  return JSON.parse(JSON.stringify({ ...run, status, calls, pending, verdict, certified, candidate, steps, arms }));
}

/** JSON types joined by `|`, or the shapes of an object's fields. `[]` stands for items, and `*` for any key. */
export type Shape = string | { [field: string]: Shape };

// The keys of these objects are data, not fields.
const MAPS = ['byShape', 'identifiers', 'probes'];

function shapeOfAll(all: unknown[], name = ''): Shape {
  const values = all.filter((value) => value !== null);
  if (values.length === 0) return 'null';
  if (values.every(Array.isArray)) return values.flat().length > 0 ? { '[]': shapeOfAll(values.flat()) } : { '[]': '' };
  if (values.some((value) => typeof value !== 'object')) {
    return [...new Set(values.map((value) => typeof value))].sort().join('|');
  }
  const fields = values.flatMap((value) => Object.entries(value));
  const keyOf = (key: string) => (MAPS.includes(name) ? '*' : key);
  const under = (key: string) => fields.filter(([other]) => keyOf(other) === key).map(([, value]) => value);
  const keys = new Set(fields.map(([key]) => keyOf(key)));
  return Object.fromEntries([...keys].map((key) => [key, shapeOfAll(under(key), key)]));
}

export const shapeOf = (value: unknown) => shapeOfAll([value]);

/** The paths of `old` that are gone or have another type. Where the release gave null or no items, any type will do. */
export function lost(old: Shape, now: Shape | undefined, path = ''): string[] {
  if (now === undefined) return [`${path} is gone`];
  // Which notes a run has, and so which facts, is no part of the format.
  if (old === 'null' || old === '' || /\/(notes|noteCodes)$/.test(path)) return [];
  if (typeof old === 'string') return old === now ? [] : [`${path} is no longer ${old}`];
  if (typeof now === 'string') return [`${path} is now ${now || 'empty'}`];
  return Object.entries(old).flatMap(([field, shape]) => lost(shape, now[field], `${path}/${field}`));
}

/** The files in a folder, with the fields of those in JSON and the columns of those in CSV. */
export function shapeOfFolder(folder: string): Shape {
  const shapeOfFile = (name: string): Shape => {
    const text = () => readFileSync(join(folder, name), 'utf8');
    if (name.endsWith('.json')) return shapeOf(JSON.parse(text()));
    if (name.endsWith('.jsonl')) {
      const lines = text().split('\n').filter(Boolean);
      return shapeOf(lines.map((line) => JSON.parse(line)));
    }
    if (!name.endsWith('.csv')) return 'file';
    const [header] = text().trimStart().split(/\r?\n/);
    return Object.fromEntries(header.split(',').map((column) => [column, 'column']));
  };
  return Object.fromEntries(readdirSync(folder).map((name) => [name, shapeOfFile(name)]));
}

/** The flags in a command's help, with whether each takes a value, and the values where it lists them. */
export function flagsIn(help: string): Shape {
  const entries = help.split(/\n(?= {2}-)/).slice(1);
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const [usage] = entry.trim().split(/ {2,}|\n/);
      const choices = /\(choices:([^)]*)\)/.exec(entry)?.[1].match(/(?<=")\w+(?=")/g) ?? [];
      const flags = usage.match(/(?<![\w<-])--?[a-zA-Z][\w-]*/g) ?? [];
      const kind = /[<[]/.test(usage) ? 'value' : 'switch';
      return flags.flatMap((flag) => [[flag, kind], ...choices.map((choice) => [`${flag} ${choice}`, 'choice'])]);
    }),
  );
}

/** Every key that a JSON schema allows, as a path, and every value that it lists, as `path=value`. */
export function keysOfSchema(root): string[] {
  const walk = (node, path: string): string[] => [
    ...(node.$ref
      ? walk(
          node.$ref
            .split('/')
            .slice(1)
            .reduce((at, key) => at[key], root),
          path,
        )
      : []),
    ...(node.enum ?? ('const' in node ? [node.const] : [])).map((value) => `${path}=${value}`),
    ...(node.anyOf ?? node.oneOf ?? []).flatMap((branch) => walk(branch, path)),
    ...(node.items ? walk(node.items, path) : []),
    ...(node.additionalProperties instanceof Object ? walk(node.additionalProperties, `${path}/own`) : []),
    ...Object.entries(node.properties ?? {}).flatMap(([key, child]) => [
      `${path}/${key}`,
      ...walk(child, `${path}/${key}`),
    ]),
  ];
  return [...new Set(walk(root, ''))];
}
