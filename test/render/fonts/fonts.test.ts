import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync, inflateSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { InputError } from '../../../src/base/errors.js';
import { describeFonts } from '../../../src/render/fonts/coverage.js';
import { createFontLibrary, fontVersions } from '../../../src/render/fonts/fonts.js';
import { library } from '../drawing.js';

const folder = mkdtempSync(join(tmpdir(), 'pxrecall-fonts-'));
afterAll(() => rmSync(folder, { recursive: true }));

function loadOwn(content, size?) {
  const file = join(folder, 'font.dat');
  writeFileSync(file, content);
  return createFontLibrary({ mine: { file, size } }).load('mine');
}

async function expectRefusal(loading, message) {
  const error = await loading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
}

function picture(font, character) {
  const { ink, cells } = font.glyph(character.codePointAt(0));
  return Array.from(ink, (value) => (value > 0 ? '#' : '.'))
    .join('')
    .match(new RegExp(`.{${cells * font.cell.width}}`, 'g'));
}

describe('built-in fonts', () => {
  test("JetBrains Mono has pxpipe's cells", async () => {
    const fonts = await Promise.all(
      [8, 9, 10, 11, 12, 13, 14, 15, 16].map((size) => library.load(`jetbrains-${size}`)),
    );
    expect(fonts.map(({ cell }) => `${cell.width}x${cell.height}`).join(' ')).toBe(
      '5x10 6x10 6x11 7x12 8x13 8x14 9x16 9x17 10x17',
    );
  });

  test('an accent above the row is kept', async () => {
    const font = await library.load('jetbrains-10');
    expect(new Set([...'EÉÈÊË'].map((letter) => font.glyph(letter.charCodeAt(0)).ink.join())).size).toBe(5);
  });

  test('any WxH is a name, and little else is', () => {
    const names = ['11x13', 'fixed-7x14', '0x8', '5x', 'fixed-3x3', 'jetbrains-7', 'constructor'];
    expect(names.filter(library.has)).toEqual(['11x13', 'fixed-7x14']);
  });

  test.each([
    ['4x8', /too small/],
    ['5x7', /too small/],
    ['5x9999', /too large/],
    ['jetbrain-12', /Did you mean "jetbrains-12"/],
  ])('%s is refused', (name, message) => expectRefusal(library.load(name), message));

  test('the report gives coverage and look-alikes', async () => {
    const reports = Object.fromEntries((await describeFonts(library)).map((report) => [report.name, report]));
    expect(Object.keys(reports)).toEqual(library.names);
    expect(reports['5x8'].lookAlikes).toContainEqual({ pair: ['0', 'O'], pixels: 2 });
    expect(reports['5x8'].lookAlikes.map(({ pair }) => pair.join(''))).not.toContain('HK');
    expect(reports['5x8'].coverage).toMatchObject({ ASCII: 1, 'Latin-1': 1, Han: 0, Emoji: 0 });
    expect(reports['9x12'].coverage).toMatchObject({ Kana: 1, Han: 1, Hangul: 1 });
  });

  test('versions name every source of pixels', () => {
    const version = expect.stringMatching(/\d\.\d/);
    const packages = ['@fontsource/inter', '@fontsource/jetbrains-mono', '@napi-rs/canvas'];
    const sources = ['fonts-spleen', 'xfonts-base', 'unifont', ...packages];
    expect(fontVersions()).toEqual(Object.fromEntries(sources.map((source) => [source, version])));
  });
});

