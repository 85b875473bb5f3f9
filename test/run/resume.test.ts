import { existsSync, readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { hashJson } from '../../src/base/hash.js';
import { report, sweep } from '../../src/index.js';
import { loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';
import { answersIn, filesOf, latch, never, rightAnswers, SMALL, watcher } from './runs.js';

const TINY = { ...SMALL, trials: 2 };

it('has every expected answer on disk before the first call', async () => {
  let cases = '';
  const { live, out } = await loopback({
    answer(call) {
      cases ||= readFileSync(join(out, 'cases.jsonl'), 'utf8');
      return perfectModel(call);
    },
  });
  await sweep({ ...live, ...SMALL, concurrency: 1 });
  expect(cases.trim().split('\n')).toHaveLength(5);
});

it('makes no call for a finished run, changes no file, and says how to start afresh', async () => {
  const { live, provider, out } = await loopback();
  const first = await sweep({ ...live, ...TINY });
  const files = filesOf(out);
  const { onEvent, said } = watcher();

  expect(await sweep({ ...live, ...TINY, onEvent })).toEqual(first);
  expect(provider.calls).toHaveLength(4);
  expect(filesOf(out)).toEqual(files);
  expect(Object.keys(files).filter((name) => name.startsWith('.'))).toEqual([]);
  expect(said('notice')).toMatch(/already finished.*--seed or --out/);
});

it.each([
  ['journal.jsonl', 40, 1],
  ['journal.jsonl', 1, 0],
  ['trials.jsonl', 40, 0],
  ['cases.jsonl', 40, 0],
])('pays only for what is missing when %s has lost its last %i bytes', async (name, lost, repeats) => {
  const { live, provider, out } = await loopback();
  await sweep({ ...live, ...TINY });
  truncateSync(join(out, name), readFileSync(join(out, name)).length - lost);

  expect(rightAnswers(await sweep({ ...live, ...TINY }))).toEqual([56, 56]);
  expect(rightAnswers(await sweep({ ...live, ...TINY }))).toEqual([56, 56]);
  expect(provider.calls).toHaveLength(4 + repeats);
});

it.each([
  ['zeros from a power cut', (text) => text + '\0'.repeat(300)],
  ['a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('goes on from a journal with %s', async (_how, save) => {
  const { live, provider, out } = await loopback();
  await sweep({ ...live, ...TINY });
  const path = join(out, 'journal.jsonl');
  writeFileSync(path, save(readFileSync(path, 'utf8').replace(/.*\n$/, '')));

  await sweep({ ...live, ...TINY });
  expect(rightAnswers(await report(out))).toEqual([56, 56]);
  expect(provider.calls).toHaveLength(5);
});

it('pays nothing again for a journal that was saved as UTF-16, and says how to mend it', async () => {
  const { live, provider, out } = await loopback();
  await sweep({ ...live, ...TINY });
  const path = join(out, 'journal.jsonl');
  writeFileSync(path, `\uFEFF${readFileSync(path, 'utf8')}`, 'utf16le');

  await expect(sweep({ ...live, ...TINY })).rejects.toThrow('journal.jsonl is not in UTF-8');
  expect(provider.calls).toHaveLength(4);
});

it("does not take a built-in task with an `ask` for the user's own code", async () => {
  const { live, provider } = await loopback();
  const options = { ...live, ...TINY, task: { name: 'recall', ask: 'together' } };
  await sweep(options);
  expect((await sweep(options)).status).toBe('complete');
  expect(provider.calls).toHaveLength(4);
});

it('refuses a changed protocol, names the change, and touches nothing', async () => {
  const { live, provider, out } = await loopback();
  await sweep({ ...live, ...TINY });
  const files = filesOf(out);

  await expect(sweep({ ...live, ...TINY, seed: 2 })).rejects.toThrow(/different protocol \(changed: seed\)/);
  expect(filesOf(out)).toEqual(files);
  await sweep({ ...live, ...TINY, concurrency: 9, timeout: 30, maxCost: 3 });
  expect(provider.calls).toHaveLength(4);
});

it.each([
  ['its protocol', (manifest) => ({ ...manifest, protocol: { ...manifest.protocol, seed: 2 } }), {}],
  [
    'its protocol and the hash to match',
    (manifest) => {
      const protocol = { ...manifest.protocol, seed: 2 };
      return { ...manifest, protocol, protocolHash: hashJson(protocol) };
    },
    { seed: 2 },
  ],
  ['its mark of a live run', (manifest) => ({ ...manifest, live: false }), { live: false }],
])('refuses a manifest in which %s was edited', async (_what, edit, options) => {
  const { live, out } = await loopback();
  await sweep({ ...live, ...TINY });
  const path = join(out, 'manifest.json');
  writeFileSync(path, JSON.stringify(edit(JSON.parse(readFileSync(path, 'utf8')))));
  const files = filesOf(out);

  await expect(sweep({ ...live, ...TINY, ...options })).rejects.toThrow('was edited');
  await expect(report(out)).rejects.toThrow('was edited');
  expect(filesOf(out)).toEqual(files);
});

it.each([
  ['transcript', (record) => ({ ...record, transcriptHash: 'another' })],
  ['expected answers', (record) => ({ ...record, probes: record.probes.map((one) => ({ ...one, expected: '1' })) })],
])('does not go on with a case whose seed no longer gives the %s on disk', async (_what, edit) => {
  const { live, provider, out } = await loopback();
  await sweep({ ...live, ...SMALL, trials: 1, maxCost: 0 });
  const path = join(out, 'cases.jsonl');
  writeFileSync(path, `${JSON.stringify(edit(JSON.parse(readFileSync(path, 'utf8'))))}\n`);

  await expect(sweep({ ...live, ...SMALL, trials: 1 })).rejects.toThrow('not the one that its seed gives now');
  expect(provider.calls).toHaveLength(0);
});

it('refuses a second run on a folder that is in use', async () => {
  const [asked, go] = [latch(), latch()];
  const { live, provider } = await loopback({
    async answer(call) {
      asked.open();
      await go.opened;
      return perfectModel(call);
    },
  });
  const first = sweep({ ...live, ...TINY });
  await asked.opened;

  await expect(sweep({ ...live, ...TINY })).rejects.toThrow(`in use by process ${process.pid}`);
  go.open();
  expect((await first).status).toBe('complete');
  expect(provider.calls).toHaveLength(4);
});

it("respects another machine's lock until it has gone silent", async () => {
  const { live, out } = await loopback();
  await sweep({ ...live, ...TINY, live: false });
  const lock = join(out, '.lock-00000000-1-0-00');
  writeFileSync(lock, '');

  await expect(sweep({ ...live, ...TINY })).rejects.toThrow(/on another machine.*delete/);
  utimesSync(lock, 0, 0);
  expect((await sweep({ ...live, ...TINY })).status).toBe('complete');
  expect(existsSync(lock)).toBe(false);
});

it('never lets a dry run replace paid results', async () => {
  const { live, out, provider } = await loopback();
  await sweep({ ...live, ...TINY, live: false });
  expect(provider.calls).toHaveLength(0);
  await sweep({ ...live, ...TINY });
  const files = filesOf(out);

  expect((await sweep({ ...live, ...TINY, live: false })).status).toBe('planned');
  expect(filesOf(out)).toEqual(files);
});

it('keeps out of a folder that holds results but no manifest', async () => {
  const { live, cwd } = await loopback();
  writeFileSync(join(cwd, 'summary.json'), 'mine');
  await expect(sweep({ ...live, ...TINY, out: cwd })).rejects.toThrow('not safe to write there');
  expect(readdirSync(cwd)).toEqual(['summary.json']);
});

it('saves the reply in flight when it is interrupted, and warns when it goes on at another host', async () => {
  const stop = new AbortController();
  const first = await loopback({
    answer(call) {
      if (call.index === 1) stop.abort();
      return perfectModel(call);
    },
  });
  const options = { ...first.live, ...TINY, concurrency: 1 };
  expect(await sweep({ ...options, signal: stop.signal })).toMatchObject({ status: 'incomplete', calls: 2 });
  const second = await loopback();
  const { onEvent, said } = watcher();
  const summary = await sweep({ ...options, onEvent });

  expect(said('warning')).toContain(`began on ${first.provider.url}/v1 and goes on at ${second.provider.url}/v1`);
  expect(summary.notes.join()).toContain('more than one host');
  expect(second.provider.calls).toHaveLength(2);
});

it('forgets a host that never took a call', async () => {
  const options = { ...(await loopback({ apiKey: 'another' })).live, ...TINY };
  await expect(sweep(options)).rejects.toThrow('key was refused');
  await loopback();
  const { onEvent, said } = watcher();

  expect((await sweep({ ...options, onEvent })).notes.join()).not.toContain('host');
  expect(said('warning')).toBe('');
});

it('does not take an abandoned call for a timeout', async () => {
  const abandon = new AbortController();
  const { live, out } = await loopback({
    answer(call) {
      if (call.index === 0) return perfectModel(call);
      abandon.abort();
      return never();
    },
  });
  await sweep({ ...live, ...TINY, abandon: abandon.signal });

  expect(answersIn(out)).toHaveLength(1);
  expect(filesOf(out)['journal.jsonl']).not.toContain('failed');
});
