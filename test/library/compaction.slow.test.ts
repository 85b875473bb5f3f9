import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { SUMMARY_PROMPT } from '../../src/arms/compactors/summary.js';
import { sweep } from '../../src/index.js';
import { ROOT, scratch } from '../support/cli.js';
import { armOf, loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';
import { readPage } from '../support/pixel-reader.js';

const protocol = join(ROOT, 'eval/compaction/protocol.yaml');
const isSummaryCall = ({ prompt }) => prompt.startsWith(SUMMARY_PROMPT.slice(0, 60));

/** Its summaries keep only the sentences that give a number. */
async function summarisingModel(call) {
  if (!isSummaryCall(call)) return perfectModel(call);
  return {
    text: call.prompt.match(/The [^\n]+ for [^\n]+ is \d+\./g).join('\n'),
    usage: { input: 5000, output: 100 },
  };
}

describe('compaction beside pages', () => {
  it.each(['protocol.yaml', 'mined.yaml'])(
    'shows in a dry run of %s what each keyless method throws away',
    async (file) => {
      const summary = await sweep({ protocol: join(ROOT, 'eval/compaction', file), out: scratch() });
      const [pruned, pages, tail, both] = ['prune', '5x8+reflow', 'tail', 'prune+5x8+reflow'].map((name) =>
        armOf(summary, name),
      );
      expect(armOf(summary, 'summary')).toMatchObject({ savings: null, survival: null });
      expect(summary.calls).toBeGreaterThan(7 * 3);
      expect(pages.survival).toBe(1);
      expect(pruned.survival).toBeLessThan(0.6);
      expect(both.survival).toBe(pruned.survival);
      expect(both.savings).toBeGreaterThan(Math.max(pruned.savings, pages.savings));
      expect(tail.tokens.total / pages.tokens.total).toBeGreaterThan(0.95);
      expect(tail.tokens.total).toBeLessThanOrEqual(pages.tokens.total);
    },
  );

  it('recalls exactly what survived, given a flawless reader', async () => {
    const { live } = await loopback({ answer: summarisingModel });
    const summary = await sweep({ ...live, protocol, chars: 'all', trials: 1 });
    expect(summary.status).toBe('complete');
    for (const { survival, rates } of summary.arms) expect(rates.exact.rate).toBeCloseTo(survival, 9);
    expect(armOf(summary, 'summary').survival).toBeGreaterThan(0);
    expect(armOf(summary, 'summary').compaction.usd).toBeCloseTo(0.0106, 6);
  });

  it('pays once for a summary by another model, across arms and a resume', async () => {
    let isDown = true;
    const fault = (call) => (isDown && !isSummaryCall(call) ? 'reset' : undefined);
    const { live, provider } = await loopback({ answer: summarisingModel, fault });
    const options = {
      ...live,
      chars: 12_000,
      trials: 1,
      arms: ['summary', 'summary+5x8'],
      summariser: 'claude-haiku-4-5',
    };
    expect((await sweep(options)).status).toBe('incomplete');
    isDown = false;
    expect((await sweep(options)).status).toBe('complete');
    expect(provider.calls.filter(isSummaryCall).map(({ api, model }) => [api, model])).toEqual([
      ['messages', 'claude-haiku-4-5'],
    ]);
  });

  it.each([
    ['truncated', { text: 'Goal:', status: 'truncated' }],
    ['empty', { text: ' ' }],
  ])('leaves an arm unscored, and says why, when its summary is %s', async (fault, reply) => {
    const { live } = await loopback({
      answer: (call) => (isSummaryCall(call) ? reply : perfectModel(call)),
    });
    const summary = await sweep({ ...live, trials: 1, arms: ['summary'] });
    expect(summary.arms[0]).toMatchObject({ verdict: 'inconclusive', outcomes: { unscored: 28 } });
    expect(summary.notes.join()).toMatch(new RegExp(`summary was ${fault}.*maxOutputTokens`));
  });

  it('serves every threshold from one set of scores, and flags a small reduction', async () => {
    const { live, provider } = await loopback({ score: () => 0.5 });
    const summary = await sweep({ ...live, chars: 20_000, trials: 1, arms: ['prune-0.3', 'prune-0.7'] });
    expect(provider.calls.filter(({ api }) => api === 'typesafe')).toHaveLength(1);
    expect(armOf(summary, 'prune-0.3').compaction).toMatchObject({ freed: 0, fallsBack: true, calls: { removed: 0 } });
    expect(armOf(summary, 'prune-0.7').compaction.calls.removed).toBeGreaterThan(0);
    expect(summary.notes.join()).toContain('prune-0.3 freed under 25%');
  });

  it.each([
    ['', /TYPESAFE_API_KEY is not set/],
    ['another-key-0123456789', /TYPESAFE_API_KEY/],
  ])('stops on the scorer key "%s"', async (key, message) => {
    const { live } = await loopback();
    vi.stubEnv('TYPESAFE_API_KEY', key);
    await expect(sweep({ ...live, chars: 20_000, arms: ['prune-0.5'] })).rejects.toThrow(message);
  });
});

describe('refetch', () => {
  /** Finds the page that holds the answer but trusts only text, and asks for the page `shift` further on. */
  const refetchingModel = (shift) => async (call) => {
    const reply = await perfectModel(call);
    if (!call.texts.some((text) => text.includes('"refetch"')))
      return { ...reply, text: (await perfectModel({ ...call, images: [] })).text };
    const pages = await Promise.all(call.images.map(readPage));
    const cue = / the (.*)\?/.exec(call.prompt.split('Question:')[1])[1];
    const index = pages.findIndex((page) => page.includes(cue));
    return index < 0 ? reply : { ...reply, text: JSON.stringify({ refetch: [((index + shift) % pages.length) + 1] }) };
  };
  const options = { task: 'battery', chars: 80_000, trials: 1, arms: ['text', '5x8+reflow', '5x8+reflow+refetch'] };

  it('sends the chosen page as text, and counts the second round against the saving', async () => {
    const { live } = await loopback({ answer: refetchingModel(0) });
    const [, plain, refetch] = (await sweep({ ...live, ...options })).arms;
    expect(refetch).toMatchObject({
      outcomes: { correct: 6 },
      refetch: { requests: 6, asked: 5, rightPage: { count: 5, total: 5 } },
    });
    expect(refetch.savings).toBeLessThan(plain.savings - 0.25);
    expect(refetch.savings).toBeCloseTo(refetch.predictedSavings - (5 * 250) / (6 * 21_000), 2);
  });

  it('reports a wrong choice of page', async () => {
    const { live } = await loopback({ answer: refetchingModel(1) });
    const { refetch, outcomes } = (await sweep({ ...live, ...options })).arms[2];
    expect([refetch.rightPage.count, outcomes.abstained]).toEqual([0, 5]);
  });
});
