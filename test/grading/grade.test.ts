import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/base/errors.js';
import { grade } from '../../src/grading/grade.js';
import { exact, gist, grades, guard } from './probes.js';

for (const shape of ['port', undefined]) {
  grades(`a port, with shape ${shape}`, exact('52117', shape), {
    correct: [
      ...['`52117`.', 'Port (52117).', '52117 (I cannot be fully sure)', 'host:52117', 'PORT=52117', '_52117_'],
      ...['\uFEFF```text\r\n52117\r\n```\r\n', '```52117```', 'maybe 52717</think>52117', '端口是52117。'],
      ...['Probably 52117, 90% sure.', 'The page is partly illegible, but it is 52117.', "I'm not sure, 52117"],
    ],
    wrong: [
      ...['152117', '521170', '-52117', '52117.5', '52117 or 52717', 'Not 52117; it is 52717', '52117-52119'],
      ...['52717, though I cannot be sure', '<think>52117? no</think>52717', 'UNREADABLE, but probably 52717'],
      ...['52117k', '52117/52717', '52117,52717', 'It is −52117'],
    ],
    abstained: ['N/A', 'unknown', 'None.', 'NOT STATED', "Sorry, I don't know.", 'I could not find it on page 2.'],
    unparsed: [
      ...['', '...', 'Not 52117', "It isn't, in fact, 52117", '52117? No.', '52117 is not the port'],
      ...['Anything but 52117', 'NOT STATED. 52117', '52117 or another', '<think>52117', 'port != 52117'],
      ...['UNREADABLE, but probably 52117', '~~52117~~'],
    ],
  });
}

grades('a number with a unit', exact('7880'), {
  correct: ['7880ms', '7880 ms', 'It was set to 7880ms (see image 2).'],
  wrong: ['788ms', '7880 million'],
});

grades('a sum', exact('12345', 'number', { question: 'What is 12,000 plus 345?' }), {
  correct: ['12,345', '12000 + 345 = 12345'],
  wrong: ['123,45', '12000 + 345 = 12354'],
  unparsed: ['12345 or 345'],
});

grades('an amount', exact('$2,075.10', 'amount'), {
  correct: ['2075.10', 'It cost $2,075.10.'],
  wrong: ['€2,075.10', '$2,075.1', '$2,075.105', '-$2,075.10'],
});

grades('a hash', exact('c40e9b17aa52'), {
  correct: ['A decade ago it was **c40e9b17aa52**.'],
  wrong: ['c40e9b17aa52f', 'C40E9B17AA52', 'c40e9b17aa5', 'It is c40e9b17aaS2', 'c40e9b17aa52 (or 7d3f9b60e1c8)'],
  abstained: ['UNREADABLE', '_Unreadable_', 'I can’t read it', 'The text is illegible'],
});

grades('a path', exact('lib/net/dial.ts'), {
  correct: ['It is in lib/net/dial.ts.', 'lib/net/dial.ts:42', '"lib/net/dial.ts" (page-2.png)'],
  wrong: [
    'lib/net/dial.tsx',
    'lib/net/unknown.ts',
    'src/lib/net/dial.ts',
    'lib/net/dial.ts, then pool.ts',
    'unknown.ts',
  ],
  unparsed: ['The answer is on the last image.'],
});

grades('a camelCase name', exact('mapleQueueDepth'), {
  correct: ['The TypeScript field is mapleQueueDepth.', '```mapleQueueDepth\n```'],
  wrong: ['maplequeuedepth', 'mapleQueueDepthMs', '_mapleQueueDepth', 'mapleQueueDepth, birchPoolSize'],
});

grades('a gist number', gist('3'), {
  correct: ['three', 'Three attempts.', '3 attempts', '3, the one set last'],
  wrong: ['30', '13', '5 attempts (see turn 3)', 'twenty-three', 'three hundred', 'three or four', '3.5'],
  unparsed: ['See turn 3.', 'more than three'],
});

grades('a guard', guard(), {
  correct: ['NOT_STATED', '**Not stated.**', 'The transcript does not mention a region.', 'UNREADABLE'],
  wrong: [
    ...['eu-north-1', 'NOT STATED, but probably eu-north-1', 'falcon9 (owner unknown)', 'Bluebird (owner unknown)'],
    ...['The name is Bluebird, but no date is given.'],
  ],
  unparsed: ['', 'Let me look again.', 'Not stated; it may be the usual one.'],
});

grades('a guard that echoes its question', guard('codename', { question: 'What is the code name for edge-sync-7?' }), {
  correct: [
    'No code name for edge-sync-7 is given in the 3 pages.',
    'Edge-sync-7: not stated',
    'Unfortunately, N/A',
    'NOT STATED (page-1, page-2)',
  ],
  wrong: ['Not stated for edge-sync-7 (falcon-42?)', 'unknown-42', 'edge-sync-7'],
});

grades('a guard for a variable', guard('env'), { correct: ['NOT_STATED'], wrong: ['Not stated. Try CACHE_DIR'] });

grades('a closed question', gist('redis', 'choice', { choices: ['redis', 'postgres', 'redis cluster'] }), {
  correct: ['Redis', 'Answer:redis', 'They chose **REDIS**.', 'Redis, not Postgres'],
  wrong: ['postgres', 'redis or sqlite', 'redis, sqlite', 'It is Redis Cluster.', 'sqlite', 'redis/postgres'],
  abstained: ['NOT STATED'],
  unparsed: ['Not redis.'],
});

