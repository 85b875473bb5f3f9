import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { textArm } from '../../src/arms/controls.js';
import { sha256 } from '../../src/base/hash.js';
import { prepare } from '../../src/config/prepare.js';
import { certify, recheck, resume, sweep } from '../../src/index.js';
import { measure } from '../../src/library/measure.js';
import * as grid from '../../src/render/grid/pages.js';
import { TASKS } from '../../src/tasks/tasks.js';
import { readLines, runCli, scratch } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';
import { profile } from '../support/profile.js';

const SMALL = { arms: ['text', '9x12+reflow'], trials: 3, chars: 3000, concurrency: 1 };
const LOOSE = { recall: 0.5, confabulation: 0.5, invention: 0.5 };

function line(index, text = `Step ${index} of the work, with some words to fill a page. `.repeat(4)) {
  return `${JSON.stringify({ role: index % 2 ? 'assistant' : 'user', content: text })}\n`;
}

/** A live run on a log of its own, stopped after its first two replies. */
async function stopped(options = {}, method = sweep) {
  const { live, provider, cwd } = await loopback();
  const log = join(cwd, 'session.jsonl');
  const secret = sha256('secret').slice(0, 24);
  writeFileSync(
    log,
    line(0, `DB_PASSWORD=${secret}x`) + Array.from({ length: 60 }, (_, index) => line(index + 1)).join(''),
  );
  const stop = new AbortController();
  const onEvent = () => provider.calls.length >= 2 && stop.abort();
  const given = { ...live, ...SMALL, transcript: log, ...options };
  const summary = await method({ ...given, onEvent, signal: stop.signal });
  expect(summary.status).toBe('incomplete');
  return { given, provider, cwd, log, secret, folder: summary.folder, summary };
}

function allText(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join('\n');
}

describe('resume', () => {
  it('finishes a sweep after its log has gone and its folder has moved, and pays only for what is missing', async () => {
    const { provider, cwd, log, folder } = await stopped();
    rmSync(log);
    vi.stubEnv('OPENAI_BASE_URL', '');
    renameSync(folder, join(cwd, 'moved'));
    const summary = await resume(join(cwd, 'moved'), { live: true });
    expect([summary.status, summary.candidate, provider.calls.length]).toEqual(['complete', '9x12+reflow', 6]);
  });

  it('finishes a search for a certificate after its log has grown', async () => {
    const { log, folder } = await stopped(
      { arms: ['9x12+reflow'], trials: undefined, task: 'recall', chars: 8000, certify: LOOSE },
      certify,
    );
    appendFileSync(log, line(61));
    expect(await resume(folder, { live: true, concurrency: 4 })).toMatchObject({ verdict: 'certified', left: null });
  });

  it('collects a batch without being told that it is one', async () => {
    const { live, provider, out } = await loopback();
    provider.batches.hold = true;
    await sweep({ ...live, ...SMALL, model: 'gpt-5.5', batch: true, wait: false });
    provider.batches.hold = false;
    expect([(await resume(out, { live: true })).status, provider.calls.length]).toEqual(['complete', 6]);
  });

  it('takes in a packet, and keeps a corpus', async () => {
    const cwd = scratch();
    const [corpus, packet, out] = ['corpus.yaml', 'packet', 'run'].map((name) => join(cwd, name));
    writeFileSync(corpus, readFileSync('fixtures/select-corpus.yaml'));
    await sweep({ task: { name: 'select', corpus }, arms: ['text'], trials: 1, packet, out, live: true });
    rmSync(corpus);
    for (const name of readdirSync(packet).filter((one) => statSync(join(packet, one)).isDirectory())) {
      writeFileSync(join(packet, name, 'answer.txt'), '{"sources": []}');
    }
    expect((await resume(out, { live: true })).status).toBe('complete');
  });

  it('without --live shows what is left, its cost and the host, and sends nothing', async () => {
    const { provider, cwd, folder, summary } = await stopped();
    const before = provider.calls.length;
    const { code, stdout } = await runCli(['resume', folder], { cwd });
    expect([code, provider.calls.length, summary.left.calls.typical]).toEqual([0, before, 6 - before]);
    expect(stdout).toMatch(new RegExp(`Left: ${6 - before} calls for about \\$0\\.\\d+`));
    expect(stdout).toContain(new URL(provider.url).origin);
  });

  it('keeps to a new cost limit', async () => {
    const { provider, folder } = await stopped();
    const before = provider.calls.length;
    expect([(await resume(folder, { live: true, maxCost: 0.001 })).status, provider.calls.length]).toEqual([
      'incomplete',
      before,
    ]);
  });

  it('refuses to change what is measured', async () => {
    const { folder } = await stopped();
    await expect(resume(folder, { live: true, seed: 9 })).rejects.toThrow(/has changed: seed/);
  });

  it('finds a log that it has no copy of in a file that has grown, and otherwise says that it is missing', async () => {
    const { cwd, log, folder } = await stopped();
    rmSync(join(folder, 'inputs'), { recursive: true });
    const baseUrl = process.env.OPENAI_BASE_URL;
    vi.stubEnv('OPENAI_BASE_URL', '');
    await expect(resume(folder, { live: true, baseUrl })).rejects.toThrow(
      /without a \S+ log of [\d,]+ characters.*--transcript/,
    );
    appendFileSync(log, line(61));
    await expect(resume(folder, { live: true, transcript: log })).rejects.toThrow(/began on http:\/\/127/);
    expect((await runCli(['resume', folder, '--base-url', baseUrl, '--transcript', log], { cwd })).code).toBe(0);
    expect((await resume(folder, { live: true, baseUrl, transcript: log })).status).toBe('complete');
  });
});

