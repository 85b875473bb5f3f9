import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../src/base/decode.js';

const decode = (...parts) => decodeText(Buffer.concat(parts.map((part) => Buffer.from(part))), 'file');
const TEXTS = [
  'port 8123\n',
  'café – 🚀\n',
  '端口是 8123\n这个服务已经启动了\n',
  'Порт сервера 8123\n',
  '{"type":"session","version":3}',
];

test.each(['utf8', 'utf16-le', 'utf16-be', 'utf32-le', 'utf32-be'])('reads %s with a byte-order mark', (encoding) => {
  for (const text of TEXTS) expect(decode(iconv.encode(text, encoding, { addBOM: true }))).toBe(text);
});

test.each(['utf8', 'utf16-le', 'utf16-be'])('reads %s without one', (encoding) => {
  for (const text of TEXTS) expect(decode(iconv.encode(text, encoding))).toBe(text);
});

test.each(['“déjà vu” costs €5', 'café'])('reads %j from Windows-1252', (text) => {
  expect(decode(iconv.encode(text, 'windows-1252'))).toBe(text);
});

test.each(['utf8', 'windows-1252', 'utf16-le'])(
  'reads a large file in %s whose first accent comes late',
  (encoding) => {
    const text = `${'{"role":"user","content":"port 8123"}\n'.repeat(30_000)}{"content":"“déjà vu” costs €5"}\n`;
    expect(decode(iconv.encode(text, encoding)) === text).toBe(true);
  },
);

test.each([
  ['colour codes', '\x1b[31mFAIL\x1b[0m a test\n'.repeat(30)],
  ['the first letters of a bitmap', 'BMW 8123, and then some more words'],
  ['a declared charset that is not its own', '<meta charset="windows-1252"> café'],
])('UTF-8 with %s reads as it is', (_, text) => {
  expect(decode(text)).toBe(text);
});

test('one bad byte does not garble the rest of a UTF-8 file', () => {
  const text = `café ${'and more '.repeat(500)}`;
  expect(decode(text, [0xff], ' déjà')).toBe(`${text}\uFFFD déjà`);
});

test('a file cut inside a character is still UTF-8', () => {
  expect(decode('café ', [0xe2])).toBe('café \uFFFD');
  expect(decode('🚀 go ', [0xf0, 0x9f, 0x9a])).toBe('🚀 go \uFFFD');
});

test('a stray NUL, a hole or padding does not make text binary', () => {
  expect(decode('port\0 8123')).toBe('port\0 8123');
  expect(decode('a line\n', Buffer.alloc(500), 'another\n')).toHaveLength(515);
  expect(decode('café on port 8123\n', Buffer.alloc(4096))).toBe('café on port 8123\n');
});

test('binary files are refused, by kind where it is known', () => {
  const noise = Array.from({ length: 20 }, (_, seed) => createHash('sha512').update(String(seed)).digest());
  expect(() => decode(...noise)).toThrow('file is a binary file');
  expect(() => decode([0, 1, 2, 3, 0, 255])).toThrow('binary');
  expect(() => decode(readFileSync(new URL('../../docs/misread.png', import.meta.url)))).toThrow('image/png');
  expect(() => decode(gzipSync(Buffer.concat(noise)))).toThrow(/gzip.*Unpack/);
});
