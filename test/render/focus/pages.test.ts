import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildArm } from '../../../src/arms/build.js';
import { InputError } from '../../../src/base/errors.js';
import { seededRandom } from '../../../src/base/random.js';
import { cleanText } from '../../../src/base/text.js';
import { SUBPIXELS } from '../../../src/render/focus/font.js';
import { SHADES } from '../../../src/render/focus/paint.js';
import { typeset } from '../../../src/render/focus/typeset.js';
import { createFontLibrary } from '../../../src/render/fonts/fonts.js';
import { layOut } from '../../../src/render/pages.js';
import { hashPixels } from '../../../src/render/png.js';
import { decodePage } from '../../support/png-pixels.js';
import { draw, library, PAGE, pixelsOf } from '../drawing.js';

const hex = fc.stringMatching(/^[\da-f]{4,40}$/);
const anyText = fc.oneof(
  fc
    .array(
      fc.oneof(
        fc.string({ unit: 'grapheme-ascii', maxLength: 40 }),
        fc.string({ unit: 'binary', maxLength: 3 }),
        hex,
        fc.constantFrom(
          ' ',
          '\n',
          '\r\n',
          '\n\n\n\n\n',
          '\t',
          ' src/lockChair.rs ',
          '端口',
          '서버',
          'שלום',
          'Ǻ─→',
          '¶',
          '🚀',
        ),
      ),
      { maxLength: 25 },
    )
    .map((pieces) => pieces.join('')),
  fc.array(hex, { maxLength: 20 }).map((hashes) => hashes.join(' ')),
  fc.tuple(fc.constantFrom('a', 'W', '7', '端'), fc.nat(300)).map(([letter, count]) => letter.repeat(count)),
);

/** A text, with its pages and the place of each glyph, on pages down to the smallest allowed. */
const anySetting = fc
  .record({
    text: anyText,
    rowHeight: fc.constantFrom(6, 7, 12),
    width: fc.oneof(fc.integer({ min: 36, max: 60 }), fc.integer({ min: 61, max: 300 })),
    rows: fc.integer({ min: 2, max: 9 }),
    maxGlyphs: fc.constantFrom(7, 28_080),
  })
  .map((setting) => ({
    ...setting,
    async set() {
      const { text, rowHeight, width, rows, maxGlyphs } = setting;
      const font = await library.load(`focus-${rowHeight}`);
      const page = { width: width + 8, height: rows * rowHeight + 8 };
      return {
        page,
        layout: layOut(text, font, { page, pageChars: maxGlyphs }),
        placed: typeset(cleanText(text), font, { width: width * SUBPIXELS, rows, rowHeight, maxGlyphs }),
      };
    },
  }));

const holds = (check, numRuns) => fc.assert(fc.asyncProperty(anySetting, check), { seed: 1, numRuns });

