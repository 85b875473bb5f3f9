import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { certify, report, resume, sweep } from '../../src/index.js';
import { fakeProxy, readFakePages } from '../arms/proxy/fixture.js';
import { readLines, runCli, scratch } from '../support/cli.js';
import { folderOf } from '../support/folder.js';
import { armOf, loopback } from '../support/loopback.js';
import { billedInput } from '../support/model.js';
import { profile } from '../support/profile.js';
import { editingLog, fileOf, lineOf } from '../tasks/next/session.js';

const CALLS = {
  applies: (part) => ({ tool: 'edit', path: fileOf(part), old_string: lineOf(part) }),
  fails: (part) => ({ tool: 'edit', path: fileOf(part), old_string: lineOf(part).replace('limit', 'l<b>mit') }),
  rereads: (part) => ({ tool: 'read', path: fileOf(part) }),
  other: () => ({ tool: 'bash', command: 'make' }),
};
const partIn = (prompt) => Number([...prompt.matchAll(/Now part (\d+)/g)].at(-1)[1]);
const reply = (action, prompt) => JSON.stringify(CALLS[action](partIn(prompt)));

/** A client whose action depends on the file that is due, and on what the arm shows. */
const reader = (choose) => ({
  name: 'known',
  async ask({ context, prompt }) {
    const part = partIn(prompt);
    const shown = {
      hasPages: context.some(({ type }) => type === 'image'),
      hasLine: context.some(({ text }) => text?.includes(lineOf(part))),
    };
    return { status: 'answered', unbilled: true, text: reply(choose(part, shown), prompt) };
  },
});

/** 40 moments, of parts 1 to 40, in two logs that pack 24 requests each. */
const twoLogs = () => folderOf({ 'a.jsonl': editingLog(20), 'b.jsonl': editingLog(20, 21) });
const next = (options) => sweep({ task: 'next', transcript: twoLogs(), out: scratch(), live: true, ...options });
const counts = (applies, fails, rereads, other) => ({ applies, fails, rereads, other });