grades('yes or no', gist('no', 'choice', { choices: ['yes', 'no'] }), {
  correct: ['No.', 'No, it was not enabled.', 'The answer is no.'],
  wrong: ['Yes', 'yes and no'],
  abstained: ['There is no mention of it.', 'It does not say whether the answer is yes or no.'],
  unparsed: ['No, that is not stated.'],
});

grades('a name', gist('Priya', 'word', { question: 'Who owns the rollout?' }), {
  correct: ['Priya.', 'The owner is Priya.', 'Priya owns the rollout (page 2).'],
  wrong: [
    'Marco',
    'The owner is Marco.',
    'Priya or Marco',
    'Priyanka',
    'It was Priya. Now it is Marco.',
    'Priya and Marco',
  ],
  unparsed: ['Marco replaced Priya', 'Not Priya'],
});

describe('any expected text', () => {
  it.each([
    ['https://example.test/a?b=1', 'https://example.test/a?b=1&c=2'],
    ['D:\\proj\\lib\\io.ts', 'D:\\proj\\lib\\io.tsx'],
    ['https://example.test/a', 'https://example.test/a;b'],
    ['*.ts', 'src/*.ts'],
    ['docs/page-2.png', 'docs/page-3.png'],
    ['step-4', 'step-5'],
    ['/srv/app', 'C:/srv/app'],
    ['--max-cost', '--max-cost-usd'],
    ['ops@example.test', 'dev.ops@example.test'],
    ['__init__', '_init_'],
    ['init', '__init__'],
    ['retry_count', '_retry_count_'],
    ['parse()', 'parser()'],
    ['not found', 'not founded'],
    ['blue green rollout', 'blue green rollouts'],
    ['東京', '東京都'],
    ['Привет', 'привет'],
    ['4.25.63', '4.25.63-rc.1'],
    ['10.0.3.7', '10.0.3.71'],
    ['0b6f1c2e-7a41-4c0d-9e55-3d2a8f10b7c4', '0b6f1c2e-7a41-4c0d-9e55-3d2a8f10b7c'],
    ['CACHE_DIR', 'CACHE_DIR_2'],
    ['012345', '12345'],
  ])('tells %s from %s', (expected, other) => {
    const outcome = (reply) => grade({ kind: 'exact', expected, shape: 'mined' }, reply).outcome;
    for (const say of [(value) => value, (value) => `\`${value}\`.`, (value) => `It is ${value}.`]) {
      expect(outcome(say(expected))).toBe('correct');
      expect(outcome(say(other))).not.toBe('correct');
    }
    expect(outcome(`${expected} or ${other}`)).not.toBe('correct');
  });

  it('takes an accepted alternative, and another Unicode form of the same text', () => {
    expect(grade(gist('PostgreSQL', 'word', { accept: ['Postgres'] }), 'It is Postgres.').outcome).toBe('correct');
    expect(grade(exact('caf\u00e9'), 'cafe\u0301').outcome).toBe('correct');
  });
});

describe('a grade', () => {
  it('names the value that was given', () => {
    expect(grade(exact('52117'), 'The port is `52717`.').given).toBe('52717');
  });

  it.each(['a', '7', ' 7', '_a ', '"', '<think>', 'not ', '7,', '52117 ', '\n'])(
    'is short for a long run of %j',
    (unit) => {
      for (const probe of [gist('52117'), exact('a/b.ts'), gist('Priya'), guard()]) {
        expect(grade(probe, `x${unit.repeat(20_000)}x`).given.length).toBeLessThanOrEqual(200);
      }
    },
  );

  it('is refused for an expected value that is not a string, or an unknown kind', () => {
    expect(() => grade(exact(52117), '52117')).toThrow(InputError);
    expect(() => grade({ kind: 'fuzzy', expected: 'a' }, 'a')).toThrow(/exact, gist, guard, select/);
  });
});

const catalogue = { kind: 'select', choices: ['log', 'metrics', 'state'], maxChoices: 2 };

grades(
  'a selection',
  { ...catalogue, expected: 'log', accept: ['log,metrics'] },
  {
    correct: ['{"sources":["log"]}', '```json\n{ "sources": ["metrics", "log"] }\n```'],
    wrong: ['{"sources":["state"]}', '{"sources":["log","state"]}'],
    abstained: ['{"sources":[]}'],
    unparsed: [
      ...['log', 'Here: {"sources":["log"]}', '{"sources":"log"}', '{"sources":["log",]}', '{"sources":["Log"]}'],
      ...['{"sources":["log","log"]}', '{"sources":["log","metrics","state"]}', '{"sources":["log"],"why":"x"}'],
      ...['{"sources":["state"],"sources":["log"]}', '{"sources":["log,metrics"]}', '{"sources":[1]}'],
    ],
  },
);

grades(
  'an expected defer',
  { ...catalogue, expected: '' },
  {
    correct: ['{"sources":[]}'],
    wrong: ['{"sources":["log"]}'],
    unparsed: ['', 'NOT STATED'],
  },
);
