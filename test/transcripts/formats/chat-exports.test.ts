import { describe, expect, test } from 'vitest';
import { inspect } from '../../../src/library/inspect.js';
import { fixturePath } from '../files/folder.js';
import { read, sampleRecords, sampleText } from '../samples.js';

test.each(['chatgpt-export.json', 'claude-export.json'])('inspect counts the messages in %s', async (name) => {
  expect(await inspect(fixturePath(name), {})).toMatchObject({ turns: { user: 2, assistant: 2 }, warnings: [] });
});

describe('a ChatGPT export', () => {
  const conversation = (...messages) => ({
    current_node: `n${messages.length - 1}`,
    mapping: Object.fromEntries(
      messages.map(([role, content, fields], index) => [
        `n${index}`,
        { parent: `n${index - 1}`, message: { author: { role }, content, ...fields } },
      ]),
    ),
  });
  const text = (...parts) => ({ content_type: 'text', parts });

  test('gives uploads, thoughts and calls', () => {
    const log = read(sampleText('agents/chatgpt-export.json'));
    expect(log).toMatchObject({ format: 'chatgpt', counts: { user: 1, assistant: 2, toolCall: 1, toolResult: 1 } });
    expect(log.turns.map(({ role, text, callId }) => [role, text, callId])).toEqual([
      ['user', '[file: kiln.ini]\nWhich port does the kiln service use?', undefined],
      ['thinking', 'Reading\nThe file will say.', undefined],
      ['toolCall', '!grep -n port kiln.ini', 'call-1'],
      ['toolResult', '3:port = 8123', 'call-1'],
      ['assistant', 'It listens on port 8123.', undefined],
    ]);
  });

  test('follows current_node to an older branch, and without it takes the newest', () => {
    const [sample] = sampleRecords('agents/chatgpt-export.json');
    const { texts } = read([sample]);
    sample.mapping.x = {
      parent: 'a',
      message: { author: { role: 'assistant' }, create_time: 2, content: text('80.') },
    };
    expect(read([sample]).texts).toEqual(texts);
    expect(read([{ ...sample, current_node: 'x' }]).texts).toEqual([texts[0], '80.']);
    expect(read([{ ...sample, current_node: null }]).texts).toEqual(texts);
  });

  test('reads pictures, speech and search results, and leaves out instructions and citation marks', () => {
    const picture = { content_type: 'image_asset_pointer', asset_pointer: 'file-service://1' };
    const entries = [{ title: 'Kilns', url: 'https://example.com', snippet: 'Port 8123' }];
    const log = read([
      conversation(
        ['system', text('Be brief.')],
        ['user', { content_type: 'user_editable_context', user_instructions: 'Be kind.' }],
        ['user', text(picture, { content_type: 'audio_transcription', text: 'Which port?' })],
        ['assistant', text('{"query": "kiln port"}'), { recipient: 'web.run' }],
        ['tool', text(''), { metadata: { search_result_groups: [{ entries }] } }],
        ['assistant', { content_type: 'reasoning_recap', content: 'Thought for 2 seconds' }],
        ['assistant', text('8123.\uE200cite\uE202turn0search0\uE201')],
      ),
    ]);
    const result = 'title: Kilns\nurl: https://example.com\nsnippet: Port 8123';
    expect(log).toMatchObject({ texts: ['[image]\nWhich port?', 'query: kiln port', result, '8123.'], warnings: [] });
  });

  test('names content of an unknown kind', () => {
    const log = read([conversation(['user', text('Hi')], ['assistant', { content_type: 'novel', body: 'lost' }])]);
    expect(log.warnings).toEqual(['Skipped the text in 1 part of unknown kind (novel).']);
  });

  test('gives every conversation, and the last as the live one', () => {
    const all = JSON.stringify(['one', 'two'].map((word) => conversation(['user', text(word)])));
    expect([read(all).texts, read(all, 'live').texts]).toEqual([['one', 'two'], ['two']]);
  });
});

describe('a claude.ai export', () => {
  test('gives uploads, thoughts and calls', () => {
    const log = read(sampleText('agents/claude-ai-export.json'));
    expect(log).toMatchObject({ format: 'claude-ai', counts: { user: 1, assistant: 1, toolCall: 1, toolResult: 1 } });
    expect(log.turns.map(({ role, text, callId }) => [role, text, callId])).toEqual([
      ['user', '[file: notes.txt]\nSee kiln.ini.', undefined],
      ['user', 'Which port does the kiln service use?', undefined],
      ['thinking', 'The file will say.', undefined],
      ['toolCall', 'command: grep -n port kiln.ini', 'call-1'],
      ['toolResult', '3:port = 8123', 'call-1'],
      ['assistant', 'It listens on port 8123.', undefined],
    ]);
  });

  test('leaves out a prompt that was edited, unless it names that branch', () => {
    const [sample] = sampleRecords('agents/claude-ai-export.json');
    const { texts } = read([sample]);
    sample.chat_messages.unshift({
      ...sample.chat_messages[0],
      uuid: 'x',
      text: 'Which prot?',
      content: [],
      attachments: [],
      files: [],
    });
    expect(read([sample]).texts).toEqual(texts);
    expect(read([{ ...sample, current_leaf_message_uuid: 'x' }]).texts).toEqual(['Which prot?']);
  });

  test('reads older conversations, which have no links or blocks, in order and among empty ones', () => {
    const says = (sender, text) => ({ uuid: text, sender, text, content: [] });
    const chats = [[says('human', 'a'), says('assistant', 'b')], [says('human', 'c'), says('assistant', 'd')], []];
    const all = JSON.stringify(chats.map((messages) => ({ chat_messages: messages })));
    expect(read(all)).toMatchObject({ texts: ['a', 'b', 'c', 'd'], counts: { user: 2, assistant: 2 }, warnings: [] });
    expect(read(all, 'live').texts).toEqual(['c', 'd']);
  });
});
