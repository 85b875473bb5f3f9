import type { Socket } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { report, sweep } from '../../../src/index.js';
import { readRun } from '../../../src/journal/read.js';
import { mergeRuns } from '../../../src/methods/sweep/merge.js';
import { spentLine } from '../../../src/wording/lines.js';
import { scratch } from '../../support/cli.js';
import { loopback } from '../../support/loopback.js';
import { METERED, meter } from '../../support/provider/meter.js';
import { SMALL } from '../runs.js';

const TEXT = { ...SMALL, arms: ['text'], task: { name: 'battery', ask: 'together' } };
/** Only output is priced, so the worst case of every call is $1. */
const DOLLAR_A_CALL = { ...TEXT, ...METERED, price: { input: 0, output: 1000 }, concurrency: 1 };

const usage = (output, more = {}) => ({ input: 900, cacheRead: 0, cacheWrite: 0, output, reasoning: 0, ...more });
const answered = (fields) => ({ status: 'answered', text: 'NOT STATED', ...fields });
const failed = (kind, fields = {}) => ({ status: 'failed', kind, reason: 'It failed.', ...fields });

/** Runs a client that gives these replies in turn, and then the last one again and again. */
async function replying(...replies) {
  const { live } = await loopback();
  const client = { name: 'scripted', asked: 0, ask: async () => replies[client.asked++] ?? replies.at(-1) };
  const run = (options = {}) => sweep({ ...live, ...DOLLAR_A_CALL, client: own, ...options });
  const own = { name: client.name, version: '1', ask: client.ask };
  return { run, client, out: live.out };
}

describe('a provider that keeps its own bill and fails at random', () => {
  it.each([
    ['gpt-5.6-sol', { concurrency: 4 }],
    ['claude-opus-5', { concurrency: 16 }],
    ['gemini-2.5-flash', { arms: ['text', 'summary'] }],
    ['gpt-5.6-sol', { batch: true }],
  ])('never bills %s past the limit, or more than the report allows for', async (model, options) => {
    const provider = meter(model);
    const { live } = await loopback(provider.options);
    for (const maxCost of [4, 4, 9, 14]) {
      const abandon = new AbortController();
      let calls = 0;
      provider.onCall = () => {
        if (++calls === 4) abandon.abort();
        return calls === 4;
      };
      const run = { ...live, ...TEXT, ...METERED, trials: 40, model, maxCost, abandon: abandon.signal, ...options };
      const { spentUsd, possiblySpentUsd } = await sweep(run);

      expect(spentUsd ?? 0).toBeLessThanOrEqual(provider.billUsd + 1e-9);
      expect(provider.billUsd).toBeLessThanOrEqual(spentUsd + possiblySpentUsd + 1e-9);
      expect(spentUsd + possiblySpentUsd).toBeLessThanOrEqual(maxCost);
    }
    expect(provider.billUsd).toBeGreaterThan(5);
  });
});

describe('an attempt', () => {
  it.each([
    ['fails and states its usage', failed('transient', { usage: usage(250) }), 0.75, 0],
    ['fails and is known to be free', failed('transient', { unbilled: true }), 0.5, 0],
    ['fails with no word of its bill', failed('transient'), 0.5, 1],
    ['times out', failed('timeout'), 0.5, 1],
    ['is answered with no usage', answered(), null, 1],
    ['is answered with zeros for usage', answered({ usage: usage(0, { input: 0 }) }), null, 1],
    ['is answered with only its input counted', answered({ usage: usage(0) }), 0, 1],
    ['is answered with a charge but no tokens', answered({ usage: usage(0, { input: 0, usd: 0.3 }) }), 0.3, 0],
    ['is cut short with no text and no count of output', { status: 'truncated', text: '', usage: usage(0) }, 0, 1],
    ['fails with only its input counted', failed('transient', { usage: usage(0) }), 0.5, 1],
    ['is said to cost nothing, though its tokens have a price', answered({ usage: usage(250, { usd: 0 }) }), 0, 0.25],
    ['is refused before any output', { status: 'refused', text: '', usage: usage(0) }, 0, 0],
    ['is refused for free', { status: 'refused', text: '', unbilled: true }, null, 0],
  ])('that %s is counted so, in a later report too', async (_what, reply, spentUsd, possiblySpentUsd) => {
    const { run, out } = await replying(reply, answered({ usage: usage(500) }));
    expect(await run({ trials: 1 })).toMatchObject({ status: 'complete', spentUsd, possiblySpentUsd });
    expect(await report(out)).toMatchObject({ spentUsd, possiblySpentUsd });
  });

  it('is on disk at its worst case before it leaves, and stays so if the client throws', async () => {
    const { run, out } = await replying();
    let held = [];
    const ask = async () => {
      held = [...readRun(out).charges.values()];
      throw new Error('Broken.');
    };
    await expect(run({ client: { name: 'broken', ask } })).rejects.toThrow('Broken.');
    expect(held).toMatchObject([{ unbilledUsd: 1 }]);
    expect((await report(out)).possiblySpentUsd).toBe(1);
  });
});

it('shows what was spent and what may have been', async () => {
  const { run } = await replying(
    failed('transient'),
    failed('transient', { usage: usage(250) }),
    answered({ usage: usage(500) }),
  );
  const summary = await run({ trials: 1 });
  expect(spentLine(summary)).toEqual([
    '1 call answered, $0.75 spent. Attempts without a bill may have cost up to $1.00 more.',
  ]);
  expect(summary.notes.join()).toMatch(
    /2 attempts failed in text.*billed \$0\.25 and may have been billed up to \$1\.00/,
  );
});

