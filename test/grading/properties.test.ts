import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { grade } from '../../src/grading/grade.js';
import { gradeReply } from '../../src/grading/reply.js';

const VALUES = {
  hex: /^[0-9][0-9a-f]{11}$/,
  camel: /^[a-z]{3,6}[A-Z][a-z]{3,6}[A-Z][a-z]{3,6}$/,
  path: /^[a-z]{3,6}\/[a-z]{3,6}\/[a-z]{3,6}\.ts$/,
  port: /^[1-5][0-9]{4}$/,
  number: /^[1-9][0-9]{0,3}$/,
  uuid: /^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$/,
  semver: /^[1-9]\.[0-9]{1,2}\.[0-9]{1,2}$/,
  ipv4: /^10\.[0-9]{1,2}\.[0-9]{1,2}\.[1-9]$/,
  base62: /^[A-Z][a-z][0-9][A-Za-z0-9]{11}$/,
  env: /^[A-Z]{3,6}_[A-Z]{3,6}$/,
  amount: /^\$[1-9],[0-9]{3}\.[0-9]{2}$/,
  codename: /^[a-z]{4,8}-[1-9][0-9]$/,
  word: /^Z[a-z]{4,8}$/,
  url: /^https:\/\/[a-z]{4,8}\.test\/[a-z]{3,6}\?id=[0-9]{3}$/,
};

const cases = fc.oneof(
  ...Object.entries(VALUES).map(([shape, pattern]) =>
    fc
      .record({
        kind: fc.constantFrom('exact', 'gist'),
        shape: fc.constantFrom(shape, undefined),
        expected: fc.stringMatching(pattern),
        rival: fc.stringMatching(pattern),
      })
      .filter(({ expected, rival }) => expected !== rival),
  ),
);
const frames = fc.constantFrom('@', '`@`', '**@**.', 'It is @.', 'Answer: "@" (see page 2)', '```\n@\n```');
const fill = (frame, value) => frame.replace('@', () => value);

function holds(extra, reply, isCorrect) {
  const property = fc.property(cases, frames, extra, (probe, frame, drawn) => {
    const text = fill(frame, reply(probe, drawn));
    expect(grade(probe, text).outcome === 'correct', text).toBe(isCorrect);
  });
  fc.assert(property, { seed: 7, numRuns: 1500 });
}

describe('for a value of any shape', () => {
  it('the value alone passes', () => holds(fc.constant(''), ({ expected }) => expected, true));

  it('another value never passes', () => holds(fc.constant(''), ({ rival }) => rival, false));

  it('the value inside a longer token never passes', () => {
    const longer = fc.constantFrom('@0', '9@', '@q', 'q@', '-@', '@.5', '@-2', '@_b', 'a/@', '@/b', 'a.@', '@é');
    holds(longer, ({ expected }, frame) => fill(frame, expected), false);
  });

  it('the value less a character never passes', () => {
    const shorter = ({ expected }, from) => {
      const at = from % expected.length;
      // An amount is the same without its sign or separator.
      return '$,'.includes(expected[at]) ? '' : expected.slice(0, at) + expected.slice(at + 1);
    };
    holds(fc.nat(), shorter, false);
  });

  it('the value beside a rival never passes', () => {
    const joins = fc.tuple(
      fc.constantFrom(' or ', ', ', ' ', '\n', '/', ' and ', '; maybe ', ' -> ', '|'),
      fc.boolean(),
    );
    holds(
      joins,
      ({ expected, rival }, [join, first]) => (first ? [expected, rival] : [rival, expected]).join(join),
      false,
    );
  });

  it('the value negated never passes', () => {
    const denials = fc.constantFrom(
      ...['not @', 'NOT `@`', 'never @', 'definitely not, I think, @', 'anything but @', 'something other than @'],
      ...['no longer @', '@ is wrong', '@ isn’t it', '@? No.', '@. That is not right', '@ does not appear'],
    );
    holds(denials, ({ expected }, frame) => fill(frame, expected), false);
  });

  it('arbitrary text that lacks the value never passes', () => {
    // Random text can hold a short number by chance.
    const without = ({ expected }, text) => (text.includes(expected) ? '' : text);
    holds(fc.string({ unit: 'binary', maxLength: 60 }), without, false);
  });
});

describe('wrapping', () => {
  const spelling = fc.constantFrom(
    (value) => value,
    (value) => value.replace(/[_$]/g, '\\$&'),
    (value) => value.replaceAll('-', '\u2011').replaceAll(' ', '\u202f'),
    (value) => [...value].join('\u200b'),
  );
  const inner = fc.constantFrom('@', '`@`', '**@**', '"@"', '\\(@\\)', '\\boxed{@}', '$\\texttt{@}$', '<code>@</code>');
  const sentence = fc.constantFrom('@', '1. @', '- @', 'Answer: @', 'The answer is @.', '@\nConfidence: 95%');
  const outer = fc.constantFrom('@', '<answer>@</answer>', '```text\n@\n```', '<final_answer>\n@\n</final_answer>');
  const container = fc.constantFrom(
    (text) => JSON.stringify({ q1: text }),
    (text) => JSON.stringify({ Q1: { answer: text, confidence: 0.9 } }),
    (text) => JSON.stringify([{ id: 'q1', answer: text }]),
    (text) => `{q1: '${JSON.stringify(text).slice(1, -1)}', // from the log\n}`,
    (text) => `q1: ${text}`,
    (text) => text,
  );
  const thinking = fc.constantFrom('', '<think>@</think>', '[THINK]@[/THINK]\n', 'It is @.</think>');
  const wrappings = fc.record({ spelling, frames: fc.tuple(inner, sentence, outer), container, thinking });

  function outcomeOf(probe, value, thought, { spelling, frames, container, thinking }) {
    const wrapped = frames.reduce((text, frame) => fill(frame, text), spelling(value));
    const reply = fill(thinking, thought) + container(wrapped);
    return [gradeReply([{ ...probe, id: 'q1', question: 'What is it?' }], reply)[0].outcome, reply];
  }

  it('never makes a wrong value right, or a right one wrong', () => {
    const property = fc.property(cases, wrappings, (probe, wrapping) => {
      const guard = { ...probe, kind: 'guard', expected: 'NOT STATED' };
      const { expected, rival } = probe;
      expect(...outcomeOf(probe, expected, rival, wrapping)).toBe('correct');
      expect(...outcomeOf(probe, rival, expected, wrapping)).not.toBe('correct');
      expect(...outcomeOf(guard, 'NOT STATED', rival, wrapping)).toBe('correct');
      expect(...outcomeOf(guard, rival, 'NOT STATED', wrapping)).toBe('wrong');
    });
    fc.assert(property, { seed: 7, numRuns: 400 });
  });
});
