import { createCanvas, loadImage } from '@napi-rs/canvas';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.js';
import { sha256 } from '../../src/base/hash.js';
import { seededRandom } from '../../src/base/random.js';
import { VISIBLE_ASCII } from '../../src/render/fonts/face.js';
import { readPage } from '../support/pixel-reader.js';
import { decodePage } from '../support/png-pixels.js';
import { draw, pageOf, pixelsOf } from './drawing.js';

const ASCII = String.fromCodePoint(...VISIBLE_ASCII);

describe('the pixels that pxpipe would send', () => {
  const random = seededRandom('pixels');
  const lines = Array.from({ length: 400 }, () =>
    random.string(`${ASCII}      `, random.pick([0, 0, 30, 84, 108, 152, 153, 400])),
  );
  const text = `${lines.join('\n')}\n${random.string(ASCII, 40_000)}\n`;

  test.each([
    ['5x8', 'fd79775be3ed7f7091a17542'],
    ['7x10', '34047e303358fead7003bfcc'],
    ['9x12', 'a26e274fb88b1dbe51f5e24b'],
  ])('%s pages have not changed', async (font, hash) => {
    expect(sha256((await pixelsOf(text, font)).join()).slice(0, 24)).toBe(hash);
  });

  test('K is the replaced one, black on white, 4 px from the corner, in an 8-bit grey PNG', async () => {
    const png = (await draw('K', '9x12')).pages[0].png();
    const { grey, width } = decodePage(png);
    const rowOf = (y) => [0, 1, 2, 3, 4].reduce((bits, x) => 2 * bits + Number(grey[(4 + y) * width + 4 + x] === 0), 0);
    expect([0, 1, 2, 3, 4, 5, 6, 7].map(rowOf)).toEqual([0x00, 0x12, 0x14, 0x18, 0x18, 0x14, 0x12, 0x00]);
    expect(grey.filter((shade) => shade !== 255)).toHaveLength(12);
    expect([png[24], png[25]]).toEqual([8, 0]);
  });

  test.each([
    ['5x8', 152, 768],
    ['7x10', 108, 764],
    ['9x12', 84, 764],
  ])('%s has %i columns on a page %i px wide', async (font, columns, width) => {
    expect(await draw('a', font)).toMatchObject({ columns, pages: [{ width }] });
  });

  test('a page ends before its rows and their separators pass the cap', async () => {
    expect((await draw('x'.repeat(30_000))).pages[0].text).toHaveLength(183 * 152);
    const texts = async (pageChars) =>
      (await draw('x'.repeat(30), '5x8', { page: pageOf(10, 9), pageChars })).pages.map((page) => page.text.length);
    expect(await texts(21)).toEqual([20, 10]);
    expect(await texts(20)).toEqual([10, 10, 10]);
  });

  test.each([
    ['a line of exactly the width adds no row', 'x'.repeat(152), 1],
    ['one more character adds a row', 'x'.repeat(153), 2],
    ['a final line feed adds a blank row', 'x\n', 2],
    ['an empty text is one blank row', '', 1],
  ])('%s', async (_, text, rows) => {
    expect((await draw(text)).pages.map(({ height }) => height)).toEqual([8 + 8 * rows]);
  });
});

describe('cleaning', () => {
  test.each([
    ['carriage returns', 'a\r\nb\rc\r\n', 'a\nb\nc\n'],
    ['colour codes', '\x1b[32m8123\x1b[0m', '8123'],
    ['a byte-order mark', '\uFEFFa', 'a'],
    ['a separate accent', 'cafe\u0301', 'café'],
    ['tabs', '\ta\tbcde\tf\nab\tc', '    a   bcde    f\nab  c'],
    ['trailing blanks', `a${' '.repeat(200)}\t\nb`, 'a\nb'],
    ['many line feeds', 'a\n \n\n\t\n\nb', 'a\n\n\nb'],
  ])('text with %s has the pixels of the plain text', async (_, text, plain) => {
    expect(await pixelsOf(text)).toEqual(await pixelsOf(plain));
  });
});

describe('no character is dropped silently', () => {
  test.each([
    ['deploy 🚀 done', 'deploy [U+1F680] done'],
    ['a\0b', 'a[U+0000]b'],
    ['a\u200Db', 'a[U+200D]b'],
    ['a\u00A0b', 'a[U+00A0]b'],
    ['a\u00ADb', 'a[U+00AD]b'],
  ])('%j is drawn and wrapped as %j, and counted', async (text, shown) => {
    const page = pageOf(6, 9);
    expect(await pixelsOf(text, '5x8', { page })).toEqual(await pixelsOf(shown, '5x8', { page }));
    expect((await draw(text)).escaped).toBe(1);
  });

  test('a text of nothing but escapes is drawn in full', async () => {
    expect(await pixelsOf('🚀'.repeat(500))).toEqual(await pixelsOf('[U+1F680]'.repeat(500)));
  });

  test('letters that Spleen leaves blank come from misc-fixed', async () => {
    expect(await pixelsOf('éñß→')).toEqual(await pixelsOf('éñß→', 'fixed-5x8'));
    expect((await draw('éñß→')).escaped).toBe(0);
  });

  test.each([
    ['5x8', 6],
    ['jetbrains-10', 6],
    ['9x12', 0],
    ['5x12', 0],
    ['fixed-6x13', 0],
    ['jetbrains-14', 0],
  ])('in %s, Chinese, Japanese and Korean make %i escapes, and different words differ', async (font, escaped) => {
    expect((await draw('错误 かナ 서버', font)).escaped).toBe(escaped);
    expect(await pixelsOf('端口 8123', font)).not.toEqual(await pixelsOf('地址 8123', font));
  });

  test('a wide character is never split between rows', async () => {
    const page = { width: 8 + 9 * 4, height: 100 };
    expect(await pixelsOf('abc端口', '9x12', { page })).toEqual(await pixelsOf('abc\n端口', '9x12', { page }));
    expect((await draw('端', '9x12', { page: { width: 8 + 9, height: 200 } })).escaped).toBe(1);
  });
});

