import { describe, expect, test } from 'vitest';
import { claudeSays, PI_HEADER, piSays, read, SAMPLES, sampleRecords, sampleText } from '../samples.js';

const CONVERSATION = `[user] Which port does the café service use?
[thinking] The settings file will say.
[assistant] I will look.
[tool call: bash] command: grep -n port settings.ini
[tool result] 3:port = 8123
9:admin_port = 8471
[assistant] It listens on port 8123.`;

const use = (id, input = {}) => ({ type: 'tool_use', id, name: 'run', input });
const result = (id, content) => ({ type: 'tool_result', tool_use_id: id, content });
const link = (id, parentId) => ({ id, parentId });
const pairs = ({ turns }) =>
  turns
    .filter(({ role }) => role === 'toolResult')
    .map(({ callId, text }) => [turns.find((turn) => turn.role === 'toolCall' && turn.callId === callId)?.text, text]);

test.each(Object.entries(SAMPLES))('%s gives the conversation once, as %s', (name, format) => {
  const log = read(sampleText(name));
  expect(log).toMatchObject({ format, text: CONVERSATION, warnings: [], masked: 0 });
  expect(log.counts).toEqual({ user: 1, assistant: 2, toolCall: 1, toolResult: 1 });
  expect(log.turns.flatMap(({ callId }) => callId ?? [])).toEqual(['call-1', 'call-1']);
  expect(read(sampleText(name), 'live').text).toBe(CONVERSATION);
});

test('turns of one message share a number, which rises', () => {
  expect(read(sampleText('claude-code.jsonl')).turns.map(({ message }) => message)).toEqual([0, 1, 1, 1, 2, 3]);
});

test('plain text is one turn, exactly as it is', () => {
  expect(read('  # Notes\n\n\tport 8123\n').turns).toEqual([
    { role: 'plain', text: '  # Notes\n\n\tport 8123\n', message: 0 },
  ]);
});

describe('pi', () => {
  test('an abandoned branch gives way to its summary', () => {
    const log = read([
      PI_HEADER,
      piSays('user', 'root', link('a', null)),
      piSays('assistant', 'abandoned', link('b', 'a')),
      { type: 'branch_summary', summary: 'tried something', ...link('c', 'a') },
      piSays('assistant', 'kept', link('d', 'c')),
    ]);
    expect(log.texts).toEqual(['root', 'tried something', 'kept']);
    expect(log.counts).toMatchObject({ user: 1, assistant: 1 });
  });

  test.each([
    ['a missing parent', 'lost'],
    ['a link to itself', 'b'],
  ])('%s does not lose the earlier history', (_, parent) => {
    const log = [PI_HEADER, piSays('user', 'one', link('a', null)), piSays('assistant', 'two', link('b', parent))];
    expect(read(log).texts).toEqual(['one', 'two']);
  });

  test('an empty reply is counted and not shown, and a command that the user ran is shown and not counted', () => {
    const command = { type: 'message', message: { role: 'bashExecution', command: 'pwd', output: '/work' } };
    expect(read([PI_HEADER, piSays('assistant', []), command])).toMatchObject({
      texts: ['$ pwd\n/work'],
      counts: { user: 0, assistant: 1 },
    });
  });

  test('the event stream gives each message once', () => {
    const message = { role: 'assistant', content: 'done' };
    const events = ['message_start', 'message_update', 'message_end', 'turn_end'].map((type) => ({ type, message }));
    expect(read([PI_HEADER, ...events])).toMatchObject({ texts: ['done'], warnings: [] });
  });
});

describe('Claude Code', () => {
  test('results of parallel calls are kept although they lie off the chain of parents', () => {
    const log = read([
      claudeSays('assistant', [use('x', { n: 1 })], { uuid: 'a' }, 'm'),
      claudeSays('assistant', [use('y', { n: 2 })], { uuid: 'b', parentUuid: 'a' }, 'm'),
      claudeSays('user', [result('y', 'two')], { uuid: 'c', parentUuid: 'b' }),
      claudeSays('user', [result('x', 'one')], { uuid: 'd', parentUuid: 'a' }),
    ]);
    expect(pairs(log)).toEqual([
      ['n: 2', 'two'],
      ['n: 1', 'one'],
    ]);
    expect(log.counts).toEqual({ user: 0, assistant: 1, toolCall: 2, toolResult: 2 });
  });

  test("a sub-agent's work is history, its brief and report appear once, and its own file is not emptied", () => {
    const side = [
      claudeSays('user', 'find the port', { isSidechain: true }),
      claudeSays('assistant', 'searching', { isSidechain: true }),
      claudeSays('assistant', 'it is 8123', { isSidechain: true }),
    ];
    const log = [
      claudeSays('assistant', [use('t', { prompt: 'find the port' })]),
      ...side,
      claudeSays('user', [result('t', [{ type: 'text', text: 'it is 8123' }])]),
    ];
    expect(read(log).texts).toEqual(['prompt: find the port', 'searching', 'it is 8123']);
    expect(read(log, 'live').texts).toEqual(['prompt: find the port', 'it is 8123']);
    expect(read(side, 'live').texts).toEqual(['find the port', 'searching', 'it is 8123']);
  });

  test('records that were written again appear once', () => {
    const records = sampleRecords('claude-code.jsonl');
    expect(read([...records, ...records]).text).toBe(CONVERSATION);
  });
});

