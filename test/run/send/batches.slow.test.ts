import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { exitCode } from '../../../src/cli/exit-codes.js';
import { prepare } from '../../../src/config/prepare.js';
import { sweep } from '../../../src/index.js';
import { runSetup } from '../../../src/library/measure.js';
import { startCli } from '../../support/cli.js';
import { loopback } from '../../support/loopback.js';
import { billedInput, perfectModel } from '../../support/model.js';
import { listen } from '../../support/provider.js';
import { fingerprint, rightAnswers, SMALL, SMALL_FLAGS, watcher } from '../runs.js';

const sizesOf = ({ batches }) => batches.submitted.map(({ customIds }) => customIds.length);

// At batch prices, a reply that uses its whole cap costs $1.
const EXPENSIVE = { price: { input: 0, output: 2000 }, maxOutputTokens: 1000 };

describe.each(['gpt-5.6-sol', 'claude-opus-5'])('a batch for %s', (model) => {
  async function batching(providerOptions = {}) {
    const started = await loopback(providerOptions);
    return { ...started, ...started.provider, options: { ...started.live, ...SMALL, model, batch: true } };
  }

  it('gives the outcomes of direct calls at half their price, without a latency gate', async () => {
    const { options, provider, cwd } = await batching();
    const gate = { go: { correct: 0.9, p95Ms: 0.001 } };
    const batched = await sweep({ ...options, gate });
    const direct = await sweep({ ...options, batch: false, out: join(cwd, 'direct') });

    expect(sizesOf(provider)).toEqual([10]);
    expect(rightAnswers(batched)).toEqual([140, 140]);
    expect(batched.spentUsd).toBeCloseTo(direct.spentUsd / 2, 9);
    expect(batched.arms[1]).toMatchObject({ latency: null, gate: 'GO' });
    expect(batched.notes.join()).toContain('latency gates do not apply');
  });

  it.each([
    ['while it waits', false],
    ["between the provider's accepting it and our noting that", true],
  ])('is not sent again after a kill %s', async (_when, withhold) => {
    const { options, provider, batches, cwd, env, out } = await batching();
    const run = startCli(['sweep', ...SMALL_FLAGS, '--model', model, '--batch', '--live', '--out', out], { cwd, env });
    const kill = () => run.child.kill('SIGKILL');
    Object.assign(batches, { hold: true, withhold, onSubmit: withhold ? kill : undefined });
    if (!withhold) {
      await expect.poll(() => readFileSync(join(out, 'journal.jsonl'), 'utf8'), { timeout: 50_000 }).toMatch('pending');
      kill();
    }
    await run.ended;

    expect((await sweep({ ...options, wait: false })).pending).toBe(10);
    batches.hold = false;
    expect(rightAnswers(await sweep(options))).toEqual([140, 140]);
    expect(sizesOf(provider)).toEqual([10]);
  });

  it('is looked for, not sent again, when the response to it is lost', async () => {
    const { options, provider, batches } = await batching();
    const abandon = new AbortController();
    Object.assign(batches, { withhold: true, onSubmit: () => abandon.abort() });
    expect((await sweep({ ...options, abandon: abandon.signal })).pending).toBe(10);

    expect((await sweep(options)).status).toBe('complete');
    expect(sizesOf(provider)).toEqual([10]);
  });

  it('can be left and collected later, but not asked directly meanwhile', async () => {
    const { options, provider, batches } = await batching();
    batches.hold = true;
    const left = await sweep({ ...options, wait: false });
    expect([left.pending, exitCode([left])]).toEqual([10, 4]);
    await expect(sweep({ ...options, batch: false })).rejects.toThrow('Add --batch to collect it');

    let polls = 0;
    const onEvent = ({ type }) => {
      if (type === 'waiting' && ++polls === 3) batches.hold = false;
    };
    expect(await sweep({ ...options, onEvent })).toMatchObject({ status: 'complete', pending: 0 });
    expect(provider.calls).toHaveLength(10);
  });

  it('is followed by one of only what expired or errored', async () => {
    const { options, provider, batches } = await batching();
    batches.fate = ({ index }) => ({ 2: 'expired', 7: 'errored' })[index];

    expect(rightAnswers(await sweep(options))).toEqual([140, 140]);
    const [first, second] = batches.submitted.map(({ customIds }) => customIds);
    expect(second.toSorted()).toEqual([first[2], first[7]].toSorted());
    expect(sizesOf(provider)).toEqual([10, 2]);
  });

  it('gives up on a request that errors three times', async () => {
    const { options, provider, batches } = await batching();
    batches.fate = (call) => (fingerprint(call) === fingerprint(provider.calls[0]) ? 'errored' : undefined);
    expect(await sweep(options)).toMatchObject({ status: 'incomplete', calls: 9, pending: 0 });
    expect(sizesOf(provider)).toEqual([10, 1, 1]);
  });

  it("is split by the provider's limits on count and bytes", async () => {
    const { options, provider, batches, cwd } = await batching();
    async function within(limits, name) {
      const { excerpts, ...protocol } = options;
      const [setup] = await prepare('sweep', { ...protocol, out: join(cwd, name) });
      const { client } = setup.endpoints.reader;
      client.limits = { ...client.limits, ...limits };
      expect(rightAnswers((await runSetup(setup, { excerpts })).analysis.summary)).toEqual([140, 140]);
    }
    await within({ requests: 4 }, 'count');
    expect(sizesOf(provider)).toEqual([4, 4, 2]);

    batches.submitted.length = 0;
    await within({ bytes: 30_000 }, 'bytes');
    const bytesOf = (id) => JSON.stringify(provider.calls.find(({ customId }) => customId === id).body).length;
    const sizes = batches.submitted.map(({ customIds }) => customIds.reduce((sum, id) => sum + bytesOf(id), 0));
    expect(sizes.length).toBeGreaterThan(1);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(30_000);
  });

  it('holds no more than the limit can pay for, and the rest follow as money comes free', async () => {
    const answer = async (call) => ({
      ...(await perfectModel(call)),
      usage: { input: billedInput(call), output: 500 },
    });
    const { options, provider } = await batching({ answer });
    const { onEvent, said } = watcher();

    expect(await sweep({ ...options, ...EXPENSIVE, maxCost: 4, onEvent })).toMatchObject({ calls: 7, spentUsd: 3.5 });
    expect(sizesOf(provider)).toEqual([4, 2, 1]);
    expect(said('notice')).toMatch(/room for 4 requests.*Stopped before the limit/s);
    expect(await sweep({ ...options, ...EXPENSIVE })).toMatchObject({ status: 'complete', spentUsd: 5 });
  });

  it('does not starve its own summaries of money', async () => {
    const answer = (call) => ({ text: 'Nothing happened.', usage: { input: billedInput(call), output: 1 } });
    const { options, provider } = await batching({ answer });
    const summary = await sweep({ ...options, ...EXPENSIVE, arms: ['text', 'summary'], maxCost: 3.5, concurrency: 1 });

    expect(summary.status).toBe('complete');
    expect(provider.calls).toHaveLength(15);
  });

  it.each([
    [404, 'no such endpoint'],
    [400, 'request was refused'],
  ])('that is refused with %i leaves the folder free for direct calls', async (status, message) => {
    const { options, provider } = await batching();
    const gateway = await listen((request, response) =>
      request.resume().on('end', () => response.writeHead(status).end()),
    );
    onTestFinished(gateway.close);

    await expect(sweep({ ...options, baseUrl: gateway.url })).rejects.toThrow(message);
    expect((await sweep({ ...options, batch: false })).status).toBe('complete');
    expect(provider.calls).toHaveLength(10);
  });
});

describe('a batch that fails as a whole', () => {
  it('stops the run with the reason, and can be sent again', async () => {
    const { live, provider } = await loopback();
    const options = { ...live, ...SMALL, model: 'gpt-5.6-sol', batch: true };
    provider.batches.failure = { code: 'model_not_found', message: 'No batches for this model.' };
    await expect(sweep(options)).rejects.toThrow('No batches for this model.');

    provider.batches.failure = undefined;
    expect((await sweep(options)).status).toBe('complete');
    expect(sizesOf(provider)).toEqual([10, 10]);
  });

  it("for want of room in the provider's queue is sent in smaller ones", async () => {
    const { live, provider } = await loopback();
    const { batches } = provider;
    batches.onSubmit = (batch) => {
      if (batch.customIds.length <= 2) return;
      Object.assign(batch, {
        results: [],
        failure: { code: 'token_limit_exceeded', message: 'Enqueued token limit.' },
      });
    };
    expect((await sweep({ ...live, ...SMALL, model: 'gpt-5.6-sol', batch: true })).status).toBe('complete');
    expect(sizesOf(provider)).toEqual([10, 5, 3, 2, 2, 2, 2, 2]);
  });
});
