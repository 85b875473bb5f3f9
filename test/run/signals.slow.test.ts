import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, it } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { sweep } from '../../src/index.js';
import { startCli } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';
import {
  answersIn,
  filesOf,
  fingerprint,
  latch,
  never,
  outcomesOf,
  rightAnswers,
  SMALL,
  SMALL_FLAGS,
  shakyModel,
} from './runs.js';

const isPosix = process.platform !== 'win32';

/** Runs the command line where no file may pass so many blocks, which is how a full disk looks to it. */
function withFileLimit(blocks, args, options) {
  const limited = ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', process.execPath, inject('cli'), ...args];
  return new Promise((resolve) => {
    execFile('/bin/sh', limited, options, (error, _stdout, stderr) => resolve({ code: error?.code, stderr }));
  });
}

it('ends as an undisturbed run does after 20 kills, and repeats only calls that were in flight', async () => {
  const concurrency = 2;
  let onCall = () => {};
  // Each reply names its request, so that the journal shows which of them were saved.
  const { live, provider, cwd, env, out } = await loopback({
    async answer(call) {
      onCall();
      return { ...(await shakyModel(call)), model: fingerprint(call) };
    },
  });
  // Each call that a kill cuts off counts at its worst case.
  const options = { ...live, ...SMALL, maxCost: 100, trials: 2, task: { name: 'recall', ask: 'separately' } };
  const undisturbed = await sweep({ ...options, out: join(cwd, 'undisturbed') });
  const needed = provider.calls.splice(0).length;
  const protocol = join(cwd, 'protocol.json');
  writeFileSync(protocol, JSON.stringify({ ...options, live: undefined, excerpts: undefined, concurrency }));

  const random = seededRandom('kills');
  let saved = [];
  for (let kill = 0; kill < 20; kill++) {
    const { child, ended } = startCli(['sweep', protocol, '--live'], { cwd, env });
    let calls = random.int(1, 4);
    const lateMs = random.int(0, 5);
    onCall = () => {
      if (--calls === 0) setTimeout(() => child.kill('SIGKILL'), lateMs);
    };
    await ended;
    const sent = provider.calls.splice(0).map(fingerprint);

    expect(child.signalCode, (await ended).stderr).toBe('SIGKILL');
    expect(sent.filter((one) => saved.includes(one))).toEqual([]);
    const before = saved.length;
    saved = answersIn(out).map(({ reply }) => reply.model);
    expect(sent.length - (saved.length - before)).toBeLessThanOrEqual(concurrency);
  }
  expect(outcomesOf(await sweep(options))).toEqual(outcomesOf(undisturbed));
  expect(undisturbed.arms[0].outcomes.wrong).toBeGreaterThan(0);
  expect(answersIn(out)).toHaveLength(needed);
}, 240_000);

it('makes 4 calls after a kill at 6 of 10, and then none', async () => {
  const { live, provider, cwd, env, out } = await loopback({
    answer: (call) => (call.index === 6 ? run.child.kill('SIGKILL') && never() : perfectModel(call)),
  });
  const run = startCli(['sweep', ...SMALL_FLAGS, '--live', '--out', out, '--concurrency', '1'], { cwd, env });
  await run.ended;
  provider.calls.length = 0;

  expect(rightAnswers(await sweep({ ...live, ...SMALL }))).toEqual([140, 140]);
  expect(provider.calls).toHaveLength(4);
  const files = filesOf(out);
  await sweep({ ...live, ...SMALL });
  expect(provider.calls).toHaveLength(4);
  expect(filesOf(out)).toEqual(files);
});

// Windows has no signals to send, and no limit on a file's size to set.
if (isPosix) {
  it.each(['SIGINT', 'SIGHUP'])('saves the replies in flight on %s, and exits with 130', async (signal) => {
    const stopping = latch();
    const { provider, cwd, env, out } = await loopback({
      async answer(call) {
        if (call.index === 4) run.child.kill(signal);
        if (call.index > 0) await stopping.opened;
        return 'NOT STATED';
      },
    });
    // The default limit has no room for four calls in flight whose reasoning is not capped.
    const flags = ['--live', '--out', out, '--json', '--no-excerpts', '--max-cost', '100'];
    const run = startCli(['sweep', ...SMALL_FLAGS, ...flags], { cwd, env });
    run.child.stderr.on('data', (text) => text.includes('Stopping') && stopping.open());
    const { code, stdout } = await run.ended;

    expect(code).toBe(130);
    expect(JSON.parse(stdout)).toMatchObject({ status: 'incomplete', calls: 5 });
    expect(provider.calls).toHaveLength(5);
  });

  it('never puts a report in place that the disk took only a part of', async () => {
    const { live, cwd, env, out } = await loopback();
    await sweep({ ...live, ...SMALL, trials: 1 });
    const files = filesOf(out);

    expect((await withFileLimit(4, ['report', out], { cwd, env })).code).toBe(4);
    expect(filesOf(out)).toEqual(files);
  });

  it('stops when the journal can grow no further, and then pays only for what is missing', async () => {
    const { live, provider, cwd, env, out } = await loopback({
      async answer(call) {
        const reply = await perfectModel(call);
        return { ...reply, text: reply.text.padEnd(30_000) };
      },
    });
    const args = ['sweep', ...SMALL_FLAGS, '--live', '--out', out, '--concurrency', '1'];
    const { code, stderr } = await withFileLimit(200, args, { cwd, env });
    const saved = answersIn(out).length;

    expect(code).toBe(4);
    expect(stderr).toMatch(/Cannot write .*journal\.jsonl.*run the same command again/);
    expect(saved).toBeGreaterThan(0);
    expect(provider.calls).toHaveLength(saved + 1);
    expect(rightAnswers(await sweep({ ...live, ...SMALL }))).toEqual([140, 140]);
    expect(provider.calls).toHaveLength(11);
  });
}
