import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { terminalCost } from '../../src/cost/answer/terminal.js';
import { cost } from '../../src/index.js';
import { billedLog, billedRecords, jsonLines } from '../support/billed-log.js';
import { ROOT, scratch } from '../support/cli.js';
import { folderOf } from '../support/folder.js';

const BILLS = join(ROOT, 'test/fixtures/bills');
const text = (...names) => readFileSync(join(BILLS, ...names), 'utf8');
const billOf = (logs, options = {}) => cost(logs, { arms: ['prune'], ...options });
const totalOf = async (files, options) => (await billOf(folderOf(files), options)).total;

function oneRequest(model, timestamp, usage) {
  return jsonLines([{ type: 'assistant', sessionId: 's', timestamp, message: { model, content: 'ok', usage } }]);
}

describe('what a request is charged for', () => {
  it.each([
    ['claude-advisor.jsonl', { requests: 2, usd: 0.364413, usage: { output: 2880 } }],
    ['anthropic-compaction.jsonl', { requests: 1, usd: 0.22175, usage: { output: 3550 } }],
    ['claude-fast.jsonl', { requests: 2, usd: 0.213795 }],
    ['claude-us-inference.jsonl', { requests: 2, usd: 0.1056564 }],
    ['claude-web-search.jsonl', { requests: 2, usd: 0.084381, usdByKind: { fees: 0.05 } }],
    ['claude-gateway-one-id.jsonl', { requests: 3, usd: 0.0921 }],
    ['claude-gateway-two-sessions', { requests: 2, usd: 0.06435 }],
    ['claude-cost-state.jsonl', { statedUsd: 0.1312 }],
    ['claude-file-history-delta.jsonl', { requests: 2 }],
    ['claude-stream-background-agent.jsonl', { usd: 0.202683, usage: { output: 6300 }, statedGapUsd: 0 }],
    ['claude-on-deepseek.jsonl', { requests: 2, usd: 0.017886 }],
    ['codex-remote-compaction.jsonl', { requests: 3, usd: 0.4535 }],
    ['codex-fast-cleared.jsonl', { requests: 3, usd: 0.2498 }],
    ['pi-tool-usage.jsonl', { usage: { output: 5200 }, usd: 0.281733, statedUsd: 0.281733 }],
    ['pi-compaction-usage.jsonl', { requests: 3, usd: 0.322143 }],
    ['deepseek-cache-hits.jsonl', { usage: { cacheRead: 48_000, uncached: 1500 } }],
  ])('%s', async (name, total) => {
    expect(await billOf(join(BILLS, name))).toMatchObject({ total: { ...total, atLeast: false }, warnings: [] });
  });

  it("bills an advisor as its own model, within its caller's request", async () => {
    expect((await billOf(join(BILLS, 'claude-advisor.jsonl'))).total.models).toMatchObject([
      { model: 'claude-opus-4-7', requests: 0, usd: 0.27 },
      { model: 'claude-sonnet-4-6', requests: 2, usd: 0.094413 },
    ]);
  });

  it('takes no sum of prompts for one long prompt', async () => {
    const log = text('claude-stream-background-agent.jsonl').replace('claude-haiku-4-5', 'claude-sonnet-4-5');
    expect((await totalOf({ 'a.jsonl': log })).models[0]).toMatchObject({ model: 'claude-sonnet-4-5', usd: 0.29862 });
  });

  it.each([
    ['claude-sonnet-4-20250514', '2026-02-10T12:00Z', 0.234],
    ['claude-opus-4-6', '2026-02-10T12:00Z', 0.39],
    ['claude-opus-4-6', '2026-03-13T00:00Z', 0.195],
    ['deepseek-v4-pro', '2026-09-10T09:59Z', 0.01716],
    ['us.anthropic.claude-opus-5-6', '2026-12-20T12:00Z', 0.0858],
    ['global.anthropic.claude-opus-5-6', '2026-12-20T12:00Z', 0.078],
    ['gemini-3.1-pro-preview-customtools', '2026-09-10T12:00Z', 0.156],
    ['deepseek-v4-pro', '2026-09-10T10:00Z', 0.00858],
    ['deepseek-v4-pro', '2026-09-12T09:59Z', 0.00858],
    ['deepseek-v4-pro', '2026-08-10T09:59Z', 0.00141375],
  ])('prices 390,000 cached tokens on %s at %s', async (model, time, usd) => {
    expect((await totalOf({ 'a.jsonl': oneRequest(model, time, { cache_read_input_tokens: 390_000 }) })).usd).toBe(usd);
  });

  it('counts writes that are given only by their lifetime', async () => {
    const cache_creation = { ephemeral_5m_input_tokens: 6000, ephemeral_1h_input_tokens: 4000 };
    const log = oneRequest('claude-sonnet-4-5', undefined, { input_tokens: 0, cache_creation });
    expect((await totalOf({ 'a.jsonl': log })).usd).toBe(0.0465);
  });

  it("takes today's prices for --model", async () => {
    const log = oneRequest('claude-opus-4-6', '2026-02-10T12:00Z', { cache_read_input_tokens: 390_000, speed: 'fast' });
    expect((await totalOf({ 'a.jsonl': log }, { model: 'claude-opus-4-6' })).usd).toBe(0.195);
  });

  it("holds a session's stated total against its sub-agents' requests too", async () => {
    const fields = { isSidechain: true, agentId: 'a1' };
    const agent = billedLog({ session: 'cs', ids: 'a1', requests: 1, fields });
    const total = await totalOf({ 'cs.jsonl': text('claude-cost-state.jsonl'), 'cs/a1.jsonl': agent });
    expect(total.statedGapUsd).toBeCloseTo(0.1312 - total.usd, 9);
  });
});

