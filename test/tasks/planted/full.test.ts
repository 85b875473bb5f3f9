import { distance } from 'fastest-levenshtein';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/base/random.js';
import { answerText } from '../../../src/clients/ocr/ocr.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { grade } from '../../../src/grading/grade.js';
import { gradeReply } from '../../../src/grading/reply.js';
import { camelPair, LOOK_ALIKE_WORDS, properNamePair } from '../../../src/tasks/planted/names.js';
import { TASKS } from '../../../src/tasks/tasks.js';
import { makeCases, plain } from '../cases.js';

const cases = makeCases(TASKS.full, 5, { chars: 8000 });
const probes = cases.flatMap((each) => each.probes);

test.each([
  ['hex', 8, /^[\da-f]{12}$/],
  ['camel', 4, /^[a-z]+([A-Z][a-z]+){2}$/],
  ['path', 4, /^[a-z]+\/[a-z]+\/[a-z]+[_-][a-z]+\.[a-z]+$/],
  ['name', 4, /^[A-Z][a-z]{5,}$/],
  ['number', 4, /^[1-9]\d\d?$/],
  ['port', 3, /^\d{5}$/],
  ['base62', 3, /^[\dA-Za-z]{14}$/],
  ['semver', 3, /^\d+\.\d+\.\d+$/],
])('a case asks exactly for %s %i times, and has one guard of that shape', (shape, count, pattern) => {
  for (const each of cases) {
    const asked = each.probes.filter((probe) => probe.shape === shape);
    expect(asked.map(({ kind }) => kind).sort()).toEqual([...Array(count).fill('exact'), 'guard']);
    for (const { kind, expected } of asked) if (kind === 'exact') expect(expected).toMatch(pattern);
  }
});

test('a case of 8,000 characters keeps its size, and two fifths of it are background', () => {
  for (const { transcript } of makeCases(TASKS.full, 10, { chars: 8000, log: plain('~~~~~~~~~\n'.repeat(2000)) })) {
    const text = transcriptText(transcript);
    expect(text.length).toBeLessThanOrEqual(8100);
    expect(text.match(/^~+\n/gm)?.join('').length).toBeGreaterThan(3200);
  }
});

test.each([false, true])(
  'the OCR client finds every answer by its cue in pages that it read well (reflowed: %s)',
  (reflowed) => {
    const [{ transcript, probes: asked }] = cases;
    const questions = asked.map(({ id, question, cue }) => ({ id, text: question, cue }));
    // Tesseract reads the mark of a line feed as a stray character.
    const text = transcriptText(transcript).replaceAll('\n', reflowed ? '4' : '\n');
    const reply = answerText({ id: 'r', context: [], prompt: '', questions }, { text, reflowed });
    expect(gradeReply(asked, reply).filter(({ outcome }) => outcome !== 'correct')).toEqual([]);
  },
);

test('a name is wrong when one letter or its capital is, and an invention where none was stated', () => {
  for (const probe of probes.filter(({ shape }) => shape === 'name')) {
    const replies =
      probe.kind === 'guard'
        ? ['Velmorix', 'It is Velmorix.']
        : [`${probe.expected}e`, probe.expected.toLowerCase(), `It is ${probe.expected.slice(0, -1)}.`];
    expect(replies.map((reply) => grade(probe, reply).outcome)).toEqual(replies.map(() => 'wrong'));
  }
});

test('look-alike words are one or two letters apart', () => {
  expect(LOOK_ALIKE_WORDS.filter(([one, other]) => ![1, 2].includes(distance(one, other)))).toEqual([]);
});

test('names seldom repeat, use every letter, and start with most capitals', () => {
  const random = seededRandom(1);
  const pairs = Array.from({ length: 2000 }, () => properNamePair(random));
  const names = pairs.map(([name]) => name);
  expect(pairs.filter(([name, nearMiss]) => distance(name, nearMiss) !== 1)).toEqual([]);
  expect(new Set(names).size).toBeGreaterThan(1995);
  expect(new Set(names.join('').match(/[a-z]/g)).size).toBe(26);
  expect(new Set(names.map((name) => name[0])).size).toBeGreaterThan(20);
});

test('camel names draw on hundreds of words, and any of the three may be the look-alike', () => {
  const random = seededRandom(1);
  const pairs = Array.from({ length: 2000 }, () => camelPair(random).map((name) => name.split(/(?=[A-Z])/)));
  expect(new Set(pairs.flat(2).map((word) => word.toLowerCase())).size).toBeGreaterThan(500);
  const changed = pairs.map(([one, other]) =>
    one.flatMap((word, index) => (word === other[index] ? [] : index)).join(),
  );
  expect(new Set(changed)).toEqual(new Set(['0', '1', '2']));
});