describe('a run folder', () => {
  it('is closed to others, and holds no credential', async () => {
    const { folder, secret } = await stopped();
    expect(statSync(folder).mode & 0o077).toBe(0);
    expect(allText(folder)).not.toContain(secret);
    expect(allText(folder)).not.toContain(process.env.OPENAI_API_KEY);
  });

  it('keeps what each call sent', async () => {
    const { folder, provider } = await stopped();
    const read = ({ text, file }) => text ?? readFileSync(join(folder, file));
    const replies = readLines(join(folder, 'journal.jsonl')).filter(({ type }) => type === 'reply');
    const [asText, asPages] = replies.map(({ call }) =>
      JSON.parse(readFileSync(join(folder, 'sent', `${call.id}.json`), 'utf8')).map(read),
    );
    expect(asText.map(String)).toEqual([...provider.calls[0].texts, provider.calls[0].prompt]);
    expect(asPages[0].equals(provider.calls[1].images[0])).toBe(true);
  });

  it('withholds a program that is given a credential, and asks for it again', async () => {
    const [cwd, token] = [scratch(), sha256('token').slice(0, 32)];
    const command = [process.execPath, '-e', 'console.log("NOT STATED")', '--', `--api-key=${token}`];
    const out = join(cwd, 'run');
    await sweep({ command, arms: ['text'], trials: 1, chars: 3000, live: true, out });
    expect(allText(out)).not.toContain(token);
    await expect(resume(out)).rejects.toThrow(/without its program/);
    expect((await resume(out, { command })).status).toBe('complete');
  });
});

