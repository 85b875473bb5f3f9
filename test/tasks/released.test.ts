import { expect, test } from 'vitest';
import { hashJson } from '../../src/base/hash.js';
import { loadQuestionsTask } from '../../src/tasks/from-file/questions.js';
import { loadSelectTask } from '../../src/tasks/from-file/select.js';
import { TASKS } from '../../src/tasks/tasks.js';
import { loadTranscript } from '../../src/transcripts/load.js';
import { makeCases } from './cases.js';

const log = await loadTranscript('fixtures/logs/pi-session.jsonl');

// A stopped run remakes its cases from their seeds, so these hashes, which the first release gave, must never change.
test.each([
  ['battery', TASKS.battery, '0883cd66977e1031'],
  ['recall', TASKS.recall, '3ca45fa91f1a5ca6'],
  ['ids', TASKS.ids, '831af3ac6a50da28'],
  ['arithmetic', TASKS.arithmetic, '10217dd68d03be7e'],
  ['gist', TASKS.gist, 'af3a128021b4a49b'],
  ['state', TASKS.state, '1dbfc4ac7e620651'],
  ['mined', TASKS.mined, 'acda84aaad99754c'],
  ['select', loadSelectTask('fixtures/select-corpus.yaml'), '2fa4ca5bfea83532'],
  ['questions', loadQuestionsTask('fixtures/questions.csv'), 'c038a04120d0963a'],
])('%s makes the released cases from a seed', (_, task, hash) => {
  const cases = [...makeCases(task, 3, { thoughtsAs: 'thinking' }), ...makeCases(task, 3, { chars: 8000, log })];
  const withoutArguments = JSON.parse(JSON.stringify(cases, (key, value) => (key === 'input' ? undefined : value)));
  expect(hashJson(withoutArguments).slice(0, 16)).toBe(hash);
});
