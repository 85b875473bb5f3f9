import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT, runCli, scratch, startCli } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';
import { copyInputs, copyRun, flagsIn, lost, pinned, readJson, shapeOf, shapeOfFolder } from './observe.js';
import { COMMANDS, OUTPUTS } from './scenarios.js';

const SMALL = ['--task', 'gist', '--chars', '2000', '--live'];

describe('the command line', () => {
  it.each(COMMANDS)('keeps every flag of %s', async (command) => {
    const { code, stdout } = await runCli([command, '--help'], { cwd: scratch() });
    expect(code).toBe(0);
    expect(lost(pinned('flags')[command], flagsIn(stdout))).toEqual([]);
  });

  it('keeps its own flags and the help command', async () => {
    const cwd = scratch();
    const [help, version] = await Promise.all([runCli(['help'], { cwd }), runCli(['-V'], { cwd })]);
    expect(Object.keys(flagsIn(help.stdout))).toEqual(expect.arrayContaining(['--version', '-h', '--help']));
    expect(version.stdout.trim()).toBe(readJson(ROOT, 'package.json').version);
  });

  it.each(Object.keys(OUTPUTS))('keeps the exit code, the fields and the files of %s', async (name) => {
    const { command, uses = [], out, empty } = OUTPUTS[name];
    const pin = pinned('outputs')[name];
    const { cwd, env, provider } = await loopback();
    copyInputs(cwd);
    for (const fixture of uses) copyRun(fixture, join(cwd, fixture), provider.url);
    const { code, stdout, stderr } = await runCli([...command.split(' '), '--json'], { cwd, env });

    expect([code, provider.calls.length], stderr).toEqual([pin.code, 0]);
    expect(lost(pin.json, shapeOf(JSON.parse(stdout))).filter((loss) => !empty?.test(loss))).toEqual([]);
    if (out) expect(lost(pin.files, shapeOfFolder(join(cwd, out)))).toEqual([]);
  });

  it('takes a log on standard input, and a program after --', async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'reader.cjs'), "console.log('{}');");
    const args = ['sweep', ...SMALL, '--transcript', '-', '--arms', 'text', '--trials', '1', '--json'];
    const input = 'The worker drained its queue.\n'.repeat(100);
    const { code, stdout } = await runCli([...args, '--', process.execPath, 'reader.cjs'], { cwd, input });
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ client: 'command', calls: 1, cases: { source: 'logs' } });
  });
});

// The outputs above end in 0, in 2 for bad input, and in 3 for a missed requirement.
describe('the exit code', () => {
  it('is 1 after a crash', async () => {
    const cwd = scratch();
    copyInputs(cwd);
    writeFileSync(join(cwd, 'break.cjs'), "process.stdout.write = () => { throw new TypeError('unforeseen'); };");
    const env = { NODE_OPTIONS: '--require ./break.cjs' };
    const { code, stderr } = await runCli(['inspect', 'session.jsonl'], { cwd, env });
    expect([code, stderr]).toEqual([1, expect.stringContaining('unforeseen')]);
  });

  it('is 3 when nothing is certified', async () => {
    const { cwd, env } = await loopback({
      answer: async (call) => ({ ...(await perfectModel(call)), ...(call.images.length > 0 && { text: '{}' }) }),
    });
    const { code, stdout } = await runCli(['certify', ...SMALL, '--arms', '5x8+reflow', '--json'], { cwd, env });
    expect([code, JSON.parse(stdout).verdict]).toEqual([3, 'none']);
  });

  it('is 4 while a batch is waiting', async () => {
    const { cwd, env, provider } = await loopback();
    provider.batches.hold = true;
    const args = [
      'sweep',
      ...SMALL,
      '--model',
      'gpt-5.6-sol',
      '--arms',
      'text',
      '--batch',
      '--no-wait',
      '--out',
      'run',
    ];
    expect((await runCli(args, { cwd, env })).code).toBe(4);
    const journal = 'journal.jsonl';
    const { calls, ticket, state } = pinned('openai-batch').files[journal]['[]'];
    expect(lost({ [journal]: { '[]': { calls, ticket, state } } }, shapeOfFolder(join(cwd, 'run')))).toEqual([]);
  });

  it.skipIf(process.platform === 'win32')('is 130 after an interrupt', async () => {
    const { cwd, env } = await loopback({
      answer() {
        run.child.kill('SIGINT');
        return { text: '{}', delayMs: 200 };
      },
    });
    const run = startCli(['sweep', ...SMALL, '--arms', 'text', '--trials', '2', '--concurrency', '1'], { cwd, env });
    expect((await run.ended).code).toBe(130);
  });
});
