import { expect, test } from 'vitest';
import { cleanText } from '../../src/base/text.js';

test.each([
  ['carriage returns', 'a\r\nb\rc\r\n', 'a\nb\nc\n'],
  ['colour codes', '\x1b[32m8123\x1b[0m', '8123'],
  ['true colour and cursor control', '\x1b[38:2::1:2:3m\x1b[?25l\x1b[2K\x1b7a\x1b8\x1b(B\x1b[2 q', 'a'],
  ['a link round its text', '\x1b]8;;https://example.com\x1b\\docs\x1b]8;;\x07', 'docs'],
  ['a byte-order mark', '\uFEFFa', 'a'],
  ['a separate accent', 'cafe\u0301', 'café'],
  ['half a surrogate pair', '🚀\uD83D', '🚀\uFFFD'],
])('cleans %s', (_, text, clean) => {
  expect(cleanText(text)).toBe(clean);
});

test.each([
  ['a stray ESC before a word', '\x1bHello \x1bcommit \x1bport'],
  ['a stray ESC before a number', '\x1b8123'],
  ['a sequence that was cut', '\x1b[3\nport \x1b[ 8123 \x1b[3 lines'],
  ['a title that never ends', '\x1b]0;build\nport 8123\x07'],
  ['brackets with no ESC', 'a[0m] [32m'],
])('%s takes no text with it', (_, text) => {
  expect(cleanText(text)).toBe(text);
});

test.each(['\x1b]', '\x1b[1;', '\x1bP', '\u0301\u0323'])('a long run of %j does not stall it', (unit) => {
  expect(cleanText(unit.repeat(300_000))).toHaveLength(unit.length * 300_000);
});
