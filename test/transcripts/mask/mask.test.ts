import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/base/random.js';
import { maskCredentials } from '../../../src/transcripts/mask/mask.js';
import { read, sampleText } from '../samples.js';
import { HARMLESS, PASSWORD_FORMS, TOKEN_FORMS } from './forms.js';

// Put together here, so that no scanner takes this file for a leak.
const body = (length) => 'aB3dE6gH9k'.repeat(100).slice(0, length);
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

test.each([
  ['key @ ok', `sk-ant-api03-${body(90)}`],
  ['"a\\n@"', `sk-proj-${body(48)}`],
  ['@', `xai-${body(80)}`],
  ['-@', `ghp_${body(36)}`],
  ['@', `github_pat_${body(22)}_${body(59)}`],
  ['(@)', `AKIA${'Q7'.repeat(8)}`],
  ['?key=@&q=1', `AIza${body(35)}`],
  ['@', `xoxb-123456789012-${body(24)}`],
  ['@', `sk_live_${body(24)}`],
  ['jwt @ ok', `eyJ${body(20)}.eyJ${body(40)}.${body(43)}`],
  ['a\n@\nb', `${pem('BEGIN')}\n${body(64)}\n${body(12)}==\n${pem('END')}`],
  ['@\n(cut)', `${pem('BEGIN')}\n 2→${body(64)}\n 3→${body(64)}`],
  ['curl -H "Authorization: Bearer @" x', body(12)],
  ['"authorization": "Basic @"', `${body(18)}==`],
  ['postgres://app:@@db.internal:5432/x', 'p@ss:w0rd'],
  ['DB_PASSWORD=@ npm start', 'swordfish'],
  ['export OPENAI_API_KEY="@"', `sk-${body(48)}`],
  ['aws_secret_access_key = @', `${body(20)}/${body(19)}`],
  ['AWS_SESSION_TOKEN=@', body(900)],
  ['{"password": "@"}', 'swordfish'],
  ['{\\"client_secret\\":\\"@\\"}', body(24)],
  ['  password: @', 'hunter2'],
  ['mysql --password @ db', 'swordfish'],
  ['the secret DB_PASSWORD=@', 'swordfish'],
  ['DB_PASSWORD=@', `Summer.${body(8)}`],
  ['DB_PASSWORD=@', `xK(${body(8)}`],
  ["DB_PASSWORD='@'", `$${body(12)}`],
  ['DB_PASSWORD="@"', 'four plain words here'],
  ['password: @\nuser: app', 'four plain words here'],
  ['password: @\nuser: app', 'swordfish'],
  ['{"password": "@", "port": 1}', 'a\\"b\\\\'],
  ['password: @', 'Summer.Rain'],
  ['DB_PASSWORD=@', 'Winter(2024)'],
  ["DB_PASSWORD='@'", '$ummer'],
  ['  API_KEY: @', 'changeme'],
  ["process.env.DB_PASSWORD ?? '@'", 'changeme'],
  ['root password set to @', body(12)],
  ['Unseal Key 1: @', body(44)],
  ['mysqli_connect("db", "root", "@", "main")', 'hunter2'],
  ['VAULT_TOKEN=@', `hvs.${body(8)}`],
  ['aws_secret_access_key = @', `/${body(39)}`],
  ['postgres://app:@@db', `ab/${body(8)}`],
  ['https://app:@@registry.example.org/@scope/pkg', body(12)],
  ['Bearer @', `12|${body(40)}`],
  ['https://@@github.com/a/b', body(40)],
  ['@', `hvs.${body(90)}`],
  ['@', `123456789:AA${body(33)}`],
  ['https://discord.com/api/webhooks/@', `1234567890/${body(60)}`],
  ['tls.key: @', Buffer.from(`${pem('BEGIN')}\n${body(64)}`).toString('base64')],
  ["SET PASSWORD FOR 'app' = '@';", 'swordfish'],
  ['["sshpass", "-p", "@"]', 'swordfish'],
  ['next=%2Fa%3Fpassword%3D@%26b%3D1', 'swordfish'],
  ['密码：@', 'hunter2024'],
  ['/v1?page_token=abc&access_token=@&n=2', body(24)],
])('masks the credential in %j once', (around, secret) => {
  const text = around.replace('@', '[masked]');
  expect(maskCredentials(around.replace('@', secret))).toEqual({ text, count: 1 });
  expect(maskCredentials(text).count).toBe(0);
});

