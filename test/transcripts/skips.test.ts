import { expect, test } from 'vitest';
import { AGENT_SAMPLES, claudeSays, PI_HEADER, piSays, read, SAMPLES, sampleRecords } from './samples.js';

const NAMES = [...Object.keys(SAMPLES), ...AGENT_SAMPLES];
const NOVEL = { type: 'novel', note: 'the port is 9417' };

/** Every list of blocks or parts in a log's dialogue. */
function blockLists(value, key = '') {
  if (typeof value !== 'object' || value === null) return [];
  if (['system', 'developer'].includes(value.role) || key === 'system') return [];
  const isList = Array.isArray(value) && ['content', 'parts'].includes(key);
  return [...(isList ? [value] : []), ...Object.entries(value).flatMap(([name, item]) => blockLists(item, name))];
}

test.each(NAMES)('in %s, an unknown block is read or named, wherever it stands', (name) => {
  const { length } = blockLists(sampleRecords(name));
  const unnoticed = Array.from({ length }, (_, index) => index).filter((index) => {
    const records = sampleRecords(name);
    blockLists(records)[index].push(NOVEL);
    const { text, warnings } = read(records);
    return !text.includes(NOVEL.note) && !warnings.includes('Skipped the text in 1 part of unknown kind (novel).');
  });
  expect([read(sampleRecords(name)).warnings, unnoticed]).toEqual([[], []]);
});

const hello = { role: 'user', content: 'hello' };
const reply = (fields) => [hello, { role: 'assistant', content: 'ok', ...fields }];

test.each([
  ['calls under another name', reply({ toolCalls: [{ args: { cmd: 'ls' } }] }), 'toolCalls'],
  ['arguments under another name', reply({ tool_calls: [{ name: 'run', args: { cmd: 'ls' } }] }), 'args'],
  ["Bedrock's blocks, which have no type", reply({ content: [{ toolUse: { input: { cmd: 'ls' } } }] }), 'toolUse'],
  ['a result under another name', reply({ content: [{ type: 'tool_result', output: '8123' }] }), 'output'],
  [
    'a document of plain text',
    reply({ content: [{ type: 'document', source: { type: 'text', data: 'a' } }] }),
    'document',
  ],
  ['a message with no content', [claudeSays('user', 'hello'), { type: 'user', message: { body: 'a b' } }], 'body'],
  ['an attachment', [claudeSays('user', 'hello'), { type: 'attachment', attachment: NOVEL }], 'novel'],
  ['text without spaces', reply({ aside: '端口是' }), 'aside'],
  ['a Copilot message', [{ type: 'user.message', data: { content: 'hello', aside: 'a b' } }], 'aside'],
  ['an ATIF step', [{ schema_version: 'ATIF-v1', steps: [{ source: 'user', message: 'a', aside: 'a b' }] }], 'aside'],
])('%s is named in a warning', (_, log, name) => {
  expect(read(log).warnings).toEqual([`Skipped the text in 1 part of unknown kind (${name}).`]);
});

test.each([
  ['pi', [PI_HEADER, piSays('user', 'hello'), piSays('novel', 'lost')], 'novel'],
  ['Copilot', [...sampleRecords('agents/copilot-cli.jsonl'), { type: 'session.novel', data: NOVEL }], 'session.novel'],
])('a message of an unknown kind in %s is named in a warning', (_, log, name) => {
  expect(read(log).warnings).toEqual([`Skipped 1 record of unknown type (${name}).`]);
});

test.each([
  ['settings', reply({ stop_reason: 'end_turn', provider: 'local', usage: { service_tier: 'default' } })],
  ['encrypted reasoning', reply({ content: [{ type: 'redacted_thinking', data: 'QUJD' }] })],
  ['a block with no text', reply({ content: [{ type: 'novel', id: 'a', count: 2 }] })],
  ['a reminder', [claudeSays('user', 'a'), { type: 'attachment', attachment: { type: 'task_reminder', text: 'a b' } }]],
  [
    'a Copilot event with no text',
    [
      { type: 'user.message', data: { content: 'a' } },
      { type: 'session.idle', data: {} },
    ],
  ],
])('%s raises no warning', (_, log) => {
  expect(read(log).warnings).toEqual([]);
});

test('a warning counts every part, and names the first five kinds', () => {
  const content = [...'abcdefgg'].map((type) => ({ ...NOVEL, type }));
  expect(read(reply({ content })).warnings).toEqual([
    'Skipped the text in 8 parts of unknown kind (a, b, c, d, e and 2 more).',
  ]);
});