describe('whatever the text and the page', () => {
  test('every visible character leaves ink, in reading order', () =>
    holds(async ({ text, set, maxGlyphs }) => {
      const { layout, placed } = await set();
      const { glyphs, offsets, xs, rows, pageStarts } = placed;
      const clean = cleanText(text);
      expect(layout.pages.map((page) => page.text).join('')).toBe(clean);
      const inked = new Set(offsets.filter((_, at) => glyphs[at].ink.some((ink) => ink > 0)));
      expect([...clean.matchAll(/[^ \t\n]/gu)].filter(({ index }) => !inked.has(index))).toEqual([]);
      const follows = (at) => rows[at] > rows[at - 1] || (rows[at] === rows[at - 1] && xs[at] > xs[at - 1]);
      const isInOrder = (at) =>
        at === 0 || (offsets[at] >= offsets[at - 1] && (pageStarts.includes(at) || follows(at)));
      expect([...glyphs.keys()].filter((at) => !isInOrder(at))).toEqual([]);
      const counts = pageStarts.slice(1).map((end, page) => end - pageStarts[page]);
      expect(Math.max(...counts)).toBeLessThanOrEqual(maxGlyphs);
      if (glyphs.length > 0) expect(counts).not.toContain(0);
    }, 150));

  test('no glyph overlaps another or the margin, and the pixels hold all of each', () =>
    holds(async ({ rowHeight, set }) => {
      const { page, layout, placed } = await set();
      for (const [index, { png, width, height }] of layout.pages.slice(0, 3).entries()) {
        expect([width, height <= page.height]).toEqual([page.width, true]);
        const [fineWidth, fineHeight] = [(width - 8) * SUBPIXELS, (height - 8) * SUBPIXELS];
        const taken = new Uint8Array(fineWidth * fineHeight);
        const ink = new Float64Array(width * height);
        let faults = 0;
        for (let at = placed.pageStarts[index]; at < placed.pageStarts[index + 1]; at++) {
          const glyph = placed.glyphs[at];
          for (let dot = 0; dot < glyph.advance * glyph.rows * rowHeight * SUBPIXELS; dot++) {
            const x = placed.xs[at] + (dot % glyph.advance);
            const y = placed.rows[at] * rowHeight * SUBPIXELS + Math.floor(dot / glyph.advance);
            if (x >= fineWidth || y >= fineHeight || taken[y * fineWidth + x]++ > 0) faults++;
            ink[(4 + Math.floor(y / SUBPIXELS)) * width + 4 + Math.floor(x / SUBPIXELS)] += glyph.ink[dot] ?? 0;
          }
        }
        // Each glyph in a pixel rounds its own share down.
        const allowed = (sum) => [0, 1, 2].map((lost) => SHADES[Math.floor(sum / SUBPIXELS ** 2) - lost]);
        const wrong = decodePage(png()).grey.filter((shade, at) => !allowed(ink[at]).includes(shade));
        expect([faults, wrong.length]).toEqual([0, 0]);
      }
    }, 50));
});

describe('characters', () => {
  test('whatever another page draws, the smallest focus page draws too', async () => {
    const focus = await library.load('focus-6');
    const others = await Promise.all(['fixed-9x15', 'jetbrains-16', '9x12'].map(library.load));
    const sample = others.flatMap((font) =>
      [...font.codePoints()].filter((code, at) => at % (code < 0x3000 ? 23 : 499) === 0 && font.glyph(code)),
    );
    expect(sample.length).toBeGreaterThan(300);
    expect(sample.filter((code) => !focus.styledGlyph('body', code))).toEqual([]);
  });

  test('Chinese, Japanese and Korean are two rows tall', async () => {
    const { escaped, locate } = await draw('a 错か서', 'focus-7');
    expect([escaped, locate(0, 1).box.height, locate(2, 5).box]).toMatchObject([0, 7, { width: 42, height: 14 }]);
  });

  test("an emoji is escaped and counted, and so is the text's own line mark", async () => {
    expect((await draw('🚀 ¶\n', 'focus-7')).escaped).toBe(2);
    expect(await pixelsOf('a¶b', 'focus-7')).not.toEqual(await pixelsOf('a\nb', 'focus-7'));
  });

  test("each space at the end of a line is shown and explained, unless they are a terminal's padding", async () => {
    const arm = buildArm('focus-7', { fonts: library });
    const shown = async (ending) => {
      const { parts } = await arm.pack({ turns: [{ role: 'user', text: `one${ending}\ntwo` }] }, { page: PAGE });
      return { pixels: hashPixels(parts[0].png), isExplained: parts[1].text.includes('stands for a space') };
    };
    const [none, one, two, padded] = await Promise.all([0, 1, 2, 25].map((count) => shown(' '.repeat(count))));
    expect(new Set([none, one, two].map(({ pixels }) => pixels)).size).toBe(3);
    expect([none.isExplained, one.isExplained, padded]).toEqual([false, true, none]);
  });

  test('a run of format 1 goes on without the spaces at the end of a line', async () => {
    const font = { ...(await library.load('focus-7')), firstFocus: true };
    const [plain, spaced] = ['one\ntwo', 'one  \ntwo'].map((text) => layOut(text, font, { page: PAGE }));
    expect([spaced.marksSpaces, spaced.pages[0].png()]).toEqual([false, plain.pages[0].png()]);
  });

  test('a page is the same bytes whatever was drawn before it', async () => {
    const text = 'Zenvoris pushed 3fa9c01b to src/lockChair.rs, 42 times.\n端口';
    const fresh = layOut(text, await createFontLibrary().load('focus-7'), { page: PAGE });
    await pixelsOf(`x${text}`, 'focus-7');
    expect((await draw(text, 'focus-7')).pages[0].png()).toEqual(fresh.pages[0].png());
  });
});

