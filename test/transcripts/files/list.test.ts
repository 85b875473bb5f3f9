import { linkSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { findLogs } from '../../../src/config/log-files.js';
import { writeFolder } from './folder.js';

const found = (paths) => findLogs(paths).files.map(({ path }) => path);

test('a file that is reached by several paths or links is listed once', () => {
  const folder = writeFolder({ 'u1.jsonl': '{}' });
  const path = join(folder, 'u1.jsonl');
  const other = writeFolder();
  linkSync(path, join(other, 'hard.jsonl'));
  symlinkSync(folder, join(other, 'linked'), 'junction');
  expect(found([path, `${folder}/./u1.jsonl`, relative('.', path), folder, other])).toEqual([path]);
});

test('equal files are not one file', () => {
  expect(found([writeFolder({ 'a.jsonl': '{}', 'b.jsonl': '{}' })])).toHaveLength(2);
});

test('a compressed rollout gives way to its plain form, and no other file does', () => {
  const names = ['app.jsonl', 'app.jsonl.zst', 'rollout-1.jsonl', 'rollout-2.jsonl.zst'];
  const folder = writeFolder(Object.fromEntries([...names, 'rollout-1.jsonl.zst'].map((name) => [name, '{}'])));
  expect(found([folder]).sort()).toEqual(names.map((name) => join(folder, name)));
});
