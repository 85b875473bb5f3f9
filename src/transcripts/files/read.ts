import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../base/errors.js';
import { fileStart, MEGABYTE, printablePath, readUserFile } from '../../base/files.js';
import type { DetectedLog } from '../detect.js';
import { cline } from '../formats/agents/cline.js';
import { parseLog } from '../parse.js';
import { decompress } from './compressed.js';
import { readStore, storeAt } from './opencode-store.js';
import { readParts } from './parts.js';
import { SQLITE_HEADER } from './sqlite.js';

const STANDARD_INPUT = '-';
const MAX_MEGABYTES = 400;

/** Cline and Roo keep a task's conversation, its bill and the models that it used in a file each. */
const TASK_FILES = ['api_conversation_history.json', 'ui_messages.json', 'task_metadata.json'];

export function displayName(path: string): string {
  return path === STANDARD_INPUT ? 'Standard input' : printablePath(path);
}

/** The records of a file, a store, a session in one, or standard input. */
export async function readLog(path: string): Promise<DetectedLog> {
  const stored = storeAt(path);
  if (stored) return readStore(stored.store, stored.id, MAX_MEGABYTES);
  const isTask = TASK_FILES.includes(basename(path)) && existsSync(path);
  return (isTask && (await readTask(dirname(path)))) || readFile(path);
}

/** A log's records for its bill: a part at a time for a plain file of JSON, and otherwise all at once. */
export async function readLogInParts(path: string): Promise<Iterable<DetectedLog>> {
  if (path !== STANDARD_INPUT && !TASK_FILES.includes(basename(path)) && fileStart(path, 8).includes('{')) {
    const parts = readParts(path, { name: displayName(path), maxMegabytes: MAX_MEGABYTES });
    const first = parts.next();
    if (!first.done) return followedBy(first.value, parts);
  }
  return [await readLog(path)];
}

function* followedBy<T>(first: T, rest: Iterable<T>): Generator<T> {
  yield first;
  yield* rest;
}

async function readFile(path: string): Promise<DetectedLog> {
  const name = displayName(path);
  const saved = path === STANDARD_INPUT ? await readStandardInput() : readUserFile(path, 'log', MAX_MEGABYTES);
  const bytes = await decompress(saved, name, MAX_MEGABYTES);
  if (bytes.toString('latin1', 0, SQLITE_HEADER.length) === SQLITE_HEADER) {
    throw new InputError(`${name} is a SQLite database, which is read only in place. Name its own file, unpacked.`);
  }
  return parseLog(bytes, name);
}

/** The files of a task as one log, if its bill is among them. */
async function readTask(folder: string): Promise<DetectedLog | undefined> {
  if (!existsSync(join(folder, 'ui_messages.json'))) return undefined;
  const logs: Omit<DetectedLog, 'format'>[] = [];
  for (const name of TASK_FILES.filter((each) => existsSync(join(folder, each)))) {
    try {
      const { records, warnings, format } = await readFile(join(folder, name));
      logs.push({ records, warnings: format.name === 'text' ? [] : warnings.map((each) => `${name}: ${each}`) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      logs.push({ records: [], warnings: [error.message] });
    }
  }
  const records = logs.flatMap((log) => log.records);
  const warnings = logs.flatMap((log) => log.warnings);
  return records.some(cline.recognises) ? { format: cline, records, warnings } : undefined;
}

async function readStandardInput(): Promise<Buffer> {
  if (process.stdin.isTTY) throw new InputError('Standard input is a terminal. Pipe a log in, or name a file.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * MEGABYTE) {
      throw new InputError(`Standard input is larger than the limit of ${MAX_MEGABYTES} MB.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
