import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { exitCode } from '../../../src/cli/exit-codes.js';
import { report, sweep } from '../../../src/index.js';
import { merge } from '../../../src/library/report.js';
import { filesOf, fingerprint, outcomesOf, SMALL, shakyModel } from '../../run/runs.js';
import { loopback } from '../../support/loopback.js';

async function sharding() {
  const { live, provider, cwd, out } = await loopback({ answer: shakyModel });
  let count = 0;
  const run = (options) => sweep({ ...live, ...SMALL, out: join(cwd, `part-${++count}`), ...options });
  const joined = async (...parts) =>
    (
      await merge(
        parts.map(({ folder }) => folder),
        out,
        {},
      )
    ).analyses[0].summary;
  return { run, joined, provider, out };
}

it('gives three shards, merged, the outcomes and pages of one run', async () => {
  const { run, joined, provider, out } = await sharding();
  const whole = await run();
  const asked = provider.calls.splice(0).map(fingerprint).sort();
  const shards = [await run({ shard: '3/3' }), await run({ shard: '1/3' }), await run({ shard: '2/3' })];
  const merged = await joined(...shards);
  const judged = ({ arms }) => arms.map(({ rates, savings, verdict }) => ({ rates, savings, verdict }));

  expect(exitCode(shards)).toBe(0);
  expect(provider.calls.map(fingerprint).sort()).toEqual(asked);
  expect(merged).toMatchObject({ status: 'complete', calls: 10, notes: whole.notes });
  expect(outcomesOf(merged)).toEqual(outcomesOf(whole));
  expect(judged(merged)).toEqual(judged(whole));
  expect(filesOf(join(out, 'pages'))).toEqual(filesOf(join(whole.folder, 'pages')));
  expect(await report(out)).toEqual(merged);
});

it('counts an overlapping trial once', async () => {
  const { run, joined } = await sharding();
  const [odd, even, third] = [await run({ shard: '1/2' }), await run({ shard: '2/2' }), await run({ shard: '1/3' })];
  const merged = await joined(odd, third, odd, even);

  expect(merged).toMatchObject({ status: 'complete', calls: 10 });
  expect(merged.spentUsd).toBeCloseTo(odd.spentUsd + even.spentUsd, 9);
  expect(merged.notes.join()).not.toContain('Missing');
});

it('names the shards that are missing or unfinished, and takes them in later', async () => {
  const { run, joined } = await sharding();
  const partial = await joined(await run({ shard: '1/3' }), await run({ shard: '3/3', live: false }));
  expect(partial.notes.join()).toContain('Missing shards: 2/3, 3/3.');
  expect([partial.candidate, exitCode([partial])]).toEqual([null, 4]);
  expect((await report(partial.folder)).notes).toEqual(partial.notes);

  expect((await joined(await run({ shard: '2/3' }))).notes.join()).toContain('Missing shards: 3/3.');
  expect(await joined(await run({ shard: '3/3' }))).toMatchObject({ status: 'complete', calls: 10 });
});

it('lets the sweep finish a merge that lacks a shard', async () => {
  const { run, joined, provider, out } = await sharding();
  await joined(await run({ shard: '1/2' }));
  expect((await run({ out })).status).toBe('complete');
  expect(provider.calls).toHaveLength(10);
});

it('refuses different protocols, and writes nothing', async () => {
  const { run, joined, out } = await sharding();
  const shards = [await run({ shard: '1/5' }), await run({ shard: '2/5', seed: 2 })];
  await expect(joined(...shards)).rejects.toThrow('different protocols');
  const manifest = join(shards[0].folder, 'manifest.json');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), formatVersion: 1 }));
  await expect(joined(...shards)).rejects.toThrow('Merge the shards of one release');
  expect(existsSync(out)).toBe(false);
});

it('refuses a shard that waits for a batch, and two shards in one folder', async () => {
  const { run, joined, provider } = await sharding();
  provider.batches.hold = true;
  const options = { model: 'claude-opus-5', batch: true, wait: false };
  const pending = await run({ ...options, shard: '1/5' });

  await expect(joined(pending)).rejects.toThrow('still waiting');
  await expect(run({ ...options, shard: '2/5', out: pending.folder })).rejects.toThrow('does not hold this shard');
});
