import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT, startNode } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';
import { lost, pinned, readJson, shapeOf } from './observe.js';
import { SCRIPTS } from './scenarios.js';

type Script = keyof typeof SCRIPTS;

async function run(script: Script, variables = {}, answer = perfectModel) {
  const { cwd, env, provider } = await loopback({ answer });
  const options = { cwd, env: { ...env, ...SCRIPTS[script].env, ...variables } };
  const { code, stderr } = await startNode(join(ROOT, 'eval', script), [], options).ended;
  const runs = join(cwd, 'out', 'runs');
  expect([0, 4], stderr).toContain(code);
  const results = readJson(cwd, 'out', SCRIPTS[script].file);
  return {
    code,
    results,
    calls: provider.calls,
    protocols: readdirSync(runs).map((name) => readJson(runs, name, 'manifest.json').protocol),
    lostFields: lost(pinned('scripts')[script], shapeOf(results)),
  };
}

describe.each([
  ['grok-density/run.mjs', 'GROK_DENSITY', 'grok-4.6'],
  ['opus-density/run.mjs', 'OPUS_DENSITY', 'claude-opus-5'],
] as const)('eval/%s', (script, prefix, model) => {
  it('obeys LIVE, OUT, MODEL, SEED and TIMEOUT_MS, and keeps the fields of its results', async () => {
    // Only the timeout gets the script past the first call.
    const stallingOnce = async (call) => ({ ...(await perfectModel(call)), delayMs: call.index === 0 ? 600_000 : 0 });
    const { code, calls, protocols, lostFields } = await run(
      script,
      { [`${prefix}_TIMEOUT_MS`]: '8000' },
      stallingOnce,
    );
    expect([code, lostFields]).toEqual([0, []]);
    expect(new Set(calls.map((call) => call.model))).toEqual(new Set([model]));
    expect(protocols).toMatchObject([{ seed: 7 }]);
  });

  it('stops at MAX_COST', async () => {
    const { code, calls, results } = await run(script, { [`${prefix}_MAX_COST`]: '0.0001' });
    expect([code, calls.length, results.status]).toEqual([4, 0, 'incomplete']);
  });
});

describe('the other scripts', () => {
  it('keep the fields of the factsheet results', async () => {
    expect(await run('grok-density/factsheet-vs-image.mjs')).toMatchObject({ code: 0, lostFields: [] });
  });

  it('obey TRIALS in the quality suite, and keep the fields of its results', async () => {
    const { code, protocols, lostFields } = await run('grok-density/quality-suite.mjs');
    expect([code, lostFields]).toEqual([0, []]);
    expect(new Set(protocols.map(({ trials }) => trials))).toEqual(new Set([1]));
  });
});
