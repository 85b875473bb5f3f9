import { afterAll, expect, test } from 'vitest';
import { createOcrEngine } from '../../../src/clients/ocr/engine.js';
import { ocrClient } from '../../../src/clients/ocr/ocr.js';
import { draw } from '../../render/drawing.js';

const TEXT = [
  '[user] The listen port for birch relay is 48273.',
  'The listen port for cedar mailer is 48213.',
  '[assistant] The hook name for cedar mailer is northTokenCache.',
  'const done = true;',
].join('\n');

const QUESTIONS = [
  { id: 'port', text: '?', cue: 'The listen port for cedar mailer is' },
  { id: 'hook', text: '?', cue: 'The hook name for cedar mailer is' },
  { id: 'guard', text: '?', cue: 'The hook name for birch relay is' },
  { id: 'open', text: '?' },
];

const client = ocrClient();
afterAll(() => client.close());

async function pageFiles(text, options) {
  const { pages } = await draw(text, 'jetbrains-16', options);
  return pages.map(({ width, height, png }) => ({ type: 'image', width, height, png: png() }));
}

function ask(context, { questions = QUESTIONS, reader = client, signal = new AbortController().signal } = {}) {
  return reader.ask({ id: 'r', context, prompt: '', questions }, signal);
}

test.each([
  ['wrapped', { page: { width: 398, height: 999 } }],
  ['reflowed, coloured and numbered', { page: { width: 448, height: 60 }, reflow: true, color: true, numbered: true }],
])('values are read from %s pages, across broken rows', async (_, options) => {
  const reply = await ask(await pageFiles(TEXT, options));
  expect(reply).toEqual({ status: 'answered', text: expect.any(String) });
  expect(JSON.parse(reply.text)).toEqual({
    port: '48213',
    hook: 'northTokenCache',
    guard: 'NOT STATED',
    open: 'NOT STATED',
  });
});

test('one question gets the bare value, and nothing without a context', async () => {
  const questions = QUESTIONS.slice(0, 1);
  expect((await ask([{ type: 'text', text: TEXT }], { questions })).text).toBe('48213');
  expect((await ask([], { questions })).text).toBe('NOT STATED');
  expect((await ask(await pageFiles(''), { questions })).text).toBe('NOT STATED');
});

test('a damaged image is a failure, not an answer', async () => {
  const reply = await ask([{ type: 'image', width: 1, height: 1, png: Uint8Array.of(1, 2, 3) }]);
  expect(reply).toMatchObject({ status: 'failed', kind: 'rejected' });
});

test('a deadline ends the call, and closing ends the reading', async () => {
  const reader = ocrClient();
  const context = await pageFiles(TEXT.repeat(20));
  const waiting = ask(context, { reader });
  expect(await ask(context, { reader, signal: AbortSignal.timeout(300) })).toMatchObject({
    status: 'failed',
    kind: 'timeout',
  });
  await reader.close();
  expect(await waiting).toMatchObject({ status: 'failed', reason: expect.stringContaining('closed') });
});

test('a page is read once, however many ask for it', async () => {
  const engine = createOcrEngine();
  const [{ png }] = await pageFiles('hello there');
  const [first, second] = await Promise.all([engine.scan(png), engine.scan(Uint8Array.from(png))]);
  await engine.close();
  expect(first.rows.flat().map(({ text }) => text)).toEqual(['hello', 'there']);
  expect(second).toBe(first);
});
