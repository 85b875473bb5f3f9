import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.js';
import { readUserText } from '../../src/base/files.js';

const folder = mkdtempSync(join(tmpdir(), 'pxrecall-files-'));
afterAll(() => rmSync(folder, { recursive: true }));

function writeFixture(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test('reads a file as PowerShell saves it', () => {
  expect(readUserText(writeFixture('wide', Buffer.from('\uFEFFseed: 1', 'utf16le')), 'protocol', 1)).toBe('seed: 1');
});

test.each([
  ['a missing file', join(folder, 'gone'), /The protocol .*gone does not exist/],
  ['a folder', folder, /is a folder/],
  ['a blank file', writeFixture('blank', '\uFEFF \r\n'), /is empty/],
  ['a device that gives nothing', devNull, /is empty/],
  ['a large file', writeFixture('large', 'x'.repeat(1024 * 1024 + 1)), /limit of 1 MB/],
  ['a name with control characters', join(folder, 'a\x1b[2J\0'), /a\?\[2J\? cannot be read/],
])('%s is an input error that names the cause', (_, path, message) => {
  expect(() => readUserText(path, 'protocol', 1)).toThrow(InputError);
  expect(() => readUserText(path, 'protocol', 1)).toThrow(message);
});
