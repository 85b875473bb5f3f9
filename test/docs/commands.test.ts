import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { afterAll, beforeAll, it } from 'vitest';
import { PROMPT as CALIBRATION_PROMPT } from '../../src/calibrate/meter.js';
import { ROOT, runCli, startNode } from '../support/cli.js';
import { KEY } from '../support/loopback.js';
import { billedInput, perfectModel } from '../support/model.js';
import { type Provider, startProvider } from '../support/provider.js';
import { blocksOf, commandsOf, PAGES, textOf } from './pages.js';

const TUTORIAL = 'docs/tutorial.md';
const BAD_USAGE = 2;
const LOG = 'fixtures/logs/pi-session.jsonl';

/** The files that the manual takes a reader to have, and where they come from. */
const SAMPLES = {
  eval: 'eval',
  fixtures: 'fixtures',
  'README.md': 'docs/commands.md',
  'session.jsonl': LOG,
  'logs/session.jsonl': LOG,
  'home/.claude/projects/shop/session.jsonl': 'fixtures/billed-session.jsonl',
};

// Stands in for the reader's own program, which a test must not start.
const PROGRAM = [process.execPath, '--print', '"UNREADABLE"', '--'];

/** The manual's new model bills as Qwen does, and the blank images of a calibration hold nothing to read. */
function answer(given) {
  const call = given.model === 'my-new-model' ? { ...given, model: 'qwen3-vl' } : given;
  return call.prompt === CALIBRATION_PROMPT
    ? { text: 'OK', usage: { input: billedInput(call), output: 1 } }
    : perfectModel(call);
}

const twoAtATime = pLimit(2);
let provider: Provider;
let scratch: string;

beforeAll(async () => {
  provider = await startProvider({ answer, apiKey: KEY, keepCalls: false });
  scratch = mkdtempSync(join(tmpdir(), 'pxrecall-docs-'));
});

afterAll(async () => {
  rmSync(scratch, { recursive: true, force: true });
  await provider.close();
});

const onLoopback = (url) => (url.includes('/v1') ? `${provider.url}/v1` : provider.url);

function folderFor(page) {
  const folder = join(scratch, page);
  mkdirSync(folder, { recursive: true });
  for (const [name, source] of Object.entries(SAMPLES)) {
    cpSync(join(ROOT, source), join(folder, name), { recursive: true });
  }
  for (const block of blocksOf(page, 'yaml')) {
    const name = /^# ([\w-]+\.yaml)\n/.exec(block)?.[1];
    if (name) writeFileSync(join(folder, name), block.replace(/https?:\/\/[^\s,}]+/g, onLoopback));
  }
  return folder;
}

function environmentFor(variables, folder) {
  return {
    ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, /KEY$/.test(name) ? KEY : value])),
    HOME: join(folder, 'home'),
    OPENAI_BASE_URL: `${provider.url}/v1`,
    ANTHROPIC_BASE_URL: provider.url,
    TYPESAFE_BASE_URL: provider.url,
    OPENAI_API_KEY: KEY,
    ANTHROPIC_API_KEY: KEY,
    TYPESAFE_API_KEY: KEY,
    // A host that was not rewritten ends at the provider too, which opens no tunnel.
    http_proxy: provider.url,
    https_proxy: provider.url,
    no_proxy: '127.0.0.1',
    GROK_DENSITY_OUT: folder,
    OPUS_DENSITY_OUT: folder,
    GROK_DENSITY_TRIALS: '1',
  };
}

/** Flags that make a live run quick. They come last, so they win. */
function smaller(args) {
  if (!args.includes('--live') || !['sweep', 'certify'].includes(args[0])) return [];
  if (args[0] === 'certify') return ['--chars', '4000', '--arms', '5x8+reflow'];
  if (args.includes('ocr')) return ['--chars', '1200', '--trials', '1', '--arms', 'text,jetbrains-14+reflow'];
  const shards = args.includes('--shard') ? args[args.indexOf('--shard') + 1].split('/')[1] : '1';
  return ['--chars', '4000', '--trials', shards];
}

function argumentsFor(args, page) {
  // Its runs are small already, and it shows what they print.
  if (page === TUTORIAL) return args;
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const own = args.slice(0, split).map((word) => word.replace(/https?:\/\/.+/, onLoopback));
  const program = split < args.length ? ['--', ...PROGRAM, ...args.slice(split + 2)] : [];
  return [...own, ...smaller(own), ...program];
}

const oneLine = (text) => text.replace(/\s+/g, ' ').trim();

/** The first line of some shown output, in the pieces that its cuts leave. */
const openingOf = (block) => block.split('\n')[0].split('…').map(oneLine);

const pages = PAGES.filter((page) => commandsOf(page).length > 0);

it.for(PAGES)('no command of %s stands in a block that is not run', (page, { expect }) => {
  const shown = textOf(page).match(/^ *(\w+=\S+ +)*(npx pxrecall|node eval\/).*/gm) ?? [];
  expect(commandsOf(page).length).toBeGreaterThanOrEqual(shown.length);
});

it.concurrent.for(pages)('the commands of %s work, in order', { timeout: 300_000 }, async (page, { expect }) => {
  const cwd = folderFor(page);
  let printed = '';
  for (const { line, variables, script, args, exitCode } of commandsOf(page)) {
    const options = { cwd, env: environmentFor(variables, cwd) };
    const { code, stdout, stderr } = await twoAtATime(() =>
      script ? startNode(join(ROOT, script), args, options).ended : runCli(argumentsFor(args, page), options),
    );
    expect(code, `${line}\n${stderr}${stdout}`).toBe(exitCode);
    expect(exitCode === BAD_USAGE ? stderr : stdout, line).not.toBe('');
    printed += stdout + stderr;
  }
  if (page === TUTORIAL) {
    for (const words of blocksOf(page, 'text').flatMap(openingOf)) expect(oneLine(printed)).toContain(words);
  }
});
