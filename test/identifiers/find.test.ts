import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { findIdentifiers } from '../../src/identifiers/find.js';

const valuesIn = (text) => findIdentifiers(text).map(({ value }) => value);

const EXAMPLES = {
  hex: ['9f3ac1e', 'c40e9b17aa52', '402918837465', 'fadebeefcafe', '9F3AC1E0', 'ab12'.repeat(16), 'ab12'.repeat(600)],
  address: ['0x7ffee4c0a9b8', '0x52908400098527886E0F7030069857D2E4169EE7'],
  uuid: ['3f2b8c1e-77aa-4d09-b1c2-5e6f7a8b9c0d'],
  ulid: ['01HV4R8K2M9QZT7XW3B5N6C0DE'],
  ticket: ['PAY-2291', 'CVE-2031-10442', '#4471', 'acme/api#92'],
  prefixed: ['cus_Nf7rFe3Ux8hbi9', 'i-0a1b2c3d4e5f67890', 'job_88213'],
  base62: ['aB3xK9mQ2zT7', '7GkP2wXq9Lr4Vn8s'],
  base64: ['cGFnZXMgb2YgdGV4dA==', 'q8Zr+T1x/Wm4Kd9Ls2Vb', 'sha512-Xk3/9aQz+Lm2Pw==', 'Zk3_9aQz-Lm2Pw7Rt5Y-'],
  file: ['package.json', 'ledger-sync.test.ts', 'dump.tar.gz', '.env.local', 'Dockerfile', 'résumé.pdf'],
  path: [
    '/srv/ledger/config.yaml',
    'src/core/io.ts',
    'src/ledger',
    '../lib/io',
    '~/.ssh/config',
    '$HOME/bin/run',
    'app/[id]/(auth)/page.tsx',
    'src/**/*.ts',
    'logs/day=12/part.csv',
    '/var/log/2031-04-09T10:15:00.log',
    '/srv/数据/报告.txt',
    '/home/иван/отчёт.md',
    'D:\\proj\\lib\\io.ts',
    'D:\\new\\table\\rows.ts',
    'D:\\\\proj\\\\new\\\\io.ts',
    'C:/proj/io.ts',
    'src\\new\\run.ts',
    'out\\new.ts',
    'tools\\tests\\run.ts',
    '\\\\files\\share\\q3.xlsx',
    '%APPDATA%\\npm\\cache',
    'C:\\Program Files (x86)\\Acme Tools\\run.exe',
    '/Users/dev/Library/Application Support/Code/state.json',
  ],
  location: ['src/io.ts:41', 'io.ts:41:7', 'D:\\proj\\io.ts:41:7', 'src/io.ts#L4-L9'],
  url: [
    'https://example.com/a/b?x=1&y=2#top',
    'https://example.com/wiki/Set_(maths)',
    'postgres://app@db.internal:5432/ledger',
    'git@example.com:acme/api.git',
    'arn:aws:iam::123456789012:role/deploy',
  ],
  host: ['api.eu-west-1.example.com', 'localhost:8123', '10.0.0.7:5432', 'db-1.internal:5432'],
  ipv4: ['192.168.10.254', '10.0.0.0/16'],
  ipv6: ['2001:db8::8a2e:370:7334', '::1', 'fe80::1%eth0', '[2001:db8::1]:8443', '2001:db8::/32'],
  mac: ['3c:22:fb:0a:9e:41'],
  email: ['ops+alerts@mail.example.com'],
  date: ['2031-04-09', '2031-04-09T10:15:00.250Z', '2031-04-09 10:15:00', '4/9/2031', 'April 9, 2031'],
  time: ['10:15:07'],
  semver: ['1.24.3', 'v2.0.0-rc.1+build.7', 'v1.2', '3.0.0rc4'],
  package: ['@acme/api', 'left-pad@1.3.0', 'nginx:1.25.3'],
  amount: ['$2,075.125', '€1.234,56', '£40', '-$12.50', '$1.5M', '12.50 USD', '1 234,56 €', '₹1,00,000'],
  number: ['4412', '52117', '1,234,567', '3.14159'],
  flag: ['--max-cost', '-Xmx512m'],
  env: ['DATABASE_URL', '$HOME', '%TEMP%', 'S3_BUCKET_2'],
  camel: ['retryBudget', 'utf8Decoder', 'parseURL'],
  pascal: ['LedgerSync', 'HTTPServer', 'Uint8Array'],
  snake: ['max_retry_count', '__init__', 'größe_in_mm'],
  kebab: ['ledger-sync', 'grok-4.5', 'Content-Type'],
  id: ['TS2304', 'ledger-sync.service', '415-555-0132'],
};

const SETTINGS = ['@', 'It is @.', 'Is it @? Yes', 'see (@), then', 'the `@` one', '**@**', '[@]', 'x=@; y', '“@”'];

