import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { cropPage } from '../../src/render/crop.js';
import { decodePage } from '../support/png-pixels.js';
import { draw } from './drawing.js';

const TEXT = seededRandom('crop').string('abcdef0123456789   ', 3000);

async function cropOne(png, box) {
  return (await cropPage(png, [[box]]))[0].png;
}

test('a crop holds every pixel of the place, enlarged, with yellow paper behind the value only', async () => {
  const layout = await draw(TEXT);
  const { box } = layout.locate(800, 812);
  const page = decodePage(layout.pages[0].png());
  const image = await loadImage(await cropOne(layout.pages[0].png(), box));
  expect([image.width, image.height]).toEqual([4 * (48 + 60 + 48), 4 * (12 + 8 + 12)]);
  const context = createCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const seen = new Set();
  for (let at = 0; at < data.length / 4; at++) {
    const [x, y] = [((at % image.width) >> 2) - 48, (Math.floor(at / image.width) >> 2) - 12];
    const place = x >= 0 && x < box.width && y >= 0 && y < box.height ? 'value' : 'context';
    seen.add(`${place} ${page.grey[(box.y + y) * page.width + box.x + x]}: ${data.subarray(4 * at, 4 * at + 3)}`);
  }
  expect(seen).toEqual(
    new Set(['context 0: 0,0,0', 'context 255: 255,255,255', 'value 0: 0,0,0', 'value 255: 255,232,130']),
  );
});

test.each([
  ['a value in the corner', '5x8', 0, 12, 3000],
  ['a smoothed value', 'jetbrains-14', 460, 472, 6000],
  ['a value broken across rows', '5x8', 450, 462, 12_000],
  ['a passage that fills the page', '5x8', 0, 3000, 16_000],
])('the crop of %s is small', async (_, font, start, end, bytes) => {
  const layout = await draw(TEXT, font);
  expect((await cropOne(layout.pages[0].png(), layout.locate(start, end).box)).length).toBeLessThan(bytes);
});
