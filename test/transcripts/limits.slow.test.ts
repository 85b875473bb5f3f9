import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { loadTranscript } from '../../src/transcripts/load.js';
import { writeFile } from './files/folder.js';
import { read } from './samples.js';

const MANY = 31_000_000;

test.each([
  ['lines', () => '{}\n'.repeat(MANY)],
  ['one wide record', () => `{"role":"user","content":[${'[],'.repeat(MANY / 2)}1]}`],
  ['a list of numbers', () => `[${'1,'.repeat(MANY)}1]`],
  ['deep records', () => `{"a":${'['.repeat(400)}${']'.repeat(400)}}\n`.repeat(MANY / 400)],
  ['a compressed file', () => gzipSync(`{"a":[${'1,'.repeat(999)}1]}\n`.repeat(MANY / 1000))],
])('31 million values in %s are refused before any is built', async (_, content) => {
  const path = writeFile('log', content());
  const parse = vi.spyOn(JSON, 'parse');
  await expect(loadTranscript(path)).rejects.toThrow('more JSON values than the limit');
  expect(parse.mock.calls.filter(([text]) => /^\{(?:\}|"a"|"role")/.test(text))).toHaveLength(0);
  parse.mockRestore();
});

test('commas in text are not values', () => {
  expect(read([{ role: 'user', content: ','.repeat(MANY) }]).counts.user).toBe(1);
});