describe.each(Object.entries(EXAMPLES))('%s', (shape, values) => {
  test('is found whole amid prose and in minified JSON', () => {
    for (const value of values) {
      for (const setting of [...SETTINGS, '{"a":"@","b":[1]}']) {
        // At the start of a line, a dash is the sign of a diff.
        if (setting === '@' && value === '-Xmx512m') continue;
        const text = setting.replace('@', () => value);
        expect.soft(findIdentifiers(text), text).toEqual([{ value, shape, index: setting.indexOf('@') }]);
      }
    }
  });
});

test.each([
  ['The listen port for ledger-sync is 52117.', '52117', 'port'],
  ['{"listenPort":8123}', '8123', 'port'],
  ['PORT=443', '443', 'port'],
  ['listening on :8123', '8123', 'port'],
  ['the report has 8123 rows', '8123', 'number'],
  ['port 70000', '70000', 'number'],
])('in %j, %s is a %s', (text, value, shape) => {
  expect(findIdentifiers(text).at(-1)).toMatchObject({ value, shape });
});

test.each([
  ['every occurrence, in order', 'fooBar 4412 fooBar', ['fooBar', '4412', 'fooBar']],
  ['numbers in an array', '[8080,8081,44120]', ['8080', '8081', '44120']],
  ['member access', 'this.rowCache.getAll(); console.log(x)', ['rowCache', 'getAll']],
  ['a flag and its value', '--out-dir=/tmp/pages', ['--out-dir', '/tmp/pages']],
  ['a range of commits', '9f3ac1e..77b0d42', ['9f3ac1e', '77b0d42']],
  ['a search hit', 'src/io.ts:12:const rowCount', ['src/io.ts:12', 'rowCount']],
  ['a key before colons', 'at:2031-04-09T10:15:00Z cwd:D:\\proj\\io.ts', ['2031-04-09T10:15:00Z', 'D:\\proj\\io.ts']],
  [
    'escaped line breaks',
    '"ok\\nsrc/a.ts\\nrowCount\\nhttps://example.com\\n"',
    ['src/a.ts', 'rowCount', 'https://example.com'],
  ],
  ['an escaped list of files', '"a.ts\\nb.ts\\tc.ts"', ['a.ts', 'b.ts', 'c.ts']],
  ['an escaped Windows path', '"D:\\\\proj\\\\io.ts\\nrowCount"', ['D:\\\\proj\\\\io.ts', 'rowCount']],
  ['a quoted path with spaces', 'open "/tmp/q3 final report.pdf" now', ['/tmp/q3 final report.pdf']],
  ['two paths in a command', 'cp /tmp/a.txt out/b.txt', ['/tmp/a.txt', 'out/b.txt']],
  ['a Markdown link', '[docs](https://example.com/a).', ['https://example.com/a']],
  ['lines of a diff', '-oldName\n+newName', ['oldName', 'newName']],
  ['Chinese prose', '端口是8123，设置max_retry为5。见 /srv/a.txt中的内容', ['8123', 'max_retry', '/srv/a.txt']],
  ['ordinary prose', 'Read and/or write it, e.g. 12 times in 250ms. Done!', []],
  ['line numbers', 'x\n  1204→a\n  1205\tb\n1206:c', []],
  ['closing tags and computed paths', '</table> $(pwd)/out/a.ts', []],
])('reads %s', (_name, text, values) => {
  expect(valuesIn(text)).toEqual(values);
});

test('random ids are never cut', () => {
  const random = seededRandom('ids');
  const base62 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
  const kinds = [
    () => random.string('0123456789abcdef', random.int(8, 64)),
    () => random.string(base62, random.int(12, 32)),
    () => `req_${random.string(base62, 20)}`,
    () => `${random.string(`${base62}+/`, 43)}=`,
    () => random.string(`${base62}+/`, 32),
    () => random.string(`${base62}-_`, 32),
  ];
  for (let round = 0; round < 500; round++) {
    for (const value of kinds.map((kind) => kind())) expect.soft(valuesIn(`It is ${value}.`)).toEqual([value]);
  }
});

test('values stand where they are said to, and never overlap or split a word', () => {
  const piece = fc.constantFrom(...Object.values(EXAMPLES).flat(), ...' \n.,:/\\-=("\'@$é数🚀');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const text = pieces.join('');
      let end = 0;
      for (const { value, index } of findIdentifiers(text)) {
        expect(index).toBeGreaterThanOrEqual(end);
        end = index + value.length;
        expect(text.slice(index, end)).toBe(value);
        expect(text.slice(end - 1, end + 1)).not.toMatch(/^[A-Za-z\d]{2}$/);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

// A quadratic scan of any of these would take hours.
test.each(['z', 'a1', 'a-', 'a.', 'a/', '/A b', '1,', '.', ':', '\\', '_', 'a@', '"/', 'http://', '数'])(
  'a megabyte of %j does not hide what follows',
  (unit) => {
    const text = `${unit.repeat(1_000_000 / unit.length)}\nkey c40e9b17aa52.`;
    expect(findIdentifiers(text).at(-1)).toEqual({ value: 'c40e9b17aa52', shape: 'hex', index: text.length - 13 });
  },
);
