import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { certify, report, sweep } from '../../src/index.js';
import { runCli } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { misreadingModel } from '../support/misreading-model.js';
import { perfectModel } from '../support/model.js';

/** The words that a shell reads in a command, after `pxrecall`. */
const wordsOf = (command) =>
  execFileSync('sh', ['-c', `printf '%s\\0' ${command}`], { encoding: 'utf8' })
    .split('\0')
    .slice(1, -1);

async function swept(options, answer = perfectModel) {
  const { live, cwd, env } = await loopback({ answer });
  return { summary: await sweep({ ...live, retry: undefined, trials: 2, ...options }), cwd, env };
}

describe('a sweep recommends', () => {
  const gate = { go: { correct: 0.99 } };

  it('text, and no green GO, when the only arm that reaches the gate costs more', async () => {
    const { summary } = await swept({ gate, arms: ['text', '5x8+reflow', '16x24'] }, misreadingModel({ '5x8': 1 }));
    expect(summary.arms.map(({ gate }) => gate)).toEqual(['GO', 'STOP', 'GO']);
    expect(summary.conclusion).toMatchObject({ title: 'Keep sending text', tone: 'open', arm: 'text' });
    expect(summary.conclusion.headline).toMatch(/^16x24 reached GO but takes \d+% more tokens than text/);
  });

  it('one arm under a gate, with its own saving, though another passed the bar', async () => {
    const options = { gate: { go: { correct: 0.5 } }, arms: ['text', '5x8+reflow', '9x12+reflow'] };
    const { summary } = await swept(options, misreadingModel({ '5x8': 1 }));
    const { title, headline } = summary.conclusion;
    expect([summary.candidate, title]).toEqual(['9x12+reflow', 'GO for 5x8+reflow']);
    expect(headline).toContain(`saves ${Math.round(100 * summary.arms[1].savings)}%`);
    expect(headline).not.toContain('9x12');
  });

  it('certifying an arm that misses a few of many, and shows no red failure', async () => {
    const { summary } = await swept({ trials: 6, arms: ['5x8+reflow'] }, misreadingModel({ '5x8': 0.05 }));
    expect(summary.arms[0].verdict).toBe('fail');
    expect(summary.conclusion).toMatchObject({ title: 'Worth certifying: 5x8+reflow', tone: 'open' });
    expect(summary.conclusion.headline).toMatch(/^It recalled 9\d%.*No arm that saves tokens had every answer right/);
  });

  it('smaller cells and reflow when flawless arms cost more than text', async () => {
    const { conclusion } = (await swept({ arms: ['text', '16x24'] })).summary;
    expect(conclusion.headline).toMatch(/^No arm saves tokens\. 16x24, the cheapest, recalled 100%/);
    expect(conclusion.next.join()).toContain('smaller type, and reflow');
  });
});

describe('the next step', () => {
  it('can be pasted, and keeps the model and the log, whatever their names hold', async () => {
    const { live, cwd, env } = await loopback();
    const log = join(cwd, "it's $(my) log.jsonl");
    writeFileSync(log, readFileSync('fixtures/logs/pi-session.jsonl'));
    const given = {
      model: 'gpt-5.5',
      transcript: log,
      chars: 8000,
      trials: 1,
      arms: ['text', '9x12+reflow'],
      out: live.out,
    };
    const dry = await sweep(given);
    expect(wordsOf(dry.conclusion.command)).toEqual(expect.arrayContaining(['sweep', log, 'gpt-5.5', '--live']));
    const { command } = (await sweep({ ...given, live: true })).conclusion;
    const { code, stdout } = await runCli([...wordsOf(command), '--json'], { cwd, env });
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      command: 'certify',
      model: 'gpt-5.5',
      logs: ["it's $(my) log.jsonl"],
      certification: { ladder: ['9x12+reflow'] },
    });
  });

  it('is advice alone when no flag could repeat the run', async () => {
    const { summary } = await swept({ arms: ['text', '9x12+reflow'], maxOutputTokens: 900 });
    expect([summary.conclusion.command, summary.conclusion.next.length]).toEqual([undefined, 1]);
  });
});

describe('several runs', () => {
  const ARMS = ['text', '5x8+reflow'];
  const servedAs = (model) => async (call) => ({ ...(await perfectModel(call)), model });
  const compared = async (...runs) => {
    const folders = [];
    for (const [options, answer] of runs)
      folders.push((await swept({ arms: ARMS, ...options }, answer)).summary.folder);
    return report(folders);
  };

  it('of two models say which reads dense pages better, and warn when their content differs', async () => {
    const weak = [{ model: 'gpt-5.5', task: 'ids', trials: 8 }, misreadingModel({ '5x8': 1 })];
    const { conclusion, notes } = await compared(weak, [{ trials: 8 }]);
    expect(conclusion.title).toBe('grok-4.5 reads dense pages better');
    expect(notes).toEqual([expect.stringContaining('differ in their task')]);
  });

  it('that differ only in their seed lead with their aggregate', async () => {
    const { conclusion, aggregates, notes } = await compared([{ seed: 1 }], [{ seed: 2 }]);
    expect([conclusion.title, conclusion.headline, notes]).toEqual([
      'Candidate: 5x8+reflow',
      aggregates[0].conclusion.headline,
      [],
    ]);
  });

  it('that different snapshots served are set side by side as two models', async () => {
    const { conclusion, aggregates } = await compared(
      [{ seed: 1 }, servedAs('grok-4.5-01')],
      [{ seed: 2 }, servedAs('grok-4.5-02')],
    );
    expect([aggregates, conclusion.title]).toEqual([[], 'No model clearly reads dense pages better']);
    expect(conclusion.headline).toMatch(/grok-4\.5-01 recalled .* grok-4\.5-02 recalled/);
  });
});

it('a dry search offers --live only if an arm keeps enough values to be certified', async () => {
  const { out } = await loopback({});
  const options = { out, transcript: 'fixtures/billed-session.jsonl', task: 'recall', chars: 12_000 };
  const lost = (await certify({ ...options, arms: ['prune'] })).conclusion;
  expect(lost.next[0]).toMatch(/^At most \d+% of the values survive in prune, and a certificate needs 90%/);
  expect(wordsOf(lost.command)).toContain('focus-7,5x8+reflow,9x12+reflow');
  expect(wordsOf(lost.command)).not.toContain('--live');
  const open = (await certify({ ...options, out: `${out}-open`, arms: ['prune', '5x8+reflow'] })).conclusion;
  expect(wordsOf(open.command)).toContain('--live');
});

it('a saving that was charged no rereads, as in a folder of format 1, says so', async () => {
  const { out } = await loopback({});
  const options = { transcript: 'fixtures/billed-session.jsonl', task: 'recall', arms: ['5x8+reflow'] };
  const headline = async (rereads) =>
    (await certify({ ...options, rereads, out: `${out}-${rereads}` })).conclusion.headline;
  expect(await headline(0)).toContain('on your logged sessions if nothing were reread');
  expect(await headline(25)).toContain('on your logged sessions (');
});
