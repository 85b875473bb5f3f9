import { describe, expect, it } from 'vitest';
import { parseArmName } from '../../src/arms/names.js';
import { readOptions } from '../../src/config/options/read.js';
import { prepare } from '../../src/config/prepare.js';
import { certify, resume } from '../../src/index.js';
import { resolveModel } from '../../src/models/models.js';
import { pxpipeSetting } from '../../src/pxpipe/export.js';
import { profileKey } from '../../src/pxpipe/models.js';
import { scratch } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { profile } from '../support/profile.js';

const TALL = { width: 768, height: 1932 };
const WIDE = { width: 1568, height: 728 };

async function planned(options) {
  const [setup] = await prepare('certify', readOptions({ target: 'pxpipe', chars: 8000, out: scratch(), ...options }));
  return { ...setup.manifest.protocol, warnings: setup.warnings.join('\n') };
}

/** Exports a made-up certificate. */
function exported(id, name, { page = TALL, task = 'full', ...rest } = {}) {
  const criteria = [{ shape: 'hex' }, {}];
  const summary = { arms: [], notes: [], own: {}, cases: {}, conclusion: { basis: [] }, certification: { criteria } };
  const protocol = { model: resolveModel(id), page, task: { name: task } };
  const { value, caveats } = pxpipeSetting({ summary, protocol, arm: { ...parseArmName(name), name }, ...rest });
  const [[key, fields]] = Object.entries(JSON.parse(value));
  return { key, fields, caveats: caveats.join('\n') };
}

describe('the ink of JetBrains Mono', () => {
  it('is dark under the target, and every page is reflowed', async () => {
    const { arms, warnings } = await planned({ arms: ['jetbrains-12', 'jetbrains-12+dark+reflow', '7x10'] });
    expect(arms).toEqual(['jetbrains-12+dark+reflow', '7x10+reflow']);
    expect(warnings).toContain('Testing 7x10+reflow, as that is how pxpipe draws');
  });

  it('is refused in a profile where it was not', () => {
    expect(() => exported('gpt-5.5', 'jetbrains-12+reflow')).toThrow('it would add dark, and that page was not tested');
    expect(() => exported('gpt-5.5', '5x8')).toThrow('it would add reflow');
    expect(exported('gpt-5.5', 'jetbrains-12+reflow+dark').key).toBe('gpt-5.5');
  });
});

describe('the key', () => {
  it.each([
    ['x-ai/grok-4.5', 'grok-4.5'],
    ['anthropic/claude-opus-4.8', 'claude-opus-4-8'],
    ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5-20251001'],
    ['claude-opus-5[1m]', 'claude-opus-5'],
    ['anthropic/claude-opus-7.1', 'claude-opus-7-1'],
    ['openai/GPT-5.6-Sol', 'gpt-5.6-sol'],
    ['Qwen/Qwen3.8-27B', 'qwen3.8-27b'],
    ['qwen3.8:27b', 'qwen3.8:27b'],
  ])('of %s is %s', (id, key) => {
    expect(profileKey(id)).toBe(key);
  });

  it('comes with a caveat when the tested id would not match it', () => {
    const { key, caveats } = exported('anthropic/claude-opus-4.8', '5x8+reflow', { page: WIDE });
    expect([key, caveats]).toEqual(['claude-opus-4-8', expect.stringContaining('under "claude-opus-4.8"')]);
    expect(exported('x-ai/grok-4.5', '5x8+reflow').caveats).not.toContain("vendor's spelling");
  });
});

describe('a Gemini model', () => {
  it.each([
    ['gemini-3.6-flash', /reads no profile.*--page 1568x728/],
    ['google/gemini-2.5-pro', /reads no profile.*images only/],
  ])('is refused before any call, and in a dry run: %s', async (model, message) => {
    const { live, provider } = await loopback();
    await expect(certify({ ...live, model, target: 'pxpipe' })).rejects.toThrow(message);
    await expect(certify({ out: scratch(), model, target: 'pxpipe' })).rejects.toThrow(message);
    expect(provider.calls).toEqual([]);
  });

  it('gets no profile', () => {
    expect(() => exported('gemini-3.6-flash', '5x8+reflow')).toThrow(/reads no profile/);
  });
});

