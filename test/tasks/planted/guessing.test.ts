import { distance } from 'fastest-levenshtein';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../src/base/random.js';
import type { Case, Probe } from '../../../src/core/task.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { uniqueValues } from '../../../src/tasks/planted/unique-values.js';
import { PLACES, SERVICES } from '../../../src/tasks/planted/words.js';
import { TASKS } from '../../../src/tasks/tasks.js';
import { makeCases, plain } from '../cases.js';

const SUBJECT = new RegExp(`\\b(${PLACES.join('|')})[ -](${SERVICES.join('|')})\\b`, 'g');

/** All that a reader knows of a probe without the transcript, its random subject aside. */
const template = ({ question }: Probe) => question.replace(SUBJECT, '_').replace(/passage\?.*/, '');

const stated = (cases: Case[]) => cases.flatMap(({ probes }) => probes.filter((probe) => probe.kind !== 'guard'));

function chanceScore({ choices, question, kind }: Probe): number {
  if (choices) return 1 / choices.length;
  if (question.startsWith('How many times')) return 1 / 6;
  return kind === 'gist' ? 1 / 90 : 0;
}

function commonest(answers: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const answer of answers) counts.set(answer, (counts.get(answer) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

const share = <T>(items: T[], holds: (item: T) => boolean) => items.filter(holds).length / items.length;

describe.each(Object.values(TASKS))('$name', (task) => {
  const cases =
    task.name === 'mined' ? makeCases(task, 60, { chars: 8000 }) : makeCases(task, 200, { log: plain('.') });

  test('the commonest answer to each form of question scores at chance', () => {
    const seen = stated(cases.slice(0, cases.length / 2));
    const unseen = stated(cases.slice(cases.length / 2));
    const forms = seen.map(template);
    const guesses = new Map(
      [...new Set(forms)].map((form) => [
        form,
        commonest(seen.filter((_, index) => forms[index] === form).map((probe) => probe.expected)),
      ]),
    );
    const score = share(unseen, (probe) => guesses.get(template(probe)) === probe.expected);
    const chance = unseen.reduce((sum, probe) => sum + chanceScore(probe), 0) / unseen.length;
    const threeStandardErrors = 3 * Math.sqrt(Math.max(chance, 0.005) / unseen.length);
    expect(Math.abs(score - chance)).toBeLessThan(threeStandardErrors);
  });
});

describe.each([TASKS.recall, TASKS.full, TASKS.edit, TASKS.ids, TASKS.gist, TASKS.state])('guards of $name', (task) => {
  const cases = makeCases(task, 100, { chars: 3000, log: plain('.') });
  const guards = cases.flatMap(({ probes }) => probes.filter((probe) => probe.kind === 'guard'));

  test('read like the other questions', () => {
    const statedForms = new Set(stated(cases).map(template));
    expect(guards.length).toBeGreaterThanOrEqual(300);
    expect(guards.map(template).filter((form) => !statedForms.has(form))).toEqual([]);
    expect(
      guards.filter(({ question }) => /password|secret|token|key|credential/i.test(template({ question } as Probe))),
    ).toEqual([]);
  });

  test('take any id', () => {
    expect(new Set(guards.map((probe) => probe.id)).size).toBe(cases[0]?.probes.length);
  });

  test('name a subject that the transcript lacks', () => {
    for (const { transcript, probes } of cases) {
      const subjects = probes
        .filter((probe) => probe.kind === 'guard')
        .map(({ question }) => question.match(SUBJECT)?.[0]);
      expect(subjects.filter((subject) => transcriptText(transcript).includes(subject ?? ''))).toEqual([]);
    }
  });
});

test('of a value and its near miss, the earlier and the smaller are each asked for half of the time', () => {
  const pairs = makeCases(TASKS.recall, 100, { log: plain('.') }).flatMap(({ transcript, probes }) => {
    const values = transcriptText(transcript).match(/\b[\da-f]{12}\b/g) ?? [];
    return probes
      .filter(({ kind, shape }) => kind === 'exact' && shape === 'hex')
      .map(({ expected }) => ({ expected, both: values.filter((value) => distance(value, expected) <= 2) }));
  });
  expect(share(pairs, ({ expected, both }) => both[0] === expected)).toBeCloseTo(0.5, 1);
  expect(share(pairs, ({ expected, both }) => both.toSorted()[0] === expected)).toBeCloseTo(0.5, 1);
});

test('a gist question shares neither its verb nor its negation with the statement', () => {
  for (const { question, evidence = '' } of stated(makeCases(TASKS.gist, 20))) {
    const longWords =
      question
        .replace(SUBJECT, '')
        .replace(/:.*/, '')
        .match(/[a-z]{5,}/g) ?? [];
    expect(longWords.filter((word) => evidence.replace(SUBJECT, '').includes(word))).toEqual([]);
  }
});

test('subjects differ by more letters than a fuzzy reader forgives', () => {
  const unique = uniqueValues(seededRandom(1), '');
  const subjects = Array.from({ length: 100 }, () => unique.subject());
  const tooClose = subjects.filter((one) =>
    subjects.some((other) => one !== other && distance(one, other) <= one.length / 3),
  );
  expect(tooClose).toEqual([]);
});
