import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { report, sweep } from '../../src/index.js';
import { answersIn, SMALL, watcher } from '../run/runs.js';
import { loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';

const FOUR_CALLS = { ...SMALL, arms: ['text'], trials: 4, concurrency: 1 };

function editJournal(out, edit) {
  const path = join(out, 'journal.jsonl');
  writeFileSync(path, edit(readFileSync(path, 'utf8')));
}

describe('a damaged journal', () => {
  it('is said before a lost reply is paid for again, and its first payment still counts', async () => {
    const { live, out, provider } = await loopback();
    await sweep({ ...live, ...FOUR_CALLS });
    editJournal(out, (text) => text.replace('"status":"answered"', '"status":"answ'));
    const { onEvent, said } = watcher();
    const summary = await sweep({ ...live, ...FOUR_CALLS, onEvent });

    expect(said('warning')).toMatch(/journal\.jsonl.*skipped: 1.*paid for again/);
    expect(summary.notes.join()).toContain('skipped: 1');
    expect(summary.possiblySpentUsd).toBeGreaterThan(0);
    expect(provider.calls).toHaveLength(5);
  });

  it('loses no reply with its line ends', async () => {
    const { live, out } = await loopback();
    const { spentUsd } = await sweep({ ...live, ...FOUR_CALLS });
    editJournal(out, (text) => text.replaceAll('\n', ''));
    expect(await report(out)).toMatchObject({ status: 'complete', spentUsd, possiblySpentUsd: 0 });
  });

  it.each(['sending', 'pending'])('still collects a batch whose "%s" line is lost', async (state) => {
    const { live, out, provider } = await loopback();
    const options = { ...live, ...FOUR_CALLS, model: 'gpt-5.6-sol', batch: true };
    provider.batches.hold = true;
    await sweep({ ...options, wait: false });
    editJournal(out, (text) => text.replace(`"state":"${state}"`, '#'));
    provider.batches.hold = false;

    expect((await sweep(options)).status).toBe('complete');
    expect(provider.batches.submitted).toHaveLength(1);
  });

  it('keeps the first of two replies to one call', async () => {
    const { live, out } = await loopback();
    const { arms } = await sweep({ ...live, ...FOUR_CALLS });
    const [first] = answersIn(out);
    const second = { ...first, attempt: 'another', reply: { ...first.reply, text: 'NOT STATED' } };
    editJournal(out, (text) => `${text}${JSON.stringify(second)}\n`);
    expect((await report(out)).arms).toEqual(arms);
  });

  it('is said to be missing', async () => {
    const { live, out } = await loopback();
    await sweep({ ...live, ...FOUR_CALLS });
    rmSync(join(out, 'journal.jsonl'));
    expect((await report(out)).notes.join()).toContain('journal.jsonl is missing');
  });
});

function replaceByRename(path) {
  writeFileSync(`${path}.new`, readFileSync(path));
  renameSync(`${path}.new`, path);
}

it.each([
  ['the journal is replaced by rename', (out) => replaceByRename(join(out, 'journal.jsonl')), 1],
  ['the journal is emptied', (out) => writeFileSync(join(out, 'journal.jsonl'), ''), 1],
  ['the journal is deleted', (out) => rmSync(join(out, 'journal.jsonl')), 0],
  ['the trials are replaced by rename', (out) => replaceByRename(join(out, 'trials.jsonl')), 1],
  ['the folder is deleted', (out) => rmSync(out, { recursive: true }), 0],
])('loses nothing, and says so, when %s during a run', async (_what, change, copies) => {
  const { live, out } = await loopback({
    answer(call) {
      if (call.index === 1) change(out);
      return perfectModel(call);
    },
  });
  const { notes, spentUsd } = await sweep({ ...live, ...FOUR_CALLS });

  expect(notes.join()).toContain('by another program during the run');
  expect(answersIn(out)).toHaveLength(4);
  expect(await report(out)).toMatchObject({ status: 'complete', spentUsd, possiblySpentUsd: 0 });
  expect(readdirSync(out).filter((name) => name.endsWith('.replaced'))).toHaveLength(copies);
});
