import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { calibrate, sweep } from '../../src/index.js';
import { runCli } from '../support/cli.js';
import { KEY, loopback } from '../support/loopback.js';
import { billing, hostThatBills, LIVE, PATCHES } from './host.js';

const price = { input: 5, output: 25 };

describe('calibrate', () => {
  it('sends nothing without live, and says what it would cost', async () => {
    const { provider } = await loopback();
    const { status, model, plan } = await calibrate({ model: 'never-seen', price });

    expect([status, model, provider.calls]).toEqual(['planned', null, []]);
    expect(plan.requests).toEqual({ least: 46, greatest: 58 });
    expect(plan.usd.typical).toBeCloseTo((5 * plan.inputTokens + 25 * 46 * 16) / 1e6);
  });

  it("writes a protocol without secrets, which predicts a sweep's bill", async () => {
    const fault = ({ index }) => (index === 5 ? 'rateLimit' : undefined);
    const { provider, cwd, live } = await hostThatBills(billing(PATCHES, { ratio: 1.8, overhead: 700 }), { fault });
    vi.stubEnv('GATEWAY_TOKEN', 'from-a-variable');
    const headers = { 'x-token': { variable: 'GATEWAY_TOKEN' }, 'x-team': 'given-as-text' };
    const out = join(cwd, 'protocol.yaml');
    const { model, known, warnings } = await calibrate({ ...LIVE, model: { id: 'never-seen', headers }, price, out });

    expect(model).toMatchObject({ billing: PATCHES, baseUrl: `${provider.url}/v1`, tokenizer: 'other', price });
    expect([known, model.measured]).toEqual([null, expect.stringMatching(/^20\d\d-\d\d-\d\d$/)]);
    expect(readFileSync(out, 'utf8')).not.toMatch(new RegExp(`${KEY}|from-a-variable|given-as-text`));
    expect(warnings).toEqual([expect.stringContaining('x-team')]);
    expect(provider.calls.every(({ body }) => body.max_tokens === 16)).toBe(true);

    const summary = await sweep({ ...live, protocol: out, trials: 1, arms: ['text', '9x12+reflow+factsheet'] });
    for (const { input } of summary.arms) expect(input.predicted / input.billed).toBeCloseTo(1, 2);
    expect(provider.calls.at(-1).headers['x-token']).toBe('from-a-variable');
  });

  it.each([
    ['claude-opus-5', { rule: 'anthropic', tier: 'high-res' }, true, ['model', 'messages']],
    ['gpt-5.5', PATCHES, false, ['model', 'input']],
  ])('counts %s for free, and says whether its rule holds', async (id, rule, holds, fields) => {
    const sent = new Set();
    const count = (call) => {
      for (const field of Object.keys(call.body)) sent.add(field);
      return billing(rule)(call);
    };
    const { provider } = await loopback({ count });
    const { model, known, measurement } = await calibrate({ ...LIVE, model: id, maxCost: 0 });

    expect([model.billing, model.tokenizer, known.holds]).toEqual([rule, 'o200k', holds]);
    expect([provider.calls, measurement.spentUsd, [...sent]]).toEqual([[], 0, fields]);
  });

  it('goes on when Claude refuses the random letters for free', async () => {
    const bill = billing({ rule: 'anthropic', tier: 'high-res' });
    const answer = (call) => {
      const isRandom = /^\w{600}$/.test(call.texts.join(''));
      const usage = { input: bill(call), output: isRandom ? 0 : 1 };
      return isRandom ? { text: '', status: 'refused', usage } : { text: 'OK', usage };
    };
    const { provider } = await loopback({ answer });
    const { model } = await calibrate({ ...LIVE, model: 'claude-opus-5', count: false });

    expect(provider.calls.some((call) => answer(call).status === 'refused')).toBe(true);
    expect(model.billing).toEqual({ rule: 'anthropic', tier: 'high-res' });
  });

  it('stays under the cost limit on a host that bills as the dearest known model does', async () => {
    const bill = billing({ rule: 'tile', base: 2833, perTile: 5667 });
    const { provider } = await hostThatBills(bill);
    const { model, measurement } = await calibrate({
      ...LIVE,
      model: { id: LIVE.model, capsReasoning: true },
      price,
      maxCost: 0.5,
    });
    const spent = provider.calls.reduce((usd, call) => usd + (5 * bill(call) + 25) / 1e6, 0);

    expect([model, measurement.problem.code]).toEqual([null, 'stopped']);
    expect(measurement.spentUsd).toBeCloseTo(spent);
    expect(spent).toBeGreaterThan(0.3);
    expect(spent).toBeLessThan(0.5);
  });

  it('holds a model with no price to the default limit', async () => {
    const bill = billing({ rule: 'flat', tokens: 50_000 });
    const { provider } = await hostThatBills(bill);
    const { measurement } = await calibrate(LIVE);

    expect(measurement.problem.code).toBe('stopped');
    expect(provider.calls.reduce((usd, call) => usd + (15 * bill(call) + 120) / 1e6, 0)).toBeLessThan(10);
  });

  const honest = billing(PATCHES);
  const chars = ({ texts, prompt }) => [...texts, prompt].join('').length;
  it.each([
    ['is missing', () => 0, /reports no usage/],
    ['is always the same', () => 1000, /random letters added 0/],
    ['changes for one request', (call) => honest(call) + 50 * call.index, /the same request/],
    ['takes four characters for a token', (call) => Math.ceil(chars(call) / 4), /no tokenizer/],
    ["counts a file's bytes", (call) => honest(call) + (call.images[0]?.length ?? 0), /two images of one size/],
    ['leaves out images', (call) => honest({ ...call, images: [] }), /images are dropped/],
  ])('invents nothing when usage %s', async (_, input, message) => {
    await hostThatBills(input);
    const { status, model, measurement } = await calibrate(LIVE);

    expect([status, model]).toEqual(['failed', null]);
    expect(measurement.problem.message).toMatch(message);
  });

  it('refuses what it cannot measure or hold to a limit, before any request', async () => {
    const { provider, cwd } = await loopback();
    const out = join(cwd, 'mine.yaml');
    writeFileSync(out, 'trials: 3\n');

    await expect(calibrate({ live: true })).rejects.toThrow('Name it with --model');
    await expect(calibrate({ ...LIVE, client: 'ocr' })).rejects.toThrow('needs a bill');
    expect((await calibrate({ ...LIVE, maxCost: 0 })).measurement.problem.code).toBe('stopped');
    await expect(calibrate({ ...LIVE, out })).rejects.toThrow('exists already');
    expect(provider.calls).toEqual([]);
  });

  it('exits with 3 when it has no description', async () => {
    const { env, cwd } = await hostThatBills(() => 0);
    const { code, stdout } = await runCli(['calibrate', '--model', 'never-seen', '--live', '--json'], { env, cwd });

    expect([code, JSON.parse(stdout).model]).toEqual([3, null]);
  });
});
