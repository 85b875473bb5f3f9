import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/base/random.js';
import { type Transcript, transcriptText } from '../../../src/core/transcript.js';
import { plant } from '../../../src/tasks/planted/plant.js';
import { plain } from '../cases.js';

const passages = (count: number) => Array.from({ length: count }, (_, index) => `§${index}§`);

test('passages fall on roles as the text does, however many turns and lines each has', () => {
  const background: Transcript = {
    turns: [
      ...Array.from({ length: 100 }, () => ({ role: 'user' as const, text: 'ten\nchars.' })),
      { role: 'toolResult', text: 'word '.repeat(1800) },
    ],
  };
  const { turns } = plant(background, passages(50), seededRandom(1));
  expect(turns.filter(({ role, text }) => role === 'user' && text.includes('§'))).toHaveLength(5);
});

test.each([
  ['words', 'word '.repeat(20_000)],
  ['one token', 'x'.repeat(100_000)],
  ['emoji', '🚀'.repeat(50_000)],
])('one huge line of %s gets passages all along it', (_, line) => {
  const text = transcriptText(plant(plain(line), passages(10), seededRandom(1)));
  const tenths = passages(10).map((passage) => (10 * text.indexOf(passage)) / text.length);
  expect(tenths.filter((tenth, index) => Math.abs(tenth - index - 0.5) > 0.6)).toEqual([]);
  expect(text).not.toMatch(/\p{Surrogate}/u);
});

test('ordinary lines are never broken', () => {
  const lines = Array.from({ length: 50 }, (_, index) => `line ${index} of some ordinary file`);
  const planted = transcriptText(plant(plain(lines.join('\n')), passages(80), seededRandom(1))).split('\n');
  expect(planted.filter((line) => !line.startsWith('§'))).toEqual(lines);
});

test('any background keeps its text, and the passages their order and their own lines', () => {
  const text = fc
    .array(fc.constantFrom('a', ' ', '\n', '🚀', 'y'.repeat(450)), { maxLength: 12 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 5 }), fc.integer({ min: 1, max: 30 }), (texts, count) => {
      const background = { turns: texts.map((each) => ({ role: 'plain' as const, text: each })) };
      const lines = transcriptText(plant(background, passages(count), seededRandom(count))).split('\n');
      expect(lines.filter((line) => line.includes('§'))).toEqual(passages(count));
      expect(lines.filter((line) => !line.includes('§')).join('')).toBe(texts.join('').replaceAll('\n', ''));
    }),
    { seed: 1, numRuns: 200 },
  );
});
