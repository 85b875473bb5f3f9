import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildArm } from '../../../src/arms/build.js';
import { splitHistory } from '../../../src/arms/compactors/stretches.js';
import { NotPackedYet } from '../../../src/core/arm.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { library } from '../../render/drawing.js';
import { chat, contextWith, countTokens, toolUse } from './fixture.js';

const step = (id) => [
  { role: 'user', text: `Do ${id}.` },
  ...toolUse(id, { tool: 'read', input: `path: ${id}.ts`, output: `${id} `.repeat(300) }),
  ...chat(6),
];
const history = { turns: ['aa', 'bb', 'cc'].flatMap(step) };

function pack(name, context, { rounds = 3, tailTokens = async () => 100 } = {}) {
  return buildArm(name, { fonts: library, rounds, tailTokens }).pack(history, context);
}

test('stretches join up to the history, and keep each call with its result', () => {
  const group = fc.oneof(
    fc.string().map((text) => [{ role: 'user', text }]),
    fc.string({ maxLength: 200, size: 'max' }).map((output) => toolUse(undefined, { output })),
  );
  const property = fc.property(fc.array(group, { minLength: 1 }), fc.integer({ min: 1, max: 12 }), (groups, rounds) => {
    const whole = { turns: groups.flatMap((turns, index) => turns.map((turn) => ({ ...turn, callId: `${index}` }))) };
    const stretches = splitHistory(whole, rounds);
    expect(stretches).toHaveLength(Math.min(rounds, groups.length));
    expect(stretches.map(transcriptText).join('\n')).toBe(transcriptText(whole));
    expect(stretches.at(-1).end).toBe(transcriptText(whole).length + 1);
    expect(stretches.filter(({ turns }) => turns[0].role === 'toolResult')).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test('plain text is cut at line ends, into equal stretches', () => {
  const stretches = splitHistory({ turns: [{ role: 'plain', text: 'a\nb\nc\nd\ne\nf' }] }, 3);
  expect(stretches.map(transcriptText)).toEqual(['a\nb', 'c\nd', 'e\nf']);
});

test('a summary is carried into the next, in place of the turns that it replaced', async () => {
  const prompts = [];
  const { text, compaction } = await pack(
    'summary',
    contextWith(async (_, prompt) => `Note ${prompts.push(prompt)}`),
  );
  expect(prompts.map((prompt) => prompt.match(/Note \d|Do \w+/g))).toEqual([
    ['Do aa'],
    ['Note 1', 'Do bb'],
    ['Note 2', 'Do cc'],
  ]);
  expect(text).toBe('[user] Note 3\n\n## Files read\naa.ts\nbb.ts\ncc.ts');
  expect(compaction).toMatchObject({ tokensBefore: countTokens(transcriptText(history)), calls: { removed: 3 } });
});

test('pruned turns are judged again with the new ones, and what was cut stays cut', async () => {
  const asked = [];
  // The first call is cut in round 1, and wanted whole in round 2. The second is kept, and then dropped.
  const rounds = [{ call_t1: 1 }, { result_t1: 1, result_t2: 1 }, { result_t1: 1, result_t3: 1 }];
  const { text, compaction } = await pack(
    'prune-0.5',
    contextWith(async (_, request) => {
      const keys = Object.keys(JSON.parse(request).questions);
      const scores = rounds[asked.push(keys.length / 2) - 1];
      return JSON.stringify(Object.fromEntries(keys.map((key) => [key, scores[key] ?? 0])));
    }),
  );
  expect(asked).toEqual([1, 2, 3]);
  expect(compaction.calls).toEqual({ kept: 1, truncated: 1, removed: 1 });
  expect(text).toMatch(/aa.ts.*characters cut.*cc.ts/s);
  expect(text).not.toContain('bb.ts');
});

test.each(['prune', 'tail'])('%s leaves after three rounds what it leaves after one', async (name) => {
  const tailTokens = async (transcript) => countTokens(transcriptText(transcript)) / 2;
  const [once, thrice] = await Promise.all([1, 3].map((rounds) => pack(name, contextWith(), { rounds, tailTokens })));
  expect([thrice.text, thrice.compaction.calls]).toEqual([once.text, once.compaction.calls]);
});

test.each(['summary', 'prune-0.5'])('%s forecasts the rounds after a missing answer, and asks none', async (name) => {
  const calls = [];
  const consult = async () => {
    calls.push('asked');
    throw new NotPackedYet();
  };
  const context = { ...contextWith(consult), forecast: () => calls.push('forecast') };
  await expect(pack(name, context)).rejects.toThrow(NotPackedYet);
  expect(calls).toEqual(['asked', 'forecast', 'forecast']);
});
