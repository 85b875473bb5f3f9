import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tail } from '../../../src/arms/compactors/tail.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { findIdentifiers } from '../../../src/identifiers/find.js';
import { chat, contextWith, countTokens, toolUse } from './fixture.js';

const newest = (turns, tokens) => tail(async () => tokens)({ turns }, contextWith());

test('a transcript that fits exactly is kept whole', async () => {
  const turns = [...chat(3), ...toolUse('a')];
  const { transcript, compaction } = await newest(turns, countTokens(transcriptText({ turns })));
  expect(transcript.turns).toEqual(turns);
  expect(compaction.calls).toEqual({ kept: 1, truncated: 0, removed: 0 });
});

test.each([0, -5])('a budget of %i keeps nothing', async (tokens) => {
  expect((await newest(chat(3), tokens)).transcript.turns).toEqual([]);
});

test('calls are counted by how much of each is left', async () => {
  const turns = [...toolUse('a'), ...toolUse('b', { output: 'word '.repeat(300) }), ...toolUse('c')];
  expect((await newest(turns, 100)).compaction.calls).toEqual({ kept: 1, truncated: 1, removed: 1 });
});

test.each([
  ['prose', 'one more word '.repeat(500)],
  ['minified JSON', '{"id":"c40e9b17aa52"},'.repeat(500)],
  ['Chinese', '这是一段没有空格的文字'.repeat(200)],
])('one long turn of %s fills the budget', async (_name, text) => {
  const { transcript, compaction } = await newest([{ role: 'plain', text }], 200);
  expect(text.endsWith(transcript.turns[0].text)).toBe(true);
  expect(compaction.tokensAfter).toBeGreaterThan(185);
  expect(compaction.tokensAfter).toBeLessThanOrEqual(200);
});

test('whatever the budget, it is kept and no value is cut', async () => {
  const values = ['c40e9b17aa52', '$2,075.125', 'C:\\Program Files\\Acme\\run.exe', '/srv/数据/报告.txt', '12.50 USD'];
  const line = fc.array(fc.constantFrom(...values, 'and', '🚀'), { minLength: 1 }).map((words) => words.join('; '));
  const turn = fc.record({ role: fc.constantFrom('user', 'toolResult', 'plain'), text: line });
  await fc.assert(
    fc.asyncProperty(fc.array(turn, { maxLength: 4 }), fc.nat(120), async (turns, tokens) => {
      const { transcript } = await newest(turns, tokens);
      const text = transcriptText(transcript);
      expect(countTokens(text)).toBeLessThanOrEqual(tokens);
      expect(transcript.turns.slice(1)).toEqual(turns.slice(turns.length - transcript.turns.length + 1));
      for (const { value } of findIdentifiers(text)) expect(values).toContain(value);
    }),
    { seed: 1, numRuns: 200 },
  );
});
