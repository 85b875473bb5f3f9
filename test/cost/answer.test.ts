import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dollars } from '../../src/base/display.js';
import { savingOf } from '../../src/core/results/replay.js';
import { terminalCost } from '../../src/cost/answer/terminal.js';
import { cost } from '../../src/index.js';
import { billedLog, billedRecords, jsonLines } from '../support/billed-log.js';
import { ROOT, scratch } from '../support/cli.js';
import { folderOf } from '../support/folder.js';

const LONG = { requests: 300 };
const PAGES = { arms: ['5x8+reflow'] };

const costOf = (logs, options) =>
  cost(folderOf(Object.fromEntries(logs.map((log, at) => [`${at}.jsonl`, log]))), options);

/** The same session as a program on Anthropic's SDK would have saved it. */
const sdkLog = (options) => jsonLines(billedRecords(options).map(({ message }) => message));

/** A proxy takes a third off the prompt at the 31st request. */
function packedLog(options) {
  const records = billedRecords(options);
  const usages = records.flatMap(({ message }) => message.usage ?? []);
  for (const usage of usages.slice(30)) usage.cache_read_input_tokens -= 14_000;
  return jsonLines(records);
}

describe('what is offered', () => {
  it('for Claude Code is a page that pxpipe draws, though others save more', async () => {
    const summary = await costOf([billedLog(LONG)]);
    const { best, arms, conclusion } = summary;
    expect(best).toMatchObject({
      arm: '5x8+reflow',
      target: 'pxpipe',
      savedUsd: savingOf(arms, '5x8+reflow').savedUsd,
    });
    expect(savingOf(arms, 'focus-7').savedUsd).toBeGreaterThan(best.savedUsd);
    expect(conclusion.command).toContain('--arms 5x8+reflow --model claude-sonnet-4-5 --target pxpipe');
    expect(terminalCost(summary)).toMatch(/focus-7 .* no: pxpipe cannot draw it/);
  });

  it('for another agent is the page that saves most, and never prune', async () => {
    const { best, arms, conclusion } = await costOf([sdkLog(LONG)], {
      arms: ['9x12+reflow', 'prune+focus-7', 'focus-7'],
    });
    expect(best).toMatchObject({ arm: 'focus-7', target: 'pack' });
    expect(savingOf(arms, 'prune+focus-7').savedUsd).toBeGreaterThan(best.savedUsd);
    expect(conclusion.command).not.toContain('--target');
  });

  it('counts only the sessions that can use it', async () => {
    const [sdk, claude] = [sdkLog(LONG), billedLog({ session: 'c', requests: 60 })];
    const [alone, mixed] = [await costOf([sdk]), await costOf([sdk, claude])];
    expect(mixed.best).toMatchObject({ arm: 'focus-7', savedUsd: alone.best.savedUsd });
    expect(terminalCost(mixed)).toMatch(new RegExp(`focus-7 +\\${dollars(alone.best.savedUsd)} .* partly`));
    expect((await costOf([sdk, billedLog({ session: 'c', ...LONG })])).best.arm).toBe('5x8+reflow');
  });

  it('goes by the grid, even where the strict grid saves nothing', async () => {
    const { best, arms } = await costOf([billedLog({ ...LONG, pauseEvery: 1000 })], PAGES);
    expect(savingOf(arms, best.arm, 'strict-grid').savedUsd).toBe(0);
    expect(best.savedUsd).toBe(savingOf(arms, best.arm).savedUsd);
  });

  it.each(['prune', 'focus-7', '5x8'])('is nothing when Claude Code cannot send %s', async (arm) => {
    const { best, conclusion } = await costOf([billedLog(LONG)], { arms: [arm] });
    expect([best, conclusion.title, conclusion.command]).toEqual([null, 'Nothing to deploy', undefined]);
  });

  it("is nothing when pack does not serve the model's API", async () => {
    const { best, conclusion } = await costOf([sdkLog({ ...LONG, model: 'gemini-3-flash-preview' })]);
    expect([best, conclusion.title]).toEqual([null, 'Nothing to deploy']);
  });

  it('is nothing for an agent that has no hook for pack', async () => {
    const messages = billedRecords(LONG).map(({ message: { role, content, model, usage } }, messageId) => ({
      role,
      messageId,
      content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
      usage: usage && {
        model,
        inputTokens: usage.input_tokens,
        outputTokens: usage.output_tokens,
        cacheReadInputTokens: usage.cache_read_input_tokens,
        cacheCreationInputTokens: usage.cache_creation_input_tokens,
      },
    }));
    const summary = await costOf([JSON.stringify({ id: 'T-1', messages })], PAGES);
    const { sessions, arms, best, conclusion } = summary;
    expect(terminalCost(summary)).toContain('no: the agent has no hook');
    expect([sessions[0].format, arms[0].savedUsd > 0]).toEqual(['amp', true]);
    expect([best, conclusion.title]).toEqual([null, 'Nothing to deploy']);
  });

  it('keeps the rate of rereads that was asked for', async () => {
    expect((await costOf([billedLog(LONG)], { ...PAGES, rereads: 5 })).conclusion.command).toContain('--rereads 5');
  });
});

