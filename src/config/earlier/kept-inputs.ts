import { readFileSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { sha256 } from '../../base/hash.js';
import { isObject } from '../../base/json.js';
import type { Options } from '../../core/options.js';
import { type Inputs, inputPath, readKeptOptions } from '../../journal/inputs.js';
import { maskCredentials } from '../../transcripts/mask/mask.js';
import type { Endpoints } from '../endpoints.js';
import { logPaths, type SourceLog } from '../logs.js';
import { mapFiles, readOptions } from '../options/read.js';

/** Stands for a setting that may hold a credential, and so has to be given again. */
export const WITHHELD = '(withheld)';

function withoutCredentials(options: Options, endpoints: Endpoints): Options {
  const isClean = (text: string): boolean => maskCredentials(text).count === 0;
  const bare = (url: string): string => url.replace(/\/*(?:\?api-version=[\w-]+)?$/, '');
  // An endpoint's host has had its tokens taken out, so a URL that still equals one, but for Azure's query, holds none.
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

/** What one model's folder keeps. A part that is the user's own object cannot be kept, and has to be passed again. */
export function inputsToKeep(given: Options, logs: readonly SourceLog[], endpoints: Endpoints): Inputs {
  const {
    protocol,
    flags,
    models,
    trials,
    out,
    live,
    startProxies,
    wait,
    resend,
    shard,
    arms,
    task,
    client,
    packet,
    commandFolder = '.',
    ...rest
  } = given;
  const files = new Map<string, string>();
  const keepFile = (path: string): string => {
    const name = `file-${sha256(readFileSync(path)).slice(0, 16)}${extname(path)}`;
    files.set(name, path);
    return name;
  };
  const options: Options = {
    ...rest,
    trials: trials || undefined,
    arms: arms?.map((arm) => (typeof arm === 'string' ? arm : arm.name)),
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

/** The options that a folder kept, checked like any others. */
export function keptOptions(folder: string): Options | undefined {
  const kept = readKeptOptions(folder);
  return kept && mapFiles(readOptions(kept), (name) => inputPath(folder, basename(name)));
}