describe('a Claude model', () => {
  it('has only its history restyled, and is told what that replaces', () => {
    const { fields, caveats } = exported('claude-opus-5', 'jetbrains-14+reflow+dark', { page: WIDE });
    expect(Object.keys(fields)).toEqual(['vision', 'visionTier', 'historyStripCols', 'historyStyle']);
    expect(fields).toMatchObject({ historyStripCols: 173, historyStyle: { font: 'jetbrains-mono-14' } });
    expect(caveats).toContain("replaces pxpipe's own history pages for this model (jetbrains-mono-14 at 172 columns)");
    expect(caveats).not.toContain('The certified page is');
  });

  it('is not tested on a page that would restyle the rest', async () => {
    const model = 'claude-opus-5';
    const { arms, warnings } = await planned({ model });
    expect(arms).toEqual(['5x8+reflow', ...[10, 12, 14].map((size) => `jetbrains-${size}+reflow+dark`)]);
    expect(warnings).toContain('cannot draw 7x10+reflow, 9x12+reflow for claude-opus-5');
    await expect(planned({ model, arms: ['5x8+grid'] })).rejects.toThrow(/system prompt and tools/);
    await expect(planned({ model, page: '768x1932' })).rejects.toThrow(/728 px tall/);
    expect(() => exported(model, '9x12+reflow')).toThrow(/system prompt and tools/);
  });

  it('gets no profile for a page of another height than pxpipe draws', () => {
    expect(() => exported('claude-opus-5', '5x8+reflow')).toThrow('728 px tall');
  });
});

it.each([
  [{ input: 2, cacheRead: 0.2, output: 10 }, [0.1, 5]],
  [{ input: 2, cacheRead: 0, output: 10 }, [1e-6, 5]],
  [{ input: 2, cacheRead: 2, output: 10 }, [undefined, 5]],
  [undefined, [undefined, undefined]],
])('the rates %j are exported as %j', (rates, expected) => {
  const { fields, caveats } = exported('gpt-5.5', '5x8+reflow', { rates });
  expect([fields.cacheReadRate, fields.outputRate]).toEqual(expected);
  expect(caveats.includes('No price for cached input')).toBe(expected[0] === undefined);
});

describe('the page under the target', () => {
  it.each([
    ['claude-fable-5', WIDE],
    ['x-ai/grok-4.5', { width: 768, height: 512 }],
    ['qwen3.8-27b', { width: 768, height: 512 }],
    ['gpt-5.6-sol', TALL],
  ])("is pxpipe's own for %s", async (model, page) => {
    expect((await planned({ model, arms: ['5x8+reflow'], baseUrl: 'http://127.0.0.1:1' })).page).toEqual(page);
  });

  it("can be a named one, which is exported at the run's own price", async () => {
    const { live, out } = await loopback();
    const summary = await certify({
      ...live,
      target: 'pxpipe',
      task: 'gist',
      chars: 2000,
      certify: { recall: 0.3, confabulation: 0.7, invention: 0.7 },
      price: { input: 4, cacheRead: 1, output: 8 },
      pages: { mine: { font: '5x8', cell: '6x9', size: '608x400' } },
      arms: ['mine'],
    });
    expect(summary).toMatchObject({ certified: 'mine+reflow', certification: { targets: ['pxpipe', 'pack'] } });
    expect((await profile(out)).profiles['grok-4.5']).toMatchObject({
      stripCols: 100,
      maxHeightPx: 400,
      style: { font: 'spleen-5x8', cellWBonus: 1, cellHBonus: 1 },
      cacheReadRate: 0.25,
      outputRate: 2,
    });
    expect((await resume(out, { live: true })).protocolHash).toBe(summary.protocolHash);
  });
});

it('a task other than full is a caveat', () => {
  expect(exported('gpt-5.5', '5x8+reflow', { task: 'ids' }).caveats).toMatch(/The task was ids.*\(hex\).*full/);
  expect(exported('gpt-5.5', '5x8+reflow').caveats).not.toContain('The task was');
});
