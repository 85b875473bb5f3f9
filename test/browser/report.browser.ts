import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { certify, cost, report } from '../../src/index.js';
import { writeReports } from '../../src/library/write-reports.js';
import { LADDER } from '../../src/methods/certify/method.js';
import { withFrontier } from '../../src/scoring/arm-summary.js';
import { HOSTILE, runFolder } from '../report/html/runs.js';
import { billedLog } from '../support/billed-log.js';
import { scratch } from '../support/cli.js';
import { launchChromium } from './chromium.js';

const DESKTOP = { width: 1200, height: 900 };
const PHONE = { width: 360, height: 740 };

const browser = await launchChromium();
afterAll(() => browser.close());

/** Opens a report offline. `trouble` collects errors, dialogs and requests for anything but the file itself. */
async function open(folder, options = {}) {
  const context = await browser.newContext({ viewport: DESKTOP, offline: true, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const address = pathToFileURL(join(folder, 'report.html')).href;
  const trouble = [];
  page.on('console', (message) => trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('dialog', (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => request.url() === address || trouble.push(request.url()));
  await page.goto(address);
  return { page, trouble };
}

/** Runs in the page: chart text that collides or is cut off, and a page that is wider than the screen. */
function layoutFaults() {
  const { scrollWidth, clientWidth } = document.documentElement;
  const faults = scrollWidth > clientWidth ? ['the page scrolls sideways'] : [];
  const charts = [...document.querySelectorAll('svg[role=img]')].filter((svg) => svg.checkVisibility());
  if (charts.length === 0) faults.push('no chart is drawn');
  for (const svg of charts) {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll('text')].map((text) => [text.textContent, text.getBoundingClientRect()]);
    for (const [index, [name, box]] of labels.entries()) {
      const beyond = [frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom];
      if (Math.max(...beyond) > 1) faults.push(`${name} is cut off`);
      if (box.height < 9) faults.push(`${name} is too small`);
      for (const [otherName, other] of labels.slice(0, index)) {
        const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
        const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
        if (across > 1 && down > 1) faults.push(`${name} collides with ${otherName}`);
      }
    }
  }
  return faults;
}

async function expectCleanLayout(page) {
  for (const viewport of [DESKTOP, { width: 900, height: 900 }, PHONE]) {
    await page.setViewportSize(viewport);
    expect(await page.evaluate(layoutFaults)).toEqual([]);
  }
}

it('draws the charts and crops in light and dark, with no error and no request', async () => {
  const { out } = await runFolder({ trials: 2 });
  const { page, trouble } = await open(out);
  const chart = page.getByRole('img', { name: /^Recall against tokens/ });
  const dots = chart.locator('path:has(title)');
  expect(await dots.count()).toBe(4);
  const colours = () => dots.evaluateAll((all) => all.map((dot) => getComputedStyle(dot).fill));
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = { colours: await colours(), paper: await paper() };
  expect(new Set(light.colours).size).toBe(3);
  expect(
    await page
      .locator('#miss-list img')
      .first()
      .evaluate((image) => image.naturalWidth),
  ).toBeGreaterThan(200);

  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await paper()).not.toBe(light.paper);
  expect(await colours()).not.toEqual(light.colours);
  await expectCleanLayout(page);
  expect(trouble).toEqual([]);
});

it('filters the misses by arm, shape and outcome, by keyboard too', async () => {
  const { out, analysis } = await runFolder({ trials: 2 });
  const { page, trouble } = await open(out);
  const shown = () => page.locator('#miss-list > li:visible').count();
  const missed = analysis.probes.filter(({ outcome }) => outcome !== 'correct');
  expect(await shown()).toBe(20);
  await page.getByRole('button', { name: 'Show more' }).press('Enter');
  expect(await shown()).toBe(missed.length);

  await page.locator('select[name=arm]').focus();
  await page.keyboard.press('ArrowDown');
  const inArm = missed.filter(({ arm }) => arm === '5x8+reflow');
  expect(await page.locator('output').textContent()).toBe(`Showing 20 of ${inArm.length}`);
  await page.keyboard.press('Tab');
  await page.keyboard.type('hex');
  const hex = inArm.filter(({ shape }) => shape === 'hex').length;
  expect(hex).toBeLessThan(inArm.length);
  expect(await shown()).toBe(hex);
  expect(await page.locator('output').textContent()).toBe(`Showing ${hex} of ${hex}`);
  await page.locator('select[name=outcome]').selectOption('abstained');
  expect(await shown()).toBe(0);
  expect(await page.locator('output').textContent()).toBe('No miss matches.');
  expect(trouble).toEqual([]);
});

it('lists every miss when scripts are off', async () => {
  const { out, analysis } = await runFolder({ trials: 2 });
  const { page } = await open(out, { javaScriptEnabled: false });
  const missed = analysis.probes.filter(({ outcome }) => outcome !== 'correct');
  expect(await page.locator('#miss-list > li:visible').count()).toBe(missed.length);
  expect(await page.locator('#filters').isVisible()).toBe(false);
});

it('shows a reply of <script> as text, and would not run one that got in', async () => {
  const { out } = await runFolder({ arms: ['text', '5x8'], task: 'battery' }, { answer: () => HOSTILE });
  const { page, trouble } = await open(out);
  expect(await page.locator('#miss-list').innerText()).toContain('<script>');
  expect(await page.locator('script').count()).toBe(1);
  await expectCleanLayout(page);
  expect(trouble).toEqual([]);

  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'document.title = "run"' }));
  });
  expect(await page.title()).toBe('pxrecall sweep: grok-4.5');
});

