import { describe, expect, test } from 'vitest';
import { claudeSays, read, sampleRecords, sampleText } from '../samples.js';

const sample = (name, scope = 'all') => read(sampleText(`agents/${name}`), scope);
const records = (name) => sampleRecords(`agents/${name}`);
const text = (words) => ({ type: 'text', text: words });
const failures = (log) => log.turns.filter(({ isError }) => isError).map((turn) => turn.text);
const bothScopes = (log) => [read(log).texts, read(log, 'live').texts];

const QUESTION = 'Which port does the kiln service use?';
const ANSWER = 'It listens on port 8123.';

test.each([
  ['ai-sdk-messages.json', 'ai-sdk', 'bash', false],
  ['amp-thread.json', 'amp', 'Bash', false],
  ['copilot-cli.jsonl', 'copilot-cli', 'bash', false],
  ['droid.jsonl', 'droid', 'Bash', false],
  ['goose-session.jsonl', 'goose', 'shell', false],
  ['grok-cli.jsonl', 'grok-cli', 'shell', true],
  ['iflow.jsonl', 'claude-code', 'Bash', false],
  ['inspect-sample.json', 'inspect', 'bash', false],
  ['qwen-code.jsonl', 'qwen-code', 'run_shell_command', true],
])('%s gives the conversation once, as %s', (name, format, tool, thinks) => {
  const conversation = [
    `[user] ${QUESTION}`,
    ...(thinks ? ['[thinking] The ini file will say.'] : []),
    `[tool call: ${tool}] command: grep -n port kiln.ini`,
    '[tool result] 3:port = 8123',
    `[assistant] ${ANSWER}`,
  ].join('\n');
  const counts = { user: 1, assistant: 2, toolCall: 1, toolResult: 1 };
  for (const log of [sample(name), sample(name, 'live')]) {
    expect(log).toMatchObject({ format, text: conversation, counts, warnings: [] });
    expect(log.turns.flatMap(({ callId }) => callId ?? [])).toEqual(['call-1', 'call-1']);
  }
});

test('Cursor has calls and no results', () => {
  expect(read([...records('cursor.jsonl'), { type: 'turn_ended', status: 'success' }])).toMatchObject({
    format: 'cursor',
    texts: [QUESTION, 'command: grep -n port kiln.ini', ANSWER],
    warnings: [],
  });
});

test("Oh My Pi's mentioned files are read", () => {
  expect(sample('omp-file-mention.jsonl').texts[1]).toBe('kiln.ini\nport = 8123\nadmin_port = 8471');
});

describe('Claude Code', () => {
  test('a resumed session that writes its compaction again keeps its live context', () => {
    expect(sample('claude-resume-replay.jsonl', 'live').texts).toEqual([
      'Summary: the kiln port is 8123.',
      'Which host serves it?',
      'The host is oven-7.',
      'Restart it.',
      'Restarted.',
    ]);
  });

  test.each(['all', 'live'])('a queued prompt is a user turn after the result, in scope %s', (scope) => {
    const { text: printed } = sample('claude-queued-prompt.jsonl', scope);
    expect(printed).toContain('[tool result] 3:port = 8123\n[user] Also move it to port 9417.\n[assistant]');
    expect(printed.match(/9417/g)).toHaveLength(1);
  });

  test("a call that iFlow writes again with the reply's next call appears once", () => {
    const [a, b] = ['a', 'b'].map((id) => ({ type: 'tool_use', id, name: 'run', input: id }));
    expect(read([claudeSays('assistant', [a], {}, 'm'), claudeSays('assistant', [a, b], {}, 'm')]).texts).toEqual([
      'a',
      'b',
    ]);
  });
});

describe('a Codex rollback', () => {
  const says = (role, words) => ({ type: 'response_item', payload: { type: 'message', role, content: [text(words)] } });
  const rollBack = (turns) => ({ type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: turns } });

  test('leaves the history whole', () => {
    expect(sample('codex-rolled-back.jsonl').text).toContain('9001');
    expect(sample('codex-rolled-back.jsonl', 'live').texts).toEqual([
      QUESTION,
      ANSWER,
      'Move it to 9417.',
      'Moved to 9417.',
    ]);
  });

  test.each([
    [0, 5],
    [1, 3],
    [2, 1],
    [9, 1],
  ])('of %i turns leaves %i messages, since what Codex injects is no turn', (turns, left) => {
    const log = [
      says('user', '<environment_context>/srv</environment_context>'),
      says('user', 'one'),
      says('assistant', 'done'),
      says('user', 'two'),
      says('user', '<turn_aborted>Stopped.</turn_aborted>'),
    ];
    expect(read([...log, rollBack(turns)], 'live').texts).toHaveLength(left);
  });
});

