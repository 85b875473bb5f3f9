import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exitCode } from '../../src/cli/exit-codes.js';
import { certify, recheck, report, resume } from '../../src/index.js';
import { certified, changingModel, LOOSE, misreadHashes, onPages, rechecksIn } from '../support/changing-model.js';

const LIVE = { live: true };
const LARGE = { ...LIVE, chars: 12_000 };
const heldAt = async (out) =>
  (await report(out)).certification.sizes.map(({ chars, held }) => [Math.round(chars / 3000), held]);

describe('a recheck at another size', () => {
  it('is recorded when it holds, and compares no bills', async () => {
    const { out } = await certified();
    const summary = await recheck(out, LARGE);
    expect(summary).toMatchObject({ verdict: 'intact', recheck: { chars: 12_000, billChange: null } });
    expect(summary.cases.chars).toBeGreaterThan(11_000);
    expect(await heldAt(out)).toEqual([
      [1, true],
      [4, true],
    ]);
  });

  it('limits the scope when it fails, and leaves the certificate standing', async () => {
    const { out, model } = await certified();
    model.change = onPages(misreadHashes);
    const summary = await recheck(out, LARGE);
    expect([summary.verdict, exitCode([summary])]).toEqual(['limited', 3]);
    const certificate = await report(out);
    expect([certificate.verdict, exitCode([certificate])]).toEqual(['certified', 0]);
    expect(await heldAt(out)).toEqual([
      [1, true],
      [4, false],
    ]);

    model.change = undefined;
    await recheck(out, LIVE);
    expect(await heldAt(out)).toEqual([
      [1, true],
      [4, false],
    ]);
  });

  it("does not restore a broken certificate, as one at the certificate's own size does", async () => {
    const { out, model } = await certified();
    model.change = onPages(misreadHashes);
    await recheck(out, LIVE);
    model.change = undefined;
    await recheck(out, LARGE);
    expect(await report(out)).toMatchObject({ verdict: 'broken', certification: { sizes: [] } });
    expect((await recheck(out, { ...LIVE, chars: LOOSE.chars })).recheck.chars).toBeNull();
    expect((await report(out)).verdict).toBe('certified');
  });

  it('holds the cost limit, and goes on only at its own size', async () => {
    const { out, provider } = await certified();
    const stopped = await recheck(out, { ...LARGE, maxCost: 0.001 });
    expect([stopped.status, provider.calls.length]).toEqual(['incomplete', 0]);
    expect((await recheck(out, LIVE)).folder).toBe(join(out, 'recheck-002'));
    await expect(resume(stopped.folder, { ...LIVE, chars: 5000 })).rejects.toThrow('chars');
    expect(await recheck(out, { ...LARGE, maxCost: 5 })).toMatchObject({ folder: stopped.folder, verdict: 'intact' });
    expect(rechecksIn(out)).toHaveLength(2);
  });

  it('puts only its own size in doubt when its journal is damaged', async () => {
    const { out } = await certified();
    const { folder } = await recheck(out, { ...LARGE, maxCost: 0.001 });
    appendFileSync(join(folder, 'journal.jsonl'), 'not JSON\nnor this\n');
    expect(await heldAt(out)).toEqual([
      [1, true],
      [4, false],
    ]);
  });

  it('refuses a size that no log can fill', async () => {
    const { live, out, cwd } = await changingModel();
    const transcript = join(cwd, 'notes.txt');
    writeFileSync(transcript, 'Some words of a log, enough to fill a page or two.\n'.repeat(300));
    await certify({ ...live, ...LOOSE, transcript });
    await expect(recheck(out, { chars: 400_000 })).rejects.toThrow(/longest log has 15,\d+ characters/);
    await expect(recheck(out, { chars: 'all' })).rejects.toThrow('Give --chars a number');
  });
});
