import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { report } from '../../src/index.js';
import { readLines, runCli, scratch } from '../support/cli.js';
import { startProvider } from '../support/provider.js';
import { copyFixture, findingsOf, lost, pinned, readJson, requestKey, shapeOf, shapeOfFolder } from './observe.js';
import { argumentsOf, hostsAt, KEY, type RunName } from './scenarios.js';

/** A copy of a fixture, and a provider that knows only the requests which the release made to finish it. */
async function open(name: RunName) {
  const pin = pinned(name);
  const cwd = scratch();
  copyFixture('inputs', cwd);
  copyFixture(`runs/${name}`, cwd);
  const provider = await startProvider({
    apiKey: KEY,
    answer: (call) => pin.replies[requestKey(call)] ?? 'The release never asked this.',
  });
  onTestFinished(() => provider.close());
  provider.batches.submitted.push(...pin.batches);

  /** Runs the fixture's own command, and holds the outcome against the release's. */
  async function finish(out?: string, args = [...argumentsOf(name), ...(out ? ['--out', out] : [])]) {
    const folder = join(cwd, out ?? pin.folder);
    const journal = () => readFileSync(join(folder, 'journal.jsonl'), 'utf8');
    const before = journal();
    const { code, stdout, stderr } = await runCli(args, { cwd, env: hostsAt(provider.url) });

    expect(code, stderr).toBe(0);
    expect(provider.calls.map(requestKey).sort()).toEqual(pin.missing.toSorted());
    expect(journal().slice(0, before.length)).toBe(before);
    const summary = JSON.parse(stdout);
    expect(summary.folder).toBe(out ?? pin.folder);
    expect(findingsOf(summary)).toMatchObject(pin.findings);
    expect(lost(pin.files['summary.json'], shapeOf(summary))).toEqual([]);
    expect(lost(pin.files, shapeOfFolder(folder))).toEqual([]);
    expect(findingsOf(await report(folder))).toMatchObject(pin.findings);
    return { summary, added: journal().slice(before.length) };
  }

  return { pin, cwd, provider, finish };
}

describe('a run that the release finished', () => {
  it.each(['finished-sweep', 'certificate'] as const)('makes no call and keeps its findings: %s', async (name) => {
    const { cwd, provider, finish } = await open(name);
    const released = findingsOf(readJson(cwd, 'run', 'summary.json'));
    const { summary, added } = await finish();
    expect([provider.calls.length, added]).toEqual([0, '']);
    expect(findingsOf(summary)).toMatchObject(released);
  });

  it('is reported on as it lies, without its log', async () => {
    const { cwd, pin } = await open('finished-sweep');
    rmSync(join(cwd, 'session.jsonl'));
    const { code, stdout } = await runCli(['report', 'run', '--json'], { cwd });
    expect(code).toBe(0);
    expect(findingsOf(JSON.parse(stdout))).toMatchObject(pin.findings);
    expect(lost(pin.files, shapeOfFolder(join(cwd, 'run')))).toEqual([]);
  });

  it('exports the same profile from its certificate', async () => {
    const { cwd, pin } = await open('certificate');
    const plain = await runCli(['profile', 'run'], { cwd });
    const json = await runCli(['profile', 'run', '--json'], { cwd });
    expect([plain.code, json.code]).toEqual([0, 0]);
    expect(JSON.parse(plain.stdout)).toMatchObject(pin.profile);
    expect(lost(pin.profileJson, shapeOf(JSON.parse(json.stdout)))).toEqual([]);
  });
});

describe('a run that the release left unfinished', () => {
  it.each(['stopped-sweep', 'stopped-certify', 'openai-batch', 'anthropic-batch', 'packet'] as const)(
    'is reported as incomplete: %s',
    async (name) => {
      const { cwd, pin } = await open(name);
      const { protocolHash } = pin.findings;
      expect(await report(join(cwd, pin.folder))).toMatchObject({ status: 'incomplete', protocolHash });
    },
  );

  it('pays only for the missing replies of a sweep', async () => {
    const { provider, finish } = await open('stopped-sweep');
    const { summary } = await finish();
    expect(provider.calls.length).toBeLessThan(summary.calls);
  });

  it('goes on certifying under the old default task and ladder, in its folder under runs/', async () => {
    const { summary } = await (await open('stopped-certify')).finish();
    expect(summary).toMatchObject({ task: 'recall', verdict: 'certified' });
  });

  it('goes on certifying under the old default task and ladder, in the folder named by --out', async () => {
    const { cwd, pin, finish } = await open('stopped-certify');
    renameSync(join(cwd, pin.folder), join(cwd, 'named'));
    const { summary } = await finish('named');
    expect(summary).toMatchObject({ task: 'recall', verdict: 'certified' });
  });

  it.each(['openai-batch', 'anthropic-batch'] as const)('collects without submitting again: %s', async (name) => {
    const { provider, finish } = await open(name);
    await finish();
    expect([provider.calls.length, provider.batches.submitted.length]).toEqual([0, 1]);
  });

  it.each([
    ['stopped-sweep', []],
    ['stopped-certify', []],
    ['openai-batch', []],
    ['anthropic-batch', ['--corpus', 'corpus.yaml']],
  ] as const)('goes on by resume, after its log has grown: %s', async (name, flags) => {
    const { cwd, pin, finish } = await open(name);
    const log = join(cwd, 'session.jsonl');
    const last = readLines(log).at(-1);
    const message = { role: 'user', content: [{ type: 'text', text: 'One more thing.' }] };
    appendFileSync(log, `${JSON.stringify({ ...last, id: 'added', parentId: last.id, message })}\n`);
    await finish(undefined, ['resume', pin.folder, ...flags, '--concurrency', '1', '--live', '--json']);
  });

  it('says which input resume cannot find', async () => {
    const { cwd, pin } = await open('packet');
    const { code, stderr } = await runCli(['resume', pin.folder, '--live'], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining('without its packet folder (--packet)')]);
  });

  it('takes in the answers to its packet', async () => {
    const { cwd, pin, finish } = await open('packet');
    for (const [id, answer] of Object.entries<string>(pin.answers)) {
      writeFileSync(join(cwd, 'packet', id, 'answer.txt'), answer);
    }
    expect((await finish()).summary).toMatchObject({ calls: 2, pending: 0 });
  });
});
