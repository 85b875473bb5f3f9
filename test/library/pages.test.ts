import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fontLibraryFor } from '../../src/config/arms.js';
import { cost, renderPages, resume, sweep } from '../../src/index.js';
import { renderFile } from '../../src/library/render.js';
import { describeFonts } from '../../src/render/fonts/coverage.js';
import { billedLog } from '../support/billed-log.js';
import { ROOT, scratch } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { sizeOf } from '../support/model.js';
import { decodePage } from '../support/png-pixels.js';

const pages = { shipped: { font: '5x8', size: '1568x728' }, roomy: { font: 'fixed-8x13', cell: '11x16' } };
const SMALL = { task: 'gist', chars: 2000, trials: 1 };
const OUTLINE = join(ROOT, 'node_modules/@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.woff2');
const SAMPLE = join(ROOT, 'test/fixtures/ink-sample.txt');

const inkOf = (png) => decodePage(png).grey.reduce((ink, grey) => ink + (255 - grey) / 255, 0);
const dryRun = (options) => sweep({ ...SMALL, out: scratch(), ...options });

function written(name, text) {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}

async function rendered(arm, fields) {
  const protocol = written('protocol.json', JSON.stringify(fields));
  return (await renderFile(SAMPLE, { arm, protocol, out: scratch() })).pages;
}

describe('named pages', () => {
  it('meet in one run, each at its own size, and go on from the folder', async () => {
    let isDown = true;
    const { live, provider, out } = await loopback({
      answer: () => '{}',
      fault: () => (isDown ? 'reset' : undefined),
    });
    await sweep({ ...live, ...SMALL, pages, arms: ['shipped+reflow', 'roomy+reflow'] });
    isDown = false;
    expect((await resume(out, { live: true })).status).toBe('complete');
    const widths = provider.calls.flatMap(({ images }) => images.map((png) => sizeOf(png).width));
    expect(new Set(widths)).toEqual(new Set([1568, 8 + 69 * 11]));
  });

  it('are hashed only where a run uses them', async () => {
    const hashOf = async (arms, pages) => (await dryRun({ arms, pages })).protocolHash;
    expect(await hashOf(['5x8'], pages)).toBe(await hashOf(['5x8'], undefined));
    const used = await hashOf(['shipped'], pages);
    expect(await hashOf(['shipped'], { shipped: pages.shipped })).toBe(used);
    expect(await hashOf(['shipped'], { shipped: { font: '5x8', size: '1568x720' } })).not.toBe(used);
  });

  it('are warned of when the model would shrink one that is used', async () => {
    const warnings = [];
    const huge = { font: '5x8', size: '3000x3000' };
    await dryRun({
      model: 'claude-haiku-4-5',
      pages: { ...pages, huge, unused: huge },
      arms: ['shipped', 'huge'],
      onEvent: ({ type, message }) => type === 'warning' && warnings.push(message),
    });
    expect(warnings).toEqual([expect.stringMatching(/shrink a full 3000x3000 page .* "size" of "huge"/)]);
  });

  it('are drawn as the same page given by flags is', async () => {
    const [named] = await rendered('mine', { pages: { mine: { font: '5x8', cell: '7x10', size: '400x300' } } });
    const [flagged] = await rendered('7x10', { page: '400x300' });
    expect(readFileSync(named.file)).toEqual(readFileSync(flagged.file));
    expect((await rendered('wide', { pages: { wide: { font: 'focus-7', size: '900x300' } } }))[0].width).toBe(900);
  });

  it('are listed with the fonts', async () => {
    const library = fontLibraryFor({ pages });
    const fonts = await describeFonts({ ...library, names: library.names.slice(-2) });
    expect(fonts).toMatchObject([
      { name: 'shipped', cell: { width: 5, height: 8 }, size: { width: 1568, height: 728 } },
      { name: 'roomy', cell: { width: 11, height: 16 } },
    ]);
  });

  it('are priced by cost at their own size', async () => {
    const log = written('log.jsonl', billedLog());
    const saved = async (fields) => {
      const protocol = written('protocol.json', JSON.stringify(fields));
      return (await cost([log], { protocol, arms: fields.arms })).arms.map(({ savedUsd }) => savedUsd);
    };
    const named = await saved({ pages, arms: ['shipped+reflow'] });
    expect(named).toEqual(await saved({ page: '1568x728', arms: ['5x8+reflow'] }));
    expect(named).not.toEqual(await saved({ arms: ['5x8+reflow'] }));
  });

  it.each([
    [{ mine: { font: 'fixed-8x31' } }, /unknown font, "fixed-8x31"\. Did you mean/],
    [{ mine: { font: 'fixed-8x13', cell: '7x13' } }, /too small for fixed-8x13\. Give "mine" one of 8x13/],
    [{ mine: { font: '5x8', cell: '5x99' } }, /"mine" is too large/],
    [{ mine: { font: '5x8', size: '9x9' } }, /too small for one cell in "mine"/],
    [{ mine: { font: 'focus-7', cell: '9x12' } }, /Remove "cell"/],
    [{ '9x12': { font: '5x8' } }, /names a font already/],
    [{ tail: { font: '5x8' } }, /cannot name a page/],
  ])('refuse %j', async (pages, message) => {
    await expect(dryRun({ pages, arms: ['mine'] })).rejects.toThrow(message);
  });
});

describe('dark', () => {
  it.each([
    ['jetbrains-10', 22_813],
    ['jetbrains-12', 30_601],
    ['jetbrains-14', 40_252],
  ])("gives %s pxpipe's ink to within 3%%", async (font, ink) => {
    const drawn = await renderPages(readFileSync(SAMPLE, 'utf8'), `${font}+dark`);
    expect(Math.abs(drawn.reduce((sum, { png }) => sum + inkOf(png), 0) / ink - 1)).toBeLessThan(0.03);
  });

  it.each(['5x8+dark', 'focus-7+dark'])('is refused on %s', async (arm) => {
    await expect(renderPages('text', arm)).rejects.toThrow(/^"dark" /);
  });
});

it.each(['dark', 'focus-7'])("a user's font may be called %s", async (name) => {
  const draw = async (font, options) => {
    const [{ file }] = await rendered(font + options, { fonts: { [font]: OUTLINE } });
    return readFileSync(file);
  };
  const plain = await draw(name, '+grid');
  expect(plain).toEqual(await draw('mine', '+grid'));
  expect(inkOf(await draw(name, '+grid+dark'))).toBeGreaterThan(1.2 * inkOf(plain));
});
