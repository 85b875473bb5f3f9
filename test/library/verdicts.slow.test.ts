import { describe, expect, it } from 'vitest';
import { sweep } from '../../src/index.js';
import { scratch } from '../support/cli.js';
import { armOf, loopback } from '../support/loopback.js';
import { misreadingModel } from '../support/misreading-model.js';
import { billedInput, OVERHEAD, perfectModel } from '../support/model.js';

const PAGES = '5x8+reflow';

/** Sweeps text and pages past a flawless model whose reply `change` alters. */
async function sweepWith(change, options = {}) {
  const answer = async (call) => {
    const reply = await perfectModel(call);
    return { ...reply, ...(await change(call, reply)) };
  };
  const { live } = await loopback({ answer });
  const summary = await sweep({ ...live, trials: 2, arms: ['text', PAGES], ...options });
  return { summary, pages: summary.arms.at(-1), notes: summary.notes.join('\n') };
}

/** Bills text and images at these multiples of our prediction. */
const billedAt = (ratio) => (call) => {
  const withoutImages = billedInput({ ...call, images: [] });
  const input = OVERHEAD + ratio.text * (withoutImages - OVERHEAD) + ratio.image * (billedInput(call) - withoutImages);
  return { usage: { input: Math.round(input) } };
};

describe('the acceptance bar', () => {
  it('names the cheapest arm that passes as a candidate, and says how little that proves', async () => {
    const { live } = await loopback({ answer: misreadingModel({ '5x8': 0.5 }) });
    const summary = await sweep({ ...live, trials: 6, arms: ['text', '9x12+reflow', '7x10+reflow', PAGES] });

    expect(summary.arms.map(({ verdict, frontier }) => [verdict, frontier])).toEqual([
      [null, false],
      ['pass', false],
      ['pass', true],
      ['fail', true],
    ]);
    const { headline, basis } = summary.conclusion;
    expect(headline).toMatch(/^It is the cheapest arm with every answer right, and saves \d+% .* \(billed\)\.$/);
    expect(summary.conclusion.next.join()).toContain('A sweep proves little');
    expect(summary.conclusion).toMatchObject({ title: 'Candidate: 7x10+reflow', arm: '7x10+reflow' });
    expect(basis.join(' ')).toContain('144 right of 144, from 6 cases, guarantees a true recall of only 49%');
    const dense = armOf(summary, PAGES);
    expect(dense.versusText).toMatchObject({ test: 'sign-flip', p: 2 / 64 });
    expect(dense.by.shape.filter(({ recall }) => recall.rate < 1).map(({ value }) => value)).toEqual(['hex']);
    expect(dense.glyphConfusions.reduce((total, { count }) => total + count, 0)).toBe(dense.outcomes.wrong);
    for (const split of ['role', 'depth', 'offset', 'page', 'broken']) {
      expect(dense.by[split].reduce((total, { probes }) => total + probes, 0)).toBe(144);
    }
  });

  it('never recommends pages that cost more than their text', async () => {
    const transcript = { turns: [{ role: 'plain', text: `${'word '.repeat(299)}end` }] };
    const probes = [{ id: 'a', kind: 'exact', shape: 'word', question: 'What is the last word?', expected: 'end' }];
    const summary = await sweep({
      live: true,
      out: scratch(),
      arms: ['5x8'],
      model: { id: 'flat-rate', billing: { rule: 'flat', tokens: 1120 } },
      task: { name: 'short', makeCase: () => ({ transcript, probes }) },
      client: { name: 'parrot', ask: async () => ({ status: 'answered', text: 'end' }) },
    });
    expect(Math.round(100 * summary.arms[0].savings)).toBe(-273);
    expect(summary).toMatchObject({
      candidate: null,
      unit: 'question',
      arms: [{ verdict: 'fail', reasons: ['saves nothing'] }],
    });
  });

  it('goes by the bill once there is one', async () => {
    const { pages, notes } = await sweepWith(({ images }, { usage }) => ({
      usage: { ...usage, input: usage.input + 1500 * images.length },
    }));
    expect(pages.predictedSavings).toBeGreaterThan(0.5);
    expect(pages.savings).toBeLessThan(0);
    expect(pages.verdict).toBe('fail');
    expect(notes).toContain('trust the billed saving');
  });

  it('does not pass an arm on a predicted saving that its own bill belies', async () => {
    const { summary, pages, notes } = await sweepWith(billedAt({ text: 1, image: 10 }), { arms: [PAGES] });
    expect([pages.verdict, summary.candidate]).toEqual(['inconclusive', null]);
    expect(summary.conclusion.headline).toContain('The bill does not bear out');
    expect(notes).toContain('Add "text"');
    expect((await sweepWith(() => ({}), { arms: [PAGES] })).pages.verdict).toBe('pass');
  });

  it('owns up to attempts that timed out before a retry got through', async () => {
    const { live } = await loopback({ fault: ({ index }) => (index === 1 ? 'noHeaders' : undefined) });
    const { notes } = await sweep({ ...live, trials: 2, arms: ['text'], timeout: 1.5 });
    expect(notes.join()).toMatch(/attempts? timed out in text.*billed up to \$0\.\d/);
  });

  it('compares cost at uncached rates, and flags an arm that thinks its saving away', async () => {
    const thinking =
      (cacheRead) =>
      ({ images }, { usage }) => ({
        usage: { ...usage, ...(images.length > 0 ? { output: 4000, reasoning: 3500, cacheRead } : {}) },
      });
    const [cold, warm] = [await sweepWith(thinking(0)), await sweepWith(thinking(500))];
    expect(cold.pages).toMatchObject({ verdict: 'pass', cost: { costsMore: true }, usage: { reasoning: 7000 } });
    expect(cold.notes).toMatch(/saves input but costs \d+% more than text in total/);
    expect(warm.pages.cost.usd).toBeLessThan(cold.pages.cost.usd);
    expect([warm.pages.savings, warm.pages.cost.savings]).toEqual([cold.pages.savings, cold.pages.cost.savings]);
  });

  it('counts a refusal and a truncation as misses under their own names, and pays for them', async () => {
    const refused = await sweepWith(({ images }) => images.length > 0 && { status: 'refused', text: 'No: 52117.' });
    expect(refused.pages).toMatchObject({ verdict: 'fail', outcomes: { refused: 56, wrong: 0 } });
    const cut = await sweepWith(
      ({ images }, { usage }) =>
        images.length > 0 && { status: 'truncated', text: '', usage: { ...usage, output: 16_000 } },
    );
    expect(cut.pages).toMatchObject({ outcomes: { truncated: 56 }, usage: { output: 32_000 } });
    expect(cut.notes).toContain('Raise "maxOutputTokens"');
  });

  it('blames the test when text fails too', async () => {
    const { summary, pages } = await sweepWith(() => ({ text: '{}' }));
    expect([summary.controlFailed, pages.verdict]).toEqual([true, 'inconclusive']);
    expect(summary.conclusion.headline).toContain('the test is at fault, not the pages');
  });

  it('gives no score to an arm that errors kept from finishing', async () => {
    const prompts = [];
    const fault = ({ images, prompt }) => {
      prompts.push(prompt);
      return images.length > 0 && prompt === prompts[0] ? 'reset' : undefined;
    };
    const { live } = await loopback({ fault });
    const summary = await sweep({ ...live, trials: 2, arms: ['text', PAGES], gate: { go: { correct: 0.4 } } });
    expect(summary.status).toBe('incomplete');
    expect(armOf(summary, PAGES)).toMatchObject({
      verdict: 'inconclusive',
      gate: null,
      rates: null,
      outcomes: { correct: 28, unscored: 28 },
    });
    expect(armOf(summary, 'text').gate).toBe('GO');
  });
});

