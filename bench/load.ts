import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MEGABYTE } from '../src/base/files.js';
import type { Row } from './row.js';

const ROUNDS = 3;

// A process of its own for each load, so that its peak memory and its heap owe nothing to another.
const LOAD_ONCE = `
  const { loadTranscript } = await import(${JSON.stringify(new URL('../src/transcripts/load.ts', import.meta.url))});
  const { peakMegabytes } = await import(${JSON.stringify(new URL('./peak-memory.ts', import.meta.url))});
  const start = performance.now();
  const { counts } = await loadTranscript(process.argv[1]);
  const ms = performance.now() - start;
  console.log(JSON.stringify({ ms, peakMegabytes: peakMegabytes(), calls: counts.toolCall }));
`;

interface Load {
  ms: number;
  peakMegabytes: number;
  calls: number;
}

/** Writes the sample session's entries again and again as one long branch, and returns how many calls that makes. */
function writeLog(path: string, megabytes: number): number {
  const sample = readFileSync(new URL('../fixtures/logs/pi-session.jsonl', import.meta.url), 'utf8');
  const [header, ...lines] = sample.trimEnd().split('\n');
  const entries: object[] = lines.map((line) => JSON.parse(line));
  appendFileSync(path, `${header}\n`);
  let calls = 0;
  for (let bytes = 0, id = 0; bytes < megabytes * MEGABYTE; ) {
    const copy = entries
      .map((entry) => `${JSON.stringify({ ...entry, parentId: `e${id}`, id: `e${++id}` })}\n`)
      .join('');
    appendFileSync(path, copy);
    bytes += Buffer.byteLength(copy);
    calls += copy.split('"type":"toolCall"').length - 1;
  }
  return calls;
}

function measure(folder: string, megabytes: number): Omit<Load, 'calls'> {
  const path = join(folder, `${megabytes}.jsonl`);
  const calls = writeLog(path, megabytes);
  const flags = ['--import', 'tsx', '--input-type=module', '--eval', LOAD_ONCE, path];
  const loads = Array.from(
    { length: ROUNDS },
    (): Load => JSON.parse(execFileSync(process.execPath, flags).toString()),
  );
  if (loads.some((load) => load.calls !== calls)) throw new Error(`The ${megabytes} MB log did not load whole.`);
  return {
    ms: Math.min(...loads.map(({ ms }) => ms)),
    peakMegabytes: Math.max(...loads.map(({ peakMegabytes }) => peakMegabytes)),
  };
}

export async function run(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-load-'));
  try {
    const small = measure(folder, 10);
    const large = measure(folder, 100);
    return [
      {
        name: 'time to load a 100 MB log, over that for 10 MB',
        value: large.ms / small.ms,
        atMost: 12,
        note: `${Math.round(large.ms)} ms and ${Math.round(small.ms)} ms, best of ${ROUNDS}`,
      },
      { name: 'peak memory in GB while loading 100 MB', value: (large.peakMegabytes * MEGABYTE) / 1e9, atMost: 1 },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
