import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as library from '../../src/index.js';
import { ROOT, readLines, runCli, scratch } from '../support/cli.js';

const LOG = join(ROOT, 'fixtures/logs/pi-session.jsonl');

describe('the command line', () => {
  it('gives every command a help text with examples', async () => {
    const commands = ['sweep', 'certify', 'report', 'merge', 'profile', 'render', 'inspect', 'fonts'];
    const helps = await Promise.all(commands.map((command) => runCli([command, '--help'], { cwd: ROOT })));
    expect(helps.map(({ code, stdout }) => [code, /Examples:\n {2}pxrecall (\w+)/.exec(stdout)?.[1]])).toEqual(
      commands.map((command) => [0, command]),
    );
  });

  it.each([
    [['sweep', '--trails', '2'], /Did you mean --trials\?/],
    [['sweep', '--require', 'pass'], /needs a live run/],
    [['sweep', '--require', 'pass', '--arms', 'text', '--client', 'ocr', '--live'], /needs an arm besides text/],
    [['sweep', '--live', '--base-url', 'http://127.0.0.1:1/v1'], /OPENAI_API_KEY is not set/],
  ])('answers %j with exit code 2 and the way out', async (args, message) => {
    const { code, stdout, stderr } = await runCli([...args, '--json'], { cwd: scratch() });
    expect([code, JSON.parse(stdout).exitCode]).toEqual([2, 2]);
    expect(stderr).toMatch(message);
  });

  it('writes the expected answers in a dry run, and prints the summary as its only output', async () => {
    const cwd = scratch();
    const { code, stdout } = await runCli(['sweep', '--transcript', '-', '--chars', '3000', '--json'], {
      cwd,
      input: readFileSync(LOG),
    });
    const summary = JSON.parse(stdout);
    expect([code, summary.status, summary.calls, summary.cases.source]).toEqual([0, 'planned', 12, 'logs']);
    expect(summary.identifiers.path.kept).toBeGreaterThan(0);
    expect(summary.folder).toBe(join('runs', `grok-4.5-${summary.protocolHash.slice(0, 8)}`));
    expect(readFileSync(join(cwd, summary.folder, 'summary.json'), 'utf8')).toBe(stdout);
    expect(readLines(join(cwd, summary.folder, 'cases.jsonl')).map(({ probes }) => probes.length)).toEqual([
      28, 28, 28,
    ]);
  });

  it('renders plain text as it is, with its factsheet', async () => {
    const cwd = scratch();
    const text = 'deploy \u0007 at 192.168.10.254\n';
    writeFileSync(join(cwd, 'note.txt'), text);
    const { stdout } = await runCli(['render', 'note.txt', '--arm', '5x8+factsheet', '--out', 'pages', '--json'], {
      cwd,
    });
    const rendering = JSON.parse(stdout);
    expect(rendering).toMatchObject({ pages: [{ width: 768, height: 24 }], imageTokens: 28, escaped: 1 });
    expect(readFileSync(rendering.pages[0].file)).toEqual(Buffer.from((await library.renderPages(text, '5x8'))[0].png));
    expect(readFileSync(rendering.factsheet.file, 'utf8')).toBe('192.168.10.254\n');
  });

  it('inspects a log', async () => {
    const { stdout } = await runCli(['inspect', LOG, '--json', '--text'], { cwd: ROOT });
    const { format, chars, text, turns, warnings } = JSON.parse(stdout);
    expect([format, chars, warnings]).toEqual(['pi', text.length, []]);
    expect(text.match(/^\[tool call: /gm)).toHaveLength(turns.toolCall);
  });
});

describe('the library', () => {
  it('exports only what is kept for good', () => {
    const names =
      'calibrate certify cost factsheet grade imageTokens loadProfile loadTranscript pack packingFetch recheck renderPages report resume sweep';
    expect(Object.keys(library).sort()).toEqual(names.split(' '));
  });
});
