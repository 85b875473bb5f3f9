import { expect, test } from 'vitest';
import { InputError } from '../../../src/base/errors.js';
import { NOT_STATED } from '../../../src/core/task.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { loadQuestionsTask } from '../../../src/tasks/from-file/questions.js';
import { loadTranscript } from '../../../src/transcripts/load.js';
import { makeCase, saved } from '../cases.js';

const loadProbes = (name: string, content: string | Uint8Array) =>
  makeCase(loadQuestionsTask(saved(name, content))).probes;

const CSV = 'question,answer\nWhich café order?,012345\n"Which build, then?",12e34\n';
const YAML = '- question: Which café order?\n  answer: 012345\n- question: Which build, then?\n  answer: 12e34\n';
const RECORDS = [
  '{"question": "Which café order?", "answer": "012345"}',
  '{"question": "Which build, then?", "answer": 12e34}',
];
const table = (delimiter: string) => CSV.replace(/,(?! )/g, delimiter);

test.each<[string, string, string | Uint8Array]>([
  ['CSV', 'q.csv', CSV],
  ['semicolons', 'q.csv', table(';')],
  ['tabs', 'q.tsv', table('\t')],
  ['a declared separator', 'q.csv', `sep=~\n${table('~')}`],
  ['a title with a stray quote', 'q.csv', `Questions for the 5" rack\n,\n${CSV}`],
  ['empty rows and a repeated header', 'q.csv', CSV.replace('\n"', '\n\n,\nquestion,answer\n"')],
  ['a header in capitals, and spaces', 'q.csv', CSV.replace('question,answer', ' Question , EXPECTED ')],
  ['a column of notes', 'q.csv', CSV.replace(/^(?=.)/gm, 'notes,')],
  ['ids guarded from a spreadsheet', 'q.csv', CSV.replace('012345', '="012345"').replace('12e34', "'12e34")],
  ['CRLF and a BOM', 'q.csv', `\ufeff${CSV.replaceAll('\n', '\r\n')}`],
  ['UTF-16', 'q.csv', Buffer.from(`\ufeff${CSV}`, 'utf16le')],
  ['Windows-1252', 'q.csv', Buffer.from(CSV, 'latin1')],
  ['a table without its extension', 'q.txt', CSV],
  [
    'a Markdown table',
    'q.md',
    '| question | answer |\n| --- | --- |\n| Which café order? | 012345 |\n| Which build, then? | 12e34 |',
  ],
  ['YAML', 'q.yaml', YAML],
  ['YAML under a key', 'q.yml', `questions:\n${YAML}`],
  ['YAML pasted from a chat', 'q.yaml', `\`\`\`yaml\n${YAML.replaceAll(': ', ':\u00a0')}\`\`\`\n`],
  ['JSON', 'q.json', `[${RECORDS.join(',')}]`],
  ['JSON with tabs and a comment', 'q.json', `// mine\n[\n\t${RECORDS.join(',\n\t')}\n]`],
  ['JSON Lines', 'q.jsonl', RECORDS.join('\n')],
])('ids stay as written in %s', (_, name, content) => {
  expect(loadProbes(name, content)).toMatchObject([
    { id: 'q1', kind: 'exact', question: 'Which café order?', expected: '012345' },
    { id: 'q2', kind: 'exact', question: 'Which build, then?', expected: '12e34' },
  ]);
});

test('optional fields are read, and empty ones are left out', () => {
  const csv =
    'id,question,answer,kind,shape,accept,cue\nq2,Tries?,3,Gist,number,thrice | 3x,We tried\n,Path?,a/b.ts,,,,';
  expect(loadProbes('q.csv', csv)).toEqual([
    {
      id: 'q2',
      kind: 'gist',
      shape: 'number',
      question: 'Tries?',
      expected: '3',
      accept: ['thrice', '3x'],
      cue: 'We tried',
    },
    { id: 'q2_', kind: 'exact', shape: 'path', question: 'Path?', expected: 'a/b.ts' },
  ]);
});

test.each([
  ['NOT STATED', 'guard', NOT_STATED],
  ['not_stated', 'guard', NOT_STATED],
  ['Postgres', 'gist', 'Postgres'],
  ['the slow upload', 'gist', 'the slow upload'],
  ['1.50', 'exact', '1.50'],
  ['true', 'gist', 'true'],
  ['0x1F', 'exact', '0x1F'],
])('the answer %s makes a probe of kind %s', (answer, kind, expected) => {
  expect(loadProbes('q.yaml', `- question: What?\n  answer: ${answer}`)).toMatchObject([{ kind, expected }]);
});

test('a question of several lines becomes one, so that it cannot pass for two in a prompt', () => {
  expect(loadProbes('q.csv', 'question,answer\n"Which?\nq2: Or this?",a1')[0]?.question).toBe('Which? q2: Or this?');
});

test.each([
  ['q.csv', 'Title\n\nquestion,answer\nWhich?,a1\nAnd this?,', /Line 5, answer is missing/],
  ['q.csv', 'question,answer\nWhich build, then?,a1', /more cells on line 2.*quotes/],
  ['q.csv', 'question,answer\nWhich?,1.20E+35', /1\.20E\+35 on line 2.*spreadsheet/],
  ['q.csv', 'question,answer\n"Which?,a1\nAnd?,b2', /not valid CSV/],
  ['q.csv', 'question,answer,acept\nWhich?,a1,b2', /"acept". Call it "accept"/],
  ['q.csv', 'question,answer,Expected\nWhich?,a1,b2', /2 "answer" columns/],
  ['q.csv', 'Which?,a1', /needs a header row/],
  ['q.csv', 'question,answer\n', /holds no questions/],
  ['q.csv', 'id,question,answer\na,Which?,a1\na,And?,b2', /Line 3 repeats the id "a"/],
  ['q.csv', 'question,answer\nWhich?,a1\nWhich?,b2', /Line 3 repeats an earlier question/],
  ['q.csv', 'question,answer,kind\nWhich?,a1,guard', /only a guard, answers NOT STATED/],
  ['q.csv', `question,answer\n${'Which?,a1\n'.repeat(201)}`, /201 questions, and the limit is 200/],
  ['q.yaml', '- question: Which?\n  anwser: a1', /unknown key "anwser". Did you mean "answer"\?/],
  ['q.yaml', '- question: Which?\n  answer: #a1b2c3', /Item 1, answer is missing/],
  ['q.yaml', '- question: Which?\n  answer: [a1, b2]', /answer must be text/],
  ['q.yaml', '- question: Which: this?\n  answer: a1', /not valid YAML or JSON.*line 1/],
  ['q.yaml', 'Just a sentence', /must be a list/],
  ['q.json', '[{"question": "Which?", "answer": null}]', /answer is missing/],
  ['q.json', '['.repeat(5000), /not valid YAML or JSON/],
])('a fault in %s is named: %#', (name, content, message) => {
  expect(() => loadProbes(name, content)).toThrow(InputError);
  expect(() => loadProbes(name, content)).toThrow(message);
});

test('the sample questions are asked about the whole sample log, which holds their answers', async () => {
  const log = await loadTranscript('fixtures/logs/pi-session.jsonl');
  const { transcript, probes } = makeCase(loadQuestionsTask('fixtures/questions.csv'), 1, { log, chars: 500 });
  const text = transcriptText(transcript);
  expect(text).toBe(transcriptText(log));
  expect(probes.filter(({ expected }) => !text.includes(expected)).map(({ kind }) => kind)).toEqual(['guard']);
});