describe('copies', () => {
  const withoutRecords = (log) => log.replace(/.*token_usage_record.*\n/g, '');
  const withoutTimes = (log) => log.replace(/"timestamp":"[^"]*",/g, '');

  it.each([
    ['codex-spawn-replay', String, {}, { requests: 2, usd: 0.1055 }],
    ['codex-spawn-replay', withoutTimes, {}, { requests: 2, usd: 0.1055 }],
    ['codex-equal-siblings', String, {}, { requests: 3, usd: 0.132 }],
    ['codex-equal-siblings', withoutRecords, {}, { requests: 3, usd: 0.132 }],
    ['codex-fork-since', String, {}, { requests: 2, usd: 0.1055 }],
    ['codex-fork-since', String, { since: '2026-09-15' }, { requests: 1, usd: 0.0265 }],
  ])(
    '%s, case %#, gives one bill in either order, and when each file is there twice',
    async (name, edit, options, total) => {
      const files = readdirSync(join(BILLS, name)).map((file) => [file, edit(text(name, file))]);
      const twice = [...files, ...files.map(([file, log]) => [`copy of ${file}`, log])];
      for (const order of [files, files.toReversed(), twice]) {
        expect(await totalOf(Object.fromEntries(order), options)).toMatchObject({ ...total, atLeast: false });
      }
    },
  );

  it('leaves a copied request with the session and the day that made it', async () => {
    const [parent, fork] = [1, 2].map((one) => text('codex-fork-since', `rollout-${one}.jsonl`));
    expect((await billOf(folderOf({ 'fork.jsonl': fork, 'parent.jsonl': parent }))).sessions).toMatchObject([
      { session: 'p1', requests: 1, startedAt: '2026-09-03T12:00:05.000Z' },
      { session: 'f1', requests: 1 },
    ]);
    expect((await totalOf({ 'fork.jsonl': fork }, { since: '2026-09-15' })).requests).toBe(1);
  });

  it.each([
    ['another day', { start: '2026-04-01T10:00:00Z' }],
    ['another day and model', { start: '2026-04-01T10:00:00Z', model: 'claude-opus-4-5' }],
    ['another day, padded to look random', { start: '2026-04-01T10:00:00Z' }, '0'.repeat(24)],
  ])('counts two sessions that reuse message ids on %s as two', async (_, other, ids = 'same') => {
    const log = (session, options) => billedLog({ session, ids, requests: 3, ...options });
    const { sessions } = await billOf(folderOf({ 'a.jsonl': log('a'), 'b.jsonl': log('b', other) }));
    expect(sessions.map(({ requests }) => requests)).toEqual([3, 3]);
  });

  it('counts a log with no ids or times once, by any path, link or copy, and another with the same counts again', async () => {
    const log = (content) => jsonLines([{ role: 'assistant', model: 'gpt-5', content, usage: { prompt_tokens: 9 } }]);
    const folder = folderOf({ 'u1.jsonl': log('Yes.'), 'copy.jsonl': log('Yes.'), 'u2.jsonl': log('Nay.') });
    symlinkSync(join(folder, 'u1.jsonl'), join(folder, 'link.jsonl'));
    const paths = ['u1.jsonl', './u1.jsonl', 'link.jsonl', 'copy.jsonl'].map((name) => `${folder}/${name}`);
    expect((await billOf(paths)).total.requests).toBe(1);
    expect((await billOf(folder)).total.requests).toBe(2);
  });
});

