import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FAMILIES } from '../../src/models/families.js';
import { billImage, shrinks } from '../../src/models/images.js';
import { imageTokens, resolveModel } from '../../src/models/models.js';

const seenBy = (id, width, height, detail?) => {
  const { seen } = billImage(resolveModel({ id, detail }).billing, { width, height });
  return `${seen.width}x${seen.height}`;
};

describe('image tokens', () => {
  it.each([
    ['gpt-6-astra', 1024, 1024, 'high', 1229, '1024x1024'],
    ['gpt-6-astra', 2048, 2048, 'high', 3000, '1600x1600'],
    ['gpt-6-astra', 2048, 2048, 'auto', 4916, '2048x2048'],
    ['gpt-6-astra', 4096, 512, 'high', 2458, '4096x512'],
    ['gpt-5.6-sol', 768, 1932, 'original', 1757, '768x1932'],
    ['gpt-5.6-sol', 768, 1932, 'low', 135, '204x512'],
    ['gpt-4.1-mini', 768, 1932, 'high', 2372, '768x1932'],
    ['gpt-4.1-mini', 320, 480, 'high', 243, '320x480'],
    ['gpt-4o', 1024, 1024, 'high', 765, '768x768'],
    ['gpt-4o', 2048, 4096, 'high', 1105, '768x1536'],
    ['gpt-4o', 4096, 8192, 'low', 85, '256x512'],
    ['gpt-4o-mini', 768, 1932, 'high', 48169, '768x1932'],
    ['gpt-5.1', 768, 1932, undefined, 1190, '768x1932'],
    ['claude-haiku-4-5', 1092, 1092, undefined, 1521, '1092x1092'],
    ['claude-haiku-4-5', 1920, 1080, undefined, 1560, '1456x819'],
    ['claude-haiku-4-5', 2000, 1500, undefined, 1564, '1269x952'],
    ['claude-haiku-4-5', 768, 1932, undefined, 1288, '623x1568'],
    ['claude-opus-5', 3840, 2160, undefined, 4784, '2576x1449'],
    ['claude-opus-5', 768, 1932, 'high', 1932, '768x1932'],
    ['grok-4.5', 768, 336, 'original', 268, '768x336'],
    ['grok-4.5', 764, 980, undefined, 748, '764x980'],
    ['gemini-3.6-flash', 100, 100, undefined, 1089, '100x100'],
    ['gemini-3.6-flash', 768, 1932, undefined, 1113, '768x1932'],
    ['gemini-3.6-flash', 4096, 512, undefined, 1034, '4096x512'],
    ['gemini-2.5-flash', 384, 384, undefined, 258, '384x384'],
    ['gemini-2.5-flash', 960, 540, undefined, 1548, '960x540'],
    ['qwen2.5-vl', 768, 1932, undefined, 1863, '756x1932'],
    ['qwen3-vl', 768, 1932, undefined, 1440, '768x1920'],
    ['qwen3-vl', 80, 112, undefined, 8, '64x128'],
    ['qwen3-vl', 10, 10, undefined, 4, '64x64'],
  ])('%s bills %ix%i at detail %s as %i tokens, seen as %s', (model, width, height, detail, tokens, seen) => {
    expect(imageTokens(model, width, height, detail)).toBe(tokens);
    expect(seenBy(model, width, height, detail)).toBe(seen);
  });

  it('counts whole patches, not area, and keeps the overhead of a Claude block apart', () => {
    const bill = billImage({ rule: 'anthropic', tier: 'standard' }, { width: 1568, height: 29 });
    expect(bill).toMatchObject({ tokens: 112, overhead: 3 });
  });

  it('rounds down to whole patches when over the budget', () => {
    const bill = billImage({ rule: 'patch', multiplier: 1, maxPatches: 1536 }, { width: 1800, height: 2400 });
    expect(bill).toEqual({ tokens: 1452, overhead: 0, seen: { width: 1056, height: 1408 } });
  });

  it('keeps any image, however thin, within a patch budget', () => {
    const side = fc.integer({ min: 1, max: 200_000 });
    const billing = { rule: 'patch', multiplier: 1, maxPatches: 100 } as const;
    const property = fc.property(side, side, (width, height) => billImage(billing, { width, height }).tokens <= 100);
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('bills every size a positive whole number under every rule', () => {
    const side = fc.integer({ min: 1, max: 70_000 });
    const property = fc.property(fc.constantFrom(...FAMILIES), side, side, ({ billing }, width, height) => {
      const { tokens, seen } = billImage(billing, { width, height });
      return [tokens, seen.width, seen.height].every((figure) => Number.isInteger(figure) && figure > 0);
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });

  it('tells a downscale from a resample to the nearest cell', () => {
    const page = { width: 768, height: 1932 };
    expect(shrinks({ rule: 'anthropic', tier: 'standard' }, page)).toBe(true);
    expect(shrinks({ rule: 'qwen', cell: 28 }, page)).toBe(false);
    expect(shrinks({ rule: 'qwen', cell: 28 }, { width: 5000, height: 5000 })).toBe(true);
    expect(shrinks({ rule: 'flat', tokens: 1120 }, page)).toBe(false);
  });

  it.each([0, -1, 1.5, Number.NaN, Infinity, '768'])('refuses a side of %s', (side) => {
    expect(() => imageTokens('grok-4.5', side as number, 100)).toThrow(/positive whole numbers/);
    expect(() => imageTokens('grok-4.5', 100, side as number)).toThrow(/positive whole numbers/);
  });
});

it.each([
  [{ rule: 'patch', multiplier: 1.5, cell: 20, perImage: 7 }, 210, 100, 83 + 7],
  [{ rule: 'patch', multiplier: 1, cell: 20, maxPatches: 100 }, 400, 400, 100],
  [{ rule: 'patch', multiplier: 1, cell: 28, minPatches: 16 }, 28, 28, 16],
  [{ rule: 'tile', base: 10, perTile: 100, cell: 256, maxShortSide: 512 }, 1024, 2048, 810],
  [{ rule: 'tile', base: 10, perTile: 100, maxSide: 1024 }, 1024, 2048, 210],
  [{ rule: 'anthropic', tier: 'standard', cell: 40, maxTokens: 100 }, 800, 800, 100 + 3],
  [{ rule: 'anthropic', tier: 'standard', maxSide: 280 }, 560, 56, 10 + 3],
  [{ rule: 'gemini-2', perTile: 100 }, 960, 540, 600],
  [{ rule: 'qwen', cell: 32, maxTokens: 256, multiplier: 2, perImage: 2 }, 1024, 1024, 512 + 2],
  [{ rule: 'qwen', cell: 32, minTokens: 64 }, 64, 64, 64],
])('bills %j for %ix%i at %i tokens', (billing, width, height, expected) => {
  const { tokens, overhead } = billImage(billing, { width, height });
  expect(tokens + overhead).toBe(expected);
});

it("scales an image to Gemma's budget, and calls only a larger one shrunk", () => {
  const billing = { rule: 'gemini-3', budget: 1120, cell: 48 } as const;
  expect(billImage(billing, { width: 640, height: 480 })).toMatchObject({
    tokens: 1064,
    seen: { width: 1824, height: 1344 },
  });
  expect(shrinks(billing, { width: 768, height: 1932 })).toBe(false);
  expect(shrinks({ ...billing, budget: 280 }, { width: 768, height: 1932 })).toBe(true);
});
