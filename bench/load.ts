import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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
  const { counts, refusal } = await loadTranscript(process.argv[1]).catch(({ message }) => ({ refusal: message }));
  const ms = performance.now() - start;
  console.log(JSON.stringify({ ms, peakMegabytes: peakMegabytes(), calls: counts?.toolCall, refusal }));
`;

interface Load {
  ms: number;
  peakMegabytes: number;
  calls?: number;
  refusal?: string;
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

/** The best time and the worst memory of loads that each end as they should. */
function measure(path: string, isRight: (load: Load) => boolean): Load {
  const flags = ['--import', 'tsx', '--input-type=module', '--eval', LOAD_ONCE, path];
  const loads = Array.from(
    { length: ROUNDS },
    (): Load => JSON.parse(execFileSync(process.execPath, flags).toString()),
  );
  if (!loads.every(isRight)) throw new Error(`${path} gave ${JSON.stringify(loads[0])}.`);
  return {
    ms: Math.min(...loads.map(({ ms }) => ms)),
    peakMegabytes: Math.max(...loads.map(({ peakMegabytes }) => peakMegabytes)),
  };
}

function measureLog(folder: string, megabytes: number): Load {
  const path = join(folder, `${megabytes}.jsonl`);
  const calls = writeLog(path, megabytes);
  return measure(path, (load) => load.calls === calls);
}

function measureRefusal(folder: string): Load {
  const path = join(folder, 'values.jsonl');
  writeFileSync(path, '{}\n'.repeat(31_000_000));
  return measure(path, ({ refusal = '' }) => refusal.includes('more JSON values'));
}

export async function run(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-load-'));
  try {
    const small = measureLog(folder, 10);
    const large = measureLog(folder, 100);
    const refusal = measureRefusal(folder);
    return [
      {
        name: 'time to load a 100 MB log, over that for 10 MB',
        value: large.ms / small.ms,
        atMost: 12,
        note: `${Math.round(large.ms)} ms and ${Math.round(small.ms)} ms, best of ${ROUNDS}`,
      },
      { name: 'peak memory in GB while loading 100 MB', value: (large.peakMegabytes * MEGABYTE) / 1e9, atMost: 1 },
      {
        name: 'time to refuse 31 million JSON values, over that to load 100 MB',
        value: refusal.ms / large.ms,
        atMost: 0.5,
        note: `${Math.round(refusal.ms)} ms, and ${Math.round(refusal.peakMegabytes)} MB of memory`,
      },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
