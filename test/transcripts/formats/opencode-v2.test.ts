import { expect, test } from 'vitest';
import { read, readUsage, sampleRecords, sampleText } from '../samples.js';

const NAME = 'agents/opencode-2.json';

function followedBy(...messages) {
  const [session] = sampleRecords(NAME);
  return [
    { ...session, messages: [...session.messages, ...messages.map((each) => ({ time: { created: 1 }, ...each }))] },
  ];
}

test('a session of OpenCode 2 gives its dialogue and its bill', () => {
  expect(read(sampleText(NAME)).text.split('\n')).toEqual([
    '[user] Which port does the kiln service use?',
    '[thinking] The file will say.',
    '[tool call: shell] command: grep -n port kiln.ini',
    '[tool result] 3:port = 8123',
    '[assistant] It listens on port 8123.',
  ]);
  expect(readUsage(sampleText(NAME)).requests).toMatchObject([
    { session: 'ses_1', model: 'claude-sonnet-4-6', usage: { cacheWrite: 2000, output: 40 } },
    { usage: { cacheRead: 2000, cacheWrite: 60, output: 10 } },
  ]);
});

test("it has the user's files and commands, and the errors of tools", () => {
  const files = [{ mime: 'text/plain', data: btoa('port = 1') }, { mime: 'image/png' }];
  const state = { status: 'error', input: {}, error: { type: 'unknown', message: 'No such file' } };
  const { turns, warnings } = read(
    followedBy(
      { type: 'user', text: 'See these.', files },
      { type: 'shell', command: 'ls', output: { output: 'kiln.ini' } },
      { type: 'assistant', content: [{ type: 'tool', id: 't2', name: 'read', state }] },
      { type: 'novel' },
    ),
  );
  expect(turns.slice(5).map(({ text }) => text)).toEqual([
    'See these.',
    'port = 1',
    '[image]',
    '$ ls\nkiln.ini',
    '',
    'No such file',
  ]);
  expect([turns.at(-1).isError, warnings]).toEqual([true, ['Skipped 1 record of unknown type (novel).']]);
});

test('its live context starts at the last compaction that was completed', () => {
  const log = followedBy(
    { type: 'compaction', status: 'completed', summary: 'The port is 8123.', recent: 'Nothing since.' },
    { type: 'compaction', status: 'failed' },
    { type: 'user', text: 'Thanks.' },
  );
  expect(read(log, 'live').texts).toEqual(['The port is 8123.', 'Nothing since.', 'Thanks.']);
});
