import { distance } from 'fastest-levenshtein';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/base/random.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { grade } from '../../../src/grading/grade.js';
import { codeLinePair } from '../../../src/tasks/planted/code-lines.js';
import { TASKS } from '../../../src/tasks/tasks.js';
import { makeCases, plain } from '../cases.js';

const random = seededRandom('lines');
const pairs = Array.from({ length: 1000 }, () => codeLinePair(random));

test('a log without code gets ten indented lines and four guards, and no other line of it is a right answer', () => {
  for (const { transcript, probes } of makeCases(TASKS.edit, 3, { log: plain('Only words here.\n'.repeat(20)) })) {
    const lines = transcriptText(transcript).split('\n');
    expect(probes.map(({ kind }) => kind).sort()).toEqual([...Array(10).fill('exact'), ...Array(4).fill('guard')]);
    for (const probe of probes.filter(({ kind }) => kind === 'exact')) {
      expect(probe.expected).toMatch(/^ +\S/);
      expect(lines.filter((line) => grade(probe, line).outcome === 'correct')).toEqual([probe.expected]);
      expect(lines.filter((line) => distance(line, probe.expected) <= 2)).toHaveLength(2);
    }
  }
});

test('lines do not repeat, and use every mark on the keyboard that code needs', () => {
  const lines = pairs.map(([line]) => line);
  expect(new Set(lines).size).toBe(lines.length);
  expect([...'!"#$%&\'()*+,-./:;<=>?[\\]^_`{|}~'].filter((mark) => !lines.join('').includes(mark))).toEqual([]);
  expect(lines.filter((line) => /<\w+>|undefined/.test(line))).toEqual([]);
});

test('a near miss is graded wrong, whether it differs in a letter, a mark or a space', () => {
  const outcomes = pairs.map(
    ([expected, nearMiss]) => grade({ kind: 'exact', shape: 'codeLine', expected }, nearMiss).outcome,
  );
  expect(new Set(outcomes)).toEqual(new Set(['wrong']));
  for (const ignored of [/[a-z]/g, /[^\w ]/g, / /g]) {
    expect(
      pairs.filter(([line, nearMiss]) => line.replace(ignored, '') === nearMiss.replace(ignored, '')).length,
    ).toBeGreaterThan(50);
  }
});

test('of a line and its near miss, the shorter is asked for half of the time', () => {
  const unequal = pairs.filter(([line, nearMiss]) => line.length !== nearMiss.length);
  expect(unequal.filter(([line, nearMiss]) => line.length < nearMiss.length).length / unequal.length).toBeCloseTo(
    0.5,
    1,
  );
});
