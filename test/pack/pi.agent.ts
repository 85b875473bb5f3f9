import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, inject, it } from 'vitest';
import { scratch } from '../support/cli.js';
import { CLAUDE, fileText, GPT, STALE_PROFILE } from './support/agent.js';
import { strictProvider } from './support/provider.js';
import { imagesOf } from './support/rules.js';

const CALLS = 60;
const PI = join(process.env.PI_PREFIX ?? '', 'node_modules', '@mariozechner', 'pi-coding-agent', 'dist', 'cli.js');
const EXTENSION = join(dirname(inject('cli')), '..', 'pack', 'pi.js');

const APIS = {
  messages: { api: 'anthropic-messages', id: CLAUDE, path: '' },
  responses: { api: 'openai-responses', id: GPT, path: '/v1' },
};

function script(number) {
  const call = number < CALLS && { name: 'read', input: { path: `file-${number}.ts` } };
  return { thinks: true, says: call ? `Reading file ${number}.` : 'Done.', call };
}

/** The real pi, with an empty home, kept offline, and pointed at the provider. */
async function runPi({ api, id, path }, { url }, profile, prompts = ['Read the files.']) {
  expect(process.env.PI_PREFIX, 'PI_PREFIX names the folder that pi is installed in; see .ci/pi').toBeTruthy();
  const [home, cwd, sessions] = [scratch(), scratch(), scratch()];
  const settings = join(home, '.pi', 'agent');
  mkdirSync(settings, { recursive: true });
  const models = [{ id, reasoning: true, input: ['text', 'image'], contextWindow: 200_000, maxTokens: 8000 }];
  const providers = { loopback: { baseUrl: url + path, api, apiKey: 'dummy', models } };
  writeFileSync(join(settings, 'models.json'), JSON.stringify({ providers }));
  writeFileSync(join(settings, 'settings.json'), JSON.stringify({ enableInstallTelemetry: false }));
  writeFileSync(join(cwd, 'profile.json'), JSON.stringify(profile));
  for (let number = 0; number < CALLS; number++) writeFileSync(join(cwd, `file-${number}.ts`), fileText(number));

  const flags = '--offline --no-extensions --no-skills --no-context-files --tools read --provider loopback'.split(' ');
  const args = [PI, ...flags, '--model', id, '--session-dir', sessions, '-e', EXTENSION, '--pack', 'profile.json'];
  const env = { HOME: home, PATH: process.env.PATH, PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' };
  const running = promisify(execFile)(process.execPath, [...args, '-p', ...prompts], { cwd, env });
  // pi waits for its input to end.
  running.child.stdin.end();
  const { stdout, stderr } = await running;
  const [log] = readdirSync(sessions);
  return { stdout, stderr, log: readFileSync(join(sessions, log), 'utf8') };
}

it.each(Object.keys(APIS))('packs 60 tool calls of the real pi over %s, and leaves its log as text', async (name) => {
  const provider = await strictProvider(script);
  const { stdout, stderr, log } = await runPi(APIS[name], provider, { arm: 'focus-7', model: APIS[name].id });
  const { requests } = provider;

  expect({ stdout: stdout.trim(), stderr }).toEqual({ stdout: 'Done.', stderr: '' });
  expect(requests.map(({ error }) => error)).toEqual(Array(CALLS + 1).fill(undefined));
  const pages = requests.map(({ body }) => imagesOf(body).length);
  expect(pages.flatMap((count, at) => (count > (pages[at - 1] ?? 0) ? at : []))).toEqual([7, 27, 52]);
  expect(requests.flatMap(({ usage }, at) => (usage.read < requests[at - 1]?.usage.input ? at : []))).toEqual([
    7, 27, 52,
  ]);
  const last = JSON.stringify(requests.at(-1).body);
  for (let number = 0; number < CALLS; number++) {
    expect([last.includes(`retry${number}x0`), log.includes(`retry${number}x0`)]).toEqual([number >= 49, true]);
  }
  expect(last).toContain(name === 'messages' ? 'Thought 59.' : 'sealed-59');
  expect(log).not.toContain('iVBORw0KGgo');
});

it('goes on as text once the provider has refused the pages', async () => {
  const provider = await strictProvider(script, { maxImages: 1 });
  const { stdout } = await runPi(APIS.messages, provider, { arm: 'focus-7' }, ['Read the files.', 'Continue.']);

  expect(stdout.trim()).toBe('Done.');
  expect(provider.requests.flatMap(({ error }, at) => (error ? at : []))).toEqual([27]);
  expect(provider.requests.slice(28).flatMap(({ body }) => imagesOf(body))).toEqual([]);
});

it('says so, and packs nothing, when the page of the profile has changed', async () => {
  const provider = await strictProvider(script);
  const { stderr } = await runPi(APIS.messages, provider, STALE_PROFILE);

  expect(stderr).toContain('The page has changed');
  expect(provider.requests.flatMap(({ body }) => imagesOf(body))).toEqual([]);
});
