import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exitCode } from '../../src/cli/exit-codes.js';
import { certify, sweep } from '../../src/index.js';
import { answer } from '../support/answerer.js';
import { readLines, runCli, scratch } from '../support/cli.js';
import { readPage } from '../support/pixel-reader.js';
import { filesOf, rightAnswers, SMALL } from './runs.js';

function packetRun() {
  const cwd = scratch();
  const [packet, out] = [join(cwd, 'packet'), join(cwd, 'run')];
  return { cwd, packet, out, options: { ...SMALL, trials: 2, client: 'packet', packet, out, live: true } };
}

const unanswered = (packet) =>
  readdirSync(packet)
    .map((name) => join(packet, name))
    .filter((folder) => !existsSync(join(folder, 'answer.txt')));

/** Answers from nothing but what the folder holds. */
async function reply(folder, save = (text) => text) {
  const words = readFileSync(join(folder, 'prompt.txt'), 'utf8');
  const pages = readdirSync(folder).filter((name) => name.endsWith('.png'));
  const read = await Promise.all(pages.sort().map((name) => readPage(readFileSync(join(folder, name)))));
  const promptAt = words.lastIndexOf('Use only the transcript');
  writeFileSync(
    join(folder, 'answer.txt'),
    save(answer(read.join('') + words.slice(0, promptAt), words.slice(promptAt))),
  );
}

