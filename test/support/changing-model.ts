import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { certify } from '../../src/index.js';
import { readLines } from './cli.js';
import { loopback } from './loopback.js';
import { perfectModel } from './model.js';

/** A certificate in a dozen calls, and a flawless recheck in four. */
export const LOOSE = {
  task: 'recall',
  chars: 3000,
  arms: ['9x12+reflow'],
  certify: { recall: 0.65, confabulation: 0.35, invention: 0.2 },
};

export const rechecksIn = (folder) => readdirSync(folder).filter((name) => name.startsWith('recheck'));

export const casesIn = (folder) => readLines(join(folder, 'cases.jsonl')).map(({ transcriptHash }) => transcriptHash);

export const misreadHashes = (reply) => ({ ...reply, text: reply.text.replace(/\b[0-9a-f]{12}\b/g, '0'.repeat(12)) });

export const onPages = (change) => (reply, call) => (call.images.length > 0 ? change(reply, call) : reply);

/** A provider whose model is flawless until a test sets its `change` or `fault`. */
export async function changingModel(read = perfectModel) {
  const model = { change: undefined, fault: undefined };
  const answer = async (call) => (model.change ?? ((reply) => reply))(await read(call), call);
  return { model, ...(await loopback({ answer, apiKey: undefined, fault: (call) => model.fault?.(call) })) };
}

/** The same with a certificate in `out`, whose calls are forgotten. */
export async function certified(options = {}, read = perfectModel) {
  const made = await changingModel(read);
  expect((await certify({ ...made.live, ...LOOSE, ...options })).verdict).toBe('certified');
  made.provider.calls.length = 0;
  return made;
}
