import { afterAll, expect, it } from 'vitest';
import { sweep } from '../../src/index.js';
import { readRun } from '../../src/journal/read.js';
import { loopback } from '../support/loopback.js';
import { launchChromium } from './chromium.js';
import { expectArrowToScroll, openOnPhone, PHONE } from './phone.js';

const browser = await launchChromium();
afterAll(() => browser.close());

/** Opens, on a dark phone, the report of one case in which the model gives `misread` of each answer. */
async function openRun(options, misread) {
  const { live, out } = await loopback({
    answer: () => {
      const [{ probes }] = readRun(out).cases.values();
      return JSON.stringify(Object.fromEntries(probes.map((probe) => [probe.id, misread(probe)])));
    },
  });
  await sweep({ ...live, chars: 12_000, trials: 1, arms: ['focus-7'], ...options });
  return openOnPhone(browser, out);
}

it('shows a live focus page at true size, the shapes of full, and crops that fit a phone', async () => {
  const page = await openRun({ task: 'full' }, ({ kind, shape, expected }) =>
    kind === 'exact' && shape === 'hex' ? `${expected.slice(0, -1)}${expected.endsWith('0') ? 8 : 0}` : expected,
  );
  const sample = page.getByRole('img', { name: 'The first page of focus-7' });
  expect(await sample.evaluate((image) => image.getBoundingClientRect().width / image.naturalWidth)).toBe(1);
  await expectArrowToScroll(page, page.getByRole('group', { name: 'The first page of focus-7' }));

  const shapes = page.getByRole('group', { name: 'Recall by shape' });
  for (const shape of ['base62', 'camel', 'hex', 'name', 'number', 'path', 'port', 'semver']) {
    const { x, width } = await shapes.locator(`td[data-name=${shape}]`).last().boundingBox();
    expect(x + width).toBeLessThan(PHONE.width);
  }

  expect(
    await shapes
      .locator('td')
      .first()
      .evaluate((cell) => getComputedStyle(cell, '::before').content),
  ).toBe('"base62"');

  const crops = await page
    .locator('#miss-list img')
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  expect(crops).toHaveLength(8);
  // A hash takes 14 px and its context 24, so these are enlarged.
  expect(crops.filter(({ right, height }) => right > PHONE.width || height < 45)).toEqual([]);
});

it('makes the spaces of an edit visible, wraps its lines, and scrolls their crops by keyboard', async () => {
  const page = await openRun({ task: 'edit', arms: ['5x8+reflow'] }, ({ kind, expected }) =>
    kind === 'guard' ? expected : expected.replace(/\S$/, ' $&'),
  );
  const marks = await page
    .locator('#miss-list mark .spaces')
    .evaluateAll((all) =>
      all.map((one) => ({ ...one.getBoundingClientRect().toJSON(), dot: getComputedStyle(one).backgroundImage })),
    );
  expect(marks).toHaveLength(10);
  expect(marks.filter(({ width, right, dot }) => width < 5 || right > PHONE.width || dot === 'none')).toEqual([]);
  const lines = page.locator('#miss-list dd');
  expect(await lines.evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length)).toBe(0);
  expect(await lines.first().innerText()).toMatch(/^ {2,}\S/);
  await expectArrowToScroll(page, page.getByRole('group', { name: 'Crop of the page' }).first());
});

it('says why a miscount has no crop', async () => {
  const page = await openRun({ task: 'state' }, ({ kind, expected }) => (kind === 'gist' ? '9' : expected));
  const misses = await page.locator('#miss-list > li').allInnerTexts();
  expect(misses).toHaveLength(4);
  for (const miss of misses) expect(miss).toContain('No crop: the answer is worked out from several passages');
});

it('marks whole words in a missed phrase', async () => {
  const page = await openRun({ task: 'gist' }, ({ kind, expected }) =>
    kind === 'gist' ? `${expected.slice(0, -2)}xq` : expected,
  );
  const sides = await page
    .locator('#miss-list dd:has(mark)')
    .evaluateAll((all) =>
      all.map((side) => ({ words: side.textContent.split(/\W+/), mark: side.querySelector('mark').textContent })),
    );
  expect(sides.length).toBeGreaterThan(0);
  for (const { words, mark } of sides) expect(words).toContain(mark);
});