describe('chat messages', () => {
  const asks = (...calls) => ({
    role: 'assistant',
    tool_calls: calls.map(([id, text]) => ({ id, function: { name: 'run', arguments: text } })),
  });

  test('reused and missing ids still pair each result with its own call', () => {
    const history = [
      asks(['x', 'unanswered']),
      asks(['x', 'a']),
      { role: 'tool', tool_call_ids: ['x'], content: 'A' },
      asks([null, 'b'], [null, 'c']),
      { role: 'tool', content: 'B' },
      { role: 'tool', content: 'C' },
      { role: 'tool', tool_call_id: 'stray', content: 'D' },
    ];
    expect(pairs(read([{ history }]))).toEqual([
      ['a', 'A'],
      ['b', 'B'],
      ['c', 'C'],
      [undefined, 'D'],
    ]);
  });

  test('requests that each repeat the last give the conversation once', () => {
    const [request] = sampleRecords('anthropic.json');
    const growing = [1, 3, 4].map((length) => ({ ...request, messages: request.messages.slice(0, length) }));
    expect(read(growing).text).toBe(CONVERSATION);
  });

  test('arguments are printed decoded, however they nest', () => {
    const input = { code: 'if (a) {\n\t"b"\n}', argv: ['ls', '-l'], edits: [{ line: 3, all: false }] };
    expect(read([asks(['x', JSON.stringify(input)])]).texts).toEqual([
      'code:\nif (a) {\n\t"b"\n}\nargv: [ls, -l]\nedits:\n  -\n    line: 3\n    all: false',
    ]);
  });

  test('images become a placeholder, and a result that is data keeps its fields', () => {
    const image = { type: 'image', source: { type: 'base64', data: 'QUJD' } };
    const content = [image, result('x', [image, { type: 'text', text: 'shot' }]), result('y', { text: 'hi', id: 7 })];
    expect(read([{ role: 'user', content }]).texts).toEqual(['[image]', '[image]\nshot', 'text: hi\nid: 7']);
  });

  test('colour codes and carriage returns go', () => {
    expect(read([{ role: 'user', content: '\x1b[32m8123\x1b[0m\r\nok' }]).texts).toEqual(['8123\nok']);
  });
});

test.each([
  ['anthropic.json', '"tool_use_id"', '"is_error": true, "tool_use_id"'],
  ['pi-small.jsonl', '"isError":false', '"isError":true'],
  ['codex.jsonl', 'exit_code\\": 0', 'exit_code\\": 2'],
  ['gemini.jsonl', '"response":{"output"', '"response":{"error"'],
  ['opencode.json', '"completed"', '"error"'],
  ['atif.json', '[metadata] {}', '[metadata] {}\\n\\n[error] tool reported failure'],
])('%s marks a failed call and keeps its output', (name, success, failure) => {
  const isError = (log) => log.turns.find(({ role }) => role === 'toolResult').isError;
  const failed = read(sampleText(name).replace(success, failure));
  expect([isError(read(sampleText(name))), isError(failed), failed.text]).toEqual([false, true, CONVERSATION]);
});

test.each([
  ['apply_patch verification failed: Failed to find expected lines in a.ts', true],
  ['patch rejected by user', true],
  ['Success. Updated the following files:\nM a.ts', false],
])('a patch of Codex that ends in "%s" has failed: %s', (output, isError) => {
  const call = { type: 'custom_tool_call', name: 'apply_patch', call_id: 'a', input: '*** Begin Patch' };
  expect(read([call, { type: 'custom_tool_call_output', call_id: 'a', output }]).turns[1].isError).toBe(isError);
});

test("ATIF keeps a tool's own [stdout] line and drops only the converter's copy", () => {
  const output = 'build\n\n[stdout]\nready';
  const [run] = sampleRecords('atif.json');
  run.steps[2].observation.results[0].content = `${output}\n\n[stdout]\n${output}\n[metadata] {}`;
  expect(read([run]).texts[4]).toBe(output);
});

test('Gemini drops the messages that were rewound', () => {
  const undone = [{ id: 'x', type: 'user', content: 'oops' }, { $rewindTo: 'x' }];
  expect(read([...sampleRecords('gemini.jsonl'), ...undone]).text).toBe(CONVERSATION);
});

test("Gemini's patches fill in a result, show no thought as speech, and take messages out of the live context", () => {
  const result = (output) => [{ id: 'c', result: [{ functionResponse: { response: { output } } }] }];
  const log = [
    { sessionId: 's', projectHash: 'p' },
    { id: 'q', type: 'user', content: 'Which port?' },
    { id: 'a', type: 'gemini', content: '', toolCalls: [{ id: 'c', name: 'read_file', args: { file_path: 'a' } }] },
    {
      $patch: { id: 'a', content: [{ text: 'Hmm.', thought: true }, { text: 'Looking.' }], toolCalls: result('8123') },
    },
    { $patch: { updates: [{ id: 'a', toolCalls: result('[cleared]') }], removeIds: ['q'] } },
  ];
  expect(read(log)).toMatchObject({ texts: ['Which port?', 'Looking.', 'file_path: a', '8123'], warnings: [] });
  expect(read(log, 'live').texts[0]).toBe('Looking.');
});

test('a listing of Responses items reads the same newest first, as the API gives it by default', () => {
  const data = [
    { type: 'message', role: 'user', content: 'Which port?' },
    { type: 'function_call', call_id: 'c', name: 'run', arguments: 'ls' },
    { type: 'function_call_output', call_id: 'c', output: '8123' },
  ];
  for (const listed of [data, data.toReversed()]) {
    expect(read([{ object: 'list', data: listed }]).texts).toEqual(['Which port?', 'ls', '8123']);
  }
});

test('Gemini reads the same from one object', () => {
  const [header, question, , , call, answer] = sampleRecords('gemini.jsonl');
  expect(read([{ ...header, messages: [question, call, answer] }]).text).toBe(CONVERSATION);
});
