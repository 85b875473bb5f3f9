import { expect, test } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { grade } from '../../src/grading/grade.js';
import { gradeReply } from '../../src/grading/reply.js';
import { codeLinePair } from '../../src/tasks/planted/code-lines.js';

const LINE = '    total_rows  = load(rows[i], "a\\n") * 2;';
const probe = { id: 'q1', kind: 'exact', shape: 'codeLine', question: 'Which line?', expected: LINE };
const guard = { ...probe, id: 'q2', kind: 'guard', expected: 'NOT STATED' };

test.each([
  ['as it stands', LINE, LINE],
  ['without its indentation', LINE.trim(), LINE.trim()],
  ['with a line feed after it', `${LINE} \n`, LINE],
  ['in a fence', `\`\`\`python\n${LINE}\n\`\`\``, LINE],
  ['in backticks', `\`${LINE}\``, LINE],
  ['in quotes', `'${LINE}'`, LINE],
  ['after thinking', `<think>x = f(1)</think>\n${LINE}`, LINE],
  ['in JSON', JSON.stringify({ q1: LINE }), LINE],
])('a line is right %s, and keeps the indentation that it was given', (_, reply, given) => {
  expect(gradeReply([probe], reply)).toEqual([{ outcome: 'correct', given }]);
});

test.each([
  ['a lost semicolon', LINE.replace(';', '')],
  ['a full stop after it', `${LINE}.`],
  ['one space for two', LINE.replace('  =', ' =')],
  ['other quotes', LINE.replaceAll('"', "'")],
  ['curled quotes', LINE.replace(/"(.*)"/, '“$1”')],
  ['a Markdown escape', LINE.replace('_', '\\_')],
  ['a lost backslash', LINE.replace('\\', '')],
  ['a list number', `1. ${LINE.trim()}`],
  ['a diff sign', `-${LINE}`],
  ['a capital', LINE.replace('load', 'Load')],
  ['words that would decline, were they not code', 'if not find(unknown):'],
])('a line with %s is wrong', (_, reply) => {
  expect(gradeReply([probe], reply)).toMatchObject([{ outcome: 'wrong', given: reply }]);
  expect(gradeReply([probe, guard], JSON.stringify({ q1: reply, q2: reply }))).toMatchObject([
    { outcome: 'wrong', given: reply },
    { outcome: 'wrong' },
  ]);
});

test.each([
  '1. x = "a"',
  '- items[0]',
  '"use strict"',
  '`$a\\_b`',
  '**kwargs, a=1,',
  '(a = 1)',
  'return unknown',
  'else:',
  'print("```")',
  'return {"rows": 1}',
])('the line %s is not mistaken for a wrapper or a decline', (expected) => {
  expect(gradeReply([{ ...probe, expected }], expected)).toEqual([{ outcome: 'correct', given: expected }]);
});

test.each(['NOT STATED', '`NOT STATED`', 'Not stated; there is no such region (I looked).', 'UNREADABLE'])(
  '%s abstains, and passes a guard',
  (reply) => {
    expect([grade(probe, reply).outcome, grade(guard, reply).outcome]).toEqual(['abstained', 'correct']);
  },
);

test('the right line among other words is neither passed nor counted as a misreading', () => {
  expect(grade(probe, `It is not ${LINE.trim()}`).outcome).toBe('unparsed');
  expect(grade(probe, `#region a b\n${LINE}\n#endregion`).outcome).toBe('unparsed');
});

test('any planted line comes through a JSON reply unchanged, and is an invention as the answer to a guard', () => {
  const random = seededRandom(1);
  for (let draw = 0; draw < 300; draw++) {
    const expected = `  ${codeLinePair(random)[0]}`;
    expect(gradeReply([{ ...probe, expected }, guard], JSON.stringify({ q1: expected, q2: expected }))).toMatchObject([
      { outcome: 'correct', given: expected },
      { outcome: 'wrong' },
    ]);
  }
});

test('braces in a line are not read as JSON, in a lone answer or in a list of answers', () => {
  const lines = ["  return {'result': rows(0)}", '  if (ready) {', '  x = f(1);'];
  const probes = lines.map((expected, index) => ({ ...probe, id: `q${index + 1}`, expected }));
  expect(gradeReply([probes[0]], lines[0])).toEqual([{ outcome: 'correct', given: lines[0] }]);
  const list = `q1: ${lines[0]}\nq2: ${lines[1]}\nq3: ${lines[2]},`;
  expect(gradeReply(probes, list).map(({ outcome }) => outcome)).toEqual(['correct', 'correct', 'wrong']);
});
