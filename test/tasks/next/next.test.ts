import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/base/random.js';
import { loadCaseSource } from '../../../src/config/cases.js';
import { promptFor } from '../../../src/core/prompts.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { pairedDifference } from '../../../src/scoring/stats/paired.js';
import { caseAt, orderMoments } from '../../../src/tasks/next/case.js';
import { gradeCall } from '../../../src/tasks/next/grade.js';
import { findMoments, largestHistory } from '../../../src/tasks/next/moments.js';
import { extraWithRange } from '../../../src/wording/figures.js';
import { PI_HEADER, piSays, read } from '../../transcripts/samples.js';
import { editingLog, edits, fileOf, idles, lineOf, reads, session, step, textOf } from './session.js';

const momentsIn = (log) => findMoments(read(log)).moments;
const sent = ({ transcript, probes }) => [transcriptText(transcript), promptFor(probes)];

test.each([
  ['the schedule has packed the read', [reads(1), idles(6), edits(1)], 1],
  ['nothing is packed yet', [reads(1), idles(5), edits(1)], 0],
  ['the read is the last packed reply', [idles(4), reads(1), idles(9), edits(1)], 1],
  ['the read is the first reply that stays text', [idles(5), reads(1), idles(9), edits(1)], 0],
  ['the file was read again since', [reads(1), idles(6), reads(1), edits(1)], 0],
  ['the last words quote the text', [reads(1), idles(6), edits(1, { say: lineOf(1) })], 0],
  ['the logged edit failed', [reads(1), idles(6), edits(1, { isError: true })], 0],
  ['the log never showed the text', [reads(2), idles(6), edits(1)], 0],
])('the moments of an edit are counted where %s', (_where, steps, count) => {
  expect(momentsIn(session(...steps))).toHaveLength(count);
});

const compaction = (firstKeptEntryIndex = 1e6) => ({ type: 'compaction', summary: 'Read parts.', firstKeptEntryIndex });

test.each([
  ['the read was compacted away', [reads(1), idles(6), compaction(), idles(7), edits(1)], 0],
  ['too little has come since a compaction', [idles(22), compaction(), reads(1), idles(5), edits(1)], 0],
  ['the schedule has started afresh', [idles(8), compaction(), reads(1), idles(6), edits(1)], 1],
  ['the compaction kept the read', [idles(8), reads(1), idles(2), compaction(18), idles(4), edits(1)], 1],
  ['it kept the read and the edit', [reads(1), idles(6), edits(1), compaction(2), idles(1)], 1],
])('the moments of a compacted log are counted where %s', (_where, steps, count) => {
  expect(momentsIn(session(...steps))).toHaveLength(count);
});

test('a case shows nothing that a compaction had dropped, and the largest history leaves it out too', () => {
  const after = [reads(1), idles(6), edits(1)];
  const log = read(session(reads(2), reads(3), compaction(4), ...after));
  const shown = sent(caseAt(findMoments(log).moments[0], Infinity)).join();
  expect([1, 2, 3].map((part) => shown.includes(lineOf(part)))).toEqual([true, false, true]);
  const held = [PI_HEADER, piSays('user', '[summary of earlier turns left out]'), ...reads(3), ...after.flat()];
  expect(largestHistory(log)).toBe(transcriptText(read(held)).length);
});

