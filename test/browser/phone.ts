import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';

export const PHONE = { width: 360, height: 740 };
export const LAPTOP = { width: 1280, height: 800 };

/** Opens a folder's report on a dark phone, which it must not overflow. */
export async function openOnPhone(browser, out) {
  const context = await browser.newContext({ viewport: PHONE, colorScheme: 'dark', offline: true });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(pathToFileURL(join(out, 'report.html')).href);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  return page;
}

export async function expectArrowToScroll(page, scroller) {
  await scroller.focus();
  await page.keyboard.press('ArrowRight');
  await expect.poll(() => scroller.evaluate(({ scrollLeft }) => scrollLeft)).toBeGreaterThan(0);
}
