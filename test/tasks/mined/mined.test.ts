import { expect, test } from 'vitest';
import { InputError } from '../../../src/base/errors.js';
import { seededRandom } from '../../../src/base/random.js';
import { type Role, type Transcript, transcriptText } from '../../../src/core/transcript.js';
import { TASKS } from '../../../src/tasks/tasks.js';
import { makeCase, makeCases, perfectAnswers, plain } from '../cases.js';

const { mined } = TASKS;
const answersFor = (text: string) =>
  makeCase(mined, 1, { log: plain(text) })
    .probes.map((probe) => probe.expected)
    .sort();
const ANCHOR = '\n\nThe release that we finally shipped had the digest 9f3a7c21be40 on its label.';

test('nothing is planted, and the task is not offered as fresh', () => {
  const log = plain(ANCHOR);
  expect(makeCase(mined, 1, { log }).transcript).toEqual(log);
  expect(mined.fresh).toBeUndefined();
});

test.each([
  ['occurs twice', 'We first deployed build 77ab01cd and later rolled back from 77ab01cd again.'],
  ['occurs inside a longer one', 'We first deployed build 77ab01cd today, then x77ab01cdx and x77ab01cdx.'],
  ['is spelled out by its passage', 'To get the retry delay limit we call retryDelayLimit once.'],
  ['any reader could supply', 'The response needs the header content-type and the flag --no-verify-ssl set.'],
  ['is a well-known method', 'const lowered = someText.toLocaleLowerCase();'],
  ['has no words before it', '77ab01cd was the build.'],
])('a value that %s is not asked for', (_, text) => {
  expect(answersFor(text + ANCHOR)).toEqual(['9f3a7c21be40']);
});

test('a value whose lead-in is repeated gets a longer cue', () => {
  const lead = 'and after all of that the checksum came out as';
  const log = plain(`Monday was slow, ${lead} 77ab01cd.\n${'.'.repeat(150)}\nFriday was quick, ${lead} 0c9e55f2.`);
  const { probes } = makeCase(mined, 1, { log });
  expect(probes.map(({ expected }) => expected).sort()).toEqual(['0c9e55f2', '77ab01cd']);
  expect(perfectAnswers(mined, probes, transcriptText(log))).toEqual(probes.map(({ expected }) => expected));
});

test('of two neighbours only one is asked for, since each stands in the passage of the other', () => {
  expect(answersFor('The merge joined the commits 77ab01cd and 0c9e55f2 yesterday.')).toHaveLength(1);
});

test('probes follow the text over roles, not the identifiers', () => {
  const random = seededRandom(1);
  const word = () => random.string('ghijklmnop', 7);
  const lines = (count: number, words: number) =>
    Array.from(
      { length: count },
      () => `${Array.from({ length: words }, word).join(' ')} a${random.string('0123456789', 9)}`,
    ).join('\n');
  const log: Transcript = {
    turns: [
      { role: 'assistant', text: lines(60, 36) },
      { role: 'toolResult', text: lines(170, 3) },
    ],
  };
  const roles = makeCases(mined, 10, { log, chars: Infinity })
    .flatMap(({ probes }) => probes)
    .map(({ expected }): Role | undefined => log.turns.find(({ text }) => text.includes(expected))?.role);
  expect(roles).toHaveLength(120);
  expect(roles.filter((role) => role === 'assistant').length / roles.length).toBeCloseTo(0.75, 1);
});

test('a window with nothing to mine is passed over', () => {
  const windows = [plain('Only words here.'), plain(ANCHOR)];
  const { probes } = mined.makeCase({
    random: seededRandom(1),
    chars: 100,
    background: () => windows.shift() ?? plain(''),
  });
  expect(probes.map(({ expected }) => expected)).toEqual(['9f3a7c21be40']);
});

test('a log with nothing to mine is an error that names another task', () => {
  expect(() => answersFor('Only words here.')).toThrow(InputError);
  expect(() => answersFor('Only words here.')).toThrow(/nothing to mine.*--task recall/);
});