describe('OpenCode', () => {
  test('a revert hides its message and later ones from the live context', () => {
    expect(sample('opencode-reverted.json').text).toContain('9001');
    expect(sample('opencode-reverted.json', 'live').texts).toEqual([QUESTION, ANSWER]);
  });

  test('a revert of a part keeps the parts before it, less those marked as ignored', () => {
    const parts = [text('kept'), { ...text('ignored'), ignored: true }, { ...text('undone'), id: 'p' }];
    const log = [{ info: { revert: { messageID: 'm', partID: 'p' } }, messages: [{ info: { id: 'm' }, parts }] }];
    expect(bothScopes(log)).toEqual([['kept', 'ignored', 'undone'], ['kept']]);
  });
});

describe('Amp', () => {
  const thread = (...messages) => [
    { id: 'T-1', messages: messages.map((each, messageId) => ({ ...each, messageId })) },
  ];
  const ran = (run) => ({ role: 'user', content: [{ type: 'tool_result', toolUseID: 't', run }] });

  test('results come out of their wrappers, and failures are marked', () => {
    const log = read(
      thread(
        ran({ status: 'done', result: { absolutePath: '/a', content: '1: port' } }),
        ran({ status: 'done', result: { absolutePath: '/a.png', content: 'QUJD', isImage: true } }),
        ran({ status: 'done', result: { diff: '+port' } }),
        ran({ status: 'done', result: { output: 'no file', exitCode: 2 } }),
        ran({ status: 'error', error: { message: 'timed out' } }),
      ),
    );
    expect(log.texts).toEqual(['1: port', '[image]', 'diff: +port', 'no file', 'timed out']);
    expect(failures(log)).toEqual(['no file', 'timed out']);
  });

  test("mentioned files and the user's commands are read, and a summary replaces what came before", () => {
    const command = {
      type: 'manual_bash_invocation',
      args: { cmd: 'pwd' },
      toolRun: { status: 'done', result: '/srv' },
    };
    const log = thread(
      { role: 'user', content: [text('old')], fileMentions: { files: [{ uri: 'a.ini', content: 'port' }] } },
      { role: 'info', content: [{ type: 'summary', summary: { type: 'message', summary: 'summary' } }] },
      { role: 'info', content: [command] },
    );
    expect(bothScopes(log)).toEqual([
      ['old', 'a.ini\nport', '$ pwd\n/srv'],
      ['summary', '$ pwd\n/srv'],
    ]);
  });
});

describe('Cline', () => {
  test('a result in a text block is paired with its call', () => {
    const { format, turns, warnings } = sample('cline-history.json');
    expect([format, warnings]).toEqual(['cline', []]);
    expect(turns.filter(({ callId }) => callId === 'call-1').map((turn) => [turn.role, turn.text])).toEqual([
      ['toolCall', 'command: grep -n port kiln.ini'],
      ['toolResult', '3:port = 8123'],
    ]);
  });

  test('the output can follow its header in a block of its own', () => {
    const content = ["[search_files for 'a]' in '*.ts'] Result:", 'found', '[list] Result:', '<environment_details>'];
    expect(read([{ role: 'user', content: content.map(text) }]).text).toBe(
      '[tool result] found\n[tool result] \n[user] <environment_details>',
    );
  });
});

describe('Copilot CLI', () => {
  const event = (type, data = {}) => ({ type, data });

  test("a sub-agent's work is history and not live, and a compaction keeps what was said while it ran", () => {
    const log = [
      event('user.message', { content: 'old', transformedContent: 'It is noon. old' }),
      event('session.compaction_start'),
      event('assistant.message', { content: 'kept' }),
      event('session.compaction_complete', { success: true, summaryContent: 'summary' }),
      event('assistant.message', { content: 'sub-agent', parentToolCallId: 't' }),
      event('session.compaction_complete', { success: false, error: 'It failed.' }),
    ];
    expect(bothScopes(log)).toEqual([
      ['old', 'kept', 'sub-agent'],
      ['summary', 'kept'],
    ]);
    expect(read(log).warnings).toEqual([]);
  });

  test('reasoning appears once, and a failed call has its error for a result', () => {
    const log = read([
      event('assistant.reasoning', { content: 'hmm' }),
      event('assistant.message', { content: '', reasoningText: 'hmm' }),
      event('tool.execution_start', { toolCallId: 't', toolName: 'run', arguments: 'ls' }),
      event('tool.execution_complete', { toolCallId: 't', success: false, error: { message: 'denied' } }),
    ]);
    expect([log.texts, failures(log)]).toEqual([['hmm', 'ls', 'denied'], ['denied']]);
  });
});

