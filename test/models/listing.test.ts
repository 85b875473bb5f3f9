import { expect, it } from 'vitest';
import { requestLimits } from '../../src/models/listing.js';
import { resolveModel } from '../../src/models/models.js';

const AZURE = 'https://acme.openai.azure.com/openai/v1';

it.each([
  ['grok-4.5', { tokens: 500_000, images: undefined }],
  ['claude-haiku-4-5', { tokens: 200_000, bytes: 20_000_000, images: 100, largeImages: { side: 2000, images: 20 } }],
  ['kimi-k3', { tokens: 1_048_576 }],
  ['@cf/qwen/qwen3.8-27b', { tokens: 262_144, images: 32 }],
  ['grok-5', { tokens: undefined }],
  [{ id: 'gpt-5.5' }, { images: 1500 }],
  [{ id: 'gpt-5.5', baseUrl: AZURE }, { images: 50 }],
  [
    { id: 'gpt-5.5', baseUrl: AZURE, maxImages: 80, contextWindow: 9000 },
    { images: 80, tokens: 9000 },
  ],
])('%j has the limits %j', (model, limits) => {
  expect(requestLimits(resolveModel(model), model.maxImages)).toMatchObject(limits);
});
