import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hashJson } from '../../../src/base/hash.js';
import { certify, report, resume, type Summary, sweep } from '../../../src/index.js';
import { billing, hostThatBills } from '../../calibrate/host.js';
import { scratch } from '../../support/cli.js';
import { armOf, loopback } from '../../support/loopback.js';
import { perfectModel } from '../../support/model.js';

const RULE = { rule: 'xai' };
const [SHEET, ROOMY, TOO_DEAR] = ['9x12+reflow+factsheet', '12x16+reflow', '18x24+reflow'];
const SEARCH = {
  task: 'recall',
  arms: [TOO_DEAR, ROOMY, SHEET],
  certify: { recall: 0.7, confabulation: 0.3, invention: 0.3 },
};

/** A model that reads text and no page, so that every arm is soon dropped. */
function blindToPages(tokenizer) {
  return loopback({
    async answer(call) {
      const { text } = await perfectModel({ ...call, images: [] });
      return { text, usage: { input: billing(RULE, tokenizer)(call), output: 1 } };
    },
  });
}

const order = ({ certification: { ladder, excluded } }) => ({ ladder, excluded });
const BY_O200K = { ladder: [SHEET, ROOMY], excluded: [TOO_DEAR] };
const BY_BILL = { ladder: [ROOMY, SHEET, TOO_DEAR], excluded: [] };

describe("certify's ladder", () => {
  it("follows the control's bill, also across interruptions and in a later report", async () => {
    const { live, out, provider } = await blindToPages({ ratio: 2 });
    let summary: Summary;
    do {
      const stop = new AbortController();
      const before = provider.calls.length;
      const onEvent = () => provider.calls.length >= before + 3 && stop.abort();
      summary = await certify({ ...live, ...SEARCH, concurrency: 1, onEvent, signal: stop.signal });
    } while (summary.status !== 'complete');

    expect(order(summary)).toEqual(BY_BILL);
    expect(summary.certification.textRatio).toBeCloseTo(2, 2);
    expect(summary.certification.steps.map(({ arm }) => arm)).toEqual(BY_BILL.ladder);
    expect(armOf(summary, TOO_DEAR).predictedSavings).toBeGreaterThan(0);
    expect((await report(out)).certification).toEqual(summary.certification);
  });

  it("does not take a gateway's overhead for a hungry tokenizer", async () => {
    const { live } = await blindToPages({ overhead: 3000 });
    expect(order(await certify({ ...live, ...SEARCH }))).toEqual(BY_O200K);
  });

  it('asks the control before it says that no arm saves', async () => {
    const { live } = await blindToPages({ ratio: 2 });
    expect(order(await certify({ ...live, ...SEARCH, arms: [TOO_DEAR] })).ladder).toEqual([TOO_DEAR]);
  });

  it('keeps the order of o200k in a run of the first release', async () => {
    const { live, out } = await blindToPages({ ratio: 2 });
    await certify({ ...live, ...SEARCH, live: false });
    const path = join(out, 'manifest.json');
    const manifest = JSON.parse(readFileSync(path, 'utf8'));
    const protocol = { ...manifest.protocol, variant: { predictedOrder: true } };
    writeFileSync(path, JSON.stringify({ ...manifest, protocol, protocolHash: hashJson(protocol) }));

    expect(order(await resume(out, { live: true }))).toEqual(BY_O200K);
  });

  it('follows a measured description in a dry run', async () => {
    const model = { id: 'grok-4.5', textTokens: { transcript: 2, prompt: 1.3, perRequest: 0 } };
    expect(order(await certify({ ...SEARCH, model, chars: 4000, out: scratch() }))).toEqual(BY_BILL);
  });
});

it("a dry run's ranges hold the bill of a tokenizer that it does not know", async () => {
  const { live } = await hostThatBills(billing(RULE, { ratio: 1.7 }));
  const options = { ...live, trials: 1, arms: ['text', SHEET] };
  const dry = await sweep({ ...options, live: false });
  const billed = await sweep(options);
  const { low, high } = armOf(dry, SHEET).savingsRange;
  const input = billed.arms.reduce((total, arm) => total + arm.input.billed, 0);

  expect([low, armOf(billed, SHEET).savings, high]).toSatisfy(([a, b, c]) => a < b && b < c);
  expect(dry.estimate.inputTokens).toSatisfy(({ least, greatest }) => least < input && input < greatest);
  const known = await sweep({ ...options, live: false, model: 'gpt-5.5', out: scratch() });
  expect(armOf(known, SHEET).savingsRange).toBeNull();
});