test("Droid's summary replaces the messages up to its anchor", () => {
  const compaction = { type: 'compaction_state', summaryText: 'summary', anchorMessage: { id: '3' } };
  const log = [...records('droid.jsonl'), { type: 'todo_state', todos: 'find the port' }, compaction];
  expect(read(log, 'live')).toMatchObject({ texts: ['summary', ANSWER], warnings: [] });
  expect(read(log).text).toBe(sample('droid.jsonl').text);
});

describe('Goose', () => {
  const [header, ...conversation] = records('goose-session.jsonl');

  test('an export reads the same as a session file', () => {
    expect(read([{ ...header, conversation }])).toEqual(sample('goose-session.jsonl'));
  });

  test("only the model's copy of an output is read", () => {
    const content = ['assistant', 'user'].map((role) => ({ ...text(role), annotations: { audience: [role] } }));
    const response = (toolResult) => ({ role: 'user', content: [{ type: 'toolResponse', id: 't', toolResult }] });
    const log = read([header, response({ value: { content } }), response({ status: 'error', error: 'denied' })]);
    expect([log.texts, failures(log)]).toEqual([['assistant', 'denied'], ['denied']]);
  });

  test('a compaction hides old messages from the model, and its summary from the history', () => {
    const says = (words, metadata) => ({ role: 'user', content: [text(words)], metadata });
    const log = [header, says('old', { agentVisible: false }), says('summary', { userVisible: false }), says('new')];
    expect(bothScopes(log)).toEqual([
      ['old', 'new'],
      ['summary', 'new'],
    ]);
  });
});

test("Qwen Code's live context follows a compaction and a rewind", () => {
  const content = (words) => ({ role: 'user', parts: [{ text: words }] });
  const says = (uuid, parentUuid) => ({ type: 'user', uuid, parentUuid, message: content(uuid) });
  const systemPayload = { compressedHistory: [content('summary')] };
  const log = [
    says('old', null),
    { type: 'system', subtype: 'chat_compression', uuid: 'c', parentUuid: 'old', systemPayload },
    says('undone', 'c'),
    { type: 'system', subtype: 'rewind', uuid: 'r', parentUuid: 'c' },
    says('new', 'r'),
  ];
  expect(bothScopes(log)).toEqual([
    ['old', 'undone', 'new'],
    ['summary', 'new'],
  ]);
});

describe('AI SDK', () => {
  const result = (fields) => ({ type: 'tool-result', toolCallId: 't', ...fields });

  test('each kind of output is read, and that of version 4', () => {
    const content = [
      result({ output: { type: 'json', value: { port: 1 } } }),
      result({
        output: { type: 'content', value: [text('shot'), { type: 'media', data: 'QUJD', mediaType: 'image/png' }] },
      }),
      result({ output: { type: 'error-text', value: 'failed' } }),
      result({ output: { type: 'execution-denied', reason: 'denied' } }),
      result({ result: 'old' }),
    ];
    const log = read([{ role: 'tool', content }]);
    expect(log.texts).toEqual(['port: 1', 'shot\n[image]', 'failed', 'denied', 'old']);
    expect(failures(log)).toEqual(['failed', 'denied']);
  });

  test.each([
    { type: 'tool-run', toolCallId: 't', input: 'ls', output: 'a.ts' },
    { type: 'tool-invocation', toolInvocation: { toolCallId: 't', toolName: 'run', args: 'ls', result: 'a.ts' } },
  ])("a UI message's $type part is a call and its result", (part) => {
    expect(read([{ role: 'assistant', parts: [{ type: 'step-start' }, part, text('done')] }])).toMatchObject({
      text: '[tool call: run] ls\n[tool result] a.ts\n[assistant] done',
      warnings: [],
    });
  });
});

test("an Inspect log gives every sample, with its attachments, reasoning and tools' errors", () => {
  const reasoning = [
    { type: 'reasoning', reasoning: 'hmm' },
    { type: 'reasoning', reasoning: 'QUJD', redacted: true },
  ];
  const samples = [
    { epoch: 1, messages: [{ role: 'user', content: 'attachment://a' }], attachments: { a: 'first' } },
    {
      epoch: 1,
      messages: [
        { role: 'assistant', content: reasoning },
        { role: 'tool', content: '', error: { type: 'timeout', message: 'timed out' } },
      ],
    },
  ];
  const log = read([{ eval: { task: 'ports' }, samples }]);
  expect([log.texts, failures(log), log.warnings]).toEqual([['first', 'hmm', 'timed out'], ['timed out'], []]);
});
