import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sweep } from '../../src/index.js';
import { readRun } from '../../src/journal/read.js';
import { findAnswer, findWhole } from '../../src/run/answers.js';
import { ROOT, scratch } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { watcher } from './runs.js';

const QUESTIONS = {
  task: { name: 'questions', corpus: join(ROOT, 'fixtures/questions.csv') },
  transcript: [join(ROOT, 'fixtures/logs/pi-session.jsonl')],
  trials: 1,
};
const probesIn = (folder) => [...readRun(folder).cases.values()].flatMap(({ probes }) => probes);

test.each([
  ['60', ['for 60 s', '(60)', 'LEASE=60.', '60s', '60ms', String.raw`a\n60`, '50,60,70', '等待60秒', 'HOOK-60'], 1],
  ['60', ['6075f7274', 'a60', '1.60', '60.5', '60,000', '12-60', 'RETRY_60', '60f', 'a60s'], 0],
  ['6.21.3', ['v6.21.3', 'undici@6.21.3.'], 1],
  ['6.21.3', ['16.21.3', '6.21.30', '6.21.3.1', '6x21x3'], 0],
  ['555da08e66cc', ['PX8728210976,555da08e66cc', '2024-555da08e66cc'], 1],
  ['--force', ['git push--force'], 1],
  ['getUser', ['getUserId', 'GETUSER'], 0],
])('%s stands whole in %j %i times', (value, texts, times) => {
  expect(texts.filter((text) => [...findWhole(text, value)].length !== times)).toEqual([]);
});

test('the cue chooses among the places of a value, and without it the first does', () => {
  const text = 'At 6075f7274 we had 60 rows.\nA worker leases\n  for "60" seconds.';
  const probe = { kind: 'exact', expected: '60' };
  expect(findAnswer({ ...probe, cue: 'a worker leases for' }, text).start).toBe(text.lastIndexOf('60'));
  expect(findAnswer({ ...probe, cue: 'other words' }, text).start).toBe(text.indexOf('60 rows'));
});

test('an accepted answer, or a gist answer in another case, is found too', () => {
  expect(findAnswer({ kind: 'exact', expected: '1500', accept: ['1,500'] }, 'It is 1,500.').start).toBe(6);
  expect(findAnswer({ kind: 'gist', expected: 'postgres' }, 'Use Postgres.').start).toBe(4);
});

test('a count of changes has no place, and the values of a setting have', async () => {
  const out = scratch();
  await sweep({ task: 'state', trials: 3, chars: 4000, arms: ['text'], out, excerpts: false });
  const placed = probesIn(out).map(({ kind, place }) => `${kind} ${place !== undefined}`);
  expect(new Set(placed)).toEqual(new Set(['exact true', 'gist false', 'guard false']));
});

test('a question is placed by its cue, and a folder that placed it elsewhere goes on', async () => {
  const { live, out, provider } = await loopback();
  const options = { ...live, ...QUESTIONS, arms: ['text'], excerpts: false };
  await sweep({ ...options, maxCost: 0.000001 });
  const { place } = probesIn(out).find(({ id }) => id === 'lease');
  expect(place).toEqual({ role: 'assistant', depth: 0.2175, offset: 29 });

  const file = join(out, 'cases.jsonl');
  const elsewhere = JSON.stringify({ role: 'toolResult', depth: 0.01, offset: 3 });
  writeFileSync(file, readFileSync(file, 'utf8').replace(JSON.stringify(place), elsewhere));
  expect(provider.calls).toHaveLength(0);
  expect((await sweep(options)).status).toBe('complete');
});

function askAbout(log, rows) {
  const folder = scratch();
  const [corpus, transcript] = [join(folder, 'questions.csv'), join(folder, 'log.md')];
  writeFileSync(corpus, ['id,question,answer,cue', ...rows].join('\n'));
  writeFileSync(transcript, log);
  return { task: { name: 'questions', corpus }, transcript: [transcript], trials: 1 };
}

test('a short number survives only after its cue, and is not on a factsheet inside a hash', async () => {
  const rest = 'The build is 9f3a47c21be40, of 47 files.';
  const options = askAbout(`The budget is 47. ${rest}`, ['a,What is the budget?,47,The budget is']);
  const cut = { name: 'cut', pack: async () => ({ parts: [{ type: 'text', text: rest }], text: rest }) };
  const { arms } = await sweep({ ...options, arms: [cut, '5x8+factsheet'], out: scratch(), excerpts: false });
  expect(arms.find(({ arm }) => arm === 'cut').survival).toBe(0);
  expect(arms.at(-1)).toMatchObject({ survival: 1, factsheet: { entries: 1, coverage: 0 } });
});

test.each([true, false])(
  'an answer that is masked or absent is named before a call (excerpts: %s)',
  async (excerpts) => {
    const secret = `Tr0ub${'4dor'.repeat(3)}`;
    const options = askAbout(`DB_PASSWORD=${secret}\nThe port is 8471, at 6075f7274.`, [
      `masked,Which password is set?,${secret},`,
      'absent,How long is the lease?,60,',
      'port,Which port is it?,8471,',
      'guard,Who is on call?,NOT STATED,',
    ]);
    const { onEvent, said } = watcher();
    const { live, out } = await loopback({ answer: () => JSON.stringify({ port: said('warning') ? '8471' : '' }) });
    const { arms, notes } = await sweep({ ...live, ...options, arms: ['text'], onEvent, excerpts });
    expect(arms[0].outcomes.correct).toBe(1);
    expect(arms[0].survival).toBeCloseTo(1 / 3);
    const named = excerpts
      ? 'masked ("Which password is set?"), absent ("How long is the lease?"):'
      : 'masked, absent:';
    expect(said('warning')).toContain(named);
    expect(said('warning') + notes).not.toContain(secret);
    expect(readFileSync(join(out, 'report.md'), 'utf8').replaceAll('\\', '')).toContain(named);
    const shared = ['report.md', 'report.html', 'probes.csv', 'summary.json'];
    const quoting = shared.filter((name) => readFileSync(join(out, name), 'utf8').includes('How long is the lease'));
    expect(quoting).toEqual(excerpts ? shared : []);
  },
);
