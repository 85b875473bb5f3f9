import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { certify, report, resume, sweep } from '../../../src/index.js';
import { readRun } from '../../../src/journal/read.js';
import { answer } from '../../support/answerer.js';
import { scratch } from '../../support/cli.js';
import { armOf } from '../../support/loopback.js';
import { latch } from '../runs.js';

const TIMED_OUT = { status: 'failed', kind: 'timeout', reason: 'No reply in time.' };
const SERVER_ERROR = { status: 'failed', kind: 'transient', reason: 'A 503.' };
const MARK = 'Squeezed:';

/** A cheap arm that is read without fault, and takes no time to draw. */
const squeezed = {
  name: 'squeezed',
  version: '1',
  pack: ({ turns }) => ({ parts: [{ type: 'text', text: MARK + turns.map(({ text }) => text).join('\n') }] }),
};

/**
 * A flawless reader behind a host. `host` is told the kind of each call and how many of that kind came before it, and
 * can give a failure in place of the answer.
 */
function behind(host, options = {}) {
  const asked = { control: [], page: [], check: [] };
  const client = {
    name: 'reader',
    version: '1',
    async ask({ id, context: [{ text }], prompt }) {
      const kind = id.startsWith('check') ? 'check' : text.startsWith(MARK) ? 'page' : 'control';
      const failure = await run.host(kind, asked[kind].push(id) - 1, id);
      await sleep(failure ? 20 : 0);
      return failure || { status: 'answered', text: answer(text, prompt) };
    },
  };
  const out = join(scratch(), 'run');
  const base = {
    live: true,
    out,
    client,
    chars: 2000,
    task: 'recall',
    arms: [squeezed],
    maxCost: 1000,
    excerpts: false,
  };
  const limits = { recall: 0.85, confabulation: 0.15, invention: 0.15 };
  const settings = { ...base, timeout: 1000, retry: { firstWaitMs: 1 }, ...options };
  const run = (more = {}) => certify({ ...settings, certify: limits, ...more });
  run.host = host;
  return { run, asked, out, settings };
}

/** Moves the clock on at once. */
function skipAhead(ms) {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}

const repeats = (ids) => ids.length - new Set(ids).size;
const timeoutsOf = (summary) => armOf(summary, 'squeezed').timeouts;

describe('a timeout in certify', () => {
  it('is no miss on the control, so a host that hung from the first call can come back', async () => {
    const { run, asked } = behind(() => TIMED_OUT);
    expect(await run()).toMatchObject({ verdict: 'undecided', status: 'incomplete', controlFailed: false });
    expect(asked.control).toHaveLength(3);
    run.host = () => undefined;
    expect((await run()).verdict).toBe('certified');
  });

  it('is a miss when the host answers text, and the page is never asked for again', async () => {
    const { run, asked, out } = behind((kind) => kind === 'page' && TIMED_OUT);
    const summary = await run();
    await run({ timeout: 5 });

    expect([summary.verdict, timeoutsOf(summary), asked.page.length]).toEqual(['none', 2, 2]);
    expect(summary.notes.join()).toContain('on 2 requests, after 17 min');
    expect(await report(out)).toEqual(summary);
    // The checks have no bill either, so they are held too.
    expect(readRun(out).charges.size).toBe(4 + 2 + 2);
  });

  it('is a miss for hard pages among easy ones, and when the check is only rate-limited', async () => {
    const limited = { ...SERVER_ERROR, kind: 'rateLimit' };
    const easyOnes = latch();
    const { run, asked } = behind((kind, index) => {
      if (kind === 'check') return index === 0 && limited;
      if (kind === 'page' && index === 16) easyOnes.open();
      return kind === 'page' && [13, 15].includes(index) && easyOnes.opened.then(() => TIMED_OUT);
    });
    const summary = await run();
    expect([timeoutsOf(summary), repeats(asked.page)]).toEqual([2, 0]);
  });

  it.each([
    ['the check times out too', () => TIMED_OUT],
    ['the check meets a server error', () => SERVER_ERROR],
    ['the check has to wait for the end of the stall', () => skipAhead(300_000)],
  ])('is no miss when %s', async (_when, check) => {
    const { run, out } = behind((kind, index) => index === 0 && { page: () => TIMED_OUT, check }[kind]?.());
    const summary = await run();

    expect([summary.verdict, timeoutsOf(summary)]).toEqual(['certified', 0]);
    expect(summary.notes.join()).toContain('The host was stalling or down during 1 timeout');
    expect(await report(out)).toEqual(summary);
  });

  it('is no miss when the call never left', async () => {
    const { run, asked } = behind((kind) => kind === 'page' && { ...TIMED_OUT, unbilled: true });
    expect([(await run()).verdict, asked.check.length]).toEqual(['undecided', 0]);
  });

  it('is no miss when four calls stall together, though the stall is over before the check', async () => {
    const allFour = latch();
    const { run, asked } = behind((kind, index) => {
      if (kind !== 'page' || index < 14 || index > 17) return undefined;
      if (index === 17) allFour.open();
      return allFour.opened.then(() => TIMED_OUT);
    });
    const summary = await run();
    expect([summary.verdict, timeoutsOf(summary), repeats(asked.page)]).toEqual(['certified', 0, 4]);
  });

  it('is a miss when the same pages stall together a second time', async () => {
    const { run, asked } = behind((kind, index) => kind === 'page' && index >= 14 && TIMED_OUT);
    const summary = await run();
    expect(summary.verdict).toBe('none');
    expect(repeats(asked.page)).toBeLessThanOrEqual(8);
  });

  it('cannot drop a flawless arm when one call stalls alone and the check finds the host well', async () => {
    const { run } = behind((kind, index) => kind === 'page' && index === 0 && TIMED_OUT, { concurrency: 1 });
    const summary = await run();
    expect([summary.verdict, timeoutsOf(summary)]).toEqual(['certified', 1]);
  });

  it('stops the run while the host stays down, with no page marked', async () => {
    const { run, asked } = behind((kind) => kind !== 'control' && TIMED_OUT);
    expect((await run()).verdict).toBe('undecided');
    expect([asked.page.length, asked.check.length]).toEqual([1, 3]);
    run.host = () => undefined;
    expect(timeoutsOf(await run())).toBe(0);
  });

  it('is no miss when the limit leaves no room for the check', async () => {
    const price = { input: 0, output: 1000 };
    const { run, asked } = behind((kind) => kind === 'page' && TIMED_OUT, { price, maxOutputTokens: 1000 });
    const summary = await run({ maxCost: 5.5 });
    expect([summary.verdict, timeoutsOf(summary), asked.check.length]).toEqual(['undecided', 0, 0]);
    expect(summary.costLimit.toGoOnUsd).toBe(6);
    expect(summary.costLimit.toFinishUsd).toBeGreaterThan(6);
  });
});

