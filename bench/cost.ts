import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MEGABYTE } from '../src/base/files.js';
import { billedLog } from '../test/support/billed-log.js';
import type { Row } from './row.js';

const FILES = { tenth: 30, whole: 300 };
/** Each request adds 7 kB, so 300 sessions of this length make 1 GB. */
const SESSION = { requests: 460, stepChars: 6600, charsPerToken: 3.5 };

// A process of its own, so that its peak memory owes nothing to the writing of the logs.
const COST_ONCE = `
  const { cost } = await import(${JSON.stringify(new URL('../src/cost/cost.ts', import.meta.url))});
  const { peakMegabytes } = await import(${JSON.stringify(new URL('./peak-memory.ts', import.meta.url))});
  const start = process.cpuUsage();
  const { total } = await cost(process.argv[1]);
  const { user, system } = process.cpuUsage(start);
  console.log(JSON.stringify({ seconds: (user + system) / 1e6, peakMegabytes: peakMegabytes(), requests: total.requests }));
`;

function measure(folder: string, files: number): { seconds: number; peakMegabytes: number } {
  const flags = ['--import', 'tsx', '--input-type=module', '--eval', COST_ONCE, folder];
  const result = JSON.parse(execFileSync(process.execPath, flags).toString());
  if (result.requests !== files * SESSION.requests) throw new Error(`Not every request of ${files} logs was counted.`);
  return result;
}

export async function run(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-cost-'));
  try {
    const tenth = join(folder, 'tenth');
    mkdirSync(tenth);
    let bytes = 0;
    for (let index = 0; index < FILES.whole; index++) {
      const log = billedLog({ ...SESSION, session: `session-${index}` });
      writeFileSync(join(index < FILES.tenth ? tenth : folder, `${index}.jsonl`), log);
      bytes += Buffer.byteLength(log);
    }
    const small = measure(tenth, FILES.tenth);
    const large = measure(folder, FILES.whole);
    const size = `${(bytes / 1e9).toFixed(2)} GB of logs in ${FILES.whole} files`;
    return [
      {
        name: `CPU time to price and replay ${size}, over that for a tenth of them`,
        value: large.seconds / small.seconds,
        atMost: 12,
        note: `${large.seconds.toFixed(1)} s and ${small.seconds.toFixed(1)} s`,
      },
      { name: `peak memory in GB for ${size}`, value: (large.peakMegabytes * MEGABYTE) / 1e9, atMost: 1 },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
