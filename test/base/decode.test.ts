import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeLog, decodeText } from '../../src/base/decode.js';

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const decode = (...parts) => decodeText(bytes(...parts), 'file');
const TEXTS = [
  'port 8123\n',
  'café – 🚀\n',
  '端口是 8123\n这个服务已经启动了\n',
  'Порт сервера 8123\n',
  '{"type":"session","version":3}',
];

test.each(['utf8', 'utf16-le', 'utf16-be', 'utf32-le', 'utf32-be'])('reads %s with a byte-order mark', (encoding) => {
  for (const text of TEXTS) {
    const saved = iconv.encode(text, encoding, { addBOM: true });
    expect([decode(saved), decodeLog(saved)]).toEqual([text, text]);
  }
});

test.each(['utf8', 'utf16-le', 'utf16-be'])('reads %s without one', (encoding) => {
  for (const text of TEXTS) expect(decode(iconv.encode(text, encoding))).toBe(text);
});

test.each([
  ['“déjà vu” costs €5', 'windows-1252'],
  ['café\n', 'windows-1252'],
  ['Größe\n', 'windows-1252'],
  ['question,answer\nКакой порт использует сервис?,восемь\n', 'windows-1251'],
  ['question,answer\nどのポートを使いますか?,八千\n', 'shift_jis'],
  ['question,answer\nWhat is the name of the file that the agent changed?,café\n', 'utf-8'],
])('reads %j from %s', (text, encoding) => {
  expect(decode(iconv.encode(text, encoding))).toBe(text);
});

test.each(['utf8', 'utf16-le'])('reads a large file in %s whose first accent comes late', (encoding) => {
  const text = `${'\x1b[0m{"role":"user","content":"port 8123"}\n'.repeat(5000)}{"content":"“déjà vu” costs €5"}\n`;
  const saved = iconv.encode(text, encoding);
  expect([decode(saved) === text, decodeLog(saved) === text]).toEqual([true, true]);
});

test.each([
  ['colour codes', '\x1b[31mFAIL\x1b[0m a test\n'.repeat(30)],
  ['the first letters of a bitmap', 'BMW 8123, and then some more words'],
  ['a declared charset that is not its own', '<meta charset="windows-1252"> café'],
])('UTF-8 with %s reads as it is', (_, text) => {
  expect(decode(text)).toBe(text);
});

test('a bad byte in a log loses only itself, wherever it is', () => {
  const characters = [...`{"role":"user","content":"${'and more '.repeat(30)}café"}`];
  for (const bad of [0x80, 0xe9, 0xff]) {
    for (const at of characters.keys()) {
      const [before, after] = [characters.slice(0, at).join(''), characters.slice(at).join('')];
      expect(decodeLog(bytes(before, [bad], after))).toBe(`${before}\uFFFD${after}`);
    }
  }
});

test('a file cut inside a character is still UTF-8', () => {
  expect(decode('café ', [0xe2])).toBe('café \uFFFD');
  expect(decode('🚀 go ', [0xf0, 0x9f, 0x9a])).toBe('🚀 go \uFFFD');
});

test('binary files are refused', () => {
  const block = (seed) => createHash('sha512').update(String(seed)).digest();
  const noise = (seed) => Buffer.concat(Array.from({ length: 20 }, (_, index) => block([seed, index])));
  const png = readFileSync(new URL('../../docs/misread.png', import.meta.url));
  for (const binary of [...Array.from({ length: 50 }, (_, seed) => noise(seed)), png, gzipSync(png)]) {
    expect(() => decode(binary)).toThrow('file is a binary file');
  }
});
