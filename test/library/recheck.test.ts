import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exitCode } from '../../src/cli/exit-codes.js';
import { certify, recheck, report, resume, sweep } from '../../src/index.js';
import { profile } from '../../src/library/report.js';
import { certified, changingModel, LOOSE, misreadHashes, onPages } from '../support/changing-model.js';
import { readLines } from '../support/cli.js';
import { billedInput } from '../support/model.js';

const LIVE = { live: true };
const rechecksIn = (folder) => readdirSync(folder).filter((name) => name.startsWith('recheck'));
const casesIn = (folder) => readLines(join(folder, 'cases.jsonl')).map(({ transcriptHash }) => transcriptHash);
const codes = ({ noteCodes }) => noteCodes.map(({ code }) => code);

describe('recheck', () => {
  it('says intact, then broken once the model is worse, and only intact clears that', async () => {
    const { out, model, provider } = await certified();
    const first = await recheck(out, LIVE);
    expect(first).toMatchObject({ command: 'recheck', verdict: 'intact', status: 'complete', notes: [] });
    expect(first.conclusion.headline).toContain('a smoke test, not a new certificate');
    expect(provider.calls.map(({ images }) => images.length > 0)).toEqual([true, true, true, true]);
    expect(() => profile(out)).not.toThrow();

    model.change = onPages(misreadHashes);
    const second = await recheck(out, LIVE);
    expect(second.verdict).toBe('broken');
    expect(second.conclusion.headline).toMatch(/missed hex values in (\d+) of \1 questions/);
    expect(provider.calls.slice(-4).map(({ images }) => images.length)).toEqual([0, 0, 0, 0]);
    expect(await report(second.folder)).toEqual(second);
    for (const file of ['report.md', 'report.html']) {
      expect(readFileSync(join(out, file), 'utf8')).toMatch(/Broken: 9x12\+reflow.*recheck-002.*recheck-001/s);
    }

    model.change = misreadHashes;
    const third = await recheck(out, LIVE);
    expect(third).toMatchObject({ verdict: 'undecided', controlFailed: true });
    expect(third.conclusion.headline).toContain('the setup is at fault');
    expect(() => profile(out)).toThrow(/Broken: .*recheck-002/);
    const { rechecks, verdict } = JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'));
    expect([verdict, ...rechecks.map((one) => one.verdict)]).toEqual(['certified', 'intact', 'broken', 'undecided']);
    expect([first, second, third].map((summary) => exitCode([summary]))).toEqual([0, 3, 4]);

    model.change = undefined;
    await recheck(out, LIVE);
    expect(() => profile(out)).not.toThrow();
    const cases = [out, ...rechecksIn(out).map((name) => join(out, name))].flatMap(casesIn);
    expect(new Set(cases).size).toBe(cases.length);

    writeFileSync(join(out, 'recheck-004', 'manifest.json'), '{');
    expect(() => profile(out)).toThrow(/recheck-004 is damaged/);
  });

  it('blames the setup when pages are dropped on the way', async () => {
    const { out, model } = await certified();
    model.change = onPages((reply, call) => ({
      text: reply.text.replace(/:"[^"]*"/g, ':"NOT STATED"'),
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
    expect(codes(summary)).toEqual(['modelReplaced', 'billChanged']);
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
    writeFileSync(transcript, 'Some words of a log, enough to fill a page or two.\n'.repeat(300));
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

  it('refuses a folder that holds no certificate', async () => {
    const { live, out } = await changingModel();
    await sweep({ ...live, arms: ['text'], trials: 1 });
    await expect(recheck(out, LIVE)).rejects.toThrow(/is a sweep, so there is nothing to recheck/);
  });
});
