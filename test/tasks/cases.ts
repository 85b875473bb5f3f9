import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { promptFor } from '../../src/core/prompts.js';
import type { Case, Probe, Task } from '../../src/core/task.js';
import type { Transcript } from '../../src/core/transcript.js';
import { syntheticTranscript } from '../../src/transcripts/synthetic/session.js';
import { sampleWindow } from '../../src/transcripts/window.js';
import { answer } from '../support/answerer.js';

interface CaseOptions {
  chars?: number;
  log?: Transcript;
  thoughtsAs?: 'thinking';
}

export function makeCase(task: Task, seed = 1, { chars = 20_000, log, thoughtsAs }: CaseOptions = {}): Case {
  const random = seededRandom(task.name, seed);
  const background = (size: number) =>
    log
      ? sampleWindow([log], size, random)
      : syntheticTranscript(Number.isFinite(size) ? size : 20_000, random, thoughtsAs);
  return task.makeCase({ random, chars, background });
}

export function makeCases(task: Task, count: number, options: CaseOptions = {}): Case[] {
  return Array.from({ length: count }, (_, seed) => makeCase(task, seed, options));
}

export const plain = (text: string): Transcript => ({ turns: [{ role: 'plain', text }] });

export const occurrences = (text: string, part: string) => text.split(part).length - 1;

/** What the perfect reader says to each probe, asked as the task asks. */
export function perfectAnswers(task: Task, probes: readonly Probe[], text: string): string[] {
  if (task.ask === 'separately' || probes.length === 1) return probes.map((one) => answer(text, promptFor([one])));
  const replies = JSON.parse(answer(text, promptFor(probes)));
  return probes.map(({ id }) => replies[id]);
}

/** A file that lasts for one test. */
export function saved(name: string, content: string | Uint8Array): string {
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-tasks-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
