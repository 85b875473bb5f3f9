// Makes the README's picture from the folder that `npm start` wrote: npx tsx scripts/screenshot.ts FOLDER
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launchChromium } from '../test/browser/chromium.js';

const ARM = '5x8+reflow';

const folder = process.argv[2];
if (folder === undefined) throw new Error('Name the run folder of `npm start`.');
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 804, height: 900 }, deviceScaleFactor: 2 });
  await page.goto(pathToFileURL(resolve(folder, 'report.html')).href);
  const miss = page.locator(`#miss-list > [data-arm="${ARM}"][data-shape="hex"][data-outcome="wrong"]`).last();
  const caseId = /case (\d+)/.exec((await miss.textContent()) ?? '')?.[1];
  const png = readFileSync(join(folder, 'pages', `${ARM}_${caseId}_1.png`), 'base64');
  await page.setContent(`${await page.locator('head').innerHTML()}
    <main style="padding: 16px"><img src="data:image/png;base64,${png}" style="image-rendering: pixelated">
    <ol id="miss-list"><li>${await miss.innerHTML()}</ol></main>`);
  await page.locator('main').screenshot({ path: fileURLToPath(new URL('../docs/misread.png', import.meta.url)) });
} finally {
  await browser.close();
}
