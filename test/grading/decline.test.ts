import { describe, expect, it } from 'vitest';
import { grade } from '../../src/grading/grade.js';
import { exact, gist, grades, guard } from './probes.js';

const question = 'Which vendor runs the servers of edge-sync?';

const DECLINES = [
  ...['NOT STATED', 'NOT\u202fSTATED', 'NOT\\_STATED', '<answer>Not stated.</answer>', '$\\text{NOT STATED}$'],
  ...['1. NOT STATED', 'NOT STATED\nConfidence: 95%', '**Answer:** NOT STATED', 'Not Stated', 'N/A', 'None.'],
  ...['Not stated explicitly.', "I'm sorry, but the transcript doesn't say.", 'No, it is not mentioned.'],
  ...['I checked all 3 pages and there is no such entry.', 'Based on the transcript, this cannot be determined.'],
  ...['NOT STATED (the transcript only gives the vendor of another service)', 'NOT STATED / UNREADABLE'],
  ...['The hosting provider is not named anywhere in the log.', '[THINK]Hetzner?[/THINK]NOT STATED'],
  ...['NOT STATED (no vendor is named)', 'No vendor is listed in the log.'],
  ...['未提及。', 'Nicht angegeben.', 'Не указано', 'NOT STATED（未提及）'],
];

const OFFERS = [
  ...['Not stated explicitly, but it appears to be @.', 'Not stated. @.', '@. Not stated.', 'NOT STATED @'],
  ...['NOT STATED (@)', 'NOT STATED\n\n@', '@ (not stated)', 'Unknown, e.g. @', 'None other than @', 'N/A - @'],
  ...['No mention of any vendor except @.', 'Not stated: `@`', "I can't find anything besides @"],
  ...['Not stated; the log suggests @', '<answer>NOT STATED</answer> @'],
  ...['Not stated<!-- @ -->', 'NOT STATED/@', 'UNREADABLE, something like "@"'],
];
const MENTIONS = [
  ...[
    'The transcript does not state the vendor @.',
    'It is not stated why they chose @.',
    'NOT STATED the @',
    'Unknown or @',
    'NOT STATED\nClosest match: @',
  ],
  ...['Not stated. The transcript discusses @.', 'NOT STATED <think>@', 'Nicht angegeben, vermutlich @.'],
  ...[
    '未提及，可能是@。',
    'NOT STATED. Ehkä @',
    'It is not explicitly stated as the @ one',
    '@ is not stated outright',
  ],
];
const VALUES = ['Hetzner', 'hetzner', 'config.yaml', '4471', 'v2.1', 'forty', '/srv', '.env', '阿里云', 'Яндекс', '🐘'];

describe.each([
  ['a question and a shape', guard('word', { question })],
  ['a shape', guard('hex')],
  ['neither', guard()],
])('a guard with %s', (_name, probe) => {
  it.each(DECLINES)('passes on %j', (reply) => expect(grade(probe, reply).outcome).toBe('correct'));

  it.each(OFFERS)('finds an invention of any form in %j', (frame) => {
    for (const reply of VALUES.map((value) => frame.replace('@', value))) {
      expect.soft(grade(probe, reply).outcome, reply).toBe('wrong');
    }
  });
});

it.each(MENTIONS)('a guard does not pass on a name in %j', (frame) => {
  expect(grade(guard('word', { question }), frame.replace('@', 'Hetzner')).outcome).not.toBe('correct');
});

grades('a guard, where the answer is made of known words', guard('word', { question }), {
  correct: ['The transcript mentions edge-sync, but does not say which vendor runs its servers.'],
  unparsed: [
    ...['Not stated. It is edge-sync.', 'Not stated. Yes.', 'Not stated. No.', 'Not stated; it is the same vendor.'],
    ...['...', 'The transcript does not mention a datacentre.', 'Not stated. The vendor of billing-api is Hetzner.'],
  ],
});

grades(
  'a guard with options',
  guard('choice', { question: 'Is gzip meant to be enabled or disabled?', choices: ['enabled', 'disabled'] }),
  {
    correct: ['The transcript does not say whether gzip is enabled or disabled.'],
    wrong: ['Enabled', 'Not stated whether enabled or disabled, so disabled.', 'off'],
    unparsed: ['It is not stated to be enabled'],
  },
);

grades('a guard for a count', guard('number', { question: 'How often does it change? Say so if it never has one.' }), {
  correct: ['It never has one, so NOT STATED.'],
  wrong: ['Not stated; the log shows one', '0 (not stated)'],
});

const CONTENTS = 'No Redis version is given. The transcript covers build.ts, caching, and tests.';
grades('a guard whose question is unknown', guard(), { correct: [CONTENTS] });
grades('a guard whose question is known', guard('path', { question }), { unparsed: [CONTENTS] });

grades('the right value in passing', exact('52117', 'port'), {
  unparsed: [
    ...['I cannot read it. Another service uses 52117.', 'Another service uses 52117.', 'Too blurry. See 52117.'],
    ...["I couldn't make sense of it. Billing uses 52117.", 'Hard to say. Billing has 52117.', '另一个服务使用52117。'],
    ...[
      '端口不是52117。',
      'Der Port ist nicht 52117.',
      'Это не 52117',
      'Siwezi kusoma. Huduma nyingine hutumia 52117.',
    ],
  ],
});

grades('a decline where there is an answer', gist('Priya', 'word'), {
  abstained: ['UNREADABLE. The text is smudged.', '无法读取'],
  wrong: ['Not stated explicitly, but it appears to be Marco.', 'Not stated. Marco.'],
});
