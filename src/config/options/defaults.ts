import { createRequire } from 'node:module';
import { PXPIPE_PAGE_CHARS } from '../../core/protocol.js';
import { USUAL_REREADS } from '../../core/results/replay.js';

export const DEFAULTS = {
  model: 'grok-4.5',
  scope: 'all',
  chars: 20_000,
  seed: 1,
  rounds: 1,
  pageChars: PXPIPE_PAGE_CHARS,
  // Reasoning counts against the cap, and a dense page can take over 10,000 tokens of it.
  maxOutputTokens: 16_000,
  scorer: 'jev-latest',
  concurrency: 4,
  timeout: 600,
  retry: { attempts: 7, firstWaitMs: 500 },
  maxCost: 10,
  rereads: USUAL_REREADS,
} as const;

export function packageVersion(): string {
  const { version }: { version: string } = createRequire(import.meta.url)('../../../package.json');
  return version;
}
