import { type ChildProcess, fork } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { METHODS } from '../src/methods/methods.js';
import type { Row } from './row.js';

const CONCURRENCY = 32;
const LATENCY_MS = 500;
const SHORT_LATENCY_MS = 5;

const SMALL_CASES = { task: { name: 'battery', ask: 'together' }, chars: 2_000 };
// The default task asks 28 probes in a call, each of which is graded and gets a row in the reports.
const DENSE_CASES = { task: 'recall', chars: 2_000 };

interface Measured {
  status: string;
  calls: number;
  ms: number;
  cpuMs: number;
  peakMegabytes: number;
}

function firstMessage<T>(child: ChildProcess): Promise<T> {
  return new Promise((resolve, reject) => {
    child.once('message', (message) => resolve(message as T));
    child.once('close', (code) => reject(new Error(`A process of the benchmark ended with ${code}.`)));
  });
}

/** A sweep of the default arms, with all their pages and reports. */
async function measure(
  cases: object,
  calls: number,
  latencyMs: number,
  pages: 'read' | 'miss' = 'read',
): Promise<Measured> {
  const out = mkdtempSync(join(tmpdir(), 'pxrecall-calls-'));
  const provider = fork(new URL('./calls-provider.ts', import.meta.url), [String(latencyMs), pages]);
  try {
    const baseUrl = `${await firstMessage<string>(provider)}/v1`;
    const trials = calls / (METHODS.sweep.defaults({}).arms ?? []).length;
    const options = { ...cases, live: true, baseUrl, out, trials, concurrency: CONCURRENCY, maxCost: 1e6 };
    const env = { ...process.env, OPENAI_API_KEY: 'dummy', no_proxy: '127.0.0.1' };
    const sweep = fork(new URL('./calls-sweep.ts', import.meta.url), [JSON.stringify(options)], { env });
    const measured = await firstMessage<Measured>(sweep);
    if (measured.status !== 'complete' || measured.calls !== calls) throw new Error('The sweep did not finish.');
    return measured;
  } finally {
    provider.kill();
    rmSync(out, { recursive: true });
  }
}

async function wallTime(cases: object, pages?: 'miss'): Promise<Omit<Row, 'name'>> {
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  const idealMs = (1_000 / CONCURRENCY) * LATENCY_MS;
  const { ms, cpuMs } = await measure(cases, 1_000, LATENCY_MS, pages);
  return { value: ms / idealMs, note: `${seconds(ms)} against ${seconds(idealMs)}; ${seconds(cpuMs)} of CPU` };
}

async function peakMemory(cases: object): Promise<Omit<Row, 'name'>> {
  const { peakMegabytes: few } = await measure(cases, 1_000, SHORT_LATENCY_MS);
  const { peakMegabytes: many } = await measure(cases, 10_000, SHORT_LATENCY_MS);
  return { value: many / few, note: `${Math.round(many)} MB and ${Math.round(few)} MB` };
}

export async function run(): Promise<Row[]> {
  return [
    {
      name: `wall time of 1,000 battery calls at ${LATENCY_MS} ms and concurrency ${CONCURRENCY}, over the ideal`,
      ...(await wallTime(SMALL_CASES)),
      atMost: 1.25,
    },
    { name: 'the same with 28 probes a call', ...(await wallTime(DENSE_CASES)) },
    { name: 'the same with 28 probes a call and every page missed', ...(await wallTime(DENSE_CASES, 'miss')) },
    { name: 'peak memory at 10,000 battery calls, over that at 1,000', ...(await peakMemory(SMALL_CASES)), atMost: 2 },
    { name: 'the same with 28 probes a call', ...(await peakMemory(DENSE_CASES)), atMost: 2 },
  ];
}