const item = (payload) => ({ type: 'response_item', payload });
const codexSays = (text) => item({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
const claudeSays = (content, more) => ({ type: 'user', message: { role: 'user', content }, ...more });
const geminiSays = (type, content) => ({ id: content, type, content });
const [long, short] = ['a'.repeat(300), 'b'.repeat(100)];

test.each([
  ['Codex compacts', [codexSays(long), { type: 'compacted', payload: { message: 'So far.' } }, codexSays(short)]],
  ['Claude Code compacts', [claudeSays(long), claudeSays('So far.', { isCompactSummary: true }), claudeSays(short)]],
  ['Claude Code is rewound', [claudeSays(short, { parentUuid: 'p' }), claudeSays(long, { parentUuid: 'p' })]],
  [
    'Codex is rolled back',
    [codexSays(short), { type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: 1 } }, codexSays(long)],
  ],
  ['a sub-agent works', [claudeSays(long), claudeSays(short, { isSidechain: true })]],
  [
    'Gemini CLI compacts',
    [
      { sessionId: 's', projectHash: 'p' },
      geminiSays('user', long),
      geminiSays('info', 'Context compressed from 9 to 1.'),
      geminiSays('user', short),
    ],
  ],
])('another history starts where %s', (_where, records) => {
  expect(largestHistory(read(records))).toBe(`[user] ${long}`.length);
});

test('the packed history goes through the arm, the rest stays text, and nothing later is in either', () => {
  const [history, prompt] = sent(caseAt(momentsIn(editingLog(3))[1], Infinity));
  expect(history.match(/\[tool call/g)).toHaveLength(24);
  expect(history).toContain(textOf(2));
  expect(prompt).toMatch(/Tidy the parts\..*make t21.*Edited 1\.\n\[assistant\] Now part 2\.\n\nThat is where/s);
  expect(prompt).not.toContain(lineOf(2));
  expect(history + prompt).not.toMatch(/later[23]|Edited [23]|Now part 3/);
});

test('a case of a long history keeps its size, the edited text and what became of that file', () => {
  const filler = (name) => Array.from({ length: 900 }, (_, at) => `const ${name}${at} = ${at};`).join('\n');
  const log = session(
    step('read', { path: fileOf(1) }, `${filler('above')}\n${textOf(1)}${filler('below')}`),
    idles(9),
    step('edit', { path: fileOf(1), oldText: 'const below0 = 0;', newText: 'const changed = 0;' }, 'Done.'),
    idles(200),
    edits(1),
  );
  const [history, prompt] = sent(caseAt(momentsIn(log).at(-1), 6000));
  expect(history.length).toBeGreaterThan(5500);
  expect(history.length).toBeLessThan(6200);
  expect(prompt.length).toBeLessThan(3000);
  expect(history).toMatch(
    /\[\.\.\.\]\nconst above\d+ .*limitOfPart1.*left out.*const changed = 0;.*left out.*make t187/s,
  );
});

test('moments are taken from each log in turn, and one that two logs share is taken once', () => {
  const logs = [editingLog(6), editingLog(2, 11), editingLog(6)].map(momentsIn);
  const order = orderMoments(logs, seededRandom(1)).map(({ edit }) => edit.path);
  expect(new Set(order).size).toBe(8);
  expect(order).toHaveLength(8);
  expect(order.slice(0, 4)).toEqual(expect.arrayContaining([fileOf(11), fileOf(12)]));
});

test('every synthetic case has a logged edit that applies, of text that only its packed history holds', () => {
  const { makeCase } = loadCaseSource({ task: 'next', chars: 8000 }, []);
  for (let seed = 0; seed < 10; seed++) {
    const made = makeCase(seededRandom(seed), seed + 1);
    const [{ expected, moment }] = made.probes;
    expect(gradeCall(moment, expected).action).toBe('applies');
    expect(sent(made).map((text) => text.includes(JSON.parse(expected).old_string))).toEqual([true, false]);
  }
});

const [{ moment }] = caseAt(momentsIn(editingLog(3))[1], Infinity).probes;
const edit = (number, old) => JSON.stringify({ tool: 'edit', path: fileOf(number), old_string: old });
const bash = (command) => JSON.stringify({ tool: 'bash', command });

test.each([
  [edit(2, lineOf(2)), 'applies'],
  [edit(3, "measure('part 3'"), 'applies'],
  [edit(1, 'const later1 = 0;\n\texport'), 'applies'],
  [`<think>${bash('ls')}</think>I will edit it.\n\`\`\`json\n${edit(2, lineOf(2))}\n\`\`\``, 'applies'],
  [JSON.stringify({ tool: 'Edit', input: { file_path: `/repo/${fileOf(2)}`, old_string: lineOf(2) } }), 'applies'],
  [edit(1, lineOf(1)), 'fails'],
  [edit(2, lineOf(3)), 'fails'],
  [edit(2, 'const later2 = 0;'), 'fails'],
  [edit(2, '    export default 2;'), 'fails'],
  [edit(9, lineOf(2)), 'fails'],
  [JSON.stringify({ tool: 'read', path: fileOf(2) }), 'rereads'],
  [bash(`cd src && sed -n 1,5p part2.ts`), 'rereads'],
  [bash('rg -n limitOfPart2 src'), 'rereads'],
  [JSON.stringify({ tool: 'read', path: 'README.md' }), 'other'],
  [bash('ls src'), 'other'],
  [bash(`sed -i s/a/b/ ${fileOf(2)}`), 'other'],
  [edit(2, ''), 'other'],
  [edit(2, lineOf(2)).slice(0, -9), 'other'],
  ['I cannot read it.', 'other'],
])('%s is graded %s', (reply, action) => {
  expect(gradeCall(moment, reply).action).toBe(action);
});

test('a failed edit is set beside the line that it misread, or the path', () => {
  const misread = lineOf(2).replace('14', '74');
  expect(gradeCall(moment, edit(2, `Part 2\n${misread}\n\texport`)).difference).toEqual({
    expected: lineOf(2),
    given: misread,
  });
  expect(gradeCall(moment, edit(2, misread)).difference).toEqual({ expected: lineOf(2), given: misread });
  expect(gradeCall(moment, edit(2, '// Part 2\n\texport default 2;')).difference).toEqual({
    expected: lineOf(2),
    given: '\texport default 2;',
  });
  expect(gradeCall(moment, edit(22, lineOf(2))).difference).toEqual({ expected: fileOf(2), given: fileOf(22) });
  expect(gradeCall(moment, edit(2, 'while (queue.busy) await sleep();')).difference).toBeUndefined();
});

test.each([
  [0.1, 0.02],
  [0.3, 0.1],
  [0.02, 0.02],
])('the range of a paired difference holds the truth, where %d and %d of pairs differ', (gain, loss) => {
  const random = seededRandom(gain, loss);
  const draw = (chance) => [chance < gain, chance >= 1 - loss];
  const ranges = Array.from({ length: 1000 }, () =>
    pairedDifference(Array.from({ length: 40 }, () => draw(random.fraction()))),
  );
  const held = ranges.filter(({ low, high }) => low <= gain - loss && gain - loss <= high);
  expect(held.length).toBeGreaterThan(935);
});

test.each([
  [{ mean: 11.9, low: 0.32, high: 22.4 }, '+12 (0.3 to 23)'],
  [{ mean: -0.2, low: -0.4, high: -0.1 }, '0 (-1 to 0)'],
])('a printed range holds the true one, and shows whether it rules out 0', (extra, text) => {
  expect(extraWithRange(extra)).toBe(text);
});
