import { expect, it } from 'vitest';
import { sweep } from '../../src/index.js';
import { loopback } from '../support/loopback.js';
import { billedInput, perfectModel } from '../support/model.js';

it.each([
  ['one tile a page', 258, { delivery: [], verdict: 'pass', savingsBasis: 'billed' }],
  ['nothing for its pages', 0, { delivery: ['pagesNotDelivered'], verdict: 'inconclusive' }],
])('holds Gemini 2.5 that bills %s against what Google really charges', async (_, perPage, expected) => {
  const answer = async (call) => {
    const reply = await perfectModel(call);
    const input = billedInput({ ...call, images: [] }) + perPage * call.images.length;
    return { ...reply, usage: { ...reply.usage, input } };
  };
  const { live } = await loopback({ answer });
  const { arms } = await sweep({
    ...live,
    model: 'gemini-2.5-flash',
    chars: 12_000,
    trials: 1,
    arms: ['text', '5x8+reflow'],
  });
  expect(arms[1]).toMatchObject(expected);
  if (perPage > 0) expect(arms[1].savings).toBeGreaterThan(arms[1].predictedSavings);
});
