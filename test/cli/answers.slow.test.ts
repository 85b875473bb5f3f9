import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { billedLog } from '../support/billed-log.js';
import { changingModel, LOOSE, misreadHashes, onPages } from '../support/changing-model.js';
import { runCli } from '../support/cli.js';
import { editingLog } from '../tasks/next/session.js';

const SMALL = '--model gpt-5.6-sol --chars 3000';
const PAGES = ['fixed-4x6', 'fixed-5x7', '5x8', '7x10', '9x12'].flatMap((font) => [font, `${font}+reflow`]);

const missOneHash = (reply) => ({ ...reply, text: reply.text.replace(/\b[0-9a-f]{12}\b/, 'UNREADABLE') });

function expectOneScreen(text, verdict) {
  const lines = text.trimEnd().split('\n');
  expect(lines[0]).toMatch(verdict);
  expect(lines.length, text).toBeLessThanOrEqual(25);
  expect(text.trim().split(/\s+/).length, text).toBeLessThanOrEqual(250);
  expect(lines[0].match(/(saves|saved|lost) /g)?.length ?? 0).toBeLessThanOrEqual(1);
  expect(text).not.toMatch(/\b(probe|guard|alpha|confabulation|o200k|undefined|null|NaN)\b/);
}

/** A folder, a model that a test can change, and `ask`, which runs a command and holds its answer to one screen. */
async function terminal() {
  const { cwd, env, model } = await changingModel();
  writeFileSync(join(cwd, 'loose.json'), JSON.stringify({ ...LOOSE, arms: ['5x8+reflow'] }));
  writeFileSync(join(cwd, 'session.jsonl'), billedLog({ requests: 60 }));
  const run = (command) => runCli(command.replace(/^pxrecall | > \S+$/g, '').split(' '), { cwd, env });
  const ask = async (command, verdict, exitCode = 0) => {
    const { code, stdout, stderr } = await run(command);
    expect(code, stdout + stderr).toBe(exitCode);
    expectOneScreen(stdout, verdict);
    return { text: stdout, offers: stdout.match(/(?<=^ {2})pxrecall .*/gm) ?? [] };
  };
  return { cwd, model, run, ask };
}

