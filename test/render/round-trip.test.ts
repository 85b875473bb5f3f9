import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText } from '../../src/base/text.js';
import { VISIBLE_ASCII } from '../../src/render/fonts/face.js';
import { cellOf, GRID_FONTS, readPage } from '../support/pixel-reader.js';
import { draw, library } from './drawing.js';

const ASCII = String.fromCodePoint(...VISIBLE_ASCII);

function withoutEscapes(text) {
  return text.replace(/\[U\+([\dA-F]{4,6})\]/g, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)));
}

async function readAll({ pages }) {
  const texts = await Promise.all(pages.map((page) => readPage(page.png())));
  return texts.map((text) => text.replace(/^page \d+\n/, '')).join('');
}

test.each([...GRID_FONTS, '6x9', '10x16'])(
  'every ASCII character and the reflow mark come back from %s',
  async (name) => {
    const text = `${ASCII}\n`.repeat(7);
    const layout = await draw(text, name, { reflow: true });
    expect(layout.escaped).toBe(0);
    expect(await readAll(layout)).toBe(text);
    expect(await cellOf(layout.pages[0].png())).toEqual((await library.load(name)).cell);
  },
);

test('Chinese, Japanese and Korean come back from a cell that is tall enough', async () => {
  const text = 'error: 数据库连接错误，「設定ファイル」\n서버 연결 8123';
  expect(await readAll(await draw(text, '9x12', { reflow: true, color: true, grid: true }))).toBe(text);
});

test('any text comes back from its pages', async () => {
  const pieces = fc.oneof(
    { weight: 6, arbitrary: fc.string({ unit: 'grapheme-ascii', maxLength: 60 }) },
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom('\n', '\r\n', '\n\n\n\n', '\t', '  ', '\x1b[31m', 'e\u0301', '🚀', '↵', '\0'),
  );
  const options = fc.record({
    page: fc.record({ width: fc.integer({ min: 200, max: 400 }), height: fc.integer({ min: 50, max: 120 }) }),
    reflow: fc.boolean(),
    grid: fc.boolean(),
    color: fc.boolean(),
    refetch: fc.boolean(),
  });
  const names = fc.constantFrom('5x8', '7x10', 'fixed-6x10', 'jetbrains-10');
  const property = fc.asyncProperty(
    fc.array(pieces, { maxLength: 30 }),
    names,
    options,
    async (parts, name, chosen) => {
      const text = parts.join('');
      const [layout, font] = [await draw(text, name, chosen), await library.load(name)];
      expect(layout.pages.map((page) => page.text).join('')).toBe(cleanText(text));
      // Pixels do not tell a blank cell from the end of a line, nor one letter from its twin in another script.
      const shapesOf = (source) =>
        Array.from(source, (character) => font.glyph(character.codePointAt(0))?.ink.join('') ?? character);
      const unspaced = (source) => source.replace(/[ \t\n]/g, '');
      const expected = chosen.reflow ? cleanText(text) : cleanText(text).replaceAll('↵', '');
      expect(shapesOf(withoutEscapes(unspaced(await readAll(layout))))).toEqual(
        shapesOf(withoutEscapes(unspaced(expected))),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 120 });
});

test('reflowed lines come back exactly, spaces and line feeds included', async () => {
  const line = fc.string({ unit: 'grapheme-ascii', maxLength: 200 }).map((text) => `${text.replace(/[^ -~]/g, '')}.`);
  const property = fc.asyncProperty(fc.array(line, { minLength: 2 }), async (lines) => {
    expect(await readAll(await draw(`${lines.join('\n')}\n`, '7x10', { reflow: true }))).toBe(`${lines.join('\n')}\n`);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