test.each([...HARMLESS, `key.startsWith('${pem('BEGIN')}') && key.endsWith('${pem('END')}')`])(
  'leaves %j alone',
  (text) => {
    expect(maskCredentials(text)).toEqual({ text, count: 0 });
  },
);

const [LOWER, UPPER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];
const ALPHANUMERIC = LOWER + UPPER + DIGITS;
const TOKEN_ALPHABETS = [
  LOWER,
  UPPER,
  DIGITS,
  `${DIGITS}abcdef`,
  LOWER + UPPER,
  ALPHANUMERIC,
  `${ALPHANUMERIC}+/`,
  `${ALPHANUMERIC}-_`,
];
// Quotes, backslashes and `<` would have to be escaped, each form in its own way.
const PASSWORD_ALPHABETS = [
  ...TOKEN_ALPHABETS,
  `${ALPHANUMERIC}!@#$%^&*`,
  `${ALPHANUMERIC}!#$%&()*+,-./:;=>?@[]^_{|}~`,
  `${LOWER}${DIGITS}äöüßéñжщ`,
];

test.each([
  ...PASSWORD_FORMS.map((form) => [form, PASSWORD_ALPHABETS, 16]),
  ...TOKEN_FORMS.map((form) => [form, TOKEN_ALPHABETS, 24]),
])(
  'in %j, bare or in quoted JSON, fewer than one generated secret in a hundred survives',
  (form, alphabets, length) => {
    const random = seededRandom(form);
    const isTable = /key\n1234|-\+-/.test(form);
    const survivors = Array.from({ length: 400 }, (_, at) => {
      const secret = random.string(alphabets[at % alphabets.length], length);
      const text = form.replace('§', () => secret);
      const { text: masked } = maskCredentials(at < 200 || isTable ? text : JSON.stringify({ command: text }));
      // Half of a secret is too much.
      return masked.includes(secret.slice(0, length / 2)) || masked.includes(secret.slice(length / 2)) ? [masked] : [];
    }).flat();
    expect(survivors.length, survivors.join('\n')).toBeLessThan(4);
    expect(maskCredentials(form.replace('§', body(length))).text).toBe(form.replace('§', '[masked]'));
  },
);

test('the sample session holds nothing to mask', () => {
  expect(read(sampleText('pi-session.jsonl'))).toMatchObject({ masked: 0, warnings: [] });
});

test('a log is masked after its colour codes go, in every role, and the count is kept', () => {
  const key = `sk-\x1b[1m${body(30)}`;
  const call = { type: 'tool_use', name: 'run', input: { password: 'hunter2' } };
  const log = read([
    { role: 'user', content: key },
    { role: 'assistant', content: [call] },
  ]);
  expect(log).toMatchObject({ texts: ['[masked]', 'password: [masked]'], masked: 2 });
});

const maskedLog = (...texts) =>
  read(texts.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }))).texts;

test('a credential is masked throughout its log, where nothing marks it', () => {
  expect(maskedLog('deploy k9!Xw2pLq', 'DB_PASSWORD=k9!Xw2pLq', 'k9!Xw2pLq2 is another')).toEqual([
    'deploy [masked]',
    'DB_PASSWORD=[masked]',
    'k9!Xw2pLq2 is another',
  ]);
  expect(maskedLog('the password is blue horse staple', "./unlock 'blue horse staple'")).toEqual([
    'the password is [masked]',
    "./unlock '[masked]'",
  ]);
});

test('a password that is one of the words of its log is masked only where it is a password', () => {
  expect(maskedLog('image: postgres', 'POSTGRES_PASSWORD=postgres', 'Restart postgres.')).toEqual([
    'image: postgres',
    'POSTGRES_PASSWORD=[masked]',
    'Restart postgres.',
  ]);
});

test.each(['eyJ-', 'sk-', '://a:', 'token=', 'bearer ', 'secret="', `${pem('BEGIN')}\n`])(
  'a long run of %j does not stall it, or hide a key that follows',
  (unit) => {
    const { text } = maskCredentials(`${unit.repeat(100_000 / unit.length)}\n\nghp_${body(36)}`);
    expect(text.slice(-9)).toBe('\n[masked]');
  },
);
