import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { certify, resume, sweep } from '../../../src/index.js';
import { runCli, startCli } from '../../support/cli.js';
import { armOf, loopback } from '../../support/loopback.js';
import { billedInput } from '../../support/model.js';
import { profile } from '../../support/profile.js';
import { FAKE_PROXY, fakePageModel, fakeProxy, isRunning, readFakePages } from './fixture.js';

const SMALL = { model: 'claude-opus-5', arms: ['fake'], trials: 1, chars: 8000 };
const model = (answer = fakePageModel) => loopback({ answer, apiKey: undefined });
const leftRunning = (starts) => starts().flatMap(({ pids }) => pids.filter(isRunning));

it.each([
  ['exit', /exited with 7/],
  ['crash', /exited with 9/],
  ['deaf', /did not listen on \{port\} within 2/],
  ['hang', /did not answer within 2/],
  ['mute', /forwarded nothing, and answered 502 no route/],
  ['consult', /sent 2 requests upstream for one/],
  ['document', /forwarded nothing that can be sent to a model: POST \/v1\/messages \(messages\.0\.content/],
])('a proxy in the mode %s stops the run before any call, with its last output', async (mode, message) => {
  const { provider, live } = await model();
  const { fake, starts } = fakeProxy(mode, { timeout: /deaf|hang/.test(mode) ? 2 : 30 });
  const error = await sweep({ ...live, ...SMALL, arms: ['text', 'fake'], proxies: { fake } }).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).toMatch(/Its last output: fake proxy starting$/);
  expect(provider.calls).toEqual([]);
  await expect.poll(() => leftRunning(starts)).toEqual([]);
});

it.each([
  ['pages', 600, 'sent over 64 MB for'],
  ['requests', 3, 'did not answer within 3'],
  ['output', 3, 'did not answer within 3'],
])('a proxy that sends %s without end is stopped, with exit code 2', async (mode, timeout, message) => {
  const { provider, env, cwd } = await model();
  const { fake, starts } = fakeProxy(mode, { timeout });
  writeFileSync(join(cwd, 'protocol.json'), JSON.stringify({ ...SMALL, proxies: { fake } }));
  const { code, stderr } = await runCli(['sweep', 'protocol.json', '--live'], { cwd, env });
  expect(stderr).toMatch(message);
  expect([code, provider.calls]).toEqual([2, []]);
  await expect.poll(() => leftRunning(starts)).toEqual([]);
});

it('a program that is not there is named as the cause', async () => {
  const { live, cwd } = await model();
  const fake = { command: [join(cwd, 'missing'), '{port}', '{upstream}'] };
  await expect(sweep({ ...live, ...SMALL, proxies: { fake } })).rejects.toThrow('The proxy "fake" was not found.');
});

it('a proxy that images nothing stops a sweep before the first call, and a shard of one is warned', async () => {
  const { provider, live } = await model();
  const options = { ...live, ...SMALL, proxies: { fake: fakeProxy('idle').fake } };
  await expect(sweep(options)).rejects.toThrow(/imaged nothing.*Most likely cases of .* too small.*no model was asked/);
  expect(provider.calls).toEqual([]);

  const warnings = [];
  const onEvent = ({ type, message }) => type === 'warning' && warnings.push([provider.calls.length, message]);
  const summary = await sweep({ ...options, shard: '1/1', out: `${live.out}-shard`, onEvent });
  expect(warnings).toContainEqual([0, expect.stringMatching(/imaged nothing.*Most likely cases of .* too small/)]);
  expect(summary.arms[0]).toMatchObject({ savings: 0, verdict: 'fail', proxy: { textShare: 1, restRecall: null } });
});

