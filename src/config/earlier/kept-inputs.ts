import { readFileSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { sha256 } from '../../base/hash.js';
import { isObject } from '../../base/json.js';
import { nameOf, ONE_OFF_KEYS, type Options } from '../../core/options.js';
import { type Inputs, inputPath, readKeptOptions } from '../../journal/inputs.js';
import type { Setup } from '../../run/setup.js';
import { maskCredentials } from '../../transcripts/mask/mask.js';
import { logPaths, type SourceLog } from '../logs.js';
import { mapFiles, readOptions } from '../options/read.js';

/** Stored in place of a setting that may hold a credential. The user has to give that setting again to resume. */
export const WITHHELD = '(withheld)';

const NOT_KEPT = [...ONE_OFF_KEYS, 'protocol', 'flags', 'models', 'out', 'shard'];

function withoutCredentials(options: Options, endpoints: Setup['endpoints']): Options {
  const isClean = (text: string): boolean => maskCredentials(text).count === 0;
  const bare = (url: string): string => url.replace(/\/*(?:\?api-version=[\w-]+)?$/, '');
  // An endpoint's `host` is its base URL with any token removed. So a URL that equals one, Azure's query aside, is safe.
  const hosts = Object.values(endpoints).map(({ host = '' }) => bare(host));
  const withhold = (name: string, value: unknown): unknown => {
    if (name === 'baseUrl' && typeof value === 'string')
      return isClean(value) && hosts.includes(bare(value)) ? value : WITHHELD;
    if (name === 'command' && Array.isArray(value)) return isClean(value.join(' ')) ? value : [WITHHELD];
    if (name !== 'headers' || !isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, source]) => [key, isObject(source) ? source : WITHHELD]),
    );
  };
  return JSON.parse(JSON.stringify(options, withhold));
}

/** What a run folder stores so that `resume` needs nothing else. The user's own arm, client or task cannot be stored. */
export function inputsToKeep(given: Options, logs: readonly SourceLog[], endpoints: Setup['endpoints']): Inputs {
  const { trials, arms, task, client, packet, commandFolder = '.' } = given;
  const files = new Map<string, string>();
  const keepFile = (path: string): string => {
    const name = `file-${sha256(readFileSync(path)).slice(0, 16)}${extname(path)}`;
    files.set(name, path);
    return name;
  };
  const options: Options = {
    ...Object.fromEntries(Object.entries(given).filter(([key]) => !NOT_KEPT.includes(key))),
    trials: trials || undefined,
    arms: arms?.map(nameOf),
    task: typeof task === 'object' && 'makeCase' in task ? undefined : task,
    client: typeof client === 'object' ? undefined : client,
    transcript: logPaths(given),
    packet: packet && resolve(packet),
    commandFolder: given.command && resolve(commandFolder),
  };
  return {
    options: mapFiles(withoutCredentials(options, endpoints), keepFile),
    logs: new Map(logs.flatMap(({ facts, read, isMissing }) => (isMissing ? [] : [[facts.hash, read] as const]))),
    files,
  };
}

/** The options that a run folder stored, validated, and pointing at the folder's own copies of their files. */
export function keptOptions(folder: string): Options | undefined {
  const kept = readKeptOptions(folder);
  return kept && mapFiles(readOptions(kept), (name) => inputPath(folder, basename(name)));
}
