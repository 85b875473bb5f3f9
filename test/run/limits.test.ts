import { join } from 'node:path';
import { expect, it } from 'vitest';
import { certify, sweep } from '../../src/index.js';
import { loopback } from '../support/loopback.js';

const SWEEP = { task: 'gist', chars: 6000, trials: 2, arms: ['text', '5x8+reflow'] };

async function warningsOf(options) {
  const warnings = [];
  await sweep({ ...options, onEvent: ({ type, message }) => type === 'warning' && warnings.push(message) });
  return warnings;
}

it.each([
  ['the context window', { contextWindow: 1500 }, {}, /text needs [\d,]+ tokens .* 1,500 in its context window/],
  ['the bytes', { maxRequestBytes: 5000 }, { arms: ['text'] }, /text needs [\d,]+ bytes .* 5,000 in a request/],
  ['the images', { maxImages: 2 }, { pageChars: 1500 }, /5x8\+reflow needs \d pages .* takes 2 in a request/],
])(
  'a case past %s is a warning, then an error before any call, with a size that fits',
  async (_, limit, rest, cause) => {
    const { live, provider, out } = await loopback({ answer: () => '{}' });
    const options = { ...SWEEP, ...rest, model: { id: 'gpt-5.5', ...limit } };
    const [warning] = await warningsOf({ ...options, out: join(out, 'dry') });
    expect(warning).toMatch(cause);
    await expect(sweep({ ...live, ...options, out: join(out, 'live') })).rejects.toThrow(warning.split('call: ')[1]);
    expect(provider.calls).toEqual([]);

    const chars = Number(/--chars (\d+)/.exec(warning)[1]);
    expect(await sweep({ ...live, ...options, chars, out: join(out, 'fits') })).toMatchObject({ status: 'complete' });
  },
);

it('a sweep stops before its first call though only a later, smaller case has too many pages', async () => {
  const { live, provider } = await loopback();
  const texts = ['many words here '.repeat(30), 'a\n'.repeat(400)].map(
    (text, index) => `${text}${index === 0 ? 'x y z '.repeat(400) : ''}`,
  );
  const probes = [{ id: 'q', kind: 'guard', shape: 'name', question: 'Who?', expected: '' }];
  const task = {
    name: 'own',
    makeCase: ({ random }) => ({ transcript: { turns: [{ role: 'plain', text: random.pick(texts) }] }, probes }),
  };
  const options = { task, trials: 6, arms: ['text', '5x8'], model: { id: 'gpt-5.5', maxImages: 1 } };
  await expect(sweep({ ...live, ...options })).rejects.toThrow('5x8 needs 3 pages');
  expect(provider.calls).toEqual([]);
});

it('certify stops before its first call too', async () => {
  const { live, provider } = await loopback();
  const options = { task: 'recall', arms: ['5x8+reflow'], model: { id: 'gpt-5.5', contextWindow: 500 } };
  await expect(certify({ ...live, ...options })).rejects.toThrow(/context window\. Use --chars \d+/);
  expect(provider.calls).toEqual([]);
});

it("the advised size leaves room for the model's own tokenizer, and a live run warns when there may be none", async () => {
  const { live, out } = await loopback({ answer: () => '{}' });
  const advised = async (tokenizer) => {
    const model = { id: 'gpt-5.5', contextWindow: 1500, tokenizer };
    return /--chars (\d+)/.exec((await warningsOf({ ...SWEEP, model, out: join(out, tokenizer) }))[0])[1];
  };
  expect((await advised('other')) / (await advised('o200k'))).toBeLessThan(0.5);
  const model = { id: 'gpt-5.5', contextWindow: 2500, tokenizer: 'other' };
  const warnings = await warningsOf({ ...live, ...SWEEP, model, out: join(out, 'live') });
  expect(warnings).toEqual([expect.stringContaining('text may need up to')]);
});

it("a summariser's window counts as the reader's does", async () => {
  const { live, provider } = await loopback();
  const options = {
    ...SWEEP,
    chars: 20_000,
    arms: ['text', 'summary'],
    summariser: { id: 'gpt-5-mini', contextWindow: 900 },
  };
  await expect(sweep({ ...live, ...options })).rejects.toThrow(/summary needs .* gpt-5-mini takes 900/);
  expect(provider.calls).toEqual([]);
});

it("a dry run warns of text that may not fit by the model's own tokenizer, and of Claude's large pages", async () => {
  const { out } = await loopback();
  const model = { id: 'claude-opus-5', contextWindow: 2500 };
  expect(await warningsOf({ ...SWEEP, model, out: join(out, 'a') })).toEqual([
    expect.stringContaining('text may need up to'),
  ]);
  const wide = { ...SWEEP, chars: 12_000, trials: 1, model: model.id, page: '2100x16', out: join(out, 'b') };
  expect(await warningsOf(wide)).toEqual([
    expect.stringContaining('takes 20 in a request once a side is over 2000 px'),
  ]);
});
