import { expect, test } from 'vitest';
import { InputError } from '../../../src/base/errors.js';
import { promptFor } from '../../../src/core/prompts.js';
import { loadSelectTask } from '../../../src/tasks/from-file/select.js';
import { makeCase, saved } from '../cases.js';

const CORPUS = `maxSources: 2
catalogue:
  - { id: event_log, description: What happened and when }
  - { id: metrics, description: Figures over time }
  - { id: 007, description: The duty roster }
questions:
  - { question: What broke?, expect: [event_log], accept: [[event_log, metrics]] }
  - { question: Is it raining?, expect: [] }
critical: [{ expected: metrics, chosen: event_log }]
`;

const load = (corpus: string) => loadSelectTask(saved('corpus.yaml', corpus));

test('the catalogue is the transcript, and each question a probe', () => {
  const task = load(CORPUS);
  const shared = { kind: 'select', shape: 'select', choices: ['event_log', 'metrics', '007'], maxChoices: 2 };
  expect(task).toMatchObject({
    name: 'select',
    ask: 'separately',
    critical: [{ expected: 'metrics', chosen: 'event_log' }],
  });
  expect(makeCase(task)).toEqual({
    transcript: {
      turns: [
        { role: 'plain', text: 'event_log: What happened and when\nmetrics: Figures over time\n007: The duty roster' },
      ],
    },
    probes: [
      { ...shared, id: 'q1', question: 'What broke?', expected: 'event_log', accept: ['event_log,metrics'] },
      { ...shared, id: 'q2', question: 'Is it raining?', expected: '', accept: [] },
    ],
  });
  expect(makeCase(task, 2)).toEqual(makeCase(task, 1));
});

test('only the catalogue and the questions are needed, and a question may be repeated', () => {
  const question = { question: 'What broke?', expect: ['log'] };
  const task = load(
    JSON.stringify({ catalogue: [{ id: 'log', description: 'Events' }], questions: [question, question] }),
  );
  expect(task.critical).toEqual([]);
  expect(makeCase(task).probes).toMatchObject([
    { id: 'q1', maxChoices: 3 },
    { id: 'q2', maxChoices: 3 },
  ]);
});

test('examples follow our instruction, and both use the field that the corpus names', () => {
  const { probes } = makeCase(
    load(`${CORPUS}replyField: tools\nexamples: [{ question: Who is on duty?, expect: 007 }]`),
  );
  const prompt = promptFor([probes[0]]);
  expect(prompt).toContain('at most 2. Reply with one JSON object and nothing else, in the form {"tools": ["id"]}');
  expect(prompt).not.toContain('"sources"');
  expect(prompt.split('\n\n').slice(1)).toEqual([
    'Example question: Who is on duty?\nExample reply: {"tools":["007"]}',
    'Question: What broke?',
  ]);
});

test('a corpus that spells out the defaults makes the same case as one that leaves them out', () => {
  expect(makeCase(load(`${CORPUS}replyField: sources\nexamples: []`))).toStrictEqual(makeCase(load(CORPUS)));
});

test.each([
  ['maxSources: 2', 'instruction: ""', /instruction is empty/],
  ['maxSources: 2', 'instruction: Reply with tools.', /instruction never names the field "sources"/],
  ['maxSources: 2', 'replyField: plan.tools', /replyField must be one name/],
  ['maxSources: 2', 'examples: [{ question: Who?, expect: [pager] }]', /examples, item 1, expect names "pager"/],
  ['maxSources: 2', 'examples: [{ question: What broke?, expect: [] }]', /examples, item 1 is also a question/],
  ['maxSources', 'maxSource', /unknown key "maxSource". Did you mean "maxSources"\?/],
  ['maxSources: 2', 'maxSources: 0', /maxSources must be a whole number/],
  ['maxSources: 2', 'maxSources: 1', /questions, item 1, accept names 2 sources, and maxSources is 1/],
  ['id: metrics', 'id: "a,b"', /catalogue, item 2, id holds a comma/],
  ['id: 007', 'id: metrics', /catalogue, item 3 repeats the id "metrics"/],
  [', description: The duty roster', '', /item 3, description is missing/],
  [
    'expect: [event_log]',
    'expect: [event_logs]',
    /"event_logs", which is not in the catalogue. Did you mean "event_log"\?/,
  ],
  ['expect: [event_log]', 'expect: [metrics, metrics]', /names a source twice/],
  [', expect: []', '', /item 2, expect is missing; write \[\] to defer/],
  ['[[event_log, metrics]]', '[event_log, metrics]', /must be a list of ids, as in/],
  ['Is it raining?', 'What broke?', /item 2 repeats an earlier question with other answers/],
  ['chosen: event_log', 'chosen: metrics', /critical, item 1 must name two different sources/],
  ['chosen: event_log', 'chosen: pager', /critical, item 1 names "pager"/],
])('changing "%s" to "%s" is an error that says where', (from, to, message) => {
  expect(() => load(CORPUS.replace(from, to))).toThrow(InputError);
  expect(() => load(CORPUS.replace(from, to))).toThrow(message);
});

test('the shipped corpus has 30 unique questions, some to defer, and no answer worth always giving', () => {
  const { probes } = makeCase(loadSelectTask('fixtures/select-corpus.yaml'));
  expect(new Set(probes.map(({ question }) => question)).size).toBeGreaterThanOrEqual(30);
  expect(probes.filter(({ expected }) => expected === '').length).toBeGreaterThanOrEqual(3);
  const scoreOf = (reply: string) =>
    probes.filter(({ expected, accept }) => expected === reply || accept?.includes(reply)).length;
  expect(Math.max(...probes.map(({ expected }) => scoreOf(expected))) / probes.length).toBeLessThan(0.15);
});