it.each([
  ['server errors', SERVER_ERROR],
  ['rejections', { status: 'failed', kind: 'rejected', reason: 'Too large.' }],
])('leaves an arm undecided when only its pages meet %s', async (_what, failure) => {
  const summary = await behind((kind) => kind === 'page' && failure).run();
  expect(summary).toMatchObject({ verdict: 'undecided', status: 'incomplete' });
  expect(summary.notes.join()).toContain(failure.reason);
});

describe('a journal that has replies only, without attempts or causes', () => {
  function keepOnlyReplies(out) {
    const path = join(out, 'journal.jsonl');
    const lines = readRun(out)
      .replies()
      .map(({ attempt, timeoutMs, ...entry }) => `${JSON.stringify(entry)}\n`);
    expect(readFileSync(path, 'utf8')).toContain('"kind":"timeout"');
    writeFileSync(path, lines.join(''));
  }

  it('goes on when its control timed out', async () => {
    const { run, out } = behind(() => TIMED_OUT);
    await run();
    keepOnlyReplies(out);
    run.host = () => undefined;
    expect((await run()).verdict).toBe('certified');
    expect((await report(out)).verdict).toBe('certified');
  });

  it('keeps the verdict that its timeouts on pages gave', async () => {
    const { run, out, asked, settings } = behind((kind) => kind === 'page' && TIMED_OUT);
    await run();
    keepOnlyReplies(out);
    // Only a folder of the first format is migrated.
    const manifest = join(out, 'manifest.json');
    writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), formatVersion: 1 }));
    const { verdict } = await resume(out, { live: true, client: settings.client, arms: settings.arms });
    expect([verdict, asked.page.length]).toEqual(['none', 2]);
  });
});

describe('in a sweep', () => {
  it('a call is given up after three timeouts, with no check', async () => {
    const { settings, asked } = behind((kind) => kind === 'page' && TIMED_OUT);
    await sweep({ ...settings, arms: ['text', squeezed], trials: 1 });
    expect([asked.page.length, asked.check.length]).toEqual([3, 0]);
  });

  it('a rate limit that lets one call through at a time is waited out, however many calls are waiting', async () => {
    const limited = { ...SERVER_ERROR, kind: 'rateLimit', retryAfterMs: 30 };
    let opensAt = 0;
    const { settings } = behind(() => {
      if (performance.now() < opensAt) return limited;
      opensAt = performance.now() + 25;
      return undefined;
    });
    expect((await sweep({ ...settings, trials: 10, retry: { firstWaitMs: 1, attempts: 2 } })).status).toBe('complete');
  });
});
