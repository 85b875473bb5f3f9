import { expect, it } from 'vitest';
import { calibrate } from '../../src/index.js';
import { largestPage } from '../../src/models/images.js';
import { sizeOf } from '../support/model.js';
import { billing, hostThatBills, LIVE } from './host.js';

it.each([
  { rule: 'patch', multiplier: 1.37, cell: 24, maxSide: 1800, minPatches: 30, maxPatches: 3000, perImage: 11 },
  { rule: 'tile', base: 61, perTile: 199, cell: 448, maxSide: 1792, maxShortSide: 896 },
  { rule: 'anthropic', tier: 'high-res', cell: 30, maxSide: 1400, maxTokens: 2000, perImage: 2 },
  { rule: 'gemini-2', perTile: 311, perImage: 5 },
  { rule: 'gemini-3', budget: 777, perImage: 2 },
  { rule: 'qwen', cell: 42, multiplier: 2, minTokens: 48, maxTokens: 640, perImage: 2 },
  { rule: 'flat', tokens: 729 },
])('finds a $rule rule whose constants no known model has', async (rule) => {
  await hostThatBills(billing(rule, { ratio: 1.4 }));
  const { model, measurement } = await calibrate(LIVE);

  expect(model.billing).toEqual(rule);
  expect(model.page).toEqual(largestPage(rule));
  expect(model.textTokens).toEqual({ transcript: 1.4, prompt: 1.4, perRequest: 40 });
  expect(measurement.findings.error).toBe(0);
  expect(measurement.requests).toBeLessThanOrEqual(58);
});

it("keeps a relative's xai rule, with what each image costs on top", async () => {
  await hostThatBills(billing({ rule: 'xai', perImage: 9 }));
  const { model, known } = await calibrate({ ...LIVE, model: 'grok-5' });

  expect(model).toMatchObject({ billing: { rule: 'xai', perImage: 9 }, client: 'responses', cache: 'automatic' });
  expect(known.assumedFrom).toBe('grok-4.7');
});

it('fits through counts that are a few tokens off, and past sizes that the host refuses', async () => {
  const bill = billing({ rule: 'qwen', cell: 28 });
  const fault = (call) => (bill(call) > 4000 ? 'tooLarge' : undefined);
  await hostThatBills((call) => bill(call) + (call.index % 3), { fault });
  const { model, measurement } = await calibrate(LIVE);

  expect(model.billing).toMatchObject({ rule: 'qwen', cell: 28 });
  expect(measurement.findings.refused).toContainEqual({ width: 2300, height: 2300 });
});

it("does not trust a gateway's counter that gives every image one figure", async () => {
  const rule = { rule: 'gemini-2', perTile: 300 };
  await hostThatBills(billing(rule), { count: billing({ rule: 'flat', tokens: 85 }) });
  const { model, measurement } = await calibrate({ ...LIVE, client: 'messages' });

  expect([model.billing, measurement.source]).toEqual([rule, 'billed']);
});

it('gives no description when no rule comes within 3%', async () => {
  const byPerimeter = ({ width, height }) => Math.round((width + height) / 2);
  const text = billing({ rule: 'flat', tokens: 1 });
  await hostThatBills((call) => call.images.reduce((sum, png) => sum + byPerimeter(sizeOf(png)), text(call)));
  const { status, model, measurement } = await calibrate(LIVE);

  expect([status, model, measurement.problem.code]).toEqual(['failed', null, 'noFit']);
  expect(measurement.problem.message).toMatch(/^No rule comes within 3%/);
});
