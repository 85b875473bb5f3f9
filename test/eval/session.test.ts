import { expect, test } from 'vitest';
import { loadSessionTask } from '../../eval/lib/session.js';
import { transcriptText } from '../../src/core/transcript.js';
import { makeCase, makeCases, perfectAnswers, saved } from '../tasks/cases.js';

const task = loadSessionTask('fixtures/battery-session.yaml');

test('the battery is planted in 44 turns and about 4,700 characters, with fresh values', () => {
  const cases = makeCases(task, 20);
  expect(task).toMatchObject({ name: 'battery', ask: 'separately' });
  for (const { transcript, probes } of cases) {
    const text = transcriptText(transcript);
    expect(transcript.turns).toHaveLength(44);
    expect(Math.abs(text.length - 4700)).toBeLessThan(100);
    expect(perfectAnswers(task, probes, text)).toEqual(probes.map(({ expected }) => expected));
  }
  expect(new Set(cases.map(({ probes }) => probes[0]?.expected)).size).toBe(20);
});

test('each result is joined to its call', () => {
  const idsOf = (role: string) =>
    makeCase(task).transcript.turns.flatMap((turn) => (turn.role === role ? [turn.callId] : []));
  expect(idsOf('toolResult')).toEqual(idsOf('toolCall'));
  expect(new Set(idsOf('toolCall')).size).toBe(idsOf('toolCall').length);
});

test('a template with an unknown role is refused', () => {
  const path = saved('session.yaml', 'turns: [{ role: robot, text: Hello }]');
  expect(() => loadSessionTask(path)).toThrow(/turns, item 1, role must be one of user, assistant/);
});
