import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { commandClient } from '../../../src/clients/command/command.js';
import type { Request } from '../../../src/core/client.js';
import { promptFor } from '../../../src/core/prompts.js';
import { folder, KEY, never, request } from '../setup.js';

const WORDS = 'Read these.\n\nValues: é\n\nWhich port?';

const node = (script: string, ...args: string[]) => [process.execPath, '-e', script, '--', ...args];
const ask = (command: string[], asked: Request = request()) => commandClient({ command }).ask(asked, never());
const printed = async (command: string[], asked?: Request) => JSON.parse((await ask(command, asked)).text);
const ARGS = 'console.log(JSON.stringify(process.argv.slice(1)))';

/** A script that starts a process which never ends, and writes that one's id to the file in its argument. */
const startsDaemon = (options: string) => `
  const daemon = child_process.spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], ${options});
  daemon.unref();
  fs.writeFileSync(process.argv[1], String(daemon.pid));`;

function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // In a container with no init, an orphan that has ended stays behind as a zombie.
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z');
  } catch {
    return false;
  }
}

test('the program gets a fresh folder with only the request in it, which is then removed', async () => {
  const seen = await printed(
    node(`console.log(JSON.stringify({ cwd: process.cwd(), files: fs.readdirSync('.').sort(),
      stdin: fs.readFileSync(0, 'utf8'), prompt: fs.readFileSync('prompt.txt', 'utf8'), page: [...fs.readFileSync('page-2.png')] }))`),
  );
  expect(seen).toMatchObject({ files: ['page-1.png', 'page-2.png', 'prompt.txt'], stdin: WORDS, prompt: WORDS });
  expect(seen.page).toEqual([4, 5]);
  expect(existsSync(seen.cwd)).toBe(false);
});

test('placeholders are replaced, with one argument for each page', async () => {
  const [prompt, ...paths] = await printed(node(ARGS, '{prompt}', '{promptFile}', '{pages}', '--image={pages}'));
  const at = (name: string) => join(dirname(paths[0]), name);
  expect(prompt).toBe(WORDS);
  const pages = [at('page-1.png'), at('page-2.png')];
  expect(paths).toEqual([at('prompt.txt'), ...pages, ...pages.map((page) => `--image=${page}`)]);
});

test('a prompt stays text, whatever shell syntax or placeholder it holds', async () => {
  const prompt = '$(echo hi); "q" $& {pages} {promptFile}';
  expect(await printed(node(ARGS, '{prompt}', '-i={pages}'), request({ context: [], prompt }))).toEqual([prompt]);
});

test("a script is found from the user's folder, but the request's own files are not", async () => {
  const directory = folder();
  for (const name of ['reader.cjs', 'prompt.txt', 'run']) writeFileSync(join(directory, name), ARGS.replace('1', '2'));
  const client = commandClient({
    command: [process.execPath, 'reader.cjs', 'run', 'prompt.txt'],
    commandFolder: directory,
  });
  expect(await client.ask(request(), never())).toEqual({ status: 'answered', text: '["run","prompt.txt"]' });
});

test('PWD names the fresh folder, and a key that the program prints is masked', async () => {
  const environment = { ...process.env, PWD: realpathSync('.'), ACME_API_KEY: KEY };
  const run = (script: string) => commandClient({ command: node(script), environment }).ask(request(), never());
  const reply = await run('console.log(process.env.ACME_API_KEY, path.basename(process.env.PWD))');
  expect(reply.text).toMatch(/^\[key\] pxrecall-/);
  expect((await run('console.error(process.env.ACME_API_KEY); process.exit(1)')).reason).toMatch(/: \[key\]$/);
});

test.each([
  ['UTF-16 and CRLF', String.raw`Buffer.from('\ufeffcafé\r\n', 'utf16le')`],
  ['Windows-1252', String.raw`Buffer.from('café\n', 'latin1')`],
  ['colour and reasoning', String.raw`'<think>tea</think>\n\x1b[32mcafé\x1b[0m\n'`],
])('output with %s gives the same answer', async (_title, output) => {
  expect(await ask(node(`process.stdout.write(${output})`))).toEqual({ status: 'answered', text: 'café' });
});

test('a program that ignores a long input still answers', async () => {
  const reply = await ask(node('console.log(6021)'), request({ prompt: 'x'.repeat(2_000_000) }));
  expect(reply).toEqual({ status: 'answered', text: '6021' });
});

