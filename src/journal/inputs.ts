import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { isObject, parseOrNothing } from '../base/json.js';
import { writeAtomically } from '../base/write.js';
import type { Options } from '../core/options.js';
import type { Transcript } from '../core/transcript.js';

export const INPUTS_FOLDER = 'inputs';
const OPTIONS_FILE = 'options.json';

/** What a run folder keeps in order to go on by itself. */
export interface Inputs {
  /** With no credential in them, and with the names of `files` in place of the user's paths. */
  options: Options;
  /** The logs as they are sent, masked and with stand-ins, by the hash of their text. */
  logs: ReadonlyMap<string, () => Transcript>;
  /** The corpus and the fonts: the name of each copy, and the path of its original. */
  files: ReadonlyMap<string, string>;
}

export function inputPath(folder: string, name: string): string {
  return join(folder, INPUTS_FOLDER, name);
}

function logPath(folder: string, hash: string): string {
  return inputPath(folder, `log-${hash.replace(/\W/g, '').slice(0, 16)}.json.gz`);
}

export function writeLogs(folder: string, logs: Inputs['logs']): void {
  for (const [hash, read] of logs) {
    if (readKeptLog(folder, hash)?.hasStandIns) continue;
    writeAtomically(
      logPath(folder, hash),
      gzipSync(JSON.stringify({ turns: read().turns, hasStandIns: true }), { level: 1 }),
    );
  }
}

export function writeInputs(folder: string, { options, logs, files }: Inputs): void {
  writeLogs(folder, logs);
  for (const [name, original] of files) writeAtomically(inputPath(folder, name), readFileSync(original));
  writeAtomically(inputPath(folder, OPTIONS_FILE), `${JSON.stringify(options, null, 2)}\n`);
}

/** Unchecked. Undefined for a folder that kept none. */
export function readKeptOptions(folder: string): Options | undefined {
  const path = inputPath(folder, OPTIONS_FILE);
  const options = existsSync(path) ? parseOrNothing(readFileSync(path, 'utf8')) : undefined;
  return isObject(options) ? options : undefined;
}

/** Undefined when the copy is gone or damaged. */
export function readKeptLog(folder: string, hash: string): (Transcript & { hasStandIns?: boolean }) | undefined {
  try {
    return JSON.parse(gunzipSync(readFileSync(logPath(folder, hash))).toString());
  } catch {
    return undefined;
  }
}
