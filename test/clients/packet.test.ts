import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packetClient } from '../../src/clients/packet.js';
import { folder, never, request } from './setup.js';

const SUBMISSION = { tag: 't1', requestIds: ['a', 'b'], at: 0 };
const REQUESTS = SUBMISSION.requestIds.map((id) => request({ id }));

async function writtenPacket() {
  const directory = join(folder(), 'new', 'packet');
  const client = packetClient({ packet: directory });
  const submit = () => client.submit(SUBMISSION, REQUESTS, never());
  await submit();
  return {
    client,
    submit,
    at: (...names: string[]) => join(directory, ...names),
    collect: () => client.collect('t1', SUBMISSION.requestIds, never()),
  };
}

test('each request gets a folder with its words and pages, and nothing else', async () => {
  const { at } = await writtenPacket();
  expect(readdirSync(at()).sort()).toEqual(['a', 'b']);
  expect(readdirSync(at('a')).sort()).toEqual(['page-1.png', 'page-2.png', 'prompt.txt']);
  expect(readFileSync(at('a', 'prompt.txt'), 'utf8')).toBe('Read these.\n\nValues: é\n\nWhich port?');
  expect([...readFileSync(at('a', 'page-1.png'))]).toEqual([1, 2, 3]);
});

test('answers are taken in as they come, and writing the packet again keeps them', async () => {
  const { at, collect, submit } = await writtenPacket();
  writeFileSync(at('a', 'answer.txt'), '6021');
  writeFileSync(at('b', 'answer.txt'), '\uFEFF \r\n');
  await submit();
  const replies = new Map([['a', { status: 'answered', text: '6021' }]]);
  expect(await collect()).toEqual({ status: 'collected', replies, closed: false });

  writeFileSync(at('b', 'answer.txt'), '7');
  expect(await collect()).toMatchObject({ closed: true });
});

test.each([
  ['answer.txt', Buffer.from('\uFEFFcafé\r\n6021\r\n')],
  ['answer.txt', Buffer.from('\uFEFFcafé\r\n6021', 'utf16le')],
  ['answer.txt', Buffer.from('\uFEFFcafé\n6021', 'utf16le').swap16()],
  ['answer.txt', Buffer.from('café\n6021', 'latin1')],
  ['Answer.TXT', Buffer.from('cafe\u0301\n6021')],
  ['answer.txt.txt', Buffer.from('café\n6021')],
])('an answer reads the same however it was saved: %s %#', async (name, bytes) => {
  const { at, collect } = await writtenPacket();
  writeFileSync(at('a', name), bytes);
  expect((await collect()).replies.get('a')).toEqual({ status: 'answered', text: 'café\n6021' });
});

test.each([
  ['answer.txt', Buffer.concat([Buffer.from('504b030414000000', 'hex'), Buffer.alloc(500, 'd8a3b1c7', 'hex')])],
  ['answer.txt', Buffer.from('{\\rtf1\\ansi 6021}')],
  ['answer.rtf', Buffer.from('{\\rtf1\\ansi 6021}')],
])('an unreadable %s is named, and costs no other answer (%#)', async (name, bytes) => {
  const { at, collect } = await writtenPacket();
  writeFileSync(at('a', name), bytes);
  writeFileSync(at('b', 'answer.txt'), '7');
  const { replies } = await collect();
  expect(replies.get('a')).toMatchObject({ kind: 'fatal', reason: expect.stringContaining(at('a', name)) });
  expect(replies.get('b')).toEqual({ status: 'answered', text: '7' });
});

test('a deleted folder is a passing failure, and a packet that lacks one is not found', async () => {
  const { at, client, collect } = await writtenPacket();
  expect(await client.find(SUBMISSION, never())).toEqual({ status: 'submitted', ticket: 't1' });
  rmSync(at('b'), { recursive: true });
  expect([...(await collect()).replies]).toMatchObject([['b', { kind: 'transient' }]]);
  expect(await client.find(SUBMISSION, never())).toBeNull();
});

test('a packet that cannot be written stops the run', async () => {
  const directory = join(folder(), 'file');
  writeFileSync(directory, '');
  const result = await packetClient({ packet: directory }).submit(SUBMISSION, REQUESTS, never());
  expect(result).toMatchObject({ kind: 'fatal', reason: expect.stringContaining('--packet') });
});
