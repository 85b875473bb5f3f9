import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sweep } from '../../../src/index.js';
import { scratch } from '../../support/cli.js';

const PROSE = 'Let me walk you through the zebra crossing first.';

async function sweepAnswering(reply, excerpts) {
  const out = scratch();
  const client = { name: 'mine', ask: async ({ questions }) => ({ status: 'answered', text: reply(questions) }) };
  const summary = await sweep({ client, arms: ['text'], chars: 4000, trials: 1, live: true, out, excerpts });
  const reports = ['report.md', 'report.html'].map((name) => readFileSync(join(out, name), 'utf8'));
  return { summary, quotes: reports.map((report) => report.includes('zebra crossing')) };
}

it('names the format as the cause when many answers are unparsed, and shows one reply', async () => {
  const { summary, quotes } = await sweepAnswering(() => PROSE, true);
  expect(summary.conclusion.headline).toContain('The cause is the format of the replies: 100%');
  expect(summary.notes.join()).toContain(PROSE);
  expect(quotes).toEqual([true, true]);
});

it('leaves the reply out of reports without excerpts', async () => {
  expect((await sweepAnswering(() => PROSE, false)).quotes).toEqual([false, false]);
});

it('does not blame the format for a few missing answers', async () => {
  const allButThree = (questions) => JSON.stringify(Object.fromEntries(questions.slice(3).map(({ id }) => [id, null])));
  const { summary } = await sweepAnswering(allButThree, false);
  expect(summary.arms[0].outcomes.unparsed).toBe(3);
  expect(summary.conclusion.headline).not.toContain('format');
});
