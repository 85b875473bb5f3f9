// Has a built checkout of the release write test/fixtures/release:
//   node --import tsx test/release/write-fixtures.ts COMMIT CHECKOUT
import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { SUMMARY_PROMPT } from '../../src/arms/compactors/summary.js';
import * as observe from './observe.js';
import * as scenarios from './scenarios.js';

const { copyInputs, copyRun, findingsOf, readJson, requestKey, shapeOf, shapeOfFolder } = observe;

const [commit, checkout] = process.argv.slice(2);
assert(observe.RELEASES.includes(commit) && checkout, 'Name a release, and a built checkout of it.');
const release = resolve(checkout);
const fixtures = join(observe.FIXTURES, commit);
const load = (file: string) => import(pathToFileURL(join(release, file)).href);
const { startProvider } = await load('test/support/provider.ts');
const { billedInput, perfectModel } = await load('test/support/model.ts');
const { misreadingModel } = await load('test/support/misreading-model.ts');
const library = await load('dist/index.js');

const temporary = mkdtempSync(join(tmpdir(), 'pxrecall-release-'));
let child: ChildProcess;

function workplace() {
  const cwd = mkdtempSync(join(temporary, 'work-'));
  copyInputs(cwd);
  return cwd;
}

async function node(script: string, args: string[], cwd: string, env = {}) {
  child = spawn(process.execPath, [join(release, script), ...args], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return { stdout, code };
}

const cli = (args: string[], cwd: string, env = {}) => node('dist/cli/main.js', args, cwd, env);

/** One line for each field, which keeps the files small and their diffs readable. */
function pin(name: string, fields: object) {
  const lines = Object.entries(fields).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  writeFileSync(join(fixtures, 'pins', `${name}.json`), `{\n${lines.join(',\n')}\n}\n`);
}

function keep(cwd: string, name: string, host: string, keepsSummary = false) {
  const dropped = [
    ...readdirSync(join(observe.FIXTURES, 'inputs')),
    'password.jsonl',
    'report.html',
    'report.md',
    'probes.csv',
  ];
  if (!keepsSummary) dropped.push('summary.json');
  // These take megabytes, and only illustrate the report.
  if (/certif|password/.test(name)) dropped.push('pages', 'sent');
  const filter = (path: string) => path.includes('/inputs/') || !dropped.some((file) => path.endsWith(file));
  cpSync(cwd, join(fixtures, 'runs', name), { recursive: true, filter });
  const replacements = observe.placeholders(cwd, host).map((pair) => pair.toReversed());
  observe.replaceInInputs(join(fixtures, 'runs', name), replacements);
}

/** Misreads the 5x8 cell, takes up every offer to refetch, and always selects the same source. */
async function reader(call) {
  const say = (words: string) => ({ text: words, usage: { input: billedInput(call), output: 20 } });
  const all = [...call.texts, call.prompt].join('\n');
  if (all.includes(SUMMARY_PROMPT)) return say('Six workers acknowledge jobs too early.');
  if (all.includes('"sources"')) return say('{"sources": ["event_log"]}');
  if (all.includes('"refetch"') && !all.includes('The exact text of page')) return say('{"refetch": [1]}');
  return misreadingModel({ '5x8': call.model === 'grok-4.5' ? 1 : 0 })(call);
}

async function answerPacket(packet: string) {
  const answers = {};
  for (const id of readdirSync(packet)) {
    const pages = readdirSync(join(packet, id)).filter((file) => file.endsWith('.png'));
    const images = pages.map((file) => readFileSync(join(packet, id, file)));
    const prompt = readFileSync(join(packet, id, 'prompt.txt'), 'utf8');
    answers[id] = (await perfectModel({ model: 'grok-4.5', images, texts: [prompt], prompt })).text;
    writeFileSync(join(packet, id, 'answer.txt'), answers[id]);
  }
  return answers;
}

/** Keeps the folder as the first command left it, and pins what the same command then did. */
async function writeRun(name: scenarios.RunName) {
  const { stopAt }: scenarios.Run = scenarios.RUNS[name];
  let replies = {};
  const provider = await startProvider({
    async answer(call) {
      if (call.index + 1 === stopAt) await sleep(200, child.kill('SIGINT'));
      replies[requestKey(call)] = await reader(call);
      return replies[requestKey(call)];
    },
  });
  const cwd = workplace();
  const run = () => cli(scenarios.argumentsOf(name), cwd, scenarios.hostsAt(provider.url));
  provider.batches.hold = true;
  const first = await run();
  assert.equal(first.code === 130, stopAt !== undefined, `${name} exited with ${first.code}`);
  keep(cwd, name, provider.url, first.code === 0);

  replies = {};
  provider.calls.length = 0;
  provider.batches.hold = false;
  const answers = name === 'packet' ? await answerPacket(join(cwd, 'packet')) : {};
  const { code, stdout } = await run();
  assert.equal(code, 0, name);
  const summary = JSON.parse(stdout);
  const profile = name === 'certificate' && {
    profile: JSON.parse((await cli(['profile', 'run'], cwd)).stdout),
    profileJson: shapeOf(JSON.parse((await cli(['profile', 'run', '--json'], cwd)).stdout)),
  };
  pin(name, {
    folder: summary.folder,
    missing: provider.calls.map(requestKey),
    replies,
    batches: provider.batches.submitted,
    answers,
    findings: findingsOf(summary),
    files: shapeOfFolder(join(cwd, summary.folder)),
    ...profile,
  });
  await provider.close();
}

async function pinEach(name: string, keys: string[], observation: (key: string) => Promise<unknown>) {
  const fields = {};
  for (const key of keys) fields[key] = await observation(key);
  pin(name, fields);
}

for (const folder of ['runs', 'pins']) {
  rmSync(join(fixtures, folder), { recursive: true, force: true });
  mkdirSync(join(fixtures, folder), { recursive: true });
}
for (const [name, { isNew }] of Object.entries<scenarios.Run>(scenarios.RUNS)) {
  if (!isNew || commit === observe.LATEST) await writeRun(name as scenarios.RunName);
}

const provider = await startProvider({ answer: perfectModel });
const hosts = scenarios.hostsAt(provider.url);

const shards = workplace();
for (const rest of ['--shard 1/2 --out 1', '--shard 2/2 --out 2', '--seed 2 --out other-seed']) {
  assert.equal((await cli(`${scenarios.SHARDED} ${rest}`.split(' '), shards, hosts)).code, 0);
}
keep(shards, 'shards', provider.url);

/** What programs are written against. */
async function pinInterface() {
  await pinEach('outputs', Object.keys(scenarios.OUTPUTS), async (name) => {
    const { command, uses = [], out } = scenarios.OUTPUTS[name];
    const cwd = workplace();
    for (const fixture of uses) copyRun(fixture, join(cwd, fixture), provider.url);
    const { code, stdout } = await cli([...command.split(' '), '--json'], cwd, hosts);
    return { code, json: shapeOf(JSON.parse(stdout)), files: out ? shapeOfFolder(join(cwd, out)) : {} };
  });

  await pinEach('flags', scenarios.COMMANDS, async (command) =>
    observe.flagsIn((await cli([command, '--help'], temporary)).stdout),
  );

  await pinEach('scripts', Object.keys(scenarios.SCRIPTS), async (script) => {
    const { file, env } = scenarios.SCRIPTS[script];
    const cwd = workplace();
    assert.equal((await node(`eval/${script}`, [], cwd, { ...hosts, ...env })).code, 0);
    return shapeOf(readJson(cwd, 'out', file));
  });

  const fonts = JSON.parse((await cli(['fonts', '--json'], temporary)).stdout).fonts.map(({ name }) => name);
  await pinEach('pages', [...fonts, '11x14', ...scenarios.PAGE_OPTIONS], async (arm) =>
    Promise.all((await library.renderPages(scenarios.PAGE_TEXT, arm)).map(observe.pictureOf)),
  );

  const { bin, exports } = readJson(release, 'package.json');
  pin('package', {
    platform: `${process.platform}-${process.arch}`,
    functions: Object.keys(library),
    bin: Object.keys(bin),
    paths: Object.keys(exports),
    protocolKeys: observe.keysOfSchema(readJson(release, 'protocol.schema.json')),
  });
}

if (commit === observe.LATEST) await pinInterface();
await provider.close();
rmSync(temporary, { recursive: true });