describe('a packet', () => {
  it('gives away neither an arm nor an answer, and gives each arm cases of its own', async () => {
    const { options, packet, out } = packetRun();
    const summary = await sweep(options);
    const files = filesOf(packet);
    const cases = readLines(join(out, 'cases.jsonl'));

    expect([summary.pending, exitCode([summary])]).toEqual([4, 4]);
    for (const name of Object.keys(files)) expect(name).toMatch(/^[0-9a-f]{20}.(prompt\.txt|page-1\.png)$/);
    expect(Object.values(files).join()).not.toMatch(/5x8|reflow/);
    expect(new Set(cases.map(({ transcriptHash }) => transcriptHash)).size).toBe(4);
    const drawn = cases.filter(({ arms }) => arms[0] !== 'text').flatMap(({ probes }) => probes);
    const values = drawn.filter(({ shape, kind }) => kind === 'exact' && shape === 'hex');
    expect(values.length).toBeGreaterThan(0);
    for (const { expected } of values) expect(Object.values(files).join()).not.toContain(expected);
  });

  it('takes answers in as they come, however they were saved', async () => {
    const { options, packet } = packetRun();
    const pretty = (text) => JSON.stringify(JSON.parse(text), null, 2);
    const ways = [
      (text) => `\uFEFF${text}`,
      (text) => pretty(text).replaceAll('\n', '\r\n'),
      (text) => Buffer.from(`\uFEFF${text}\r\n`, 'utf16le'),
      (text) => `\`\`\`json\n${pretty(text)}\n\`\`\`\n`,
    ];
    for (const [done, save] of ways.entries()) {
      expect(await sweep(options)).toMatchObject({ status: 'incomplete', calls: done, pending: 4 - done });
      await reply(unanswered(packet)[0], save);
    }
    const summary = await sweep(options);
    expect(summary).toMatchObject({ status: 'complete', pending: 0 });
    expect(rightAnswers(summary)).toEqual([56, 56]);
  });

  it('says when an answer changes after it was taken in, and when a new run finds old ones', async () => {
    const { options, packet, cwd } = packetRun();
    const warnings = [];
    const onEvent = (event) => event.type === 'warning' && warnings.push(event.message);
    await sweep({ ...options, onEvent });
    const [slip, ...others] = unanswered(packet);
    await reply(slip, () => 'oops');
    for (const folder of others) await reply(folder);
    await sweep({ ...options, onEvent });
    const first = rightAnswers(await sweep({ ...options, onEvent }));
    expect(warnings).toEqual([]);

    await reply(slip);
    expect(rightAnswers(await sweep({ ...options, onEvent }))).toEqual(first);
    expect(rightAnswers(await sweep({ ...options, onEvent, out: join(cwd, 'again') }))).toEqual([56, 56]);
    expect(warnings).toEqual([expect.stringContaining('1 answer changed'), expect.stringContaining('held 4 answers')]);
  });

  it('loses no answer to a mistyped --packet, or to a move', async () => {
    const { options, packet, cwd } = packetRun();
    await sweep(options);
    for (const folder of unanswered(packet)) await reply(folder);

    expect((await sweep({ ...options, packet: join(cwd, 'typo') })).pending).toBe(4);
    expect(unanswered(join(cwd, 'typo'))).toHaveLength(4);
    renameSync(packet, join(cwd, 'moved'));
    expect(rightAnswers(await sweep({ ...options, packet: join(cwd, 'moved') }))).toEqual([56, 56]);
  });

  it('names an answer that it cannot read, keeps the others, and takes it once it is saved again', async () => {
    const { options, packet } = packetRun();
    await sweep(options);
    const [odd, ...others] = unanswered(packet);
    await reply(odd, () => '{\\rtf1 text}');
    for (const folder of others) await reply(folder);

    await expect(sweep(options)).rejects.toThrow(/is rich text.*plain text/);
    await reply(odd);
    expect(rightAnswers(await sweep(options))).toEqual([56, 56]);
  });

  it('that cannot be written can be written elsewhere', async () => {
    const { options, cwd } = packetRun();
    writeFileSync(join(cwd, 'file'), '');
    await expect(sweep({ ...options, packet: join(cwd, 'file') })).rejects.toThrow('Check --packet');
    expect((await sweep(options)).pending).toBe(4);
  });

  it('takes certify through a few rounds', async () => {
    const { packet, out } = packetRun();
    const limits = { recall: 0.6, confabulation: 0.4, invention: 0.4 };
    const options = { chars: 2000, arms: ['5x8+reflow'], certify: limits, client: 'packet', packet, out, live: true };
    const rounds = [];
    let summary = await certify(options);
    while (summary.pending > 0) {
      expect(exitCode([summary])).toBe(4);
      rounds.push(summary.pending);
      for (const folder of unanswered(packet)) await reply(folder);
      summary = await certify(options);
    }
    expect(summary).toMatchObject({ verdict: 'certified', certified: '5x8+reflow' });
    expect(rounds[0]).toBe(4);
    expect(rounds.length).toBeLessThanOrEqual(5);
  });
});

it('scores a program named after "--", which sees only its request', async () => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, 'reader.cjs'),
    `const { appendFileSync, readdirSync, readFileSync } = require('node:fs');
     appendFileSync(__dirname + '/seen', JSON.stringify([readdirSync('.').sort(), process.argv[2]]) + '\\n');
     const ids = [...readFileSync(0, 'utf8').split('Use only the transcript').pop().matchAll(/^([\\w.-]+): /gm)];
     console.log(JSON.stringify(Object.fromEntries(ids.map(([, id]) => [id, 'NOT STATED']))));`,
  );
  const flags = ['--chars', '2000', '--trials', '1', '--arms', 'text,5x8', '--concurrency', '1', '--json'];
  const program = [process.execPath, 'reader.cjs', '$HOME; *'];
  const { code, stdout } = await runCli(['sweep', '--client', 'command', '--live', ...flags, '--', ...program], {
    cwd,
  });

  expect(code).toBe(0);
  expect(JSON.parse(stdout).arms).toMatchObject(Array(2).fill({ outcomes: { correct: 4, abstained: 24 } }));
  expect(readLines(join(cwd, 'seen'))).toEqual([
    [['prompt.txt'], '$HOME; *'],
    [['page-1.png', 'prompt.txt'], '$HOME; *'],
  ]);
});
