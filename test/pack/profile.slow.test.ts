import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseArmName } from '../../src/arms/names.js';
import { certify, loadProfile, pack, packingFetch } from '../../src/index.js';
import { packProfile, readCertificate } from '../../src/library/profile.js';
import { runCli, scratch } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { requestAfter } from './support/agent.js';
import { imagesOf, sizeOf } from './support/rules.js';

const LIMITS = { recall: 0.7, confabulation: 0.3, invention: 0.3, shapes: { base62: 0.6 } };

async function certified(arm, options) {
  const { live, out } = await loopback();
  await certify({ ...live, certify: LIMITS, arms: [arm], chars: 8000, ...options });
  return out;
}

describe('profile --for pack', () => {
  it('prints a profile that pack draws as it was certified, where pxpipe cannot', async () => {
    const pages = { mine: { font: '5x8', cell: '6x9' } };
    const out = await certified('mine+reflow+factsheet', { pages, page: '608x400' });
    const refused = await runCli(['profile', out], {});
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining(`pxrecall profile ${out} --for pack`)]);

    const { stdout, stderr } = await runCli(['profile', out, '--for', 'pack'], {});
    const file = join(scratch(), 'profile.json');
    // As Windows PowerShell redirects it.
    writeFileSync(file, `\uFEFF${stdout}`, 'utf16le');
    const profile = await loadProfile(file);
    expect(profile).toEqual(JSON.parse(stdout));
    expect(profile).toMatchObject({ arm: 'mine+reflow+factsheet', model: 'grok-4.5', fingerprint: expect.any(String) });
    for (const words of [stderr, profile.evidence.join('\n')]) {
      expect(words).toMatch(/^Certified: mine.*only 60% of base62/);
      expect(words).toMatch(/It held on cases of [\d,]+ characters/);
    }
    expect(stderr.split('\n').length).toBeLessThan(15);

    const { body } = await pack(requestAfter('responses', 7, undefined, { model: 'grok-4.5' }), profile);
    expect(sizeOf(imagesOf(body)[0])).toEqual({ width: 608, height: 8 + 43 * 9 });
    expect(JSON.stringify(body)).toContain('Some exact values from the pages');
    expect((await pack(requestAfter('responses', 7), profile)).reason).toContain('The profile is for grok-4.5');
  });

  it('prints one that is refused once its model or page is edited, but not its limits', async () => {
    const profile = await packProfile(await readCertificate(await certified('5x8+reflow')));
    const edits = [
      { model: 'gpt-5.5' },
      { model: undefined },
      { page: '768x400' },
      { pageChars: 99_000 },
      { factsheetTokens: 1 },
      { detail: 'low' },
      { billing: { rule: 'flat', tokens: 1 } },
      { fingerprint: undefined },
      { checksum: undefined },
    ];
    for (const edit of edits) {
      expect(() => packingFetch({ ...profile, ...edit })).toThrow('not the profile that was certified');
    }
    expect(await loadProfile({ ...profile, maxImages: 5, caveats: [] })).toMatchObject({ maxImages: 5 });
  });

  it('names the request fields that the certificate leans on', async () => {
    const body = { image: { context_compression: 'disabled' } };
    const folder = await certified('5x8+reflow', { model: { id: 'grok-4.5', body } });
    expect((await packProfile(await readCertificate(folder))).caveats[0]).toContain(JSON.stringify(body));
  });

  it("refuses an earlier release's certificate if its page has changed since, and only then", async () => {
    const certificate = await readCertificate(await certified('5x8+reflow'));
    const earlier = { ...certificate, protocol: { ...certificate.protocol, variant: { firstFocus: true } } };
    expect(await packProfile(earlier)).toEqual(await packProfile(certificate));
    const arm = { ...parseArmName('focus-7'), name: 'focus-7' };
    await expect(packProfile({ ...earlier, arm })).rejects.toThrow('The page has changed: focus-7 was certified as an');
  });
});

it('a dry run of certify names the arms that pack cannot serve, and a model whose API it cannot', async () => {
  const warningsOf = async (...flags) =>
    (await runCli(['certify', '--chars', '8000', ...flags], { cwd: scratch() })).stderr;
  const warnings = await warningsOf('--arms', '5x8,prune+5x8,5x8+refetch');
  expect(warnings.match(/pack cannot serve [^:]+/g)).toEqual([
    'pack cannot serve prune+5x8',
    'pack cannot serve 5x8+refetch',
  ]);
  expect(await warningsOf('--arms', '5x8', '--model', 'gemini-3.6-flash')).toContain(
    'packingFetch serves only Messages and Responses',
  );
});
