import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exitCode } from '../../src/cli/exit-codes.js';
import { recheck, report } from '../../src/index.js';
import { casesIn, certified, misreadHashes, onPages, rechecksIn } from '../support/changing-model.js';
import { profile } from '../support/profile.js';

const LIVE = { live: true };

describe('recheck', () => {
  it('says intact, then broken once the model is worse, and only intact clears that', async () => {
    const { out, model, provider } = await certified();
    const first = await recheck(out, LIVE);
    expect(first).toMatchObject({ command: 'recheck', verdict: 'intact', status: 'complete', notes: [] });
    expect(first.conclusion.headline).toContain('a smoke test, not a new certificate');
    expect(provider.calls.map(({ images }) => images.length > 0)).toEqual([true, true, true, true]);
    await profile(out);

    model.change = onPages(misreadHashes);
    const second = await recheck(out, LIVE);
    expect(second.verdict).toBe('broken');
    expect(second.conclusion.headline).toMatch(/hex missed in (\d+) of \1 questions/);
    expect(provider.calls.slice(-4).map(({ images }) => images.length)).toEqual([0, 0, 0, 0]);
    expect(await report(second.folder)).toEqual(second);
    for (const file of ['report.md', 'report.html']) {
      expect(readFileSync(join(out, file), 'utf8')).toMatch(/Broken: 9x12\+reflow.*recheck-002.*recheck-001/s);
    }

    model.change = misreadHashes;
    const third = await recheck(out, LIVE);
    expect(third).toMatchObject({ verdict: 'undecided', controlFailed: true });
    expect(third.conclusion.headline).toContain('the setup is at fault');
    await expect(profile(out)).rejects.toThrow(/Broken: .*recheck-002.*pxrecall recheck \S+$/s);
    const { rechecks, verdict } = JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'));
    expect([verdict, ...rechecks.map((one) => one.verdict)]).toEqual(['broken', 'intact', 'broken', 'undecided']);
    expect([first, second, third].map((summary) => exitCode([summary]))).toEqual([0, 3, 4]);

    model.change = undefined;
    await recheck(out, LIVE);
    await profile(out);
    const cases = [out, ...rechecksIn(out).map((name) => join(out, name))].flatMap(casesIn);
    expect(new Set(cases).size).toBe(cases.length);

    writeFileSync(join(out, 'recheck-004', 'manifest.json'), '{');
    await expect(profile(out)).rejects.toThrow(/recheck-004 is damaged/);
  });
});
