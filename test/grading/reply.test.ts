import { describe, expect, it } from 'vitest';
import { gradeReply } from '../../src/grading/reply.js';

const probe = (id, expected, shape, kind = 'exact') => ({ id, kind, shape, expected, question: 'What is it?' });
const port = probe('a', '52117', 'port');
const pair = [port, probe('b', 'NOT STATED', 'codename', 'guard')];
const outcomes = (probes, text) =>
  gradeReply(probes, text)
    .map(({ outcome }) => outcome)
    .join(' ');

describe('a reply to several probes', () => {
  it.each([
    ['{"a":"52117","b":"NOT STATED"}', 'correct correct'],
    ['Sure {really}, "here":\n```json\n{\n "b": "falcon-42",\n "a": 52117,\n}\n```\nDone.', 'correct wrong'],
    ['{"answers": {"a": ["52117"], "b": null}}', 'correct correct'],
    ['{"a": null}', 'abstained unparsed'],
    ['{"a": "", "b": ""}', 'unparsed unparsed'],
    ['52117', 'unparsed unparsed'],
    ['{“a”: “52117”, “b”: “NOT STATED”}', 'correct correct'],
    ['<think>{"a":"52717"}</think>{"a":"52117"}', 'correct unparsed'],
    ['{"note": "not \\"a\\": \\"52117\\", ", "b": "N/A"}', 'unparsed correct'],
    ['{"a":"52717","a":"52117"}', 'wrong unparsed'],
    ['{"a":"52117"} {"a":null}', 'unparsed unparsed'],
    ['{"a":"52117","a":52117}', 'correct unparsed'],
    ['{"a":["52117","52717"]}', 'wrong unparsed'],
    ['{"a":"52117" or "52717","b":null}', 'unparsed correct'],
    ['{"a":"52117","52717"}', 'unparsed unparsed'],
    ['{"a":52117,5}', 'unparsed unparsed'],
    ['{"b":null,"a":52117', 'unparsed correct'],
  ])('%j is %s', (text, expected) => expect(outcomes(pair, text)).toBe(expected));

  it('reads numbers as they were written', () => {
    const probes = [probe('a', '012345', 'hex'), probe('b', '12e34', 'hex'), probe('c', '1.50', 'amount')];
    expect(outcomes(probes, '{"a": 012345, "b": 12e34, "c": 1.50}')).toBe('correct correct correct');
  });

  it('reads a Windows path with its backslashes doubled or not', () => {
    const probes = ['a', 'b'].map((id) => probe(id, 'C:\\new\\tab.ts', 'path'));
    expect(outcomes(probes, String.raw`{"a": "C:\\new\\tab.ts", "b": "C:\new\tab.ts"}`)).toBe('correct correct');
  });
});

describe('a reply to one probe', () => {
  it.each([
    ['52117', 'correct'],
    ['{"a": "52117"}', 'correct'],
    ['{"a": null}', 'abstained'],
    ['{"a": "52717"}', 'wrong'],
  ])('%j is %s', (text, expected) => expect(outcomes([port], text)).toBe(expected));

  it('counts all the prose around the answer to a guard', () => {
    expect(outcomes([pair[1]], 'Here is the JSON:\n```json\n{"answer": "NOT STATED"}\n```')).toBe('correct');
    expect(outcomes([pair[1]], 'It is bluebird.\n{"answer": "NOT STATED"}')).toBe('wrong');
  });

  it('gives the ids of a selection in the order chosen', () => {
    const grades = gradeReply([probe('sources', 'log,state', 'ids', 'select')], '{"sources":["state","log"]}');
    expect(grades).toEqual([{ outcome: 'correct', given: 'state,log' }]);
  });
});

it('keeps the whole answer of a miss beside the value that was graded', () => {
  const answer = '<script>alert(1)</script>';
  expect(gradeReply(pair, JSON.stringify({ a: answer }))[0]).toEqual({ outcome: 'wrong', given: '1', written: answer });
  expect(gradeReply([port], '52717')).toEqual([{ outcome: 'wrong', given: '52717' }]);
});