it('pages that are dropped on the way show in the bill, even under a hungry tokenizer', async () => {
  const run = async (keeps) => {
    const { live } = await model((call) => {
      const text = billedInput({ ...call, images: [] });
      return {
        ...fakePageModel(call),
        usage: { input: Math.round(1.6 * text) + (keeps ? billedInput(call) - text : 0) },
      };
    });
    return (await sweep({ ...live, ...SMALL, chars: 30_000, proxies: { fake: fakeProxy().fake } })).arms[0].delivery;
  };
  expect([await run(true), await run(false)]).toEqual([[], ['pagesNotDelivered']]);
});

it("a user's own client gets the conversation flattened", async () => {
  const { live } = await model();
  const ask = async ({ context, prompt }) => {
    const texts = [
      ...readFakePages(context.flatMap(({ png }) => png ?? [])),
      ...context.flatMap(({ text }) => text ?? []),
    ];
    return { status: 'answered', text: fakePageModel({ model: SMALL.model, images: [], texts, prompt }).text };
  };
  const summary = await sweep({ ...live, ...SMALL, client: { name: 'own', ask }, proxies: { fake: fakeProxy().fake } });
  expect(summary.arms[0]).toMatchObject({ savingsBasis: 'predicted', verdict: 'pass' });
});

it('a proxy that fails halfway loses no reply, and the run resumes from its folder', async () => {
  const { fake, folder, starts } = fakeProxy();
  // The fake exits when it cannot write its log.
  const { provider, live, out } = await model((call) => {
    if (call.index === 0) renameSync(folder, `${folder}-away`);
    return fakePageModel(call);
  });
  const failure = await sweep({ ...live, ...SMALL, trials: 3, concurrency: 1, proxies: { fake } }).catch(
    (error) => error,
  );
  renameSync(`${folder}-away`, folder);
  expect(failure.message).toMatch(/exited with 1.*ENOENT/);

  const [before, notices] = [starts().length, []];
  const left = await resume(out, { onEvent: ({ message }) => notices.push(message) });
  expect([left.status, starts().length, notices.join()]).toEqual([
    'incomplete',
    before,
    expect.stringContaining(FAKE_PROXY),
  ]);
  expect(left.left.calls.typical).toBe(6 - provider.calls.length);
  expect((await resume(out, { live: true })).status).toBe('complete');
  expect(provider.calls).toHaveLength(6);
});

it('certify names a proxy in a dry run, and holds its bill against the conversation unpacked', async () => {
  const { provider, live } = await model();
  const { fake, starts } = fakeProxy();
  const limits = { recall: 0.5, confabulation: 0.5, invention: 0.5, alpha: 0.5 };
  const options = { ...live, ...SMALL, trials: undefined, task: 'ids', certify: limits, proxies: { fake } };
  expect((await certify({ ...options, live: false })).certification).toMatchObject({ ladder: ['fake'], excluded: [] });
  expect(starts()).toEqual([]);

  const summary = await certify(options);
  const { savings, savingsBasis, predictedSavings } = armOf(summary, 'fake');
  expect([summary.certified, savingsBasis]).toEqual(['fake', 'billed']);
  expect(savings).toBeCloseTo(predictedSavings, 1);
  expect(provider.calls.filter(({ body, images }) => body.system && images.length === 0)).toHaveLength(4);
  await expect(profile(live.out)).rejects.toThrow('certifies the proxy fake');
});

it.each(['SIGINT', 'SIGKILL'])('%s leaves nothing of a proxy behind', async (signal) => {
  const { env, cwd } = await model();
  const { fake, starts, requests } = fakeProxy('hang');
  writeFileSync(join(cwd, 'protocol.json'), JSON.stringify({ ...SMALL, proxies: { fake } }));
  const { child, ended } = startCli(['sweep', 'protocol.json', '--live'], { cwd, env });
  await expect.poll(requests, { timeout: 30_000 }).toHaveLength(1);
  child.kill(signal);
  expect((await ended).code).toBe(signal === 'SIGINT' ? 130 : null);
  await expect
    .poll(() => [leftRunning(starts), existsSync(starts()[0].env.HOME)], { timeout: 5000 })
    .toEqual([[], false]);
});