describe('the same command on a log that has changed', () => {
  it('stops and names resume while the earlier run is unfinished, and starts afresh once it is done', async () => {
    const runs = scratch();
    const protocol = join(runs, 'protocol.json');
    writeFileSync(protocol, JSON.stringify({ models: ['grok-4.5'] }));
    const { given, provider, log, folder } = await stopped({ protocol, out: runs });
    const before = provider.calls.length;
    writeFileSync(log, readFileSync(log, 'utf8').replace('Step 9 ', 'Stage 9 '));
    await expect(sweep(given)).rejects.toThrow(`pxrecall resume ${folder} --live`);
    expect(provider.calls.length).toBe(before);
    await resume(folder, { live: true });
    expect((await sweep(given)).folder).not.toBe(folder);
  });

  it('names a resume that can finish, after a stop at the cost limit', async () => {
    const { live, cwd, env } = await loopback();
    const log = join(cwd, 'session.jsonl');
    writeFileSync(log, Array.from({ length: 30 }, (_, index) => line(index)).join(''));
    const given = { ...live, ...SMALL, transcript: log, price: { input: 1000, output: 0 }, maxCost: 5 };
    expect(await sweep(given)).toMatchObject({ status: 'incomplete', spentUsd: expect.any(Number) });
    appendFileSync(log, line(30));
    const { message } = await sweep(given).catch((error) => error);
    const { code, stdout } = await runCli(/pxrecall (resume .*)/.exec(message)[1].split(' '), { cwd, env });
    expect(code, stdout).toBe(0);
  });

  it('stops when one model is done and left no room under the limit for the next', async () => {
    const { live, provider, cwd } = await loopback();
    const [log, protocol] = [join(cwd, 'session.jsonl'), join(cwd, 'protocol.json')];
    writeFileSync(log, Array.from({ length: 30 }, (_, index) => line(index)).join(''));
    const dear = { id: 'gpt-5.5', price: { input: 1, output: 1000 } };
    writeFileSync(protocol, JSON.stringify({ models: ['grok-4.5', dear] }));
    const given = { ...live, ...SMALL, arms: ['text'], trials: 1, transcript: log, protocol, maxCost: 1 };
    await measure('sweep', given, () => {});
    appendFileSync(log, line(30));
    await expect(measure('sweep', given, () => {})).rejects.toThrow('The log has changed since the unfinished run');
    expect(provider.calls).toHaveLength(1);
  });

  it('pays for no model twice when Ctrl-C came in the last call of the first', async () => {
    const stop = new AbortController();
    const { live, provider, cwd } = await loopback({
      answer(call) {
        stop.abort();
        return perfectModel(call);
      },
    });
    const [log, protocol] = [join(cwd, 'session.jsonl'), join(cwd, 'protocol.json')];
    writeFileSync(log, Array.from({ length: 30 }, (_, index) => line(index)).join(''));
    writeFileSync(protocol, JSON.stringify({ models: ['grok-4.5', 'gpt-5.5'] }));
    const given = { ...live, ...SMALL, arms: ['text'], trials: 1, transcript: log, protocol };
    await measure('sweep', { ...given, signal: stop.signal }, () => {});
    appendFileSync(log, line(30));
    await expect(measure('sweep', given, () => {})).rejects.toThrow(/pxrecall resume \S+gpt-5.5\S+ --live/);
    expect(provider.calls).toHaveLength(1);

    // As 0.1.0 would have left it: with no folder for the model whose turn had not come.
    const folderOf = (model) =>
      join(
        live.out,
        readdirSync(live.out).find((name) => name.startsWith(model)),
      );
    rmSync(folderOf('gpt'), { recursive: true });
    const manifest = join(folderOf('grok'), 'manifest.json');
    writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), formatVersion: 1 }));
    await measure('sweep', given, () => {});
    expect(provider.calls.map(({ model }) => model)).toEqual(['grok-4.5', 'gpt-5.5']);
  });
});

describe('a page that is drawn otherwise than when its run began', () => {
  it('stops resume, the same command, recheck and profile before any call', async () => {
    const { live, provider, out } = await loopback();
    const given = { ...live, task: 'recall', chars: 8000, arms: ['9x12+reflow'], certify: LOOSE };
    expect((await certify(given)).verdict).toBe('certified');
    const calls = provider.calls.length;
    const { layOutGrid } = grid;
    const spy = vi
      .spyOn(grid, 'layOutGrid')
      .mockImplementation((text, font, options) => layOutGrid(text, font, { ...options, grid: true }));
    onTestFinished(() => spy.mockRestore());
    const uses = [
      () => resume(out, { live: true }),
      () => certify(given),
      () => recheck(out, { live: true }),
      () => profile(out),
    ];
    for (const use of uses) await expect(use()).rejects.toThrow('The page has changed: 9x12+reflow');
    expect(provider.calls).toHaveLength(calls);
  });
});