it('shows the pages of a dry search at true size, on a phone too', async () => {
  const { out } = await runFolder({ live: false, arms: undefined, trials: undefined }, { command: certify });
  const { page, trouble } = await open(out);
  await expectCleanLayout(page);
  const scales = await page
    .locator('.sample img')
    .evaluateAll((images) => images.map((image) => image.getBoundingClientRect().width / image.naturalWidth));
  expect(scales).toEqual(LADDER.map(() => 1));
  expect(trouble).toEqual([]);
});

it('lays out a search, and runs side by side', async () => {
  const limits = { recall: 0.6, confabulation: 0.4, invention: 0.4 };
  const search = await runFolder({ trials: undefined, certify: limits }, { command: certify });
  const gated = await runFolder({ gate: { go: { correct: 0.9 }, pilot: { correct: 0.89 } } });
  const both = scratch();
  await report([search.out, gated.out], { out: both });
  for (const folder of [search.out, gated.out, both]) {
    const { page, trouble } = await open(folder);
    await expectCleanLayout(page);
    expect(trouble).toEqual([]);
  }
});

it('labels every arm clear of the others, from 2 arms to 19, however they cluster', async () => {
  const { analysis } = await runFolder({ arms: ['text', '5x8+reflow'] });
  const [text, model] = analysis.summary.arms;
  const random = seededRandom('clusters');
  const share = () => Number(random.string('0123456789', 3)) / 1000;
  const spreads = {
    apart: () => [share(), share()],
    flawless: () => [share(), 1],
    identical: () => [0.98, 1],
    dear: () => [0.9 - 12 * share(), share() / 10],
  };
  for (const spread of Object.values(spreads)) {
    for (const count of [2, 5, 12, 19]) {
      const others = LADDER.slice(1 - count).map((arm) => {
        const [savings, rate] = spread();
        const recall = { ...model.rates.recall, rate, low: rate * 0.7, high: Math.min(1, rate + 0.1) };
        return { ...model, arm, savings, rates: { ...model.rates, recall } };
      });
      const summary = { ...analysis.summary, arms: withFrontier([text, ...others]) };
      const folder = scratch();
      await writeReports(folder, { analyses: [{ ...analysis, summary }] }, { excerpts: false });
      const { page } = await open(folder);
      await expectCleanLayout(page);
      for (const layout of ['wide', 'narrow']) {
        expect(await page.locator(`main > .card .${layout} g[paint-order] text`).count()).toBe(count);
      }
      await page.close();
    }
  }
});

it('opens the cost of sessions on its answer and a command, on a phone and by keyboard too', async () => {
  const out = scratch();
  const log = join(out, 'my session.jsonl');
  writeFileSync(log, billedLog({ requests: 300, misses: [20, 40] }));
  const { conclusion } = await cost(log, { out });
  const { page, trouble } = await open(out, { colorScheme: 'dark' });
  await expectCleanLayout(page);
  const command = page.locator('.command');
  const { y, height } = await command.boundingBox();
  expect(y + height).toBeLessThan(PHONE.height);
  expect(await page.locator('.verdict > p').innerText()).toBe(conclusion.headline);

  await page.getByRole('link', { name: 'Terms' }).focus();
  await page.keyboard.press('Tab');
  expect(await page.locator(':focus').innerText()).toBe(conclusion.command);
  await command.click();
  expect(await page.evaluate(() => getSelection().toString())).toBe(conclusion.command);
  const chart = page.getByRole('img', { name: /^Running cost/ });
  expect(await chart.locator('g[fill="var(--bad)"] path').count()).toBe(2);
  expect(await chart.locator('g[fill="var(--good)"] circle').count()).toBe(12);
  expect(trouble).toEqual([]);
});
