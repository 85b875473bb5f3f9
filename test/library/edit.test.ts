import { expect, test } from 'vitest';
import { answerText } from '../../src/clients/ocr/ocr.js';
import { transcriptText } from '../../src/core/transcript.js';
import { certify, sweep } from '../../src/index.js';
import { runTables } from '../../src/report/tables/list.js';
import { missesTable } from '../../src/report/tables/misses.js';
import { TASKS } from '../../src/tasks/tasks.js';
import { armOf, loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';
import { makeCase } from '../tasks/cases.js';

const SMALL = { task: 'edit', chars: 3000, excerpts: false };

test('a reader of pages that drops semicolons and indentation has each fault reported by itself', async () => {
  const careless = (line) => line.trim().replace(/;$/, '');
  const { live, provider } = await loopback({
    answer: async (call) => {
      const reply = await perfectModel(call);
      if (call.images.length === 0) return reply;
      const lines = Object.entries(JSON.parse(reply.text)).map(([id, line]) => [id, careless(line)]);
      return { ...reply, text: JSON.stringify(Object.fromEntries(lines)) };
    },
  });
  const summary = await sweep({ ...live, ...SMALL, trials: 2, arms: ['text', '5x8+reflow'] });

  const [text, pages] = [armOf(summary, 'text'), armOf(summary, '5x8+reflow')];
  const { wrong } = pages.outcomes;
  expect(provider.calls[0].prompt).toContain('keep its indentation');
  expect(text).toMatchObject({ outcomes: { correct: 28 }, indentation: { count: 20, total: 20 } });
  expect(wrong).toBeGreaterThan(0);
  expect(pages.indentation).toMatchObject({ count: 0, total: 20 - wrong });
  expect(pages.glyphConfusions).toEqual([{ expected: ';', given: '', count: wrong }]);
  const rows = Object.fromEntries(runTables({ summary, probes: [] }).map((table) => [table.title, table.rows]));
  expect(rows.Indentation.map(([arm, lines]) => `${arm} ${lines}`)).toEqual([
    'text 20/20',
    `5x8+reflow 0/${20 - wrong}`,
  ]);
  expect(rows['Characters misread']).toEqual([['5x8+reflow', `;→∅ ×${wrong}`]]);
});

test('the table of misses shows a run of spaces that was lost', () => {
  const miss = { arm: 'a', kind: 'exact', shape: 'codeLine', question: 'Q', outcome: 'wrong' };
  const [{ rows }] = missesTable([{ ...miss, expected: '    x  = 1', given: '    x = 1' }], 1);
  expect(rows).toEqual([['a', 'Q', 'x␣␣= 1', 'x = 1', 'wrong']]);
});

test('certify takes the task, and its prompt is in the hash of no other', async () => {
  const { live } = await loopback();
  const plan = (task) =>
    certify({ ...live, ...SMALL, task, live: false, out: `${live.out}-${task}`, arms: ['5x8+reflow'] });
  const [edit, full, recall] = [await plan('edit'), await plan('full'), await plan('recall')];
  expect(edit.certification.criteria.map(({ name }) => name)).toEqual([
    'codeLine recall',
    'confabulation',
    'invention',
  ]);
  expect(edit.promptHash).not.toBe(recall.promptHash);
  expect(full.promptHash).toBe(recall.promptHash);
});

test('the OCR client copies lines from text and from plain pages, and declines on reflowed ones', () => {
  const { transcript, probes } = makeCase(TASKS.edit, 1, { chars: 3000 });
  const text = transcriptText(transcript);
  const questions = probes.map(({ id, question, cue }) => ({ id, text: question, cue }));
  const read = (context, pages) => Object.values(JSON.parse(answerText({ context, questions }, pages)));
  const expected = probes.map((probe) => probe.expected);
  expect(read([{ type: 'text', text }], { text: '', reflowed: false })).toEqual(expected);
  expect(read([], { text, reflowed: false })).toEqual(expected);
  expect(new Set(read([], { text, reflowed: true }))).toEqual(new Set(['UNREADABLE', 'NOT STATED']));
});