describe('not worth it', () => {
  it.each([
    [
      'a saving below the price of the test',
      () => cost(join(ROOT, 'fixtures/billed-session.jsonl'), { rereads: 0 }),
      /saved about \$0\.1\d .* testing it would cost roughly \$4/,
    ],
    ['a loss', () => costOf([billedLog({ requests: 9 })]), /does not pay: 5x8\+reflow would have lost about \$/],
    ['a saving that rereads undo', () => costOf([billedLog(LONG)], { ...PAGES, rereads: 500 }), /would have lost/],
    ['short sessions', () => costOf([billedLog({ requests: 7 })]), /ran that long/],
  ])('is the answer to %s', async (_, run, reason) => {
    const summary = await run();
    expect(summary).toMatchObject({ best: null, conclusion: { tone: 'bad', headline: expect.stringMatching(reason) } });
    expect(terminalCost(summary)).toMatch(/^Not worth it\./);
    expect(terminalCost(summary)).not.toMatch(/certify|pays from/);
  });

  it('blames no model for it', async () => {
    const logs = [billedLog({ requests: 9 }), billedLog({ session: 'b', requests: 2, model: 'o3-mini' })];
    const { conclusion } = await costOf(logs, PAGES);
    expect(conclusion.title).toBe('Not worth it');
    expect(JSON.stringify(conclusion)).not.toContain('o3-mini');
  });
});

describe('the leading figure', () => {
  const twoSessions = (start, requests = 300) =>
    costOf([billedLog(LONG), billedLog({ session: 'b', requests, start })], PAGES);

  it('has its period, and from a week on the amount a month', async () => {
    const [days, week] = [await twoSessions('2026-03-06T10:00Z'), await twoSessions('2026-03-07T00:00Z')];
    expect(days.conclusion.headline).toMatch(/ from 2026-03-01 to 2026-03-06\.$/);
    expect(week.best.monthlyUsd).toBeCloseTo((30 / 7) * week.best.savedUsd, 9);
    expect(week.conclusion.headline).toContain(`or ${dollars(week.best.monthlyUsd)} a month`);
  });

  it('says when --since could not leave out requests with no date', async () => {
    const summary = await costOf([sdkLog({ requests: 2 })], { ...PAGES, since: '2026-06-01' });
    expect(terminalCost(summary)).toContain('UTC and those with no date.');
  });

  it('says when one session makes most of it', async () => {
    expect((await twoSessions('2026-03-02T10:00Z', 100)).conclusion.headline).toMatch(/one session makes 9\d% of it/);
    expect((await twoSessions('2026-03-02T10:00Z', 2)).conclusion.headline).toContain('one session makes all of it');
  });

  it('opens an answer of one screen, and the page', async () => {
    const out = scratch();
    const logs = [
      billedLog({ ...LONG, misses: [40] }),
      packedLog({ session: 'p', requests: 60 }),
      billedLog({ session: 'h', model: 'house' }),
    ];
    const summary = await costOf(logs, { out });
    const answer = terminalCost(summary);
    expect(answer.split('\n').length).toBeLessThanOrEqual(25);
    expect(answer.split(/\s+/).length).toBeLessThanOrEqual(250);
    const verdict = `Packing old history as 5x8+reflow would have saved about ${dollars(summary.best.savedUsd)}`;
    expect(answer.startsWith(verdict)).toBe(true);
    expect(answer).toContain(`1 cache miss cost ${dollars(summary.total.cacheMisses.usd)}`);
    expect([answer, terminalCost(summary, true)].map((text) => text.includes('strict grid'))).toEqual([false, true]);
    const page = readFileSync(join(out, 'report.html'), 'utf8');
    expect(/<h1>(.*?)<\/h1>/.exec(page)[1]).toBe(verdict);
    for (const shown of ['strict grid', 'Saving against rereads', 'already packed', '>repack<'])
      expect(page).toContain(shown);
  });
});

describe('a session that was already packed', () => {
  it('is audited, and no saving is claimed on it or its sub-agents', async () => {
    const helper = billedLog({ ids: 'helper', ...LONG, fields: { isSidechain: true, agentId: 'helper' } });
    const summary = await costOf([packedLog(LONG), helper]);
    const beside = await costOf([packedLog(LONG), billedLog({ session: 'short', requests: 9 })], PAGES);
    expect(beside.conclusion.title).toBe('Already packed');
    expect(summary).toMatchObject({ best: null, total: { repacks: { count: 1, extraRereads: 0 } } });
    expect(new Set(summary.arms.flatMap(({ savedUsd, grossSavedUsd }) => [savedUsd, grossSavedUsd]))).toEqual(
      new Set([0]),
    );
    expect(terminalCost(summary)).toMatch(
      /^Already packed.*own rate.*--rereads 0.*from before you packed, with --rereads 0/s,
    );
  });

  it('takes nothing from the saving on the others', async () => {
    const plain = billedLog({ session: 'plain', ...LONG });
    const [alone, both] = [await costOf([plain], PAGES), await costOf([plain, packedLog(LONG)], PAGES)];
    expect(both.best.savedUsd).toBe(alone.best.savedUsd);
    expect(both.notes).toEqual([expect.stringContaining('No saving is claimed on 1 session')]);
  });
});
