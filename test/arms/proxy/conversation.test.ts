import fc from 'fast-check';
import { expect, it } from 'vitest';
import { APIS } from '../../../src/arms/proxy/apis.js';
import { flatten, toConversation } from '../../../src/arms/proxy/conversation.js';
import { chatFields } from '../../../src/clients/openai/conversation.js';

const turn = fc.record({
  role: fc.constantFrom('user', 'assistant', 'thinking', 'toolCall', 'toolResult', 'plain'),
  callId: fc.constantFrom('a', 'b', 'c', undefined),
  isBlank: fc.boolean(),
});
const transcripts = fc.array(turn, { maxLength: 12 }).map((turns) => ({
  turns: turns.map(({ isBlank, ...one }, index) => ({
    ...one,
    text: isBlank && index % 2 ? '' : `"line"\n<${index}>`,
    tool: one.role === 'toolCall' ? 'mcp.files/read' : undefined,
  })),
}));
const forAll = (check) => fc.assert(fc.property(transcripts, check), { seed: 1, numRuns: 100 });
const idsOf = (blocks, type) => blocks.filter((block) => block.type === type).map(({ id }) => id);

it('any window becomes a conversation that a provider takes', () => {
  forAll((transcript) => {
    const { messages, tools } = toConversation(transcript);
    const [system, ...rest] = messages;
    expect(system.role).toBe('system');
    expect(rest.map(({ role }) => role)).toEqual(rest.map((_, index) => (index % 2 ? 'assistant' : 'user')));
    expect(rest.at(-1).role).toBe('user');
    for (const [index, { blocks }] of rest.entries()) {
      const calls = idsOf(messages[index].blocks, 'toolCall').sort();
      expect(idsOf(blocks, 'toolResult').sort()).toEqual(calls);
      expect(idsOf(blocks.slice(0, calls.length), 'toolResult').sort()).toEqual(calls);
      for (const { name } of blocks.filter(({ type }) => type === 'toolCall')) {
        expect(tools.find((tool) => tool.name === name).name).toMatch(/^[\w-]+$/);
      }
    }
  });
});

it('every turn is there once, in its order', () => {
  forAll((transcript) => {
    const flat = flatten(toConversation(transcript)).map(({ text }) => text);
    expect(flat.join('\n').match(/"line"\n<\d+>/g) ?? []).toEqual(transcript.turns.flatMap(({ text }) => text || []));
  });
});

it.each(Object.entries(APIS))('a conversation comes back whole over %s', (_name, api) => {
  forAll((transcript) => {
    const conversation = toConversation(transcript);
    const back = api.read(JSON.parse(JSON.stringify(api.write(conversation))));
    const text = (one) =>
      flatten(one)
        .map((part) => part.text)
        .join('\n')
        .replaceAll('[assistant] ', '');
    expect(text(back)).toBe(text(conversation));
    expect(back.messages.map(({ role }) => role)).toEqual(conversation.messages.map(({ role }) => role));
  });
});

it("over Chat Completions, a result's images follow it in a message of the user's", () => {
  const image = { type: 'image', png: new Uint8Array(3), width: 1, height: 1 };
  const messages = [
    { role: 'assistant', blocks: [{ type: 'toolCall', id: 'c', name: 'read', input: {} }] },
    { role: 'user', blocks: [{ type: 'toolResult', id: 'c', content: [image, { type: 'text', text: 'sheet' }] }] },
  ];
  expect(chatFields({ messages, tools: [] }, {}).messages).toMatchObject([
    { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'read', arguments: '{}' } }] },
    { role: 'tool', tool_call_id: 'c', content: 'sheet' },
    { role: 'user', content: [{ type: 'image_url' }] },
  ]);
});