test('readers of known behaviour are counted exactly, and each arm is paired with text', async () => {
  const client = reader((part, { hasPages, hasLine }) => {
    if (part === 1) return 'other';
    if (part === 2) return 'rereads';
    if (hasPages) return part <= 12 ? 'fails' : 'applies';
    return hasLine ? 'applies' : 'rereads';
  });
  const summary = await next({ client, arms: ['5x8+reflow', 'prune'] });

  expect(summary.arms.map(({ arm, actions, verdict, reasons }) => [arm, actions, verdict, reasons])).toEqual([
    ['text', counts(38, 0, 1, 1), null, []],
    ['5x8+reflow', counts(28, 10, 1, 1), 'fail', ['more failed edits']],
    ['prune', counts(1, 0, 38, 1), 'fail', ['more rereads']],
  ]);
  expect(summary.moments).toEqual({ distinct: 40, found: 40, packedRequests: 48 });
  const { fails, rereads, requests } = armOf(summary, '5x8+reflow').extra;
  expect([fails.mean, rereads.mean]).toEqual([25, 0]);
  // Bonett and Price: 10/42 ± 1.96 √((12/42 − (10/42)²) / 42).
  expect([fails.low, fails.high]).toEqual([expect.closeTo(9.34, 1), expect.closeTo(38.28, 1)]);
  expect(requests.mean).toBeCloseTo((100 * 10) / 48);
  expect(summary.conclusion).toMatchObject({ title: 'Keep sending text', arm: 'text' });

  const expected = readLines(join(summary.folder, 'cases.jsonl')).map(({ probes }) => JSON.parse(probes[0].expected));
  expect(new Set(expected.map(({ path }) => path)).size).toBe(40);
  expect(expected).toContainEqual(CALLS.applies(7));

  const page = readFileSync(join(summary.folder, 'report.html'), 'utf8');
  const items = page.match(/<li class="long".*/g);
  expect(items).toHaveLength(10 + 37);
  for (const item of items.slice(0, 10)) expect(item).toMatch(/<mark>&lt;b&gt;<\/mark>mit/);
  expect(page.match(/with its place in yellow" src/g).length).toBeGreaterThanOrEqual(10);
  await report(summary.folder, { excerpts: false });
  for (const name of ['report.html', 'report.md', 'summary.json', 'probes.csv']) {
    expect(readFileSync(join(summary.folder, name), 'utf8')).not.toMatch(/OfPart|part\d+\.ts/);
  }
});

const shorter = { name: 'own', pack: ({ turns }) => ({ parts: [{ type: 'text', text: turns[1].text }] }) };

test.each([
  ['does all that text does', (part) => ['applies', 'fails', 'rereads'][part % 3], 'pass', 'Acts as text does: own'],
  ['rereads a few more', (part, isOwn) => (isOwn && part <= 3 ? 'rereads' : 'applies'), 'inconclusive', 'Not settled'],
  ['does something else in place of editing', (_, isOwn) => (isOwn ? 'other' : 'applies'), 'fail', 'Keep sending text'],
  ['never edits, as text does not', () => 'other', 'inconclusive', 'Inconclusive'],
])('the verdict on an arm that %s', async (_name, choose, verdict, title) => {
  const ask = async ({ context, prompt }) => ({
    status: 'answered',
    unbilled: true,
    text: reply(choose(partIn(prompt), context[0].text.length < 200), prompt),
  });
  const summary = await next({ client: { name: 'known', ask }, arms: [shorter] });
  expect([armOf(summary, 'own').verdict, summary.conclusion.title]).toEqual([verdict, title]);
});

test('pooled runs count a shared moment by its worst answer, in whichever order they are named', async () => {
  const transcript = folderOf({ 'a.jsonl': editingLog(20) });
  const run = async (seed, asOwn) => {
    const ask = async ({ context, prompt }) => ({
      status: 'answered',
      unbilled: true,
      text: reply(context[0].text.length < 200 && partIn(prompt) <= 10 ? asOwn : 'applies', prompt),
    });
    return (await next({ transcript, seed, client: { name: 'known', version: '1', ask }, arms: [shorter] })).folder;
  };
  const folders = [await run(1, 'applies'), await run(2, 'fails')];
  for (const order of [folders, folders.toReversed()]) {
    const { aggregates } = await report(order, { out: scratch() });
    expect(armOf(aggregates[0], 'own')).toMatchObject({ actions: counts(10, 10, 0, 0), verdict: 'fail' });
  }
});

test('a shard that settles nothing leads to the others, and a refused arm to no larger page', async () => {
  const shard = await next({ client: reader(() => 'applies'), arms: [shorter], trials: 8, shard: '1/2' });
  expect(shard.conclusion.next).toEqual(['Run the other shards, and merge them.']);

  const ask = async ({ context, prompt }) => ({
    status: context[0].text.length < 200 ? 'refused' : 'answered',
    unbilled: true,
    text: reply('applies', prompt),
  });
  const { conclusion } = await next({ client: { name: 'known', ask }, arms: [shorter], trials: 8 });
  expect(conclusion).toMatchObject({ title: 'Keep sending text', next: [expect.stringContaining('refusals')] });
});

test('a packet holds each moment in every arm, and the run goes on without its logs', async () => {
  const [transcript, packet, warnings] = [folderOf({ 'a.jsonl': editingLog(4) }), scratch(), []];
  const onEvent = ({ type, message }) => type === 'warning' && warnings.push(message);
  const waiting = await next({ transcript, client: 'packet', packet, arms: ['focus-7'], onEvent });
  expect(waiting).toMatchObject({ status: 'incomplete', pending: 8 });
  expect(warnings.join('\n')).toMatch(/only 4 cases of the 40.*new conversation/s);

  rmSync(transcript, { recursive: true });
  const [lost, ...folders] = readdirSync(packet).map((name) => join(packet, name));
  const answer = (folder) => {
    const action = readdirSync(folder).includes('page-1.png') ? 'rereads' : 'applies';
    writeFileSync(join(folder, 'answer.txt'), reply(action, readFileSync(join(folder, 'prompt.txt'), 'utf8')));
  };
  folders.forEach(answer);
  rmSync(lost, { recursive: true });
  await resume(waiting.folder, { live: true });
  await resume(waiting.folder, { live: true });
  answer(lost);
  const { arms } = await resume(waiting.folder, { live: true });
  expect(arms.map(({ actions }) => actions)).toEqual([counts(4, 0, 0, 0), counts(0, 0, 4, 0)]);
});

test('a proxy packs the old history, and a run that its cost limit stopped goes on without asking twice', async () => {
  const answer = (call) => {
    const isShown = [...readFakePages(call.images), ...call.texts].join('\n').includes(lineOf(partIn(call.prompt)));
    return {
      text: reply(isShown ? 'applies' : 'rereads', call.prompt),
      usage: { input: billedInput(call), output: 2000 },
    };
  };
  const { live, provider } = await loopback({ answer, apiKey: undefined });
  const options = {
    ...live,
    trials: 3,
    arms: ['fake'],
    proxies: { fake: fakeProxy().fake },
    maxOutputTokens: 2000,
    concurrency: 1,
  };
  const stopped = await next({ ...options, model: 'claude-opus-5', client: 'messages', maxCost: 0.2 });
  expect(stopped).toMatchObject({ status: 'incomplete', costLimit: { limitUsd: 0.2 } });
  const summary = await resume(stopped.folder, {
    live: true,
    maxCost: 5,
    proxies: options.proxies,
    baseUrl: live.baseUrl,
  });
  expect(armOf(summary, 'fake')).toMatchObject({
    actions: counts(3, 0, 0, 0),
    extra: { moments: 3 },
    proxy: { casesImaged: 3 },
  });
  expect(new Set(provider.calls.map(({ body }) => JSON.stringify(body))).size).toBe(provider.calls.length);
});

test('an arm that passes leads to the profile of the certificate that offered the run, and else to certify', async () => {
  const { live } = await loopback({ apiKey: undefined });
  // pxpipe cannot draw this page for Claude, so its profile is for pack.
  const limits = { recall: 0.5, confabulation: 0.5, invention: 0.5, alpha: 0.5 };
  const { folder, model } = await certify({
    ...live,
    model: 'claude-opus-5',
    task: 'ids',
    chars: 3000,
    certify: limits,
    arms: ['5x8+reflow'],
  });
  const options = { model, client: reader(() => 'applies'), arms: ['5x8+reflow'], trials: 20 };
  const { conclusion } = await next({ ...options, out: `${folder}-next` });
  expect(conclusion).toMatchObject({
    tone: 'good',
    arm: '5x8+reflow',
    command: `pxrecall profile ${folder} --for pack > profile.json`,
  });
  expect(conclusion.headline).toMatch(
    /^It made a working edit in 20 of 20 cases, against 20 with text, so it loses at most 13 edits in 100/,
  );
  expect((await runCli(conclusion.command.split(' ').slice(1, -2), { cwd: folder })).code).toBe(0);
  expect((await next(options)).conclusion.next[0]).toContain('certify 5x8+reflow');
});

test('a certificate leads to its profile once the run that it offered has passed', async () => {
  const { live, cwd } = await loopback({ apiKey: undefined });
  const transcript = join(cwd, 'edits.jsonl');
  writeFileSync(transcript, editingLog(20));
  const limits = { recall: 0.5, confabulation: 0.5, invention: 0.5, alpha: 0.5 };
  const arms = ['5x8+reflow'];
  const { folder, model } = await certify({ ...live, transcript, task: 'ids', chars: 3000, certify: limits, arms });
  const offer = async () => (await report(folder)).conclusion.next[0];
  const rereading = reader((_, { hasPages }) => (hasPages ? 'rereads' : 'applies'));
  await next({ model, arms, trials: 20, client: rereading, out: `${folder}-next` });
  expect(await offer()).toMatch(/^The agent acted differently with it, so do not use it/);
  expect((await profile(folder)).caveats).toContainEqual(expect.stringMatching(/^The agent acted differently/));
  await next({ model, arms, trials: 20, client: reader(() => 'applies'), out: `${folder}-next-again` });
  expect(await offer()).toMatch(/^The agent acted the same.* profile/);
});

test('an arm does not pass when its extra requests reach the rate at which it stops paying', async () => {
  const client = reader((part, { hasPages }) => (hasPages && part === 1 ? 'rereads' : 'applies'));
  const { folder } = await next({ client, arms: ['5x8+reflow'] });
  const verdictAt = async (breakEvenRereads) => {
    const path = join(folder, 'manifest.json');
    const saving = {
      arm: '5x8+reflow',
      policy: 'grid',
      savedUsd: 1,
      savedShare: 0.1,
      grossSavedUsd: 2,
      breakEvenRereads,
    };
    const replay = { sessions: 2, requests: 94, inputUsd: 10, rereads: 0, arms: [saving], maybeImaged: false };
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), replay }));
    return armOf(await report(folder), '5x8+reflow').verdict;
  };
  // One more request in 48 that were packed is 2.08 in 100.
  expect([await verdictAt(2.1), await verdictAt(2)]).toEqual(['pass', 'inconclusive']);
});

test('a dry run prices 40 moments of the synthetic session', async () => {
  const summary = await next({ transcript: undefined, live: false, model: 'claude-opus-5', arms: ['prune'] });
  expect(summary).toMatchObject({ status: 'planned', cases: { count: 40, source: 'synthetic' }, calls: 80 });
  expect(summary.estimate.usd.typical).toBeLessThan(6);
});

test('what cannot be measured is refused with the reason', async () => {
  await expect(next({ transcript: 'fixtures/logs/claude-code.jsonl' })).rejects.toThrow('found no case in this log');
  await expect(next({ client: 'ocr' })).rejects.toThrow('OCR cannot choose a tool call');
  await expect(next({ task: { name: 'next', corpus: 'fixtures/questions.csv' } })).rejects.toThrow('takes no corpus');
  await expect(certify({ task: 'next', out: scratch() })).rejects.toThrow('run this task in a sweep');
});
