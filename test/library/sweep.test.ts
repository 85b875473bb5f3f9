import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sweep } from '../../src/index.js';
import { readLines, scratch } from '../support/cli.js';
import { armOf, loopback } from '../support/loopback.js';

describe.each([
  ['grok-4.5', 'responses'],
  ['claude-opus-5', 'messages'],
  ['gemini-2.5-flash', 'chat'],
])('a sweep of %s', (model, client) => {
  it('scores a flawless reader of the pixels as flawless, and guessing as nothing', async () => {
    const { live, provider, out } = await loopback();
    const summary = await sweep({ ...live, model, chars: 12_000, trials: 2, arms: ['text', 'none', '5x8+reflow'] });

    expect(summary).toMatchObject({ status: 'complete', client, calls: 6, candidate: '5x8+reflow' });
    expect(provider.calls.map(({ api }) => api)).toEqual(Array(6).fill(client));
    const pages = armOf(summary, '5x8+reflow');
    expect(pages).toMatchObject({ verdict: 'pass', savingsBasis: 'billed', survival: 1, outcomes: { correct: 56 } });
    expect(pages.savings).toBeCloseTo(pages.predictedSavings, 6);
    expect(armOf(summary, 'none')).toMatchObject({
      verdict: null,
      survival: 0,
      outcomes: { correct: 8, abstained: 48 },
    });
    expect(readLines(join(out, 'journal.jsonl')).filter(({ type }) => type === 'reply')).toHaveLength(6);
    expect(JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'))).toEqual(summary);
  });
});

describe("a dry run on a user's log", () => {
  const dryRun = (text, options) => {
    const transcript = join(scratch(), 'log.txt');
    writeFileSync(transcript, text);
    return sweep({ transcript, arms: ['text'], out: scratch(), excerpts: false, ...options });
  };
  const FILLER = 'the quick brown fox jumps over the lazy dog\n';

  it('counts its identifiers, and none that were planted', async () => {
    const { identifiers } = await dryRun(`${FILLER.repeat(50)}fixed in 62bf403345\n`, { trials: 2 });
    expect(identifiers).toEqual({ hex: { found: 1, kept: 1 } });
  });

  it('says when its windows keep asking the same questions', async () => {
    const log = `${FILLER.repeat(40)}it was mended by commit 62bf403345 last week\n${FILLER.repeat(40)}`;
    const { questions, notes } = await dryRun(log, { task: 'mined', chars: 2500, trials: 8 });
    expect(questions).toEqual({ asked: 8, unique: 1 });
    expect(notes.join()).toContain('only 1 distinct question');
  });
});
