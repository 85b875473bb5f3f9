import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { dollars } from '../../src/base/display.js';
import { terminalCost } from '../../src/cost/answer/terminal.js';
import { cost, report, sweep } from '../../src/index.js';
import { migrateManifest } from '../../src/journal/migrate.js';
import { billedLog } from '../support/billed-log.js';
import { ROOT, scratch } from '../support/cli.js';
import { folderOf } from '../support/folder.js';
import { loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';

const PAGES = { arms: ['5x8+reflow'] };
const PRUNE = { arms: ['prune'] };
const CHAT = join(ROOT, 'fixtures/logs/openai-chat.json');

afterEach(() => vi.unstubAllEnvs());

const logOf = (options) => join(folderOf({ 'log.jsonl': billedLog(options) }), 'log.jsonl');
const saved = ({ arms }, policy = 'grid') => arms.find((one) => one.policy === policy).savedUsd;

describe('the bill', () => {
  it('gives tokens and dollars by session and by model', async () => {
    const folder = folderOf({
      'a.jsonl': billedLog({ session: 'a', requests: 3 }),
      'b.jsonl': billedLog({ session: 'b', requests: 3, model: 'claude-opus-4-5' }),
    });
    const { sessions, total } = await cost(folder, PRUNE);
    const usage = { uncached: 0, cacheRead: 21_000, cacheWrite: 12_000, output: 300 };
    expect(sessions).toMatchObject([
      { session: 'b', requests: 3, usage, inputUsd: 0.0855, usd: 0.093, statedUsd: null },
      { session: 'a', requests: 3, usage, inputUsd: 0.0513, usd: 0.0558 },
    ]);
    expect(total).toMatchObject({ requests: 6, usd: 0.1488, models: [{ usd: 0.093 }, { usd: 0.0558 }] });
  });

  it('counts what a resumed session repeats once, and replays the rest with that history', async () => {
    const resumed = billedLog({ session: 'resumed', ids: 'first', requests: 30 });
    const both = await cost(
      folderOf({ 'z.jsonl': billedLog({ session: 'first', requests: 20 }), 'a.jsonl': resumed }),
      PRUNE,
    );
    const whole = await cost(folderOf({ 'a.jsonl': resumed }), PRUNE);
    expect(both.sessions.map(({ session, requests }) => [session, requests])).toEqual([
      ['first', 20],
      ['resumed', 10],
    ]);
    expect(both.total).toEqual(whole.total);
    expect(saved(both)).toBeCloseTo(saved(whole), 8);
  });

  it("joins a sub-agent's file to its session, and takes the final output of a request that was copied", async () => {
    const helper = billedLog({ ids: 'helper', requests: 2, fields: { isSidechain: true, agentId: 'helper' } });
    const folder = folderOf({
      's1.jsonl': billedLog({ requests: 3 }),
      'early.jsonl': helper.replaceAll('"output_tokens":100', '"output_tokens":1'),
      's1/subagents/helper.jsonl': helper,
    });
    expect((await cost(folder, PRUNE)).sessions).toMatchObject([
      { session: 's1', requests: 5, usage: { output: 500 } },
    ]);
  });

  it('counts a session once when it is also there in another format', async () => {
    const steps = [10_000, 11_000].map((prompt_tokens, index) => ({
      step_id: index + 1,
      source: 'agent',
      message: 'Done.',
      metrics: { prompt_tokens, cached_tokens: 10_000 * index, completion_tokens: 150 },
    }));
    const exported = JSON.stringify({ schema_version: 'ATIF-v1.6', session_id: 's1', agent: {}, steps });
    expect((await cost(folderOf({ 'b.json': exported }), PRUNE)).total.requests).toBe(2);
    const { total } = await cost(folderOf({ 'a.jsonl': billedLog({ requests: 2 }), 'b.json': exported }), PRUNE);
    expect(total).toMatchObject({ requests: 2, usage: { output: 200 } });
  });

  it('shows the gap to the dollars that a log states, over those requests only', async () => {
    const stating = billedLog({ session: 'a', requests: 3, fields: { costUSD: 0.1 } });
    const { total, notes } = await cost(folderOf({ 'a.jsonl': stating, 'b.jsonl': billedLog() }), PRUNE);
    expect(total).toMatchObject({ statedUsd: 0.3, statedGapUsd: 0.2442 });
    expect(notes).toEqual([expect.stringContaining('$0.24 more')]);
  });

  it.each([
    ['no usage', () => CHAT, /^No usage is recorded/],
    ['no price', () => logOf({ model: 'house-model' }), /^No price is known for house-model/],
  ])('says so of a log with %s, and never calls it free', async (_, log, headline) => {
    const out = scratch();
    const summary = await cost(log(), { ...PRUNE, out });
    expect(summary.total).toMatchObject({ usd: null, inputUsd: null });
    expect(summary.arms.map(({ savedUsd }) => savedUsd)).toEqual([null, null]);
    expect(terminalCost(summary)).toMatch(headline);
    expect(terminalCost(summary) + readFileSync(join(out, 'report.html'), 'utf8')).not.toContain('$0');
  });

  it('says "at least" when some requests have no price, and takes a price from a protocol', async () => {
    const folder = folderOf({ 'a.jsonl': billedLog({ session: 'a', model: 'house-model' }), 'b.jsonl': billedLog() });
    const partial = await cost(folder, PRUNE);
    expect(terminalCost(partial)).toContain('cost at least $');
    expect(partial.notes).toEqual([expect.stringContaining('leave out 30 requests')]);
    const model = { id: 'house-model', billing: { rule: 'xai' }, price: { input: 1, output: 0 } };
    const protocol = join(folderOf({ 'p.json': JSON.stringify({ model }) }), 'p.json');
    const { total } = await cost(folder, { ...PRUNE, protocol });
    expect(total.models).toMatchObject([{ model: 'house-model', usd: 0.735 }, { model: 'claude-sonnet-4-5' }]);
  });

  it('prices and masks for a listed model whose image billing is unknown', async () => {
    const { total, arms, notes } = await cost(logOf({ model: 'o3-mini' }), { arms: ['5x8+reflow', 'prune'] });
    expect(total.usd).toBeGreaterThan(0);
    expect(arms.map(({ savedUsd }) => savedUsd === null)).toEqual([true, true, false, false]);
    expect(notes).toEqual([expect.stringContaining('What images cost on o3-mini is unknown')]);
  });

  it('counts from --since on', async () => {
    const start = new Date('2026-03-01T23:50').toISOString();
    expect((await cost(logOf({ start }), { ...PRUNE, since: '2026-03-02' })).total.requests).toBe(20);
    const copy = logOf({ start });
    utimesSync(copy, 0, 0);
    expect((await cost(copy, { ...PRUNE, since: '2026-03-02' })).total.requests).toBe(20);
    await expect(cost(logOf({ start }), { ...PRUNE, since: '2026-03-03' })).rejects.toThrow(
      'No request was logged since',
    );
    await expect(cost(CHAT, { ...PRUNE, since: '2026-02-30' })).rejects.toThrow('--since takes a date');
  });
});

describe('the replay', () => {
  it('compares four arms under two policies by default, as shares of the input bill', async () => {
    const { arms, total } = await cost(logOf({ requests: 60 }));
    expect([...new Set(arms.map(({ arm }) => arm))]).toEqual(['5x8+reflow', 'focus-7', '9x12+reflow', 'prune']);
    expect(arms).toHaveLength(8);
    for (const { savedUsd, savedShare } of arms) expect(savedShare).toBeCloseTo(savedUsd / total.inputUsd, 9);
  });

  it('measures pages against the tokens that were billed', async () => {
    const share = async (charsPerToken) =>
      (await cost(logOf({ charsPerToken }), { arms: ['9x12+reflow'], rereads: 0 })).arms[0].savedShare;
    expect(await share(1.5)).toBeGreaterThan(0);
    expect(await share(6)).toBeLessThan(0);
  });

  it('names the length from which a session pays, and shows a shorter one as a loss', async () => {
    const { paysFrom } = (await cost(logOf({ requests: 100 }), PAGES)).arms[0];
    expect(saved(await cost(logOf({ requests: paysFrom }), PAGES))).toBeGreaterThan(0);
    const short = await cost(logOf({ requests: paysFrom - 1 }), PAGES);
    expect(saved(short)).toBeLessThanOrEqual(0);
    expect(short.arms[0].paysFrom).toBeNull();
  });

  it('charges 25 rereads by default, and the saving ends at the rate that it gives', async () => {
    const log = logOf({ requests: 100 });
    const at = async (rereads) => (await cost(log, { ...PAGES, rereads })).arms[0];
    const { savedUsd, grossSavedUsd, breakEvenRereads } = await at(undefined);
    expect(savedUsd).toBeCloseTo(grossSavedUsd * (1 - 25 / breakEvenRereads), 8);
    expect(await at(0)).toMatchObject({ savedUsd: grossSavedUsd, breakEvenRereads });
    expect((await at(breakEvenRereads)).savedUsd).toBeCloseTo(0, 8);
  });

  it.each([-1, Number.NaN, '25'])('refuses %s rereads', async (rereads) => {
    await expect(cost(CHAT, { rereads })).rejects.toThrow('rereads');
  });

  it('reprices for another model, and says what that assumes', async () => {
    const repriced = await cost(logOf(), { ...PAGES, model: 'claude-opus-4-5' });
    const logged = await cost(logOf({ model: 'claude-opus-4-5' }), PAGES);
    expect([repriced.total, repriced.arms]).toEqual([logged.total, logged.arms]);
    expect(repriced.conclusion.basis.join()).toContain('would count the same tokens');
  });

  it.each(['text', 'summary', 'tail', 'prune-0.5'])('refuses the arm %s', async (arm) => {
    await expect(cost(CHAT, { arms: [arm] })).rejects.toThrow('cannot be replayed');
  });
});

describe('files', () => {
  it('skips a damaged file with a warning, and reports progress', async () => {
    const folder = folderOf({
      'a.jsonl': billedLog(),
      'b.jsonl': '{"type":"user","message":{"role":"us',
      'c.md': '# Notes',
    });
    const events = [];
    const { total, warnings } = await cost(folder, { ...PRUNE, onEvent: (event) => events.push(event) });
    expect(total.requests).toBe(30);
    expect(warnings).toEqual([expect.stringContaining('b.jsonl'), expect.stringContaining('c.md')]);
    expect(events.at(-1)).toEqual({ type: 'reading', done: 2, total: 3 });
    await expect(cost([folder, join(folder, 'gone')], PRUNE)).rejects.toThrow('does not exist');
    rmSync(join(folder, 'a.jsonl'));
    await expect(cost(folder, PRUNE)).rejects.toThrow(/^No log could be read\.(\n {2}Skipped .*){2}$/);
  });

  it('gives "at least" when a file is unreadable, and not when one is only empty', async () => {
    const beside = (other) => cost(folderOf({ 'a.jsonl': billedLog(), 'b.jsonl': other }), PRUNE);
    const [damaged, empty] = [await beside('\x01\x02\x03'.repeat(50)), await beside('')];
    expect([damaged.total.atLeast, empty.total.atLeast]).toEqual([true, false]);
    expect(damaged.notes).toContain('b.jsonl could not be read, so the total leaves that out.');
  });

  it("looks in the agents' usual folders, and says which it read", async () => {
    const fixture = (name) => readFileSync(join(ROOT, 'fixtures/logs', name));
    const home = folderOf({
      '.claude/projects/app/s1.jsonl': billedLog(),
      'moved/sessions/2026/rollout.jsonl': fixture('codex.jsonl'),
      '.pi/agent/sessions/app/one.jsonl': fixture('pi-small.jsonl'),
      '.gemini/tmp/app/chats/session-1.jsonl': fixture('gemini.jsonl'),
      '.gemini/tmp/app/logs.json': '[]',
    });
    for (const name of ['CLAUDE_CONFIG_DIR', 'PI_CODING_AGENT_DIR', 'GEMINI_CLI_HOME']) vi.stubEnv(name, '');
    for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
    vi.stubEnv('CODEX_HOME', join(home, 'moved'));
    const summary = await cost([], PRUNE);
    const folders = ['.claude/projects', 'moved/sessions', '.pi/agent/sessions', '.gemini/tmp'].map((one) =>
      join(home, one),
    );
    expect(terminalCost(summary)).toContain(`Read ${folders.join(', ')}.`);
    expect(summary.sessions).toHaveLength(4);
    rmSync(home, { recursive: true });
    await expect(cost([], PRUNE)).rejects.toThrow('usual folders');
  });

  it.skipIf(process.platform === 'win32')('gives a certify command that a shell reads back', async () => {
    const name = `it's "$HOME" (1).jsonl`;
    const log = join(folderOf({ [name]: billedLog({ requests: 300 }) }), name);
    const { command } = (await cost(log, PAGES)).conclusion;
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${command}`])
      .toString()
      .trimEnd()
      .split('\n');
    expect(words).toEqual([
      'pxrecall',
      'certify',
      '--arms',
      '5x8+reflow',
      '--model',
      'claude-sonnet-4-5',
      '--target',
      'pxpipe',
      '--transcript',
      log,
    ]);
  });

  it('names a session by its project and day, and gives the dollars by kind', async () => {
    const out = scratch();
    const { total } = await cost(logOf({ requests: 3, fields: { cwd: 'C:\\code\\garden' } }), { ...PRUNE, out });
    expect(total.usdByKind).toEqual({ uncached: 0, cacheRead: 0.0063, cacheWrite: 0.045, output: 0.0045, fees: 0 });
    const page = readFileSync(join(out, 'report.html'), 'utf8').replace(/<[^>]+>/g, ' ');
    expect(page).toContain('garden, 2026-03-01, s1');
    expect(page).toMatch(/cache writes\s+\$0.045\s+81%/);
    expect(page).not.toContain('Fix the build');
  });

  it('writes a CSV and a page that agree with the summary, and keep names as text', async () => {
    const out = scratch();
    const summary = await cost(logOf({ session: '=<script>', requests: 80, misses: [15] }), { ...PAGES, out });
    const rows = parse(readFileSync(join(out, 'sessions.csv')), { bom: true, columns: true });
    expect(rows).toMatchObject([
      {
        session: "'=<script>",
        usd: String(summary.total.usd),
        cacheMisses: '1',
        'savedUsd 5x8+reflow grid': String(saved(summary)),
      },
    ]);
    const html = readFileSync(join(out, 'report.html'), 'utf8');
    expect(html).toContain(`as billed: $${summary.total.usd.toFixed(2)}`);
    expect(html).toContain(`with 5x8+reflow: saved about ${dollars(saved(summary))}`);
    expect(html).not.toContain('=<script>');
  });
});

describe('a run on logs that hold usage', () => {
  it('keeps the figures of format 1 as those before rereads, without payback', () => {
    const arms = ['grid', 'payback'].map((policy) => ({ arm: 'prune', policy, savedUsd: 2, savedShare: 0.2 }));
    const stored = { formatVersion: 1, protocol: { arms: [], task: {} }, replay: { arms } };
    const { replay } = migrateManifest(stored);
    expect(replay).toEqual({ rereads: 0, arms: [{ ...arms[0], grossSavedUsd: 2, breakEvenRereads: null }] });
    const resumed = { ...replay, rereads: 25 };
    expect(migrateManifest({ ...stored, replay: resumed }).replay).toEqual(resumed);
  });

  it('warns that its candidate would have lost money, and still does once the log has gone', async () => {
    const transcript = logOf({ requests: 9 });
    const { live, out } = await loopback({ answer: perfectModel });
    const summary = await sweep({
      ...live,
      transcript,
      arms: ['text', '5x8+reflow'],
      trials: 1,
      chars: 6000,
      rereads: 40,
    });
    const alone = await cost(transcript, { ...PAGES, model: summary.model, rereads: 40 });
    expect(summary.replay.arms).toEqual(alone.arms.map(({ paysFrom, deployable, ...saving }) => saving));
    expect(summary.arms[1].savings).toBeGreaterThan(0.5);
    expect(summary.conclusion.headline).toMatch(/would have lost about \$/);
    expect(summary.notes).toContainEqual(expect.stringContaining('5x8+reflow would have lost money'));
    rmSync(transcript);
    expect(await report(out)).toEqual(summary);
    expect(readFileSync(join(out, 'report.md'), 'utf8')).toContain('| saving | replayed |');
    await expect(cost(CHAT, { ...PRUNE, out })).rejects.toThrow('is a run folder');
  });
});
