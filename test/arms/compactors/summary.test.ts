import { expect, test } from 'vitest';
import { summarise } from '../../../src/arms/compactors/summary.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { contextWith, countTokens, session, toolUse } from './fixture.js';

async function summarised(transcript) {
  const asked = [];
  const context = contextWith(async (compactor, prompt) => {
    asked.push({ compactor, prompt });
    return 'The note.\n';
  });
  return { ...(await summarise(transcript, context)), asked };
}

test('the note replaces the whole history', async () => {
  const { transcript, compaction, asked } = await summarised(session(...toolUse('a')));
  expect(asked.map(({ compactor }) => compactor)).toEqual(['summariser']);
  expect(transcript.turns).toEqual([{ role: 'user', text: 'The note.' }]);
  expect(compaction.tokensAfter).toBe(countTokens(transcriptText(transcript)));
  expect(compaction.calls).toEqual({ kept: 0, truncated: 0, removed: 1 });
});

test('the summariser gets whole arguments, the start of each result and no thinking', async () => {
  const input = `${'i'.repeat(3000)} costs $& and {history}`;
  const output = `${'o'.repeat(1999)}XY`;
  const { asked } = await summarised(session({ role: 'thinking', text: 'musing' }, ...toolUse('a', { input, output })));
  expect(asked[0].prompt).toContain(input);
  expect(asked[0].prompt).toContain('oX [1 characters cut]');
  expect(asked[0].prompt).not.toContain('musing');
});

test('a cut never splits a character', async () => {
  const { asked } = await summarised(session(...toolUse('a', { output: `x${'🚀'.repeat(1500)}` })));
  expect(asked[0].prompt.isWellFormed()).toBe(true);
});

test('the files that were read and changed are listed after the note', async () => {
  const { transcript } = await summarised(
    session(
      ...toolUse('a', { tool: 'read', input: 'path: src/a.ts\nlimit: 20' }),
      ...toolUse('b', { tool: 'Read', input: 'file_path: src/b.ts' }),
      ...toolUse('c', { tool: 'Edit', input: 'file_path: src/b.ts\nold_string: path: decoy.ts' }),
      ...toolUse('d', { tool: 'apply_patch', input: '*** Begin Patch\n*** Add File: src/c.ts\n+x' }),
      ...toolUse('e', { tool: 'grep', input: 'path: src' }),
    ),
  );
  expect(transcript.turns[0].text).toBe('The note.\n\n## Files read\nsrc/a.ts\n\n## Files changed\nsrc/b.ts\nsrc/c.ts');
});

test('a summary that has not been written yet is passed on as it came', async () => {
  const notYet = new Error('dry run');
  const context = contextWith(() => Promise.reject(notYet));
  await expect(summarise(session(), context)).rejects.toBe(notYet);
});
