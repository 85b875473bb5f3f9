import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { certify, sweep } from '../../src/index.js';
import { ROOT, runCli, scratch } from '../support/cli.js';
import { copyInputs, keysOfSchema, pinned, readJson } from './observe.js';

const { protocolKeys } = pinned('package');

// Every run here is dry, so nothing connects to it.
const baseUrl = 'http://127.0.0.1:8000/v1';
const price = { input: 1, output: 2, cacheRead: 0.1, cacheWrite: 1.25 };
const limits = { correct: 0.9, valid: 0.9, p95Ms: 1000 };
const inTurn = <T>(index: number, ...values: T[]) => values[index % values.length];

const MODELS = [
  { rule: 'patch', multiplier: 1.2, maxSide: 2048, maxPatches: 1536 },
  { rule: 'tile', base: 85, perTile: 170 },
  { rule: 'anthropic', tier: 'standard' },
  { rule: 'anthropic', tier: 'high-res' },
  { rule: 'xai' },
  { rule: 'gemini-2' },
  { rule: 'gemini-3', budget: 560 },
  { rule: 'qwen', cell: 32 },
  { rule: 'flat', tokens: 100 },
].map((billing, index) => ({
  id: `own-${index}`,
  billing,
  client: inTurn(index, 'responses', 'messages', 'chat'),
  baseUrl,
  keyVariable: 'OWN_API_KEY',
  detail: 'high',
  page: { width: 512, height: 512 },
  maxImages: 10,
  tokenizer: inTurn(index, 'o200k', 'other'),
  cache: inTurn(index, 'automatic', 'explicit', 'none'),
  capsReasoning: true,
  capField: inTurn(index, 'max_tokens', 'max_completion_tokens'),
  price,
}));

const SMALL = { task: 'gist', chars: 2000, trials: 1, arms: ['text'], out: 'run' };

const SWEEPS: Record<string, object> = {
  ...Object.fromEntries(
    MODELS.map((model) => [Object.values(model.billing).join(' '), { model, summariser: model, arms: ['summary'] }]),
  ),
  settings: {
    $schema: './protocol.schema.json',
    client: 'chat',
    baseUrl,
    task: { name: 'gist', ask: 'together' },
    transcript: 'session.jsonl',
    scope: 'all',
    chars: 'all',
    seed: 2,
    page: '600x800',
    pageChars: 9000,
    fonts: {
      own: {
        file: join(ROOT, 'node_modules/@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.woff2'),
        size: 11,
      },
    },
    arms: ['own+factsheet', 'tail', 'prune-0.5'],
    factsheetTokens: 100,
    tailTokens: 100,
    scorer: { model: 'jev-latest', price },
    effort: 'low',
    maxOutputTokens: 1000,
    price,
    gate: { go: limits, pilot: limits },
    gateway: { stream: true, omitOutputCap: true, ignoreUsage: true, anthropicVersion: '2023-06-01' },
    allowPxpipe: true,
    concurrency: 2,
    timeout: 30,
    retry: { attempts: 2, firstWaitMs: 10 },
    maxCost: 1,
  },
  corpus: { task: { name: 'select', corpus: 'corpus.yaml', ask: 'separately' } },
  program: { command: ['reader', '{pages}'], transcript: ['session.jsonl'], scope: 'live' },
  packet: { packet: 'packet', scope: 'replaced' },
};

const CERTIFY = {
  arms: ['5x8+reflow'],
  target: 'pxpipe',
  certify: { recall: 0.6, confabulation: 0.4, invention: 0.4, alpha: 0.1, trialsPerArm: 50, totalTrials: 100 },
};

function written(fields: object) {
  const cwd = scratch();
  copyInputs(cwd);
  const protocol = join(cwd, 'protocol.json');
  writeFileSync(protocol, JSON.stringify({ ...SMALL, ...fields }));
  return { cwd, protocol };
}

const missingFrom = (keys: string[]) => protocolKeys.filter((key: string) => !keys.includes(key));

describe("the keys and values of the release's protocol", () => {
  it('are all in the schema', () => {
    expect(missingFrom(keysOfSchema(readJson(ROOT, 'protocol.schema.json')))).toEqual([]);
  });

  it.each(Object.keys(SWEEPS))('are accepted in a sweep: %s', async (name) => {
    expect(await sweep({ protocol: written(SWEEPS[name]).protocol })).toMatchObject({ status: 'planned' });
  });

  it('are accepted in certify', async () => {
    const summary = await certify({ protocol: written(CERTIFY).protocol });
    expect(summary).toMatchObject({ status: 'planned', certification: { limits: CERTIFY.certify } });
  });

  it('are accepted for several models', async () => {
    const { cwd, protocol } = written({ models: MODELS });
    const { code, stdout } = await runCli(['sweep', protocol, '--json'], { cwd });
    expect(code).toBe(0);
    expect(JSON.parse(stdout).runs.map(({ model }) => model)).toEqual(MODELS.map(({ id }) => id));
  });
});
