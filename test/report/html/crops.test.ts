import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test } from 'vitest';
import { gatherExcerpts } from '../../../src/library/report-images.js';
import { htmlIn, runFolder } from './runs.js';

const VALUE = '3fa9c01b77de';

/** How many pixels of the page a crop marks: yellow paper, and the ink on it, lie in one rectangle. */
async function markedWidth({ png, width }) {
  const image = await loadImage(png);
  const context = createCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const columns = new Set();
  for (let at = 0; at < data.length; at += 4) if (data[at] > data[at + 2]) columns.add((at / 4) % image.width);
  return columns.size / (image.width / width);
}

function missAfter(text, expected, options) {
  const probes = [{ id: 'q1', kind: 'exact', shape: 'hex', question: 'Which hash?', expected }];
  const transcript = { turns: [{ role: 'plain', text: `${text} ${expected} is all.` }] };
  return runFolder(
    { task: { name: 'own', makeCase: () => ({ transcript, probes }) }, ...options },
    { answer: () => 'UNREADABLE' },
  );
}

test.each([
  ['wraps', 14, [1, 1], 'It goes on in a later row'],
  ['crosses a page', 34, [1, 2], 'It goes on at the top of page 2'],
])('both pieces of a value that %s are shown, with nothing else marked', async (_, lead, pages, words) => {
  const { out, analysis } = await missAfter('x'.repeat(lead), VALUE, { arms: ['5x8'], page: '108x24' });
  const [{ crops }] = (await gatherExcerpts([analysis])).misses.filter(({ probe }) => probe.spot);
  expect(crops.map(({ page }) => page)).toEqual(pages);
  expect(await Promise.all(crops.map(markedWidth))).toEqual([5 * 5, 7 * 5]);
  expect(htmlIn(out)).toContain(words);
});

test('a value over many focus pages shows its first rows, and names every page', async () => {
  const { out } = await missAfter('', VALUE.repeat(6), { arms: ['focus-7'], page: '108x22' });
  expect(htmlIn(out)).toContain('It goes on at the top of page 2');
  expect(htmlIn(out)).toMatch(
    /Only its first 4 rows are shown\. It was drawn on <code>(pages\/focus-7\w+\.png( and )?){5,}</,
  );
});
