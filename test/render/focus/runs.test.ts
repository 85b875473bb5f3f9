import { expect, test } from 'vitest';
import { findRuns } from '../../../src/render/focus/runs.js';
import { decodePage } from '../../support/png-pixels.js';
import { draw } from '../drawing.js';

/** The widths of the stretches of paper between the ink of a text of one row, widest first. */
async function gapsIn(text, font) {
  const { grey, width } = decodePage((await draw(text, font)).pages[0].png());
  const columns = Array(width).fill(' ');
  for (const [at, shade] of grey.entries()) if (shade < 160) columns[at % width] = '#';
  const gaps = columns.join('').trim().match(/ +/g);
  return gaps.map(({ length }) => length).sort((a, b) => b - a);
}

test.each(['11 17 01 ff 4e de ad 71 7f 10', '1 11 111 7 17 0 255 41 14 1', '89\t50\t4E\t47\t0D\t0A\t1A\t11\tFF\t71'])(
  'the gaps between the numbers of %j are twice as wide as any inside one',
  async (text) => {
    for (const font of ['focus-6', 'focus-7', 'focus-12']) {
      const gaps = await gapsIn(text, font);
      expect(gaps[8], font).toBeGreaterThanOrEqual(2 * gaps[9]);
    }
  },
);

test.each([
  ['<Buffer 48 65 6c>', ['48 65 6c']],
  ['It starts with `7f 45 4c 46`.', ['7f 45 4c 46']],
  ['load average: 0.15 1.10 11.7', ['0.15 1.10 11.7']],
  ['color: rgba(255, 107, 107, 0.1);', []],
  ['-rw-r--r-- 1 ops ops 220 Dec 31 21:59 a\n-rw-r--r-- 1 ops ops 807 Dec 31 21:59 b', []],
])('the runs of %j are %j', (text, runs) => {
  expect([...findRuns(text)].map((run) => run.map((cell) => cell.text).join(' '))).toEqual(runs);
});