test('a non-zero exit is a failure that quotes the end of stderr, whatever was printed', async () => {
  const script = String.raw`console.log(6021); console.error('noise\n'.repeat(2000) + '\x1b[31mnot logged in'); process.exitCode = 3`;
  const reply = await ask(node(script));
  expect(reply).toMatchObject({ kind: 'transient', reason: expect.stringMatching(/exited with 3: .* not logged in$/) });
  expect(reply.reason.length).toBeLessThan(400 + process.execPath.length);
});

test.each([[['pxrecall-no-such-reader']], [['./missing/reader']], [[]]])('%j stops the run', async (command) => {
  expect(await ask(command)).toMatchObject({ kind: 'fatal', reason: expect.stringMatching(/not found|empty/) });
});

test('a prompt too long for an argument names the way out', async () => {
  const reply = await ask(node('', '{prompt}'), request({ prompt: 'x'.repeat(3_000_000) }));
  expect(reply).toMatchObject({ kind: 'rejected', reason: expect.stringContaining('{promptFile}') });
});

test.each([
  ['endless', `for (;;) fs.writeSync(1, 'y'.repeat(4096))`, /more than 4 MB/],
  ['binary', 'process.stdout.write(Buffer.from([0x1f, 0x8b, 8, 0]))', /binary/],
])('%s output is not an answer', async (_title, script, reason) => {
  expect(await ask(node(script))).toMatchObject({ kind: 'rejected', reason: expect.stringMatching(reason) });
});

test('the deadline ends the whole tree, even a process in a group of its own', async () => {
  const file = join(folder(), 'pid');
  const script = `process.on('SIGTERM', () => {}); ${startsDaemon('{ detached: true }')} setInterval(() => {}, 1000)`;
  const deadline = new AbortController();
  const reply = commandClient({ command: node(script, file) }).ask(request(), deadline.signal);
  await vi.waitFor(() => expect(readFileSync(file, 'utf8')).toMatch(/\d/), 20_000);
  const daemon = Number(readFileSync(file, 'utf8'));
  expect(isAlive(daemon)).toBe(true);

  deadline.abort();

  expect(await reply).toMatchObject({ kind: 'timeout' });
  await vi.waitFor(() => expect(isAlive(daemon)).toBe(false), 20_000);
});

test('a child left holding the output neither delays the answer nor survives it', async () => {
  const file = join(folder(), 'pid');
  const reply = await ask(node(`${startsDaemon("{ stdio: 'inherit' }")} console.log(6021)`, file));
  expect(reply).toEqual({ status: 'answered', text: '6021' });
  await vi.waitFor(() => expect(isAlive(Number(readFileSync(file, 'utf8')))).toBe(false), 20_000);
});

test('a signal that has already aborted starts nothing', async () => {
  const file = join(folder(), 'ran');
  const client = commandClient({ command: node('fs.writeFileSync(process.argv[1], "")', file) });
  expect(await client.ask(request(), AbortSignal.abort())).toMatchObject({ kind: 'timeout' });
  expect(existsSync(file)).toBe(false);
});

test('closing the client ends a program that is still running', async () => {
  const file = join(folder(), 'pid');
  const script = 'fs.writeFileSync(process.argv[1], String(process.pid)); setInterval(() => {}, 1000)';
  const client = commandClient({ command: node(script, file) });
  const reply = client.ask(request(), never());
  await vi.waitFor(() => expect(readFileSync(file, 'utf8')).toMatch(/\d/), 20_000);
  await client.close();
  expect(await reply).toMatchObject({ status: 'failed' });
  expect(isAlive(Number(readFileSync(file, 'utf8')))).toBe(false);
});

test('the example reader answers from text, in both forms, and does not borrow a decoy', async () => {
  const text = 'The port for red relay is 8123.\nThe file for red relay is src/io.ts.\nThe port for tan kiosk is 8128.';
  const questions = ['port for red relay', 'file for red relay', 'port for big proxy'].map((topic, index) => ({
    id: `q${index}`,
    text: `What is the ${topic}?`,
  }));
  const command = [process.execPath, 'examples/tesseract-reader.mjs', '{pages}'];
  const asking = (some: typeof questions) =>
    request({
      context: [{ type: 'text', text }],
      prompt: promptFor(some.map(({ id, text }) => ({ id, question: text }))),
    });
  expect(await printed(command, asking(questions))).toEqual({ q0: '8123', q1: 'src/io.ts', q2: 'NOT STATED' });
  expect(await ask(command, asking(questions.slice(0, 1)))).toMatchObject({ text: '8123' });
});
