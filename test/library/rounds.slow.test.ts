import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { transcriptText } from '../../src/core/transcript.js';
import { resume, sweep } from '../../src/index.js';
import { scratch } from '../support/cli.js';
import { armOf, loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';

const isSummaryCall = ({ prompt }) => prompt.includes('<history>');
const dryRun = (options) => sweep({ out: scratch(), chars: 8000, trials: 1, ...options });

test('one round adds nothing to the hash, and several add the prompt that carries a summary', async () => {
  const [unset, one, three] = await Promise.all(
    [undefined, 1, 3].map((rounds) => dryRun({ rounds, arms: ['summary'] })),
  );
  expect(one.protocolHash).toBe(unset.protocolHash);
  expect(one.arms[0].by.rounds).toEqual([]);
  expect(three.promptHash).not.toBe(one.promptHash);
});

test('a dry run counts the calls of every round, once for arms that share them', async () => {
  const { estimate } = await dryRun({ rounds: 3, trials: 2, arms: ['summary', 'summary+5x8'] });
  expect(estimate.calls.typical).toBe(2 * (3 + 2));
});

test.each([
  ['directly', {}],
  ['in a batch', { batch: true, model: 'gpt-5.5' }],
])('a live run makes the calls that its dry run counted, %s', async (_, transport) => {
  const answer = (call) => (isSummaryCall(call) ? 'A note.' : '{}');
  const { live, provider } = await loopback({ answer, score: () => 0.5 });
  const options = { ...transport, chars: 20_000, trials: 1, rounds: 2, arms: ['none', 'summary', 'prune-0.5'] };
  const { estimate } = await dryRun(options);
  const { status, calls } = await sweep({ ...live, ...options });
  expect([status, calls]).toEqual(['complete', estimate.calls.typical]);
  expect(provider.calls.filter(({ api }) => api === 'typesafe')).toHaveLength(2);
});

test('recall and survival are split by rounds, and a stopped run pays for no round twice', async () => {
  let isDown = true;
  const { live, provider, out } = await loopback({
    fault: (call) => (isDown && call.prompt.includes('<note>') ? 'reset' : undefined),
    // It copies the new turns and forgets the earlier note, so only the newest stretch survives.
    answer: (call) => (isSummaryCall(call) ? /<history>(.*)<\/history>/s.exec(call.prompt)[1] : perfectModel(call)),
  });
  const options = { ...live, retry: { attempts: 1 }, chars: 8000, trials: 1, rounds: 3 };
  expect((await sweep({ ...options, arms: ['summary', '5x8+reflow'] })).status).toBe('incomplete');
  isDown = false;
  const summary = await resume(out, { live: true });

  expect(provider.calls.filter((call) => isSummaryCall(call) && !call.prompt.includes('<note>'))).toHaveLength(1);
  const [summarised, pages] = ['summary', '5x8+reflow'].map((arm) => armOf(summary, arm).by.rounds);
  const figures = (slices) => slices.map(({ value, survival, recall }) => [value, survival, recall.rate].join());
  expect(figures(summarised)).toEqual(['1,1,1', '2,0,0', '3,0,0']);
  expect(figures(pages)).toEqual(['1,1,1', '2,1,1', '3,1,1']);
  expect(pages.map(({ probes }) => probes)).toEqual(summarised.map(({ probes }) => probes));

  const rows = parse(readFileSync(join(out, 'probes.csv')), { bom: true, columns: true });
  expect(rows.filter(({ arm, rounds }) => arm === 'summary' && rounds === '3')).toHaveLength(pages[2].probes);
  expect(readFileSync(join(out, 'report.md'), 'utf8')).toMatch(/Survival by rounds.*Recall by rounds/s);
});

test("an arm of one's own is packed in each round, with what the round before left", async () => {
  const seen = [];
  const pack = (transcript) => {
    seen.push(transcriptText(transcript));
    return { parts: [{ type: 'text', text: `${seen.at(-1).slice(-200)} (round ${seen.length})` }] };
  };
  const { arms } = await dryRun({ rounds: 4, arms: [{ name: 'forgetful', version: '1', pack }] });
  expect(seen.map((text) => /\(round (\d)\)/.exec(text)?.[1])).toEqual([undefined, '1', '2', '3']);
  expect(arms[0].by.rounds.at(-1).survival).toBe(0);
});
