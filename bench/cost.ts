import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MEGABYTE } from '../src/base/files.js';
import { writeClaudeLog } from './claude-log.js';
import type { Row } from './row.js';

const ROUNDS = 3;
const BYTES = { timed: 2e8, weighed: 1e9 };

/** The sizes in bytes that the files of a folder take in turn. */
const LAYOUTS: Readonly<Record<string, readonly number[]>> = {
  'sessions of 0.1 to 20 MB': [3e5, 2e6, 1e5, 8e5, 5e6, 2e5, 1e6, 4e5, 2e7, 6e5],
  'sessions of 100 kB': [1e5],
  'one session': [Infinity],
};

const inRepository = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

const PARSE_LINES = `
  const { readdirSync, readFileSync } = require('node:fs');
  for (const name of readdirSync(process.argv[1])) {
    for (const line of readFileSync(process.argv[1] + '/' + name, 'utf8').split('\\n')) if (line) JSON.parse(line);
  }
`;

interface Use {
  seconds: number;
  megabytes: number;
  stdout: string;
}

/** What a whole process of Node uses, from its start. */
function measure(args: readonly string[]): Use {
  const options = { encoding: 'utf8', maxBuffer: Infinity } as const;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['-r', inRepository('bench/use.cjs'), ...args],
    options,
  );
  if (status !== 0) throw new Error(stderr);
  return { ...JSON.parse(stderr.trimEnd().split('\n').at(-1) ?? ''), stdout };
}

/** Writes logs to a folder, and hands `use` the folder and a way to run `cost` on it that checks the counts. */
function withLogs<Result>(
  sizes: readonly number[],
  total: number,
  use: (folder: string, cost: () => Use) => Result,
): Result {
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-cost-'));
  try {
    let [bytes, requests, rereads] = [0, 0, 0];
    for (let file = 0; bytes < total; file++) {
      const size = Math.min(sizes[file % sizes.length] ?? 0, Math.max(total - bytes, 1e5));
      const written = writeClaudeLog(join(folder, `${file}.jsonl`), file, size);
      [bytes, requests, rereads] = [bytes + written.bytes, requests + written.requests, rereads + written.rereads];
    }
    return use(folder, () => {
      const used = measure([inRepository('dist/cli/main.js'), 'cost', folder, '--json']);
      const found = JSON.parse(used.stdout).total;
      if (found.requests === requests && found.rereads.requests === rereads) return used;
      throw new Error(
        `Of ${requests} requests and ${rereads} rereads, cost found ${found.requests} and ${found.rereads.requests}.`,
      );
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function speedRow(layout: string, sizes: readonly number[]): Row {
  const rounds = withLogs(sizes, BYTES.timed, (folder, cost) =>
    Array.from({ length: ROUNDS }, () => ({ parse: measure(['--eval', PARSE_LINES, folder]), cost: cost() })),
  );
  const best = (which: 'parse' | 'cost'): number => Math.min(...rounds.map((round) => round[which].seconds));
  return {
    name: `CPU time of cost on 200 MB in ${layout}, over that of parsing each line`,
    value: best('cost') / best('parse'),
    atMost: 4,
    note: `${best('cost').toFixed(2)} s and ${best('parse').toFixed(2)} s, best of ${ROUNDS}`,
  };
}

function memoryRow(layout: string, sizes: readonly number[]): Row {
  const { megabytes, seconds } = withLogs(sizes, BYTES.weighed, (_, cost) => cost());
  return {
    name: `peak memory in GB of cost on 1 GB in ${layout}`,
    value: (megabytes * MEGABYTE) / 1e9,
    atMost: 0.4,
    note: `${seconds.toFixed(1)} s of CPU`,
  };
}

export async function run(): Promise<Row[]> {
  // The built command is measured, since compiling the source on the fly would take a share of both limits.
  execFileSync(process.execPath, [inRepository('scripts/build.mjs')]);
  return [speedRow, memoryRow].flatMap((row) => Object.entries(LAYOUTS).map((layout) => row(...layout)));
}