describe('an answer fits one screen, verdict first, and its offers can be followed', { timeout: 240_000 }, () => {
  it('from a sweep to a profile', async () => {
    const { ask, run } = await terminal();
    const dry = await ask(
      `sweep ${SMALL} --out run --max-cost 0.01`,
      /^Dry run: nothing was sent\. .*12 calls for about \$/,
    );
    const swept = await ask(dry.offers[0], /^Candidate: 5x8\+reflow\. .*saves \d+% of the history's tokens \(billed\)/);
    await ask('report run', /^Candidate/);
    await ask('report run --deadline 5000', /^Projection\. Candidate/);
    await ask('resume run', /^Candidate/);
    const priced = await ask(swept.offers[0].replace('--task full', 'loose.json'), /^Dry run/);
    const certified = await ask(priced.offers[0], /^Certified: 5x8\+reflow\. It recalls .* It saves \d+%/);
    expect(certified.offers[0]).toMatch(/^pxrecall profile run-certify/);
    expect((await run(certified.offers[0])).code).toBe(0);
  });

  it('for a certificate on logs, and its rechecks', async () => {
    const { ask, run, model } = await terminal();
    const command =
      'certify loose.json --model gpt-5.6-sol --transcript session.jsonl --target pxpipe --shapes hex:0.6 --out run';
    const { text, offers } = await ask(
      `${command} --live`,
      /^Certified: .*but only 60% of hex\. It would have .* on your logged sessions/,
    );
    // The log holds no edit, so the next task is not offered.
    const [profile, larger] = offers;
    expect([profile, (await run(profile)).code]).toEqual(['pxrecall profile run', 0]);
    expect(text).toMatch(/tested on up to 3,\d00 characters, and your logs' histories run to about 180,000/);
    expect(larger).toBe('pxrecall recheck run --chars 180000');
    await ask(larger, /^Dry run/);

    const dry = await ask('recheck run --chars 9000 --max-cost 0.01', /^Dry run/);
    await ask(dry.offers[0], /^Intact at \d,\d00 characters/);
    const intact = await ask('recheck run --live', /^Intact: /);
    expect(intact.text).toContain('Run "pxrecall cost" on your agent\'s packed logs');
    model.change = onPages(misreadHashes);
    const limited = await ask('recheck run --chars 15000 --live', /^Fails at 15,000 characters/, 3);
    expect((await ask(limited.offers[0], /^Certified/)).text).toMatch(/did not hold on cases of 15,000 characters/);
    const broken = await ask('recheck run --live', /^Broken: .*hex missed/, 3);
    const withdrawn = await ask(broken.offers[0], /^Broken: .*recheck-004/, 3);
    await ask(withdrawn.offers[0], /^Dry run/);
  });

  it('from a certificate on a log with edits to the next task, beside a profile for pack', async () => {
    const { ask, run, cwd } = await terminal();
    writeFileSync(join(cwd, 'edits.jsonl'), editingLog(20));
    const command = 'certify loose.json --arms 5x8+reflow+factsheet --chars 6000 --transcript edits.jsonl --out run';
    const [next, profile] = (await ask(`${command} --live`, /^Certified/)).offers;
    expect(next).toMatch(/^pxrecall sweep .*--task next .*--arms text,5x8\+reflow\+factsheet .*--out run-next/);
    expect([profile, (await run(profile)).code]).toEqual(['pxrecall profile run --for pack > profile.json', 0]);
    expect((await ask(next, /^Dry run/)).text).toMatch(/Task: next, on \d+ cases/);
  });

  it('to a recheck at a size that fits the window of its model', async () => {
    const { ask, run, cwd } = await terminal();
    writeFileSync(join(cwd, 'long.txt'), 'at 0x7f3a9c(12, 4) -> [9f, 3b];\n'.repeat(15_000));
    const command = 'certify loose.json --model claude-opus-4-5 --chars 20000 --transcript long.txt --out run --live';
    const larger = (await ask(command, /^Certified/)).offers.at(-1);
    expect(larger).toMatch(/^pxrecall recheck run --chars \d{5,6}$/);
    expect(await run(larger)).toMatchObject({ code: 0, stderr: expect.not.stringContaining('or less') });
  });

  it('from a sweep to pages that its agent can be given', async () => {
    const { ask } = await terminal();
    const proxied = await ask(
      `sweep ${SMALL} --transcript session.jsonl --arms text,5x8+reflow+factsheet --live`,
      /^Candidate/,
    );
    expect(proxied.offers[0]).toContain('--target pxpipe');
    await ask(proxied.offers[0], /^Dry run.* 5x8\+reflow would have (saved|lost)/);
    const unservable = await ask(`sweep ${SMALL} --arms text,5x8+reflow+refetch --live`, /^Candidate/);
    expect(unservable.offers[0]).toContain('--arms focus-7,5x8+reflow,9x12+reflow');
  });

  it('from a certificate that the agent of its logs could not use', async () => {
    const { ask, run, cwd } = await terminal();
    const sheet = 'certify loose.json --model gpt-5.6-sol --arms 5x8+reflow+factsheet --chars 6000';
    const dry = await ask(`${sheet} --transcript session.jsonl --out claude`, /^Dry run/);
    const live = await ask(dry.offers[1], /^Certified/);
    for (const { text, offers } of [dry, live]) {
      expect(text).toContain('(claude-code) can be given pages only by pxpipe');
      expect(offers[0]).toContain('--target pxpipe');
      expect((await ask(offers[0], /^Dry run/)).text).not.toContain('only by pxpipe');
    }

    const messages = [{ id: '1', type: 'user', content: 'Tidy the parts, one at a time.\n'.repeat(300) }];
    writeFileSync(join(cwd, 'gemini.json'), JSON.stringify({ sessionId: 's', projectHash: 'p', messages }));
    const closed = await ask(`${sheet} --transcript gemini.json --out gemini --live`, /^Certified/);
    const warning = '(gemini) works with neither packingFetch nor pxpipe';
    expect(closed.text).toContain(warning);
    expect(closed.text).toContain('Next: For another agent or a program of your own');
    expect((await run(closed.offers[0])).stderr).toContain(warning);
  });

  it('for an arm that can be read and loses money', async () => {
    const { ask, model, cwd } = await terminal();
    writeFileSync(join(cwd, 'short.jsonl'), billedLog({ requests: 9 }));
    const caution = /^Next: Packing does not pay on sessions like these/m;
    const certify = 'certify loose.json --model gpt-5.6-sol --target pxpipe --transcript short.jsonl --out run --live';
    const { text } = await ask(certify, /^Certified: .*each kind of value\. It would have lost about/);
    expect([caution.test(text), text.match(/lost/g).length]).toEqual([true, 1]);
    model.change = onPages(missOneHash);
    const swept = await ask(`sweep ${SMALL} --transcript short.jsonl --live`, /^Does not pay: 5x8\+reflow/);
    expect(swept.text).toMatch(caution);
    expect(swept.text).toMatch(/5x8\+reflow +near pass/);
  });

  it('when the cases run out, or a limit slips without a gross failure', async () => {
    const { ask, model } = await terminal();
    await ask('certify loose.json --out run --live', /^Certified/);
    const missHashes = (count) => onPages((reply) => Array.from({ length: count }).reduce(missOneHash, reply));
    model.change = missHashes(3);
    const slipped = await ask(
      'recheck run --live',
      /^Intact: .*but a limit may have slipped: hex missed .*38%, limit 35%/,
    );
    expect(slipped.text).toContain('Next: Certify again');
    // Cases with no hash right and with all right, in turn, win neither bet.
    let cases = 0;
    model.change = onPages((reply) => (cases++ % 2 ? misreadHashes(reply) : reply));
    const close = await ask('recheck run --live --concurrency 1', /^Undecided\. The model fails too often/, 4);
    expect(close.text).toMatch(/^Next: Recheck on fresh cases.*\n {2}pxrecall recheck run/m);
    model.change = missHashes(2);
    const { offers } = await ask('certify loose.json --trials 20 --out short --live', /^Undecided\. The trials ran/, 4);
    await ask((await ask(offers[0], /^Dry run/)).offers[0], /^Certified/);
  });

  it('when a recheck finds another bill', async () => {
    const { ask, model } = await terminal();
    const billed = (input) => onPages((reply) => ({ ...reply, usage: { input, output: 50 } }));
    await ask('certify loose.json --out run --live', /^Certified/);
    model.change = billed(9000);
    await ask('recheck run --live', /^Saves nothing/, 3);
    model.change = (reply, call) => onPages(misreadHashes)(billed(100)(reply, call), call);
    expect((await ask('recheck run --live', /^Undecided/, 4)).text).not.toContain('it saves');
  });

  it('when no arm can be read', async () => {
    const { ask, model } = await terminal();
    model.change = onPages(misreadHashes);
    await ask(`sweep ${SMALL} --live --out swept`, /^Keep sending text/);
    const { text, offers } = await ask(
      'certify loose.json --arms 5x8+reflow,7x10+reflow --live --out two',
      /^None certified\. .*hex missed \(2 arms\)/,
      3,
    );
    expect(text.match(/hex missed: \d+\/\d+, limit 35%/g)).toHaveLength(2);
    expect(offers).toEqual([
      expect.stringMatching(/--arms 5x8\+reflow\+factsheet,.*focus-12/),
      expect.stringMatching(/--shapes hex:0 .*--seed \d+/),
    ]);
    for (const offer of offers) await ask(offer, /^Dry run/);
    model.change = onPages((reply) => ({ ...reply, text: reply.text.replace(/\b[0-9a-f]{12}\b/g, 'UNREADABLE') }));
    const arms = ['5x8', '6x10', '7x10', '8x12', '9x12'].flatMap((font) => [
      `${font}+reflow`,
      `${font}+reflow+factsheet`,
    ]);
    const long = await ask(`certify loose.json --arms ${arms} --chars 6000 --live --out many`, /^None certified/, 3);
    for (const arm of arms) expect(long.text).toContain(arm);
  });

  it('for runs that stop, wait or go wrong', async () => {
    const { ask, model } = await terminal();
    const stopped = await ask(
      `sweep ${SMALL} --live --max-cost 0.38 --concurrency 1 --out stopped`,
      /^Incomplete\. .*--max-cost/,
      4,
    );
    await ask('resume stopped', /^Incomplete/);
    await ask(stopped.offers[0], /^Candidate/);
    const search = await ask('certify loose.json --live --max-cost 0.11 --out search', /^Undecided so far/, 4);
    await ask(search.offers[0], /^Certified/);
    const packet = await ask(`sweep ${SMALL} --packet packet --live --out waits`, /^Incomplete\. Waiting/, 4);
    expect(packet.text).toContain('Read by an outside reader');
    model.change = onPages(({ text }) => ({ text, model: 'another', usage: { input: 900, output: 10 } }));
    await ask('sweep --model gpt-5.6-sol --trials 2 --live --out lost', /^Inconclusive/);
  });

  it('for several runs', async () => {
    const { ask, cwd } = await terminal();
    writeFileSync(join(cwd, 'two.json'), JSON.stringify({ models: ['gpt-5.5', 'gpt-5.6-sol'], chars: 2000 }));
    await ask((await ask('sweep two.json', /^Dry run.*2 live runs take/)).offers[0], /^No model clearly/);
    for (const shard of [1, 2])
      await ask(`sweep ${SMALL} --live --shard ${shard}/2 --out shard-${shard}`, /^Candidate/);
    await ask('merge shard-1 shard-2 --out whole', /^Candidate/);
    await ask(`sweep ${SMALL} --live --seed 2 --out other`, /^Candidate/);
    expect((await ask('report whole other', /^Candidate/)).text).toContain('2 runs judged as one');
  });

  it('for dry runs and listings', async () => {
    const { ask } = await terminal();
    await ask('certify --model claude-opus-5 --chars 6000 --transcript session.jsonl', /^Dry run/);
    await ask(`sweep --chars 3000 --trials 1 --arms text,prune,${PAGES}`, /^Dry run/);
    expect((await ask('sweep --client ocr', /^Dry run/)).text).toContain('OCR predicts no vision model');
    expect((await ask('calibrate --model gpt-5.5', /^Dry run/)).offers).toEqual([
      'pxrecall calibrate --model gpt-5.5 --live',
    ]);
    expect((await ask('inspect session.jsonl', /^Format: claude/)).offers).toEqual([
      'pxrecall sweep --transcript session.jsonl',
    ]);
    await ask('fonts', /^\d+ fonts/);
    await ask('render session.jsonl --arm 9x12 --out pages', /^\d+ pages/);
  });
});

it('--verbose adds the other tables, under the same verdict', async () => {
  const { run } = await terminal();
  const brief = (await run(`sweep ${SMALL} --trials 1 --live --out run`)).stdout;
  const { stdout } = await run('report run --verbose');
  expect(stdout.split('\n')[0]).toBe(brief.split('\n')[0]);
  for (const title of ['Bill and latency', 'Recall by shape']) {
    expect([brief.includes(title), stdout.includes(title)]).toEqual([false, true]);
  }
});

it('says that a model with no price is counted at an assumed one', async () => {
  const { ask, cwd } = await terminal();
  const model = { id: 'unlisted', billing: { rule: 'patch', multiplier: 1.2 } };
  writeFileSync(join(cwd, 'new.json'), JSON.stringify({ model, chars: 2000, trials: 1, arms: ['text'] }));
  const { text } = await ask('sweep new.json --live', /^Controls only/);
  expect(text).toMatch(/no known price is counted at an assumed \$15 in and \$120 out .* makes \$0\.\d+\.\n/);
});

it('the help fits one screen', async () => {
  expectOneScreen((await (await terminal()).run('--help')).stdout, /^Usage/);
});

it.each(['sweep', 'certify', 'recheck', 'resume'])('the help of %s leads with a few flags', async (name) => {
  const { stdout } = await (await terminal()).run(`${name} --help`);
  const [common] = stdout.split('Common options:')[1].split('\nOptions:');
  expect(stdout.indexOf('Common options:')).toBeLessThan(stdout.indexOf('\nOptions:'));
  expect(common).toContain('--live');
  expect(common.match(/^ {2}--/gm).length).toBeLessThanOrEqual(10);
});