describe('code that cannot be hashed', () => {
  const asked = [];
  const make = (name, version) => ({
    name: 'mine',
    version,
    unbilled: true,
    async ask() {
      asked.push(name);
      return { status: 'answered', text: name };
    },
  });
  const run = (client, out) => sweep({ ...SMALL, arms: ['text'], trials: 1, client, live: true, out });
  beforeEach(() => void asked.splice(0));

  it("never passes on another's replies", async () => {
    const out = scratch();
    await run(make('good'), out);
    await expect(run(make('bad'), out)).rejects.toThrow(/code of yours that may have changed.*"mine" a "version"/s);
    expect(asked).toEqual(['good']);
  });

  it('reuses replies under an equal version, and through resume', async () => {
    const [versioned, resumed] = [scratch(), scratch()];
    await run(make('first', '1'), versioned);
    await run(make('again', '1'), versioned);
    await run(make('third'), resumed);
    expect((await resume(resumed, { client: make('fourth'), live: true })).status).toBe('complete');
    expect(asked).toEqual(['first', 'third']);
  });

  it('is run again in a new folder when none was named, so a changed import cannot keep a gate green', async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'read.mjs'), "import { say } from './say.mjs'; console.log(say);");
    const folders = [];
    for (const word of ['first', 'second']) {
      writeFileSync(join(cwd, 'say.mjs'), `export const say = '${word}';`);
      const args = ['--arms', 'text', '--trials', '1', '--chars', '3000', '--live', '--json'];
      const { stdout } = await runCli(['sweep', ...args, '--', process.execPath, 'read.mjs'], { cwd });
      folders.push(JSON.parse(stdout).folder);
      expect(readFileSync(join(cwd, folders.at(-1), 'journal.jsonl'), 'utf8')).toContain(word);
    }
    expect(folders[1]).toBe(`${folders[0]}-2`);
  });
});

describe("a part of the user's own", () => {
  const hashOf = async (options) => (await prepare('sweep', options))[0].manifest.protocolHash;
  const cutting = (chars) => ({
    name: 'cut',
    pack: ({ turns }) => ({ parts: [{ type: 'text', text: turns[0].text.slice(0, chars) }] }),
  });
  const saying = (text) => ({ name: 'responses', ask: async () => ({ status: 'answered', text }) });

  it('is never hashed as a built-in, or as another of theirs', async () => {
    const hashes = await Promise.all(
      [
        { arms: ['5x8+reflow'] },
        { arms: [{ name: '5x8+reflow', pack: textArm.pack }] },
        { arms: [cutting(5)] },
        { arms: [cutting(6)] },
        {},
        { client: saying('a') },
        { client: { ...saying('a'), version: '2' } },
        { client: { name: 'responses', ask: async () => ({ status: 'refused', text: '' }) } },
        { task: { ...TASKS.ids, name: 'recall' } },
        { task: { ...TASKS.gist, name: 'recall' } },
      ].map(hashOf),
    );
    expect(new Set(hashes).size).toBe(hashes.length);
    expect(await hashOf({ arms: [cutting(5)] })).toBe(hashes[2]);
  });

  it('is not reported as the model', async () => {
    const summary = await sweep({ ...SMALL, trials: 1, client: saying('{}'), live: true, out: scratch() });
    expect(summary).toMatchObject({
      reader: 'read by the client "responses", priced as grok-4.5',
      own: { client: true },
    });
  });

  it("is not exported as pxpipe's page", async () => {
    const { live, out } = await loopback();
    const pack = ({ turns }) => ({ parts: [{ type: 'text', text: turns.map(({ text }) => text).join('\n') }] });
    const summary = await certify({
      ...live,
      task: 'recall',
      chars: 6000,
      arms: [{ name: '5x8+reflow', pack }],
      certify: LOOSE,
    });
    expect([summary.certified, summary.own.arms]).toEqual(['5x8+reflow', ['5x8+reflow']]);
    await expect(profile(out)).rejects.toThrow(/an arm of your own/);
  });

  it('is a program by the content of the files that it names', async () => {
    const cwd = scratch();
    const program = (folder, code, flag = '') => {
      if (!existsSync(join(cwd, folder))) mkdirSync(join(cwd, folder));
      writeFileSync(join(cwd, folder, 'read.mjs'), code);
      return hashOf({ client: 'command', command: ['node', `${flag}./${folder}/read.mjs`], commandFolder: cwd });
    };
    const first = await program('a', '1');
    expect([await program('b', '2'), await program('a', '3')]).not.toContain(first);
    expect(await program('c', '1')).toBe(first);
    expect(await program('a', '1', '--import=')).not.toBe(await program('b', '2', '--import='));
  });
});
