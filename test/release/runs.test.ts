import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { report } from '../../src/index.js';
import { runCli, scratch } from '../support/cli.js';
import { perfectModel } from '../support/model.js';
import { startProvider } from '../support/provider.js';
import {
  copyInputs,
  copyRun,
  findingsOf,
  LATEST,
  lost,
  pinned,
  RELEASES,
  readJson,
  requestKey,
  shapeOf,
} from './observe.js';
import { argumentsOf, hostsAt, KEY, PASSWORD, type RunName } from './scenarios.js';

/** A copy of a fixture, and a provider that replies as it did to the requests which the release made to finish it. */
async function open(release: string, name: RunName) {
  const pin = pinned(name, release);
  const cwd = scratch();
  const provider = await startProvider({
    apiKey: KEY,
    answer: (call) => pin.replies[requestKey(call)] ?? perfectModel(call),
  });
  onTestFinished(() => provider.close());
  provider.batches.submitted.push(...pin.batches);
  copyInputs(cwd);
  copyRun(name, cwd, provider.url, release);
  const cli = (args: string[]) => runCli(args, { cwd, env: hostsAt(provider.url) });
  const folder = join(cwd, pin.folder);

  /** Repeats the fixture's own command, and follows it to `resume` if it names that. */
  async function repeat() {
    const result = await cli(argumentsOf(name));
    const offered = result.code === 2 && /pxrecall (resume .*)/.exec(result.stderr)?.[1];
    if (offered) expect(provider.calls).toEqual([]);
    return offered ? cli([...offered.split(' '), '--concurrency', '1', '--json']) : result;
  }

  /** Holds the outcome of going on against the release's. */
  async function finish(goOn = repeat) {
    const journal = () => readFileSync(join(folder, 'journal.jsonl'), 'utf8');
    const before = journal();
    const { code, stdout, stderr } = await goOn();

    expect(code, stderr).toBe(0);
    expect(provider.calls.map(requestKey).sort()).toEqual(pin.missing.toSorted());
    expect(journal().slice(0, before.length)).toBe(before);
    const summary = JSON.parse(stdout);
    expect(summary.folder).toBe(pin.folder);
    expect(findingsOf(summary)).toMatchObject(pin.findings);
    expect(lost(pin.files['summary.json'], shapeOf(summary))).toEqual([]);
    expect(findingsOf(await report(folder))).toMatchObject(pin.findings);
    return { summary, added: journal().slice(before.length) };
  }

  return { pin, cwd, folder, provider, cli, repeat, finish };
}

describe.each(RELEASES)('a run that %s finished', (release) => {
  it.each(['finished-sweep', 'certificate'] as const)('makes no call and keeps its findings: %s', async (name) => {
    const { folder, provider, finish } = await open(release, name);
    const released = findingsOf(readJson(folder, 'summary.json'));
    const { summary, added } = await finish();
    expect([provider.calls.length, added]).toEqual([0, '']);
    expect(findingsOf(summary)).toMatchObject(released);
  });

  it('is reported on as it lies, without its log', async () => {
    const { cwd, pin, folder, cli } = await open(release, 'finished-sweep');
    rmSync(join(cwd, 'session.jsonl'));
    const { code, stdout } = await cli(['report', 'run', '--json']);
    expect(code).toBe(0);
    expect(findingsOf(JSON.parse(stdout))).toMatchObject(pin.findings);
    expect(readdirSync(folder)).toEqual(expect.arrayContaining(Object.keys(pin.files)));
  });

  it('exports the same profile from its certificate', async () => {
    const { pin, cli } = await open(release, 'certificate');
    const [plain, json] = [await cli(['profile', 'run']), await cli(['profile', 'run', '--json'])];
    expect([plain.code, json.code], plain.stderr).toEqual([0, 0]);
    expect(JSON.parse(plain.stdout)).toMatchObject(pin.profile);
    expect(lost(pin.profileJson, shapeOf(JSON.parse(json.stdout)))).toEqual([]);
  });
});

describe.each(RELEASES)('a run that %s left unfinished', (release) => {
  it.each(['stopped-sweep', 'stopped-certify', 'openai-batch', 'anthropic-batch', 'packet'] as const)(
    'is reported as incomplete: %s',
    async (name) => {
      const { folder, pin } = await open(release, name);
      expect(await report(folder)).toMatchObject({ status: 'incomplete', protocolHash: pin.findings.protocolHash });
    },
  );

  it.each(['stopped-sweep', 'stopped-certify'] as const)('pays only for the missing replies: %s', async (name) => {
    const { provider, finish } = await open(release, name);
    const { summary } = await finish();
    expect(provider.calls.length).toBeLessThan(summary.calls);
  });

  it.each(['openai-batch', 'anthropic-batch'] as const)('collects without submitting again: %s', async (name) => {
    const { provider, finish } = await open(release, name);
    await finish();
    expect([provider.calls.length, provider.batches.submitted.length]).toEqual([0, 1]);
  });

  it.each([
    ['stopped-sweep', ['--transcript', 'session.jsonl']],
    ['stopped-certify', []],
    ['openai-batch', []],
    ['anthropic-batch', ['--corpus', 'corpus.yaml']],
  ] as const)('goes on by resume, after its log has grown: %s', async (name, flags) => {
    const { cwd, pin, cli, finish } = await open(release, name);
    appendFileSync(join(cwd, 'session.jsonl'), `${JSON.stringify({ role: 'user', content: 'One more thing.' })}\n`);
    await finish(() => cli(['resume', pin.folder, ...flags, '--concurrency', '1', '--live', '--json']));
  });

  it('finishes without sending a password that it had not masked', async () => {
    const { pin, provider, repeat } = await open(release, 'password');
    const { code, stdout, stderr } = await repeat();
    expect(code, stderr).toBe(0);
    expect(findingsOf(JSON.parse(stdout))).toMatchObject({ status: 'complete', calls: pin.findings.calls });
    expect(provider.calls).toHaveLength(pin.missing.length);
    const sent = provider.calls.flatMap(({ texts }) => texts).join();
    expect([sent.includes('LOGIN bob'), sent.includes(PASSWORD)]).toEqual([true, false]);
  });

  it('takes in the answers to its packet', async () => {
    const { cwd, pin, finish } = await open(release, 'packet');
    for (const [id, answer] of Object.entries<string>(pin.answers)) {
      writeFileSync(join(cwd, 'packet', id, 'answer.txt'), answer);
    }
    expect((await finish()).summary).toMatchObject({ calls: 2, pending: 0 });
  });
});

it('a focus run goes on with the drawing of numbers that it began with', async () => {
  const { folder, provider, cli, finish } = await open(LATEST, 'focus');
  await finish();
  const pagesSent = () => provider.calls.splice(0).flatMap(({ images }) => images.map((png) => png.toString('hex')));
  const old = pagesSent();
  await cli([...argumentsOf('focus'), '--out', `${folder}-new`]);
  const today = pagesSent();
  expect([old.length, today.length, today.includes(old[0])]).toEqual([1, 2, false]);
});

it('resume says which input a folder with no copy of its options lacks', async () => {
  const { pin, cli } = await open(RELEASES[0], 'packet');
  const { code, stderr } = await cli(['resume', pin.folder, '--live']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('without its packet folder (--packet)')]);
});
