import { expect, test } from 'vitest';
import { prune } from '../../../src/arms/compactors/prune.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { chat, contextWith, countTokens, session, toolUse } from './fixture.js';

const pruned = (turns) => prune({ turns }, contextWith());

test('calls and results go, and everything else stays word for word', async () => {
  const said = [
    { role: 'thinking', text: 'Perhaps the lockfile.' },
    { role: 'assistant', text: 'Checking.' },
  ];
  const before = session(...said, ...toolUse('a', { output: 'error in line 4\n'.repeat(200) }));
  const { transcript, compaction } = await prune(before, contextWith());
  expect(transcript).toEqual(session(...said));
  expect(compaction).toEqual({
    tokensBefore: countTokens(transcriptText(before)),
    tokensAfter: countTokens(transcriptText(transcript)),
    calls: { kept: 0, truncated: 0, removed: 1 },
    fallsBack: false,
  });
});

test('a pair that touches the first message or the last six stays', async () => {
  const { transcript, compaction } = await pruned([...toolUse('a'), ...toolUse('b'), ...toolUse('c'), ...chat(5)]);
  expect(transcript.turns).toEqual([...toolUse('a'), ...toolUse('c'), ...chat(5)]);
  expect(compaction.calls).toEqual({ kept: 2, truncated: 0, removed: 1 });
  expect((await pruned([...chat(1), ...toolUse('c'), ...chat(6)])).compaction.calls.removed).toBe(1);
});

test('the last six are messages, not turns', async () => {
  const oneMessage = chat(9).map((turn) => ({ ...turn, message: 7 }));
  expect((await pruned([...chat(1), ...toolUse('a'), ...oneMessage])).compaction.calls.kept).toBe(1);
});

test('a call without a result stays, and a result without a call goes', async () => {
  const [unanswered] = toolUse('a');
  const [, orphan] = toolUse('b');
  const { transcript, compaction } = await prune(session(orphan, unanswered), contextWith());
  expect(transcript).toEqual(session(unanswered));
  expect(compaction.calls).toEqual({ kept: 1, truncated: 0, removed: 0 });
});

test.each([
  [75, false],
  [76, true],
])('with %i of 100 tokens left, falling back is %s', async (left, fallsBack) => {
  const context = { ...contextWith(), countTokens: (text) => (text.includes('[tool') ? 100 : left) };
  expect((await prune(session(...toolUse('a')), context)).compaction.fallsBack).toBe(fallsBack);
});

test.each([[[{ role: 'plain', text: 'notes' }]], [[]]])('%j is unchanged, and falls back', async (turns) => {
  expect(await pruned(turns)).toMatchObject({ transcript: { turns }, compaction: { fallsBack: true } });
});
