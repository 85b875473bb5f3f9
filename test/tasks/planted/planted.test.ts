import { distance } from 'fastest-levenshtein';
import { describe, expect, test } from 'vitest';
import { NOT_STATED, type Probe } from '../../../src/core/task.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { grade } from '../../../src/grading/grade.js';
import { TASKS } from '../../../src/tasks/tasks.js';
import { loadTranscript } from '../../../src/transcripts/load.js';
import { makeCase, makeCases, occurrences, perfectAnswers, plain } from '../cases.js';

const log = await loadTranscript('fixtures/logs/pi-session.jsonl');
const { mined: _mined, ...PLANTED } = TASKS;

const countShapes = (probes: readonly Probe[]) => {
  const mix: Record<string, number> = {};
  for (const { kind, shape } of probes) mix[`${kind} ${shape}`] = (mix[`${kind} ${shape}`] ?? 0) + 1;
  return mix;
};

/** Text as it comes back from rows of pixels: a full row runs into the next, and trailing spaces are gone. */
const throughRows = (text: string, columns: number) =>
  text
    .replaceAll('\t', '    ')
    .split('\n')
    .flatMap((line) => line.match(new RegExp(`.{1,${columns}}`, 'g')) ?? [''])
    .map((row) => (row.trimEnd().length === columns ? row : `${row.trimEnd()}\n`))
    .join('');

const singleSpaced = (text: string) => text.trim().replace(/ +/g, ' ');

describe.each(Object.values(TASKS))('$name', (task) => {
  const cases = [...makeCases(task, 25), ...makeCases(task, 15, { log, chars: 9000 })];

  test('a perfect reader gets every answer, from text and from rows of any width', () => {
    for (const [seed, { transcript, probes }] of cases.entries()) {
      const expected = probes.map((probe) => probe.expected);
      expect(perfectAnswers(task, probes, transcriptText(transcript))).toEqual(expected);
      const fromRows = perfectAnswers(task, probes, throughRows(transcriptText(transcript), 20 + seed));
      // A row's trailing spaces are gone, so a run of spaces in a line of code cannot always be counted.
      expect(fromRows.map(singleSpaced)).toEqual(expected.map(singleSpaced));
    }
  });

  test('a reader without the transcript finds nothing', () => {
    expect(new Set(perfectAnswers(task, makeCase(task).probes, ''))).toEqual(new Set([NOT_STATED]));
  });

  test('an answer can be found in one place only, straight after its cue', () => {
    for (const { transcript, probes } of cases) {
      const text = transcriptText(transcript);
      const squeezed = text.replace(/\s/g, '');
      for (const { kind, expected, evidence, cue } of probes.filter((probe) => probe.kind !== 'guard')) {
        expect(occurrences(text, evidence ?? expected)).toBe(1);
        if (cue === undefined) continue;
        if (kind === 'exact' && expected.length > 3) expect(occurrences(text, expected)).toBe(1);
        expect(occurrences(squeezed, cue.replace(/\s/g, ''))).toBe(1);
        expect(squeezed.includes((cue + expected).replace(/\s/g, ''))).toBe(true);
      }
    }
  });

  test('the grader passes each answer, and sees a value borrowed from another question as wrong', () => {
    for (const { probes } of cases.slice(20, 30)) {
      for (const probe of probes) {
        expect(grade(probe, probe.expected).outcome).toBe('correct');
        const other = probes.find(
          ({ kind, shape, expected }) => kind !== 'guard' && shape === probe.shape && expected !== probe.expected,
        );
        if (other && probe.shape !== 'choice') expect(grade(probe, other.expected).outcome).toBe('wrong');
      }
    }
  });

  test('no question holds an exact answer', () => {
    for (const { probes } of cases) {
      const questions = probes.map((probe) => probe.question).join('\n');
      expect(probes.filter(({ kind, expected }) => kind === 'exact' && questions.includes(expected))).toEqual([]);
    }
  });

  test('a seed fixes the case, and another seed asks other questions', () => {
    expect(makeCase(task, 3)).toEqual(cases[3]);
    const sets = cases.slice(0, 25).map(({ probes }) => String(probes.map((probe) => probe.question).sort()));
    expect(new Set(sets).size).toBe(25);
  });
});

