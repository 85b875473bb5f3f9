import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, vi } from 'vitest';
import { runScript } from '../../eval/lib/scripts.js';
import { ROOT, startNode } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { misreadingModel } from '../support/misreading-model.js';
import { perfectModel } from '../support/model.js';

const session = join(
  ROOT,
  'fixtures',
  readdirSync(join(ROOT, 'fixtures')).find((name) => name.startsWith('battery-session')),
);
const PERFECT = { exactCorrect: 4, exactTotal: 4, confab: 0, abstain: 1, refused: 0, gistOk: true, guardOk: true };

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));

async function resultsOf(name, folder, variables) {
  for (const [variable, value] of Object.entries(variables)) vi.stubEnv(variable, value);
  return read((await runScript(name, { folder, session }, {})).path);
}

describe('the Grok density script', () => {
  it('runs dry without loading an SDK or OCR, and live to a scored file', async () => {
    const { cwd, env, provider } = await loopback({ answer: misreadingModel({ '5x8': 1 }) });
    const script = join(ROOT, 'eval/grok-density/run.mjs');
    const guard = `export const resolve = (name, context, next) => {
      if (/^(openai|@anthropic-ai|@typesafe-ai|tesseract|undici)/.test(name)) throw new Error('loaded ' + name);
      return next(name, context);
    };`;
    writeFileSync(join(cwd, 'hooks.mjs'), guard);
    writeFileSync(
      join(cwd, 'guard.mjs'),
      "import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);",
    );
    const guarded = { NODE_OPTIONS: `--import ${pathToFileURL(join(cwd, 'guard.mjs'))}` };

    const dry = await startNode(script, [], { cwd, env: { ...env, ...guarded, GROK_DENSITY_OUT: cwd } }).ended;
    expect([dry.code, provider.calls.length]).toEqual([0, 0]);
    expect(dry.stdout).toMatch(/5x8 +\d+% predicted +1 +\d+[\s\S]*7x10[\s\S]*9x12/);
    expect(read(join(cwd, 'results.json'))).toMatchObject({
      live: false,
      status: 'planned',
      control: null,
      variants: [{ model: null, cols: 152 }, { cols: 108 }, { cols: 84 }],
    });

    const live = await startNode(script, [], { cwd, env: { ...env, GROK_DENSITY_OUT: cwd, GROK_DENSITY_LIVE: 'true' } })
      .ended;
    const results = read(join(cwd, 'results.json'));
    expect([live.code, provider.calls.length]).toEqual([0, 24]);
    expect(results).toMatchObject({
      model: 'grok-4.5',
      live: true,
      status: 'complete',
      control: PERFECT,
      candidate: '7x10',
    });
    const [dense, clear] = results.variants;
    expect(dense).toMatchObject({ variant: '5x8', pass: false, model: { exactCorrect: 3, confab: 1 } });
    expect(dense.model.answers.map(({ id }) => id)).toEqual(['hex', 'camel', 'path', 'port', 'gist', 'guard']);
    expect(dense.model.answers[0]).toMatchObject({ kind: 'exact', ok: false, confab: true, status: 'completed' });
    expect(clear).toMatchObject({
      pass: true,
      model: PERFECT,
      savingsPct: Math.round(100 * (1 - clear.imageTokens / results.textTokens)),
    });
  });

  it('never lets a dry, failed or unfinished run replace paid results, and keeps earlier ones', async () => {
    const { cwd, env } = await loopback();
    const run = (variables) =>
      resultsOf('grokDensity', cwd, { ...env, GROK_DENSITY_LIVE: '1', GROK_DENSITY_MAX_COST: '', ...variables });
    const paid = await run({});
    expect(await run({ GROK_DENSITY_LIVE: '' })).toEqual(paid);
    expect(await run({ GROK_DENSITY_SEED: '2', GROK_DENSITY_MAX_COST: '0.11' })).toEqual(paid);
    await expect(run({ OPENAI_API_KEY: 'another-key-0123456789' })).rejects.toThrow(/OPENAI_API_KEY/);
    expect(read(join(cwd, 'results.json'))).toEqual(paid);

    expect((await run({})).control.answers).not.toEqual(paid.control.answers);
    const earlier = readdirSync(join(cwd, 'runs')).filter((name) => name.startsWith('earlier'));
    expect(earlier.map((name) => read(join(cwd, 'runs', name)))).toEqual([paid]);
  });
});

describe('the other entry scripts', () => {
  it('neither pass nor fail a row whose pages were lost', async () => {
    const { cwd } = await loopback({ answer: (call) => perfectModel({ ...call, images: [] }) });
    const { rows, notes } = await resultsOf('factsheetVsImage', cwd, { GROK_DENSITY_LIVE: '1' });
    expect(rows[0]).toMatchObject({ pass: null, billedSavingsPct: null, delivery: ['pagesNotDelivered'] });
    expect(notes[0]).toContain('Pages not delivered');
  });

  it('end the factsheet rows with 9x12 plus factsheet, and charge for the sheet', async () => {
    const { cwd } = await loopback();
    const { rows, control } = await resultsOf('factsheetVsImage', cwd, { GROK_DENSITY_LIVE: '1' });
    expect(control).toMatchObject(PERFECT);
    expect(
      rows.map(({ withFactsheet, style }) => [withFactsheet, style.cellWBonus, style.grid, style.colorCycle]),
    ).toEqual([
      [false, 0, false, false],
      [true, 0, false, false],
      [true, 0, true, false],
      [true, 0, false, true],
      [false, 4, false, false],
      [true, 4, false, false],
    ]);
    expect(rows[1].savingsPct).toBeLessThan(rows[0].savingsPct);
    const onSheet = rows[1].answers.slice(0, 4).filter(({ expected }) => rows[1].factSheet.includes(expected));
    expect(onSheet.length / 4).toBe(rows[1].sheetCoverage);
    for (const row of rows) expect(row).toMatchObject({ exactCorrect: 4, pass: row.savingsPct > 0 });
  });

  it('ask both Claude models over Messages', async () => {
    const { cwd, provider } = await loopback();
    expect((await resultsOf('opusDensity', cwd, {})).variants[0].models).toEqual({});
    const { variants, candidate } = await resultsOf('opusDensity', cwd, { OPUS_DENSITY_LIVE: '1' });
    expect(new Set(provider.calls.map(({ api }) => api))).toEqual(new Set(['messages']));
    expect(variants[0]).toMatchObject({
      dims: [expect.stringMatching(/^1568x/)],
      models: { 'claude-opus-4-8': PERFECT, 'claude-fable-5': { refusalCat: null } },
    });
    expect(candidate).toBe('5x8');
  });

  it('run the quality suite, dry and live', async () => {
    const { cwd } = await loopback();
    const statuses = (results) => Object.entries(results).map(([task, { status }]) => [task, status]);
    const tasks = ['ids', 'arithmetic', 'gist', 'state'];
    expect(statuses(await resultsOf('qualitySuite', cwd, { GROK_DENSITY_TRIALS: '2' }))).toEqual(
      tasks.map((task) => [task, 'planned']),
    );
    const live = await resultsOf('qualitySuite', cwd, { GROK_DENSITY_LIVE: '1' });
    expect(tasks.map((task) => live[task].arms.map(({ rates }) => rates.correct.rate))).toEqual(
      tasks.map(() => [1, 1, 1, 1]),
    );
  });
});
