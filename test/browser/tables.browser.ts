import { afterAll, expect, it } from 'vitest';
import { certify, report } from '../../src/index.js';
import { runFolder } from '../report/html/runs.js';
import { scratch } from '../support/cli.js';
import { launchChromium } from './chromium.js';
import { LAPTOP, openOnPhone, PHONE } from './phone.js';

const browser = await launchChromium();
afterAll(() => browser.close());

const TABLET = { width: 600, height: 900 };
const MANY_COLUMNS = ['text', '5x8+reflow+factsheet', '9x12+reflow', 'prune', 'prune+7x10+reflow+factsheet'];

/** Runs in the page: the text of the cells that are not wholly inside their table's frame. */
function cutOff(cells) {
  const isCut = (cell) => {
    const frame = cell.closest('.scroll').getBoundingClientRect();
    return cell.getBoundingClientRect().right > frame.right + 1 || cell.scrollWidth > cell.clientWidth + 1;
  };
  return cells.filter(isCut).map(({ textContent }) => textContent);
}

async function expectKeyColumnsToShow(folder) {
  const page = await openOnPhone(browser, folder);
  const table = page.locator('#results table:has(td[data-name=saving])').first();
  const keyCells = table.locator('tbody th, td[data-name=verdict], td[data-name=saving]');
  expect(await keyCells.count()).toBe(3 * (await table.locator('tbody tr').count()));
  for (const viewport of [LAPTOP, TABLET, PHONE]) {
    await page.setViewportSize(viewport);
    expect(await (viewport === TABLET ? keyCells : table.locator('tbody th, td')).evaluateAll(cutOff)).toEqual([]);
  }
  return page;
}

it('shows the whole table of arms on a laptop and a phone, and arm, verdict and saving in between', async () => {
  const sweep = await runFolder({ arms: MANY_COLUMNS, task: 'full' });
  const limits = { recall: 0.6, confabulation: 0.4, invention: 0.4 };
  const search = await runFolder({ trials: undefined, certify: limits }, { command: certify });
  const both = scratch();
  await report([sweep.out, search.out], { out: both });
  for (const folder of [sweep.out, search.out, both]) await expectKeyColumnsToShow(folder);
});

it.each([LAPTOP, PHONE])('selects the next command and nothing else with one click, at $width px', async (viewport) => {
  const { out, analysis } = await runFolder({ live: false, retry: undefined });
  const page = await openOnPhone(browser, out);
  await page.setViewportSize(viewport);
  await page.locator('.command').click();
  const selected = await page.evaluate(() => getSelection().toString());
  expect(selected).toMatch(/^pxrecall /);
  expect(selected).toBe(analysis.summary.conclusion.command);
});