describe("a user's BDF font", () => {
  const glyph = (code, advance, box, rows) =>
    `STARTCHAR c${code}\nENCODING ${code}\nDWIDTH ${advance} 0\nBBX ${box}\nBITMAP\n${rows.replaceAll(' ', '\n')}\nENDCHAR\n`;
  const BDF = [
    'STARTFONT 2.1\nCOMMENT café\nFONTBOUNDINGBOX 10 6 0 -1\nCHARSET_REGISTRY "ISO10646"\nCHARSET_ENCODING "1"\nCHARS 4\n',
    glyph(106, 5, '2 4 1 -1', '40 40 40 C0'),
    glyph(193, 5, '1 1 0 4', '80'),
    glyph(19968, 10, '9 1 0 2', 'FF80'),
    glyph(-1, 5, '1 1 0 0', '80'),
    'ENDFONT\n',
  ].join('');
  const J = ['.....', '.....', '..#..', '..#..', '..#..', '.##..'];

  test.each([
    ['as it is', BDF],
    ['with CRLF', BDF.replaceAll('\n', '\r\n')],
    ['with CR', BDF.replaceAll('\n', '\r')],
    ['with a byte-order mark', `\uFEFF${BDF}`],
    ['as UTF-16', Buffer.from(`\uFEFF${BDF}`, 'utf16le')],
    ['as Windows-1252', Buffer.from(BDF, 'latin1')],
    ['with blank lines and stray spaces', BDF.replaceAll('\n', ' \n\n\t')],
    ['without its last line', BDF.replace('ENDFONT\n', '')],
  ])('saved %s puts each glyph in its place', async (_, content) => {
    expect(picture(await loadOwn(content), 'j')).toEqual(J);
  });

  test('a wide glyph takes two cells, and a missing one comes from misc-fixed', async () => {
    const font = await loadOwn(BDF);
    expect(picture(font, '一')[2]).toBe('#########.');
    expect(picture(font, 'A')).toEqual(picture(await library.load('fixed-4x6'), 'A').map((row) => `${row}.`));
  });

  test('a legacy charset is mapped to Unicode', async () => {
    const font = await loadOwn(BDF.replace('ISO10646', 'KOI8').replace('"1"', '"R"'));
    expect(picture(font, '\u0430').join('')).toBe('#'.padEnd(30, '.'));
  });

  test.each([
    ['empty', '', /is empty/],
    ['text', 'hello', /not a BDF, TrueType/],
    ['binary', Buffer.of(9, 0, 9, 0), /not a BDF, TrueType/],
    ['PCF', Buffer.from('\x01fcp\0\0'), /pcf2bdf/],
    ['gzipped', gzipSync(BDF), /Unpack/],
    ['cut inside a glyph', BDF.slice(0, BDF.indexOf('C0')), /damaged: the glyph "c106"/],
    ['cut between glyphs', BDF.slice(0, BDF.indexOf('STARTCHAR c193')), /ends after 1 of its 4/],
    ['holding a bad row', BDF.replace('C0', 'ZZ'), /damaged/],
    ['without ASCII', BDF.replace('ENCODING 106', 'ENCODING 300'), /no ASCII/],
    ['too large', BDF.replace('DWIDTH 5', 'DWIDTH 200'), /too large/],
  ])('a file that is %s is refused', (_, content, message) => expectRefusal(loadOwn(content), message));

  test('a missing file matters only when its font is used', async () => {
    const fonts = createFontLibrary({ mine: { file: join(folder, 'none.bdf') } });
    expect(fonts.names).toContain('mine');
    expect((await fonts.load('5x8')).name).toBe('5x8');
    await expectRefusal(fonts.load('mine'), /does not exist/);
  });

  test('it cannot take the name of a built-in page', () => {
    expect(() => createFontLibrary({ '6x9': { file: 'a.bdf' } })).toThrow(/name of a built-in page/);
  });
});

describe("a user's outline font", () => {
  const { resolve } = createRequire(import.meta.url);
  const [woff, woff2] = ['woff', 'woff2'].map((type) =>
    readFileSync(resolve(`@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.${type}`)),
  );

  /** The TrueType file that a WOFF file wraps. */
  function unwrapped(file) {
    const count = file.readUInt16BE(12);
    const directory = Buffer.alloc(12 + 16 * count);
    file.copy(directory, 0, 4, 8);
    directory.writeUInt16BE(count, 4);
    let offset = directory.length;
    const tables = Array.from({ length: count }, (_, index) => {
      const [tag, start, stored, length, sum] = [0, 4, 8, 12, 16].map((field) =>
        file.readUInt32BE(44 + 20 * index + field),
      );
      for (const [field, value] of [tag, sum, offset, length].entries())
        directory.writeUInt32BE(value, 12 + 16 * index + 4 * field);
      const data = file.subarray(start, start + stored);
      const table = Buffer.concat([stored < length ? inflateSync(data) : data], 4 * Math.ceil(length / 4));
      offset += table.length;
      return table;
    });
    return Buffer.concat([directory, ...tables]);
  }
  const files = Object.entries({ TrueType: unwrapped(woff), WOFF: woff, WOFF2: woff2 });

  test.each(files)("%s is drawn at its size, and borrows nothing from the machine's fonts", async (_, file) => {
    const font = await loadOwn(file, 10);
    expect(font.cell.width).toBe(6);
    expect(font.glyph(0x67).ink.some((ink) => ink > 0 && ink < 255)).toBe(true);
    expect(new Set(font.glyph(0x416).ink)).toEqual(new Set([0, 255]));
    expect(font.glyph(0x1f600)).toBeUndefined();
  });

  test.each(files)('half a %s file is refused', (_, file) =>
    expectRefusal(loadOwn(file.subarray(0, file.length >> 1)), /is damaged/),
  );

  test('a size out of range is refused', () => expectRefusal(loadOwn(woff2, 500), /from 5 to 48/));
});