describe('the delivery check', () => {
  const SEVEN_PAGES = { chars: 103_000, page: '768x800' };

  it.each([4, 6])('says that pages were not delivered when %i of 7 are billed', async (kept) => {
    const { pages, notes } = await sweepWith(
      (call) => perfectModel({ ...call, images: call.images.slice(0, kept) }),
      SEVEN_PAGES,
    );
    expect(pages.tokens.pages).toBe(7);
    expect(pages).toMatchObject({ verdict: 'inconclusive', delivery: ['pagesNotDelivered'] });
    expect(notes).toContain(`Pages not delivered in ${PAGES}`);
  });

  it('sees a missing page behind the large fixed prompt of a gateway, with one more call', async () => {
    const gateway = async (call) => {
      const reply = await perfectModel({ ...call, images: call.images.slice(0, 4) });
      return { ...reply, usage: { input: reply.usage.input + 5000 } };
    };
    const { pages, summary } = await sweepWith(gateway, SEVEN_PAGES);
    expect([pages.delivery, summary.calls]).toEqual([['pagesNotDelivered'], 5]);
  });

  it('sees a page go missing that costs less than the overhead of a call', async () => {
    const { pages, summary } = await sweepWith((call) => perfectModel({ ...call, images: [] }), {
      task: 'battery',
      chars: 3000,
    });
    expect([pages.verdict, summary.calls]).toEqual(['inconclusive', 25]);
    expect(summary.conclusion.next).toEqual([expect.stringContaining('Fix what the notes name')]);
  });

  it.each([1, 1.6])('sees pages shrunk by 30%% behind a tokenizer that counts %f times ours', async (ratio) => {
    const { pages } = await sweepWith(billedAt({ text: ratio, image: 0.7 }), { chars: 20_000 });
    expect(pages.delivery).toEqual(['pagesNotDelivered']);
  });

  it('says when there is no bill to check', async () => {
    const { pages, notes } = await sweepWith(() => ({ usage: undefined }));
    expect(pages.savingsBasis).toBe('predicted');
    expect(notes).toContain('whether the pages reached the model went unchecked');
  });

  it('sees that a proxy imaged the text arm', async () => {
    const imaged = (call) =>
      call.images.length === 0 && { usage: { input: billedInput({ ...call, texts: [] }) + 900 } };
    const { pages, notes } = await sweepWith(imaged, { chars: 20_000 });
    expect(pages).toMatchObject({ verdict: 'inconclusive', delivery: ['textNotDelivered'] });
    expect(notes).toContain('a proxy imaged it');
  });

  it('sees a page go missing late in a run, behind an overhead', async () => {
    const gateway = async (call) => {
      const reply = await perfectModel({ ...call, images: call.index < 10 ? call.images : [] });
      return { ...reply, usage: { ...reply.usage, input: reply.usage.input + 900 } };
    };
    const { pages } = await sweepWith(gateway, { trials: 7, concurrency: 1 });
    expect(pages).toMatchObject({ verdict: 'inconclusive', delivery: ['pagesNotDelivered'] });
  });

  it('sees that a proxy imaged the text arm behind an overhead', async () => {
    const imaged = (call) => {
      const context = call.images.length + call.texts.length > 0 ? 200 : 0;
      return { usage: { input: billedInput({ ...call, images: [], texts: [] }) + context + 1200 } };
    };
    expect((await sweepWith(imaged)).pages).toMatchObject({ verdict: 'inconclusive', delivery: ['textNotDelivered'] });
  });

  it('needs no extra call to tell dear pages from an overhead, given pages of two sizes', async () => {
    const arms = ['text', PAGES, '9x12+reflow'];
    const { summary, pages } = await sweepWith(billedAt({ text: 1, image: 4 }), { arms });
    expect([summary.calls, pages.verdict]).toEqual([6, 'fail']);
  });

  it('says that a bill which never changes means nothing, and can be told to ignore it', async () => {
    const flat = () => ({ usage: { input: 5000, output: 50 } });
    const { notes } = await sweepWith(flat);
    expect(notes).toMatch(/Every call was billed 5,000.*ignoreUsage/);
    expect(notes).not.toContain('trust the billed saving');
    const { pages } = await sweepWith(flat, { gateway: { ignoreUsage: true } });
    expect(pages).toMatchObject({ verdict: 'pass', savingsBasis: 'predicted' });
  });

  it('sees the serving model change', async () => {
    const { pages, notes } = await sweepWith(({ index }) => ({ model: index < 2 ? 'grok-4.5' : 'grok-4.7' }));
    expect(pages).toMatchObject({ verdict: 'inconclusive', delivery: ['modelChanged'] });
    expect(notes).toContain('grok-4.5, grok-4.7');
  });

  it.each([0.8, 1.3, 2.5])(
    'raises no alarm, and states the true saving, when a tokenizer counts %f times ours',
    async (ratio) => {
      const options = { model: 'claude-opus-5', chars: 20_000, arms: ['text', 'prune', PAGES] };
      const { summary, pages } = await sweepWith(billedAt({ text: ratio, image: 1 }), options);
      expect(pages).toMatchObject({ verdict: 'pass', delivery: [] });
      // A leaner tokenizer hides the overhead, and so understates a saving a little.
      // The pages cost the same while all text costs `ratio` times as much.
      expect(Math.abs(pages.savings - (1 - (1 - pages.predictedSavings) / ratio))).toBeLessThan(
        ratio < 1 ? 0.05 : 0.02,
      );
      const pruned = armOf(summary, 'prune');
      expect(Math.abs(pruned.savings - pruned.predictedSavings)).toBeLessThan(ratio < 1 ? 0.05 : 0.02);
    },
  );
});
