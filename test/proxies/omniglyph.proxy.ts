import { execFileSync } from 'node:child_process';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sweep } from '../../src/index.js';
import { answer } from '../support/answerer.js';
import { ROOT } from '../support/cli.js';
import { armOf, loopback } from '../support/loopback.js';
import { billedInput } from '../support/model.js';

const prefix = process.env.OMNIGLYPH_PREFIX;
if (!prefix) throw new Error('Run "npm install --prefix DIR omniglyph@1.4.0", and set OMNIGLYPH_PREFIX to DIR.');

/** The example protocol beside the installed package, and a model that reads text without fault and no page at all. */
async function setUp() {
  const { provider, cwd, live } = await loopback({
    apiKey: undefined,
    answer: (call) => ({
      text: answer(call.texts.join('\n'), call.prompt),
      usage: { input: billedInput(call), output: 9 },
    }),
  });
  const protocol = join(cwd, 'omniglyph.yaml');
  copyFileSync(join(ROOT, 'examples', 'omniglyph.yaml'), protocol);
  symlinkSync(join(prefix, 'node_modules'), join(cwd, 'node_modules'));
  return { provider, cwd, options: { ...live, protocol, chars: undefined, trials: 1 } };
}

it.each([
  ['claude-fable-5', 'messages'],
  ['gpt-5.6-sol', 'responses'],
  ['gpt-5.6-sol', 'chat'],
])('OmniGlyph shows pages, a billed saving and scores for %s over %s', async (model, client) => {
  const { provider, cwd, options } = await setUp();
  const summary = await sweep({ ...options, model, client });
  const { tokens, savings, savingsBasis, predictedSavings, delivery, proxy } = armOf(summary, 'omniglyph');
  expect([summary.status, savingsBasis, delivery, proxy.casesImaged]).toEqual(['complete', 'billed', [], 1]);
  expect(provider.calls.flatMap(({ images }) => images)).toHaveLength(tokens.pages);
  // Over Responses it wraps each run of tool calls in a banner, which the short turns of a synthetic session do not repay.
  if (client === 'messages') expect(savings).toBeGreaterThan(0.3);
  expect(savings).toBeCloseTo(predictedSavings, 1);
  expect(armOf(summary, 'text').rates.correct.rate).toBe(1);
  // This model reads no page, so it finds the values that kept their passages, and no others.
  const { textShare, sheetShare, textRecall, restRecall } = proxy;
  expect(restRecall?.count ?? 0).toBe(0);
  expect(textRecall.rate).toBeCloseTo(1 - sheetShare / textShare, 1);
  expect(execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })).not.toContain(cwd);
});

it('a model that OmniGlyph does not serve is named as the likely cause', async () => {
  const { provider, options } = await setUp();
  const { notes } = await sweep({ ...options, model: 'claude-opus-5', live: false, startProxies: true });
  expect(notes.join('\n')).toContain('imaged nothing in 1 case. Most likely it does not serve claude-opus-5');
  expect(provider.calls).toEqual([]);
});
