import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { percent } from '../../src/base/display.js';
import { exitCode } from '../../src/cli/exit-codes.js';
import { certify, recheck, report, resume, sweep } from '../../src/index.js';
import { fakePageModel, fakeProxy } from '../arms/proxy/fixture.js';
import { copyRun } from '../release/observe.js';
import {
  casesIn,
  certified,
  changingModel,
  LOOSE,
  misreadHashes,
  onPages,
  rechecksIn,
} from '../support/changing-model.js';
import { runCli } from '../support/cli.js';
import { armOf } from '../support/loopback.js';
import { billedInput } from '../support/model.js';
import { profile } from '../support/profile.js';

const LIVE = { live: true };
const LOG = 'Some words of a log, enough to fill a page or two.\n'.repeat(300);
const codes = ({ noteCodes }) => noteCodes.map(({ code }) => code);
const declineAll = (reply) => ({ ...reply, text: reply.text.replace(/:"[^"]*"/g, ':"NOT STATED"') });

describe('recheck', () => {
  it('blames the setup when pages are dropped on the way', async () => {
    const { out, model } = await certified();
    model.change = onPages((reply, call) => ({
      ...declineAll(reply),
      usage: { input: billedInput({ ...call, images: [] }), output: 10 },
    }));
    const summary = await recheck(out, LIVE);
    expect(summary).toMatchObject({ verdict: 'undecided', recheck: { obstacle: 'delivery' } });
    expect(codes(summary)).toContain('pagesNotDelivered');
  });

  it('reports another serving model and another bill', async () => {
    const { out, model } = await certified();
    model.change = ({ text, usage }) => ({ text, model: 'grok-4.5-b', usage: { ...usage, input: usage.input + 90 } });
    const summary = await recheck(out, LIVE);
    const { modelChange, billChange } = summary.recheck;
    expect([summary.verdict, modelChange]).toEqual(['intact', { was: 'grok-4.5', now: 'grok-4.5-b' }]);
    expect(billChange.now - billChange.was).toBeCloseTo(90, -1);
    expect(billChange.savingsNow).toBeLessThan(billChange.savingsWas);
    expect(codes(summary)).toEqual(expect.arrayContaining(['modelReplaced', 'billChanged']));
    expect(armOf(await report(out), '9x12+reflow').savings).toBe(billChange.savingsNow);
    expect((await profile(out)).evidence[0]).toContain(`saves ${percent(billChange.savingsNow)}`);
  });

  it('withdraws a certificate whose pages now cost as much as text', async () => {
    const { out, model } = await certified();
    model.change = onPages(({ text, usage }) => ({ text, usage: { ...usage, input: usage.input + 2000 } }));
    expect((await recheck(out, LIVE)).conclusion).toMatchObject({ tone: 'bad', arm: 'text' });
    expect(await report(out)).toMatchObject({ verdict: 'none', certified: null });
    await expect(profile(out)).rejects.toThrow('Saves nothing');
  });

  it('leaves a broken certificate green nowhere, and the winner of no comparison', async () => {
    const { out, model, live, cwd, env } = await certified();
    model.change = onPages(misreadHashes);
    const poor = await sweep({
      ...live,
      ...LOOSE,
      certify: undefined,
      model: 'grok-4.6',
      trials: 20,
      out: join(cwd, 'poor'),
    });
    await recheck(out, LIVE);
    const { code, stdout } = await runCli(['report', out, '--require', 'pass', '--json'], { cwd, env });

    expect([code, JSON.parse(stdout).verdict]).toEqual([3, 'broken']);
    expect(exitCode([await certify({ ...live, ...LOOSE })])).toBe(3);
    expect(readFileSync(join(out, 'report.html'), 'utf8')).not.toMatch(/class="(tag|verdict) good"/);
    expect((await report([out, poor.folder])).conclusion.title).toBe('2 runs side by side');
  });

  it('is left undecided by an outage, and goes on by resume or by recheck', async () => {
    const { out, model, provider } = await certified();
    for (const goOn of [(folder) => resume(folder, LIVE), () => recheck(out, LIVE)]) {
      const failsFrom = provider.calls.length + 1;
      model.fault = () => (provider.calls.length > failsFrom ? 'overloaded' : undefined);
      const stopped = await recheck(out, { ...LIVE, retry: { attempts: 1 } });
      expect(stopped).toMatchObject({ verdict: 'undecided', status: 'incomplete', calls: 1 });
      expect((await recheck(out)).left.calls.typical).toBe(3);

      model.fault = undefined;
      provider.calls.length = 0;
      expect(await goOn(stopped.folder)).toMatchObject({ verdict: 'intact', folder: stopped.folder });
      expect(provider.calls).toHaveLength(3);
      expect(readFileSync(join(out, 'report.md'), 'utf8')).not.toContain('not finished');
    }
    expect(rechecksIn(out)).toEqual(['recheck-001', 'recheck-002']);
  });

  it('without live gives the cost, and sends and writes nothing', async () => {
    const { out, provider } = await certified();
    const before = readdirSync(out);
    const { status, verdict, estimate } = await recheck(out);
    expect([status, verdict, estimate.calls]).toEqual(['planned', null, { least: 4, typical: 4, greatest: 44 }]);
    expect(estimate.usd.typical).toBeGreaterThan(0);
    expect([provider.calls, readdirSync(out)]).toEqual([[], before]);
  });

  it("draws on the certificate's copy of the logs, afresh in each copy of the folder, and shares no more than it", async () => {
    const { live, out, cwd } = await changingModel();
    const transcript = join(cwd, 'notes.txt');
    writeFileSync(transcript, LOG);
    await certify({ ...live, ...LOOSE, transcript, excerpts: false });
    rmSync(transcript);
    cpSync(out, join(cwd, 'copy'), { recursive: true });
    const [one, other] = [await recheck(out, LIVE), await recheck(join(cwd, 'copy'), LIVE)];
    expect([one.verdict, one.cases.source]).toEqual(['intact', 'logs']);
    expect(readdirSync(join(one.folder, 'inputs'))).toEqual(['options.json']);
    expect(casesIn(one.folder).filter((hash) => casesIn(other.folder).includes(hash))).toEqual([]);
    for (const folder of [out, one.folder]) {
      expect(readFileSync(join(folder, 'probes.csv'), 'utf8')).not.toContain('What is');
    }
  });

  it('gives its logs once to a certificate that kept none', async () => {
    const { live, out, cwd } = await changingModel();
    const transcript = join(cwd, 'notes.txt');
    writeFileSync(transcript, LOG);
    await certify({ ...live, ...LOOSE, transcript });
    rmSync(join(out, 'inputs'), { recursive: true });
    const stopped = await recheck(out, { ...LIVE, transcript, maxCost: 0 });
    rmSync(transcript);
    expect(await resume(stopped.folder, { ...LIVE, maxCost: 5 })).toMatchObject({ verdict: 'intact' });
    expect(readdirSync(join(out, 'inputs'))).toEqual([expect.stringMatching(/^log-/)]);
  });

  it('refuses a folder that holds no certificate', async () => {
    const { live, out } = await changingModel();
    await sweep({ ...live, arms: ['text'], trials: 1 });
    await expect(recheck(out, LIVE)).rejects.toThrow(/is a sweep, so there is nothing to recheck/);
  });

  it('blames the setup when text misses the same share of one shape', async () => {
    // Text gets three hashes of eight wrong, which the control of `certify` lets pass.
    const { out, model } = await certified({ task: 'full', chars: 8000, arms: ['5x8+reflow'] });
    model.change = (reply, call) => {
      let left = call.images.length > 0 ? Infinity : 3;
      return { ...reply, text: reply.text.replace(/\b[0-9a-f]{12}\b/g, (hex) => (left-- > 0 ? '0'.repeat(12) : hex)) };
    };
    expect(await recheck(out, LIVE)).toMatchObject({ verdict: 'undecided', controlFailed: true });
  });

  it('is not broken by a host that stalls on every page', async () => {
    const { out, model } = await certified();
    model.fault = ({ images }) => (images.length > 0 ? 'noHeaders' : undefined);
    const summary = await recheck(out, { ...LIVE, timeout: 1 });
    expect(summary).toMatchObject({ verdict: 'undecided', recheck: { obstacle: 'timeouts', cases: 3 } });
  });

  it('tests a certified proxy', { timeout: 180_000 }, async () => {
    const { fake } = fakeProxy();
    const certify = { recall: 0.5, confabulation: 0.5, invention: 0.5, alpha: 0.5 };
    const options = { model: 'claude-opus-5', task: 'ids', chars: 8000, arms: ['fake'], proxies: { fake }, certify };
    const { out, model } = await certified(options, fakePageModel);
    expect(await recheck(out, LIVE)).toMatchObject({ verdict: 'intact', recheck: { billChange: null } });
    model.change = onPages(declineAll);
    expect((await recheck(out, LIVE)).verdict).toBe('broken');
  });

  it('tests a certificate of the release from the command line', async () => {
    const { cwd, env, model, provider } = await changingModel();
    copyRun('certificate', cwd, provider.url, '4cf65b9');
    model.change = onPages(misreadHashes);
    const args = ['recheck', 'run', '--live', '--json', '--base-url', `${provider.url}/v1`];
    const { code, stdout, stderr } = await runCli(args, { cwd, env });
    expect([code, JSON.parse(stdout).verdict], stderr).toEqual([3, 'broken']);
    await expect(profile(join(cwd, 'run'))).rejects.toThrow(/Broken/);
  });
});