describe('what is missing', () => {
  it('includes a request whose prompt was not counted', async () => {
    const reply = (id, input) => ({
      id,
      type: 'gemini',
      model: 'gemini-2.5-pro',
      content: 'ok',
      tokens: { input, output: 9 },
    });
    const total = await totalOf({ 'a.jsonl': jsonLines([reply('a', 100), reply('b', null)]) });
    expect(total).toMatchObject({ requests: 1, atLeast: true, missing: { usage: 1 } });
  });

  it('is not the dollars that a log states, where its model has no price', async () => {
    const log = billedLog({ requests: 2, model: 'house-model', fields: { costUSD: 0.25 } });
    expect(terminalCost(await billOf(folderOf({ 'a.jsonl': log })))).toContain('The logs state $0.50 for 2 requests');
  });

  it('includes the output of a long reply that was logged while it streamed, unless a copy has its count', async () => {
    const reply = (output_tokens, text) => {
      const records = billedRecords({ requests: 1 });
      Object.assign(records[1].message, { stop_reason: null, content: [{ type: 'text', text }] });
      records[1].message.usage.output_tokens = output_tokens;
      return jsonLines(records);
    };
    const long = 'The port is 8123. '.repeat(50);
    const summary = await billOf(folderOf({ 'a.jsonl': reply(2, long) }));
    expect(summary.total).toMatchObject({ atLeast: true, unfinished: 1 });
    expect(terminalCost(summary)).toContain('The output of 1 request was not counted');
    expect((await totalOf({ 'a.jsonl': reply(2, 'Done.') })).atLeast).toBe(false);
    expect((await totalOf({ 'a.jsonl': reply(2, long), 'b.jsonl': reply(300, long) })).atLeast).toBe(false);
  });

  it('makes the total "at least" in the terminal, the page and the JSON, and is counted once', async () => {
    const records = billedRecords({ requests: 10 });
    for (const [index, record] of records.entries()) if (index % 4 === 1) delete record.message.usage;
    const out = scratch();
    const summary = await billOf(folderOf({ 'a.jsonl': jsonLines(records), 'b.jsonl': jsonLines(records) }), { out });
    expect(summary.total).toMatchObject({ requests: 5, atLeast: true, missing: { usage: 5, price: 0 } });
    for (const report of [terminalCost(summary), readFileSync(join(out, 'report.html'), 'utf8')]) {
      expect(report).toContain('cost at least $');
      expect(report).toContain('No usage is recorded for 5 requests');
    }
  });

  it.each([
    ['a model', 'house-model', {}],
    ['a service tier', 'claude-sonnet-4-5', { speed: 'fast' }],
    ['a search', 'deepseek-v4-pro', { server_tool_use: { web_search_requests: 1 } }],
    ['an advisor', 'claude-opus-5', { iterations: [{ type: 'advisor_message', model: 'house', input_tokens: 5 }] }],
  ])('counts %s with no price', async (_, model, usage) => {
    const log = oneRequest(model, undefined, { input_tokens: 5, ...usage });
    const { total, notes } = await billOf(folderOf({ 'a.jsonl': log, 'b.jsonl': billedLog({ requests: 1 }) }));
    expect(total).toMatchObject({ atLeast: true, missing: { usage: 0, price: 1 } });
    expect(notes.join()).toMatch(/price.* 1 request/);
  });
});
