import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../src/base/hash.js';
import { readRun } from '../../src/journal/read.js';
import { perfectModel } from '../support/model.js';

/** Ten calls of 28 probes. Cropping pages for the report would take most of the time. */
export const SMALL = { chars: 2000, trials: 5, arms: ['text', '5x8+reflow'], excerpts: false };
export const SMALL_FLAGS = ['--chars', '2000', '--trials', '5', '--arms', 'text,5x8+reflow'];

export const MODELS = ['grok-4.5', 'claude-opus-5', 'gemini-2.5-flash'];

/** Tells requests apart, as a provider could. */
export const fingerprint = ({ body }) => sha256(JSON.stringify(body));

export const outcomesOf = (summary) => summary.arms.map(({ arm, outcomes }) => ({ arm, ...outcomes }));

export const rightAnswers = (summary) => summary.arms.map(({ outcomes }) => outcomes.correct);

export function answersIn(folder) {
  return readRun(folder)
    .replies()
    .filter(({ reply }) => reply.status !== 'failed');
}

/** Every file under a folder, by its relative path. */
export function filesOf(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, 'latin1')]));
}

/** Misreads some digits, the same ones each time, so that equal outcomes say something. */
export async function shakyModel(call) {
  const reply = await perfectModel(call);
  return { ...reply, text: reply.text.replace(/(?<=^[^{].*|:"[^"]*)7/g, '1') };
}

export function watcher() {
  const events = [];
  const of = (type) => events.filter((event) => event.type === type);
  const said = (type) =>
    of(type)
      .map(({ message }) => message)
      .join('\n');
  return { onEvent: (event) => events.push(event), of, said };
}

/** A promise that a test settles. */
export function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export const never = () => new Promise<never>(() => {});

/** Looks like a UUID, and is the same on every run. */
export const madeUpId = (name) => sha256(name).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