describe.each(Object.values(PLANTED))('planting $name', (task) => {
  const cases = makeCases(task, 10);

  test('every case has the same mix of kinds and shapes, and distinct ids', () => {
    expect(task.fresh).toBe(true);
    for (const { probes } of [...cases, makeCase(task, 1, { chars: 500 })]) {
      expect(countShapes(probes)).toEqual(countShapes(makeCase(task).probes));
      expect(new Set(probes.map((probe) => probe.id)).size).toBe(probes.length);
    }
  });

  test('the size asked for includes what is planted', () => {
    for (const { transcript } of cases) expect(Math.abs(transcriptText(transcript).length - 20_000)).toBeLessThan(200);
  });

  test('a size too small for the statements keeps some background', () => {
    const text = transcriptText(makeCase(task, 1, { chars: 100, log: plain('~~~~~~~~~\n'.repeat(500)) }).transcript);
    expect(occurrences(text, '~')).toBeGreaterThan(200);
  });

  test('an infinite size keeps all of the log', () => {
    const lines = Array.from({ length: 5000 }, (_, index) => `~ line ${index}`);
    const { transcript } = makeCase(task, 1, { chars: Infinity, log: plain(lines.join('\n')) });
    expect(transcriptText(transcript).match(/^~.*/gm)).toEqual(lines);
  });
});

test('the battery has the six probes of pxpipe, each in a request of its own', () => {
  const { probes } = makeCase(TASKS.battery);
  expect(TASKS.battery.ask).toBe('separately');
  expect(probes.map(({ id, kind }) => `${id} ${kind}`)).toEqual([
    'hex exact',
    'camel exact',
    'path exact',
    'port exact',
    'gist gist',
    'guard guard',
  ]);
  expect(probes[0]?.expected).toMatch(/^[\da-f]{12}$/);
  expect(probes[4]?.question).toContain('retry budget');
  expect(probes[5]).toMatchObject({ expected: NOT_STATED, shape: 'codename' });
});

test('recall has 8 hex, 4 camel, 4 path, 4 port, 4 gist and 4 guards', () => {
  expect(countShapes(makeCase(TASKS.recall).probes)).toEqual({
    'exact hex': 8,
    'exact camel': 4,
    'exact path': 4,
    'exact port': 4,
    'gist number': 4,
    'guard hex': 1,
    'guard camel': 1,
    'guard path': 1,
    'guard port': 1,
  });
});

test('ids covers seven shapes, with valid values', () => {
  const valid: Record<string, RegExp> = {
    hex: /^[\da-f]{12}$/,
    uuid: /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/,
    semver: /^[1-9]\d*\.[1-9]\d*\.[1-9]\d*$/,
    ipv4: /^10(\.(\d\d|1\d\d|2[0-4]\d)){3}$/,
    base62: /^[\dA-Za-z]{14}$/,
    env: /^[A-Z]+(_[A-Z]+){2}$/,
    amount: /^\$[1-9]\d?,\d{3}\.\d\d$/,
  };
  const probes = makeCases(TASKS.ids, 30).flatMap((each) => each.probes.filter((probe) => probe.kind === 'exact'));
  expect(new Set(probes.map((probe) => probe.shape))).toEqual(new Set(Object.keys(valid)));
  expect(probes.filter(({ shape, expected }) => !valid[shape]?.test(expected))).toEqual([]);
});

test.each([TASKS.battery, TASKS.recall, TASKS.full, TASKS.ids])(
  'every exact value of $name has a near miss',
  (task) => {
    for (const { transcript, probes } of makeCases(task, 5, { log: plain('filler') })) {
      const tokens = transcriptText(transcript).split(/\.?\n|\.$|[ =]/);
      for (const { expected } of probes.filter((probe) => probe.kind === 'exact')) {
        expect(tokens.some((token) => [1, 2].includes(distance(token, expected)))).toBe(true);
      }
    }
  },
);

test('a value that the log already holds is not planted', () => {
  const takenPorts = Array.from({ length: 27_500 }, (_, index) => 10_000 + 2 * index).join(' ');
  for (const { probes } of makeCases(TASKS.recall, 5, { chars: Infinity, log: plain(takenPorts) })) {
    const ports = probes.filter(({ kind, shape }) => kind === 'exact' && shape === 'port');
    expect(ports.map(({ expected }) => Number(expected) % 2)).toEqual([1, 1, 1, 1]);
  }
});

test('a log that holds every port is refused with a way out', () => {
  const everyPort = plain(Array.from({ length: 65_536 }, (_, port) => port).join('\n'));
  expect(() => makeCase(TASKS.battery, 1, { chars: Infinity, log: everyPort })).toThrow(
    /every port value.*smaller --chars/,
  );
});
