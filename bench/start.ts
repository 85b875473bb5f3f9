import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from '../src/base/numbers.js';
import type { Row } from './row.js';

const ROUNDS = 9;
const SCRIPT = fileURLToPath(new URL('../eval/grok-density/run.mjs', import.meta.url));

function timeNode(args: readonly string[], out: string): number {
  const start = performance.now();
  execFileSync(process.execPath, args, { env: { ...process.env, GROK_DENSITY_LIVE: '0', GROK_DENSITY_OUT: out } });
  return performance.now() - start;
}

export async function run(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-start-'));
  try {
    // In turns, so that a busy moment slows both.
    const rounds = Array.from({ length: ROUNDS }, (_, round) => ({
      bare: timeNode(['--eval', '0'], folder),
      dry: timeNode([SCRIPT], join(folder, String(round))),
    }));
    const bare = median(rounds.map((round) => round.bare));
    const dry = median(rounds.map((round) => round.dry));
    return [
      {
        name: 'time of a dry eval/grok-density/run.mjs, over that of a bare Node start',
        value: dry / bare,
        atMost: 12,
        note: `${Math.round(dry)} ms and ${Math.round(bare)} ms, median of ${ROUNDS}`,
      },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