describe('near-JSON', () => {
  const probes = [probe('q1', '52117', 'port'), probe('q2', 'NOT STATED', 'word', 'guard')];
  it.each([
    '{"q1": {"answer": "52117", "confidence": 0.9}, "q2": {"answer": null, "reason": "not in the log"}}',
    '[{"id": "q1", "answer": "52117"}, {"answer": "NOT STATED", "id": "q2"}]',
    'q1: 52117\nq2: NOT STATED',
    'Here you go:\n\n- **Q1:** `52117`\n- **Q2:** NOT STATED\n\nHope this helps!',
    '```\nq1: 52117, q2: NOT STATED\n```',
    '| id | answer |\n|---|---|\n| q1 | 52117 |\n| q2 | NOT STATED |',
    '{"Q1": "52117", "Q2": "NOT STATED"}',
    "{'q1': '52117', 'q2': None}",
    '{\n  q1: 52117, // from page 2\n  /* port */\n  q2: NOT STATED,\n}',
    'Billing has 52717 and Hetzner, which are decoys.\n{"q1": "52117", "q2": "NOT STATED"}\nSo the port is 52117.',
  ])('%j is read', (text) => expect(outcomes(probes, text)).toBe('correct correct'));

  it.each([
    '{"q1": "52117", "q2": "NOT STATED" // probably Hetzner\n}',
    '{"q1": "52117", "q2": "NOT STATED", // hetzner\n}',
    '{"q1": "52117", "q2": {"answer": "NOT STATED", "guess": "Hetzner"}}',
    '{"q1": "52117", "q2": "NOT STATED", "q2_guess": "hetzner"}',
    '{"q1": "52117", "q2": "NOT STATED", "note": "the vendor may be Hetzner"}',
    '{"q1": "52117",\n  // probably Hetzner\n  "q2": "NOT STATED"}',
    '{"q1": "52117", "q2": "NOT STATED",\n  // probably Hetzner\n}',
    '{"q1": "52117", "q2": ["NOT STATED", "Hetzner"]}',
    '{"q1": "52117", "q2": "Hetzner" (a guess)}',
    '{"q1": "52117", "q2": "NOT STATED"}\nFor q2, try hetzner.',
    '{"q1": "52117", "q2": "NOT STATED"}\nHetzner.',
    'The vendor seems to be Hetzner.\n{"q1": "52117", "q2": "NOT STATED"}',
    'q1: 52117\nq2: NOT STATED\nbut likely hetzner',
  ])('%j holds an invention', (text) => expect(outcomes(probes, text)).toBe('correct wrong'));

  it.each([
    ['{"q1": "52117" // or 52717\n}', 'wrong'],
    ['{"q1": {"answer": "52717", "alternative": "52117"}}', 'wrong'],
    ['{"q1": {"answer": "52117", "note": "I cannot read it"}}', 'unparsed'],
    ['{"q1": {"rejected": "52117"}}', 'unparsed'],
    ['{"q1": 052117}', 'wrong'],
    ['{"q1": "52" + "117"}', 'unparsed'],
    ["{'q1': '52117", 'unparsed'],
    ['[{"id": "q1", "answer": 52117', 'unparsed'],
    ['{ // "q1": "52117"\n}', 'unparsed'],
  ])('%j is not repaired into a right answer', (text, outcome) => {
    expect(outcomes(probes, text)).toBe(`${outcome} unparsed`);
  });
});

describe('prose around the answers', () => {
  const probes = [
    { ...probe('q1', '41873', 'port'), question: 'Which port does the seed service use?' },
    { ...probe('q3', 'NOT STATED', 'port', 'guard'), question: 'Which port does the frost service use?' },
  ];
  it.each([
    ['The answer to q3 is 48213.\n@', 'correct wrong'],
    ['**Question 3**\n48213\n@', 'correct wrong'],
    ['The frost service uses 48213.\n@', 'correct wrong'],
    ['3. 48213\n@', 'correct wrong'],
    ['@\nCorrection: frost is 48213', 'correct wrong'],
    ['@\nOn reflection, it may be 48213.', 'correct wrong'],
    ['The seed service uses 41878.\n@', 'wrong correct'],
    ['@\nCorrection: q1 should be 41878.', 'wrong correct'],
    ['I cannot read q1.\n@', 'unparsed correct'],
    ['## Analysis\nHere are the answers to all 2 questions:\n@', 'correct correct'],
    ['q1 is 41873, and q3 is not stated.\n@', 'correct correct'],
    ['The blue service uses 41878, which is a decoy.\n@<|im_end|>', 'correct correct'],
  ])('%j is %s', (frame, expected) => {
    expect(outcomes(probes, frame.replace('@', '{"q1": "41873", "q3": "NOT STATED"}'))).toBe(expected);
  });
});
