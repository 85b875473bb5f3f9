import { expect, it } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { armSetFor } from '../../src/config/arms.js';
import { countPartTokens } from '../../src/core/client.js';
import { transcriptText } from '../../src/core/transcript.js';
import { FRAMING_TOKENS, measurePages } from '../../src/cost/replay/packing.js';
import { resolveModel } from '../../src/models/models.js';
import { countTokens } from '../../src/models/text-tokens.js';
import { Sampler } from '../../src/transcripts/bill/sample.js';
import { syntheticTranscript } from '../../src/transcripts/synthetic/session.js';

const transcript = syntheticTranscript(150_000, seededRandom('packing'));
const history = {
  chars: transcript.turns.reduce((chars, { text }) => chars + text.length, 0),
  tokens: countTokens(transcriptText(transcript)),
};

function sampleOf({ turns }) {
  const sampler = new Sampler();
  for (const { text, role } of turns) sampler.add(text, role);
  return sampler.sample();
}

async function measure(name, model) {
  const { arms, page, imageTokens } = await armSetFor([name], {}, resolveModel(model));
  const counter = { page, imageTokens, countTokens };
  return { arm: arms.get(name), counter, pageCost: await measurePages(arms.get(name), sampleOf(transcript), counter) };
}

it.each([
  ['5x8+reflow', 'claude-sonnet-4-5'],
  ['9x12+reflow+factsheet', 'gpt-5.6-sol'],
  ['7x10', 'grok-4.5'],
])('a sample tells what the whole text takes in %s on %s', async (name, model) => {
  const { arm, counter, pageCost } = await measure(name, model);
  const { parts } = await arm.pack(transcript, { ...counter, sizesOnly: true });
  const packed = countPartTokens(parts, counter) + FRAMING_TOKENS;
  expect(Math.abs(pageCost(history) / packed - 1)).toBeLessThan(0.06);
});

it('charges a part-filled page in full where the model bills by the image', async () => {
  const { pageCost } = await measure('5x8+reflow', 'gemini-3.5-flash');
  expect(pageCost({ chars: 2000, tokens: 500 })).toBeGreaterThan(1000 + FRAMING_TOKENS);
});
