import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadTranscript, loadTranscripts } from '../../src/transcripts/load.js';
import { writeFolder } from './files/folder.js';
import { samplePath, sampleText } from './samples.js';

test('a folder gives its logs in order, whatever their names, and warns of the rest', async () => {
  const folder = writeFolder({
    'b.txt': sampleText('codex.jsonl'),
    'a/deep.traj': sampleText('atif.json'),
    'README.md': 'About these logs.',
    'settings.json': '{"theme": "dark"}',
    'shot.png': Buffer.from('89504e470d0a1a0a', 'hex'),
  });
  symlinkSync(folder, join(folder, 'a', 'loop'), 'junction');
  const logs = await loadTranscripts([folder]);
  expect(logs.map(({ source }) => source)).toEqual([join(folder, 'a', 'deep.traj'), join(folder, 'b.txt')]);
  expect(logs.flatMap(({ skipped = [] }) => skipped)).toEqual(
    ['settings.json', 'shot.png', 'README.md'].map((name) => expect.stringContaining(name)),
  );
});

test('a folder of text gives its text files and not its settings', async () => {
  const logs = await loadTranscripts([writeFolder({ 'chat.md': 'hello', '.env': 'PORT=1' })]);
  expect(logs.map(({ turns }) => turns[0].text)).toEqual(['hello']);
});

test('a folder with no log is an error that says what was there', async () => {
  await expect(loadTranscripts([writeFolder({})])).rejects.toThrow(/holds no log/);
  const short = writeFolder({ 'a.jsonl': sampleText('codex.jsonl') });
  await expect(loadTranscripts([short], { scope: 'replaced' })).rejects.toThrow(/holds no log.*20,000 tokens/s);
});

test('a file that is reached twice is read once', async () => {
  const folder = writeFolder({ 'a.jsonl': sampleText('codex.jsonl') });
  expect(await loadTranscripts([join(folder, 'a.jsonl'), folder])).toHaveLength(1);
});

test('a named file that is missing or too large is an error, even among good ones', async () => {
  await expect(loadTranscripts([samplePath('atif.json'), join(writeFolder(), 'gone')])).rejects.toThrow(
    /gone does not exist/,
  );
  const huge = join(writeFolder({ huge: '' }), 'huge');
  truncateSync(huge, 401 * 1024 * 1024);
  await expect(loadTranscript(huge)).rejects.toThrow(/limit of 400 MB/);
});

test('an unknown scope is an error', async () => {
  await expect(loadTranscript(samplePath('atif.json'), { scope: 'recent' })).rejects.toThrow(/all, live, replaced/);
});

test('- reads standard input', () => {
  const script = `
    const { loadTranscripts } = await import(${JSON.stringify(new URL('../../src/transcripts/load.ts', import.meta.url))});
    console.log(JSON.stringify(await loadTranscripts(['-', '-'])));`;
  const output = execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script], {
    input: sampleText('gemini.jsonl'),
  });
  expect(JSON.parse(output.toString())).toMatchObject([{ source: '-', format: 'gemini', counts: { toolResult: 1 } }]);
});
