import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { loadLogs } from '../../src/config/logs.js';
import { transcriptText } from '../../src/core/transcript.js';
import { inspect } from '../../src/library/inspect.js';
import { plant } from '../../src/tasks/planted/plant.js';
import { printValue } from '../../src/transcripts/arguments.js';
import { requestTranscript } from '../../src/transcripts/request.js';
import { sampleWindow } from '../../src/transcripts/window.js';
import { folderOf } from '../support/folder.js';
import { AGENT_SAMPLES, jsonl, read, SAMPLES, samplePath, sampleText } from './samples.js';

const calling = (input) => [
  { role: 'user', content: 'Go.' },
  { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'Edit', input }] },
];
const callIn = ({ turns }) => turns.find(({ role }) => role === 'toolCall');
const generated = (length) => {
  const random = seededRandom('arguments', length);
  return Array.from({ length }, () => random.pick([...'abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNP23456789'])).join('');
};

test.each([...Object.keys(SAMPLES), ...AGENT_SAMPLES])('each call of %s prints as its text', (name) => {
  for (const { role, text, input } of read(sampleText(name)).turns) {
    expect(role === 'toolCall' ? printValue(input) : input).toBe(role === 'toolCall' ? text : undefined);
  }
});

test('arguments keep their structure, and are cleaned like the text', () => {
  const { input } = callIn(read(calling({ path: 'a.ts', edits: [{ old: 'a\r\n\tb', all: true }], lines: [1, 2] })));
  expect(input).toEqual({ path: 'a.ts', edits: [{ old: 'a\n\tb', all: true }], lines: [1, 2] });
});

test('a credential is masked in the arguments, even one that only its name gives away', () => {
  const { input } = callIn(
    read(calling({ env: { password: generated(12) }, command: `X_TOKEN=${generated(20)} make` })),
  );
  expect(input).toEqual({ env: { password: '[masked]' }, command: 'X_TOKEN=[masked] make' });
});

test('arguments that cannot be masked one by one are dropped', () => {
  const secret = generated(14);
  const call = callIn(read(calling({ command: ['curl', '-H', 'x'], password: [secret], pin: { password: 48151623 } })));
  expect(call.text).not.toContain('48151623');
  expect(call).not.toHaveProperty('input');
});

test('a run sends the same stand-in in the arguments as in the text', async () => {
  const id = generated(32);
  const folder = folderOf({ 'log.jsonl': jsonl(calling({ path: 'a.ts', old: `first\nload(${id})` })) });
  const [log] = await loadLogs({ transcript: join(folder, 'log.jsonl') });
  const { text, input } = callIn(log.read());
  expect(JSON.stringify(log.read())).not.toContain(id);
  expect(input.old).toMatch(/^first\nload\(\w{32}\)$/);
  expect(printValue(input)).toBe(text);
});

test('a call that is cut, or has a passage planted in it, has no arguments', () => {
  const log = read(calling({ path: 'a.ts', content: 'one line of code\n'.repeat(500) }));
  expect(callIn(log).input).toBeDefined();
  expect(callIn(sampleWindow([log], 1000, seededRandom(1)))).not.toHaveProperty('input');
  expect(callIn(plant(log, ['planted'], seededRandom(1)))).not.toHaveProperty('input');
});

test('a request of either API gives the same turns, with nothing masked and no thinking', () => {
  const input = { command: `X_TOKEN=${generated(20)} make` };
  const messages = requestTranscript('messages', [
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'Hm.' },
        { type: 'tool_use', id: 'a', name: 'sh', input },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'made' }] },
  ]);
  const items = requestTranscript('responses', [
    { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Hm.' }] },
    { type: 'function_call', call_id: 'a', name: 'sh', arguments: JSON.stringify(input) },
    { type: 'function_call_output', call_id: 'a', output: 'made' },
  ]);
  for (const transcript of [messages, items]) {
    expect(transcriptText(transcript)).toBe(`[tool call: sh] command: ${input.command}\n[tool result] made`);
    expect(transcript.turns[0].input).toEqual(input);
  }
});

test("a request's text pairs parallel calls with their results, and says which failed", () => {
  const call = (id) => ({ type: 'tool_use', id, name: 'rm', input: { path: id } });
  const results = [
    { type: 'tool_result', tool_use_id: 'b', content: 'no b', is_error: true },
    { type: 'tool_result', tool_use_id: 'a', content: 'a is gone' },
  ];
  const transcript = requestTranscript('messages', [
    { role: 'assistant', content: [call('a'), call('b')] },
    { role: 'user', content: results },
  ]);
  expect(transcript.turns.map(({ text }) => text)).toEqual(['path: b', 'path: a', '[error] no b', 'a is gone']);
});

test("a request's text keeps every digit of an argument, and all of an output", () => {
  const output = '{"output":"Sent.","metadata":{"cursor":"c7"}}';
  const input = '{"id":12345678901234567891,"note":"\\" 12345678901234567892"}';
  const { turns } = requestTranscript('responses', [
    { type: 'function_call', call_id: 'a', name: 'post', arguments: input },
    { type: 'function_call_output', call_id: 'a', output },
    { type: 'function_call_output', call_id: 'b', output: [{ type: 'input_text', text: output }] },
  ]);
  expect(turns.map(({ text }) => text)).toEqual([
    'id: 12345678901234567891\nnote: " 12345678901234567892',
    output,
    output,
  ]);
});

test('inspect leaves out the thinking that a log holds, as a run does', async () => {
  expect(read(sampleText('claude-code.jsonl')).text).toContain('[thinking]');
  expect((await inspect(samplePath('claude-code.jsonl'), {})).text).not.toContain('[thinking]');
});
