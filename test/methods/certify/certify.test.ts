import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { certify, report } from '../../../src/index.js';
import { readLines, scratch } from '../../support/cli.js';
import { armOf, loopback } from '../../support/loopback.js';
import { misreadingModel } from '../../support/misreading-model.js';
import { perfectModel } from '../../support/model.js';
import { profile } from '../../support/profile.js';

const LADDER = ['9x12+reflow', '5x8+reflow', '7x10+reflow'];
/** Loose limits need only a dozen trials. */
const QUICK = { certify: { recall: 0.7, confabulation: 0.3, invention: 0.3 }, arms: LADDER };

const outcomes = ({ certification }) => certification.steps.map(({ arm, outcome }) => [arm, outcome]);
const forPages = (change) => async (call) => {
  const reply = await perfectModel(call);
  return call.images.length > 0 ? { ...reply, ...change(reply) } : reply;
};

describe('certify', () => {
  it("counts a block by the provider's filter as a refusal, and goes on", async () => {
    let blocked = null;
    const fault = ({ images, prompt }) => {
      if (images.length > 0) blocked ??= prompt;
      return images.length > 0 && prompt === blocked ? 'filtered' : undefined;
    };
    const { live, provider } = await loopback({ fault });
    const summary = await certify({ ...live, ...QUICK });

    expect(summary.verdict).toBe('certified');
    expect(armOf(summary, '5x8+reflow').outcomes).toMatchObject({ refused: 44, wrong: 0 });
    expect(provider.calls.filter(({ images, prompt }) => images.length > 0 && prompt === blocked)).toHaveLength(1);
  });

  it('certifies the cheapest arm that a density-dependent model reads, and exports it', async () => {
    const { live, out, provider } = await loopback({ answer: misreadingModel({ '5x8': 0.4, '7x10': 0.005 }) });
    const summary = await certify({ ...live, arms: [...LADDER, '30x40'], concurrency: 8 });

    expect(summary).toMatchObject({ status: 'complete', verdict: 'certified', certified: '7x10+reflow' });
    expect(summary.certification.excluded).toEqual(['30x40']);
    expect(outcomes(summary)).toEqual([
      ['5x8+reflow', 'dropped'],
      ['7x10+reflow', 'certified'],
    ]);
    const isText = provider.calls.map(({ images }) => images.length === 0);
    expect([isText.slice(0, 4), isText.filter(Boolean).length]).toEqual([[true, true, true, true], 8]);
    expect(armOf(summary, 'text').outcomes.correct).toBe(4 * 44);
    expect(armOf(summary, '7x10+reflow').savingsBasis).toBe('billed');
    const cases = readLines(join(out, 'cases.jsonl'));
    expect(new Set(cases.map(({ transcriptHash }) => transcriptHash)).size).toBe(cases.length);
    expect(summary.conclusion.title).toBe('Certified: 7x10+reflow');
    expect(summary.conclusion.headline).toMatch(/^It recalls at least 90% .* It saves 71% .*\(billed\)/);
    expect(await report(out)).toEqual(summary);

    const { value, caveats } = await profile(out);
    const style = { font: 'spleen-5x8', cellWBonus: 2, cellHBonus: 2, aa: true, grid: false, colorCycle: false };
    expect(JSON.parse(value)).toEqual({
      'grok-4.5': {
        vision: { regime: 'patch', multiplier: 1 },
        cacheReadRate: expect.any(Number),
        outputRate: 3,
        stripCols: 108,
        maxHeightPx: 1932,
        style,
        historyStripCols: 108,
        historyStyle: style,
      },
    });
    expect(caveats.join('\n')).toMatch(/synthetic[\s\S]*PXPIPE_MODELS[\s\S]*↵[\s\S]*96 entries/);
  });

  it('reaches the same verdict at any concurrency, across interruptions and a cost limit', async () => {
    const model = misreadingModel({ '5x8': 0.6, '7x10': 0.1 });
    const { live, cwd } = await loopback({
      answer: async (call) => ({ ...(await model(call)), delayMs: (call.index * 7) % 20 }),
    });
    const calm = await certify({ ...live, ...QUICK, concurrency: 1 });

    const disturbed = { ...live, ...QUICK, out: join(cwd, 'disturbed'), concurrency: 8 };
    const stop = new AbortController();
    const onEvent = (event) => event.type === 'evidence' && event.step?.trials >= 2 && stop.abort();
    expect(await certify({ ...disturbed, signal: stop.signal, onEvent })).toMatchObject({
      verdict: 'undecided',
      status: 'incomplete',
    });
    const limited = await certify({ ...disturbed, maxCost: 0.2 });
    expect([limited.verdict, limited.spentUsd < 0.2]).toEqual(['undecided', true]);
    const resumed = await certify(disturbed);

    expect(calm.verdict).toBe('certified');
    expect(resumed.certification).toEqual(calm.certification);
    expect(resumed.arms.map((arm) => arm.outcomes)).toEqual(calm.arms.map((arm) => arm.outcomes));
  });

  it('refuses by default a reader that gets only the names wrong', async () => {
    const answer = async (call) => {
      const reply = await perfectModel(call);
      const answers = JSON.parse(reply.text);
      for (const [, id] of call.prompt.matchAll(/^(q\d+): What is the (?:vendor|tenant|project name|cluster name)/gm)) {
        if (call.images.length > 0) answers[id] = answers[id].replace(/[a-z]$/, '');
      }
      return { ...reply, text: JSON.stringify(answers) };
    };
    const { live } = await loopback({ answer });
    const summary = await certify({ ...live, chars: 8000, arms: ['5x8+reflow'], excerpts: false });

    expect(summary).toMatchObject({ task: 'full', verdict: 'none' });
    expect(summary.certification.steps).toMatchObject([{ outcome: 'dropped', weakest: 'name recall' }]);
    const missed = armOf(summary, '5x8+reflow').by.shape.filter(({ recall }) => recall.rate < 1);
    expect(missed.map(({ value }) => value)).toEqual(['name']);
  });

  it('blames a broken setup on the test, after four text calls', async () => {
    const { live, out } = await loopback({ answer: () => 'I would rather not.' });
    const summary = await certify({ ...live, ...QUICK });
    expect(summary).toMatchObject({ verdict: 'undecided', certified: null, calls: 4, controlFailed: true });
    expect(summary.conclusion.headline).toContain('the test is at fault');
    await expect(profile(out)).rejects.toThrow(/nothing was certified/);
  });

  it('gives no certificate to a legible arm that is billed more than text', async () => {
    const { live } = await loopback({
      answer: forPages(({ usage }) => ({ usage: { ...usage, input: usage.input + 3000 } })),
    });
    const summary = await certify({ ...live, ...QUICK });
    expect(summary.verdict).toBe('none');
    expect(summary.certification.steps.map(({ outcome }) => outcome)).toEqual(['noSaving', 'noSaving', 'noSaving']);
  });

  it('is undecided, not none, when pages are not delivered', async () => {
    const { live } = await loopback({ answer: (call) => perfectModel({ ...call, images: [] }) });
    const summary = await certify({ ...live, ...QUICK, arms: ['5x8+reflow'] });
    expect([summary.verdict, outcomes(summary)]).toEqual(['undecided', [['5x8+reflow', 'notDelivered']]]);
  });

  it('gives no certificate to an arm whose second rounds eat its saving after the bill was taken', async () => {
    let offers = 0;
    const answer = async (call) => {
      const reply = await perfectModel(call);
      const refetches = call.texts.some((text) => text.includes('"refetch"')) && ++offers > 4;
      return refetches ? { ...reply, text: '{"refetch":[1]}' } : reply;
    };
    const { live } = await loopback({ answer });
    const summary = await certify({ ...live, ...QUICK, arms: ['5x8+reflow+refetch'], concurrency: 1 });
    expect([summary.verdict, summary.certification.steps[0].outcome]).toEqual(['none', 'noSaving']);
    expect(summary.arms[1].savings).toBeLessThan(0);
  });

  it('refuses a search that even a flawless arm could not finish', async () => {
    await expect(certify({ out: scratch(), certify: { trialsPerArm: 30 } })).rejects.toThrow(/needs 80 trials/);
  });

  it('refuses a task that calls itself fresh and repeats its case', async () => {
    const probes = ['exact', 'guard'].map((kind) => ({
      id: kind,
      kind,
      shape: 'port',
      question: 'Port?',
      expected: '8080',
    }));
    const task = { name: 'stale', fresh: true, makeCase: () => ({ transcript: { turns: [] }, probes }) };
    await expect(certify({ out: scratch(), task })).rejects.toThrow(/cannot supply fresh cases/);
  });

  it('flags a certified arm that costs more with its output', async () => {
    const { live } = await loopback({ answer: forPages(({ usage }) => ({ usage: { ...usage, output: 5000 } })) });
    const summary = await certify({ ...live, ...QUICK });
    expect(armOf(summary, summary.certified).cost.costsMore).toBe(true);
    expect(summary.conclusion.basis).toContain('With output included, it cost more than text.');
  });

  it('counts a timeout as a miss, and never asks again', async () => {
    const { live, provider } = await loopback({ fault: ({ images }) => (images.length > 0 ? 'noHeaders' : undefined) });
    const options = { ...live, ...QUICK, arms: ['5x8+reflow'] };
    const stop = new AbortController();
    await certify({ ...options, signal: stop.signal, onEvent: () => provider.calls.length >= 4 && stop.abort() });
    const summary = await certify({ ...options, timeout: 0.3 });
    await certify({ ...options, timeout: 0.3 });

    expect(summary.verdict).toBe('none');
    expect(armOf(summary, '5x8+reflow')).toMatchObject({ timeouts: 2, outcomes: { truncated: 88, wrong: 0 } });
    expect(provider.calls.filter(({ images }) => images.length > 0).length).toBeLessThanOrEqual(2);
  });

  it('says when it is the extractor that was certified, and exports no such arm', async () => {
    const { live, out } = await loopback();
    const summary = await certify({
      ...live,
      ...QUICK,
      task: 'recall',
      chars: 12_000,
      factsheetTokens: 5000,
      arms: ['5x8+reflow+factsheet'],
    });
    expect(summary.conclusion.basis.join(' ')).toContain('it is the extractor that was certified');
    await expect(profile(out)).rejects.toThrow(
      /pxpipe cannot draw 5x8\+reflow\+factsheet.*--for pack.*certify --target pxpipe/s,
    );
  });

  it('plans a reflowed ladder from denser than 5x8 up, with a range of costs', async () => {
    const { certification, estimate, verdict, status } = await certify({ out: scratch(), chars: 8000 });
    expect([status, verdict, certification.ladder[0]]).toEqual(['planned', null, 'fixed-4x6+reflow']);
    expect(certification.ladder).toEqual(expect.arrayContaining(['5x8+reflow+factsheet', 'jetbrains-16+reflow']));
    expect(estimate.usd.least).toBeLessThan(estimate.usd.typical);
    expect(estimate.usd.typical).toBeLessThan(estimate.usd.greatest);
    expect(estimate.calls.greatest).toBeGreaterThan(800);
  });

  it.each(['mined', 'arithmetic'])('refuses the %s task', async (task) => {
    await expect(certify({ out: scratch(), task })).rejects.toThrow(/cannot supply fresh cases with guards/);
  });
});
