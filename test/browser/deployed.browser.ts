import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { recheck, renderPages, sweep } from '../../src/index.js';
import { fakeProxy } from '../arms/proxy/fixture.js';
import { certified, misreadHashes, onPages } from '../support/changing-model.js';
import { loopback } from '../support/loopback.js';
import { launchChromium } from './chromium.js';
import { expectArrowToScroll, openOnPhone, PHONE } from './phone.js';

const browser = await launchChromium();
afterAll(() => browser.close());

it("shows a proxy's own page at true size, and scrolls it by keyboard", async () => {
  const { live, out } = await loopback({ answer: () => 'UNREADABLE', apiKey: undefined });
  const { fake, folder } = fakeProxy('picture');
  const [{ png }] = await renderPages('A page that the proxy drew. '.repeat(100), '5x8+reflow');
  writeFileSync(join(folder, 'page.png'), png);
  await sweep({ ...live, arms: ['fake'], trials: 1, chars: 8000, proxies: { fake } });
  const page = await openOnPhone(browser, out);
  const sample = page.getByRole('img', { name: 'A page of fake' });
  expect(await sample.evaluate((image) => image.getBoundingClientRect().width / image.naturalWidth)).toBe(1);
  await expectArrowToScroll(page, page.getByRole('group', { name: 'A page of fake' }));
});

it('says on the first screen that a certificate is broken, in its own report and in the recheck', async () => {
  const { out, model } = await certified();
  model.change = onPages(misreadHashes);
  const { folder } = await recheck(out, { live: true });
  for (const run of [out, folder]) {
    const page = await openOnPhone(browser, run);
    const { y, height } = await page.getByText('Broken: 9x12+reflow').first().boundingBox();
    expect(y + height).toBeLessThan(PHONE.height);
  }
});