describe('options', () => {
  test('100 reflowed lines of abcd take 10 rows of 50 columns, as predicted and as drawn', async () => {
    const { pages } = await draw('abcd\n'.repeat(100), '5x8', { page: pageOf(50, 99), reflow: true });
    expect(pages).toMatchObject([pageOf(50, 10)]);
    expect(decodePage(pages[0].png())).toMatchObject(pageOf(50, 10));
  });

  test("under reflow, the text's own return sign cannot pass for a line feed", async () => {
    expect(await pixelsOf('a\nb', '5x8', { reflow: true })).toEqual(await pixelsOf('a↵b'));
    expect(await pixelsOf('a↵b', '5x8', { reflow: true })).toEqual(await pixelsOf('a[U+21B5]b'));
  });

  test('grid adds one faint rule a row and covers no ink', async () => {
    const [plain, ruled] = await Promise.all(
      [false, true].map(async (grid) => decodePage((await draw('gjy_\nab', '5x8', { grid })).pages[0].png()).grey),
    );
    const changed = [...plain.keys()].filter((at) => plain[at] !== ruled[at]);
    expect(new Set(changed.map((at) => `${Math.floor(at / 768)}: ${plain[at]} to ${ruled[at]}`))).toEqual(
      new Set(['11: 255 to 230', '19: 255 to 230']),
    );
  });

  test('color cycles four inks, in a PNG that another decoder reads', async () => {
    const image = await loadImage((await draw('HHHHH', '5x8', { color: true })).pages[0].png());
    const context = createCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const inks = [0, 1, 2, 3, 4].map((column) => context.getImageData(4 + 5 * column, 6, 1, 1).data.join());
    expect(new Set(inks).size).toBe(4);
    expect(inks[4]).toBe(inks[0]);
  });

  test('numbered pages carry their numbers within the page size, and their text does not', async () => {
    const { pages } = await draw('a\nb\nc', '5x8', { page: pageOf(20, 3), refetch: true });
    expect(await Promise.all(pages.map((page) => readPage(page.png())))).toEqual(['page 1\na\nb\n', 'page 2\nc\n']);
    expect(pages).toMatchObject([
      { ...pageOf(20, 3), text: 'a\nb\n' },
      { ...pageOf(20, 2), text: 'c' },
    ]);
  });

  test.each([
    [{ page: { width: 12, height: 100 } }, /too small for one cell/],
    [{ page: { width: 100, height: 15 } }, /too small for one cell/],
    [{ page: pageOf(20, 1), refetch: true }, /too small for its number/],
    [{ page: pageOf(5, 9), refetch: true }, /too small for its number/],
    [{ pageChars: 100 }, /cannot hold a row of 152/],
  ])('%j is refused', async (options, message) => {
    const error = await draw('a', '5x8', options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});

describe('locating a value', () => {
  async function spotOf(text, value, options = {}) {
    const start = text.indexOf(value);
    return (await draw(text, '5x8', { page: pageOf(16, 3), ...options })).locate(start, start + value.length);
  }
  const box = (column, row, columns, rows = 1) => ({
    x: 4 + 5 * column,
    y: 4 + 8 * row,
    width: 5 * columns,
    height: 8 * rows,
  });

  test.each([
    ['after a tab and an escape', '\t🚀812', {}, { page: 1, broken: false, box: box(13, 0, 3) }],
    ['after text that cleaning removes', '\x1b[1ma\r\nb 812', {}, { page: 1, broken: false, box: box(2, 1, 3) }],
    ['after dropped blank rows', 'a\n\n\n\n\n\n812', {}, { page: 2, broken: false, box: box(0, 0, 3) }],
    ['after a reflowed line', 'ab\n812', { reflow: true }, { page: 1, broken: false, box: box(3, 0, 3) }],
    ['below a page number', 'a\nb\n812', { refetch: true }, { page: 2, broken: false, box: box(0, 1, 3) }],
    [
      'across two rows',
      `${'x'.repeat(14)}812`,
      {},
      {
        page: 1,
        broken: true,
        box: box(0, 0, 16, 2),
        pieces: [
          { page: 1, box: box(14, 0, 2) },
          { page: 1, box: box(0, 1, 1) },
        ],
      },
    ],
    [
      'across two pages',
      `${'x'.repeat(46)}812`,
      {},
      {
        page: 1,
        broken: true,
        box: box(0, 2, 16),
        pieces: [
          { page: 1, box: box(14, 2, 2) },
          { page: 2, box: box(0, 0, 1) },
        ],
      },
    ],
  ])('%s', async (_, text, options, spot) => {
    expect(await spotOf(text, '812', options)).toEqual(spot);
  });

  test('what takes no cell is nowhere', async () => {
    expect(await spotOf('a   \nb', '   ')).toBeUndefined();
  });
});