it('records the limit that stopped a run, and a limit that finishes it', async () => {
  const { run, out } = await replying(answered({ usage: usage(500) }));
  await run({ maxCost: 1.75 });
  const { costLimit, conclusion } = await report(out);

  expect(costLimit).toEqual({ limitUsd: 1.75, nextCallUsd: 1, toGoOnUsd: 2, toFinishUsd: 5 });
  expect([conclusion.headline, ...conclusion.next].join()).toMatch(
    /--max-cost of \$1\.75.*ceiling of \$5\.00 so that it can finish/,
  );
  expect(conclusion.command).toBe(`pxrecall resume ${out} --live --max-cost 5`);
  expect(await run({ maxCost: 5 })).toMatchObject({ status: 'complete', costLimit: null });
});

describe('a resume', () => {
  it.each([
    ['reasons past its cap', usage(3000)],
    ['charges more than the listed price', usage(1000, { usd: 3 })],
  ])('remembers that the provider %s', async (_what, dear) => {
    const { run, client } = await replying(answered({ usage: dear }));
    await run({ maxCost: 5 });
    await run({ maxCost: 5 });
    expect(client.asked).toBe(1);
  });

  it('prices the attempts that were made before the price was known', async () => {
    const { run, client } = await replying(
      failed('transient'),
      answered({ usage: usage(1000) }),
      failed('fatal', { unbilled: true }),
    );
    const model = { id: 'house-model', billing: { rule: 'flat', tokens: 300 } };
    await expect(run({ model, price: undefined })).rejects.toThrow('It failed.');

    expect((await run({ model, maxCost: 2.5 })).costLimit.toGoOnUsd).toBe(3);
    expect(client.asked).toBe(3);
  });
});

it("carries a shard's lost attempts into a merge, once however often it is merged", async () => {
  const { run, out } = await replying(
    failed('transient'),
    failed('transient', { usage: usage(250) }),
    answered({ usage: usage(500) }),
  );
  const { folder } = await run({ trials: 2, shard: '1/2', out: join(out, '..', 'shard') });
  await mergeRuns([folder, folder], out);
  await mergeRuns([folder], out);

  expect(await run({ trials: 2, maxCost: 2.5 })).toMatchObject({ calls: 1, spentUsd: 0.75, possiblySpentUsd: 1 });
});

describe('a batch', () => {
  async function batching() {
    let socket: Socket;
    const { live, provider } = await loopback({
      answer: () => ({ text: 'NOT STATED', usage: usage(1000) }),
      onRequest(request) {
        socket = request.socket;
      },
    });
    const run = (options) => sweep({ ...live, ...DOLLAR_A_CALL, model: 'claude-opus-5', batch: true, ...options });
    return { run, loseResponse: () => socket.destroy(), ...provider };
  }

  it('holds its money while it is pending, on a resume too', async () => {
    const { run, batches, calls } = await batching();
    batches.hold = true;
    await run({ maxCost: 1.75, wait: false });
    expect(await run({ maxCost: 1.75, wait: false })).toMatchObject({ pending: 3, possiblySpentUsd: 1.5 });
    expect(calls).toHaveLength(3);
  });

  it.each([2, 30])('is not sent again when its response is lost and %i listings leave it out', async (emptyLists) => {
    const { run, batches, calls, loseResponse } = await batching();
    batches.onSubmit = () => loseResponse() && Object.assign(batches, { emptyLists });
    const first = await run();
    expect(first).toMatchObject(
      emptyLists === 2 ? { status: 'complete' } : { status: 'incomplete', unconfirmed: 5, possiblySpentUsd: 2.5 },
    );
    batches.emptyLists = 0;
    expect(await run()).toMatchObject({ status: 'complete', spentUsd: 2.5, possiblySpentUsd: 0 });
    expect(calls).toHaveLength(5);
  });

  it('is not mistaken for an earlier one of its size, and is sent again only when the user says so', async () => {
    const { run, batches, calls, loseResponse } = await batching();
    await run({ seed: 2, out: scratch() });
    batches.onSubmit = () => loseResponse() && batches.submitted.pop();
    expect((await run()).conclusion.next.join()).toContain('--resend');
    batches.onSubmit = undefined;
    expect([(await run()).status, calls.length]).toEqual(['incomplete', 10]);
    expect([(await run({ resend: true })).status, calls.length]).toEqual(['complete', 15]);
  });

  it('may have been billed for results that are missing', async () => {
    const { run, batches, calls } = await batching();
    batches.onSubmit = (batch) => batch.results.pop();
    const { spentUsd, possiblySpentUsd } = await run({ maxCost: 1.75 });
    await run({ maxCost: 1.75 });
    expect([calls.length, spentUsd, possiblySpentUsd]).toEqual([3, 1, 0.5]);
  });
});

describe('a dry run that is interrupted', () => {
  async function interrupted(after) {
    const { out } = await loopback();
    const stop = new AbortController();
    const onEvent = ({ done }) => done === after && stop.abort();
    const options = { ...TEXT, arms: ['text', 'none'], trials: 20, out };
    return { options, partial: await sweep({ ...options, signal: stop.signal, onEvent }) };
  }

  it('is scaled to the whole, and says so', async () => {
    const { options, partial } = await interrupted(5);
    const whole = await sweep(options);
    expect(partial.estimate.calls).toEqual(whole.estimate.calls);
    expect(partial.estimate.usd.typical / whole.estimate.usd.typical).toBeCloseTo(1, 1);
    expect(partial.conclusion.headline).toContain('scaled up from the 5 trials');
    expect(whole.conclusion.headline).not.toContain('scaled');
  });

  it('gives no estimate before it has reached every arm', async () => {
    const { partial } = await interrupted(1);
    expect(partial.estimate).toBeNull();
    expect(partial.conclusion.headline).toContain('too early for an estimate');
  });
});