describe('layout', () => {
  test('no hash, path or short word is split, by the edge or by a gap', async () => {
    const random = seededRandom('whole');
    const words = Array.from({ length: 600 }, (_, index) =>
      random.pick(['understanding', 'of', `7${random.string('0123456789abcdef', 11)}`, `src/lock/${index}/chair.rs`]),
    );
    const text = words.join(' ');
    const { locate } = await draw(text, 'focus-7');
    const isSplit = ({ 0: word, index }) => {
      const boxes = [...word].map((_, at) => locate(index + at, index + at + 1).box);
      return boxes.some((box, at) => at > 0 && (box.y !== boxes[0].y || box.x > boxes[at - 1].x + boxes[at - 1].width));
    };
    expect([...text.matchAll(/\S+/g)].filter(isSplit)).toEqual([]);
  });

  test('nothing but hashes stand in straight lines', async () => {
    const { locate } = await draw('3fa9c01b77de '.repeat(60), 'focus-7');
    expect(new Set(Array.from({ length: 60 }, (_, at) => (locate(13 * at, 13 * at + 12).box.y - 4) % 14))).toEqual(
      new Set([0]),
    );
  });

  test("a value's box holds its ink and no other, below the page's number", async () => {
    const text = `\x1b[1m${' '.repeat(9)}3fa9c01b`;
    const { pages, locate } = await draw(text, 'focus-7', { refetch: true });
    const { box, ...spot } = locate(13, 21);
    expect([spot, box.y, box.height]).toEqual([{ page: 1, broken: false }, 18, 14]);
    const { grey, width } = decodePage(pages[0].png());
    const inked = [...grey.keys()].filter((at) => grey[at] < 255);
    const columns = inked.filter((at) => at >= 18 * width).map((at) => (at % width) - box.x);
    expect([Math.min(...columns), box.width - 1 - Math.max(...columns)].every((gap) => gap >= 0 && gap <= 1)).toBe(
      true,
    );
    expect(inked[0]).toBeLessThan(18 * width);
    expect(pages[0].text).toBe(cleanText(text));
  });

  test('a value that runs on to the next page is broken, and boxed on its first', async () => {
    const { locate } = await draw('7'.repeat(30), 'focus-7', { page: { width: 108, height: 22 } });
    const { pieces, ...spot } = locate(0, 30);
    expect(spot).toEqual({ page: 1, broken: true, box: { x: 4, y: 4, width: 100, height: 14 } });
    expect(pieces.map(({ page }) => page)).toEqual([1, 2, 3]);
  });

  test('the pieces of a line cover each of its characters, and no other', async () => {
    const random = seededRandom('pieces');
    const word = () => random.pick(['return', 'of', 'the', `7${random.string('0123456789abcdef', 7)}`]);
    const text = Array.from({ length: 120 }, word).join(' ');
    const { locate } = await draw(text, 'focus-7', { page: { width: 308, height: 78 } });
    const centres = [...text].map((_, at) => {
      const { page, box } = locate(at, at + 1);
      return { page, x: box.x + box.width / 2, y: box.y + box.height / 2 };
    });
    for (let start = 0; start + 60 < text.length; start += 37) {
      const spot = locate(start, start + 60);
      const isCovered = ({ page, x, y }) =>
        (spot.pieces ?? [spot]).some(
          ({ page: on, box }) =>
            on === page && x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height,
        );
      expect(centres.map(isCovered)).toEqual(centres.map((_, at) => at >= start && at < start + 60));
    }
  });

  test.each([
    [{ page: { width: 28, height: 100 } }, /too small for one large character/],
    [{ page: { width: 100, height: 21 } }, /too small for one large character/],
    [{ page: { width: 100, height: 35 }, refetch: true }, /too small for its number/],
    [{ page: { width: 40, height: 100 }, refetch: true }, /too small for its number/],
  ])('%j is refused', async (options, message) => {
    const error = await draw('a', 'focus-7', options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});
