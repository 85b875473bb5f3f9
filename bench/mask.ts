import { withStandIns } from '../src/identifiers/stand-ins.js';
import { maskCredentials } from '../src/transcripts/mask/mask.js';
import type { Row } from './row.js';

const ROUNDS = 3;

/** Each starts a rule for credentials or stand-ins, and most never give it what it looks for. */
const UNITS = [
  ...['a', '\\', 'key', 'sk-', 'eyJ-', '-----BEGIN RSA PRIVATE KEY-----', 'token=', 'token=a.b(', 'password: '],
  ...['password="', 'password=“', 'password>', 'password,', '://a:', '?key=', 'bearer ', 'cookie:a=b; ', 'curl '],
  ...['echo ', 'insert into a(password)values('],
  ...[
    'PASS ',
    'AUTH PLAIN ',
    'a1 LOGIN ',
    'AUTH a ',
    'password is ',
    'password for ',
    'log in as a/',
    'is the password ',
  ],
  ...['1', '1.', '1 ', '1234 ', '1234-5', 'ab:', 'abcd ', 'xQ7', 'xQ7/', 'x-', '%2F', '3f9a1c07be52d41e '],
];

function cpuMs(unit: string, length: number): number {
  const line = unit.repeat(length / unit.length);
  const times = Array.from({ length: ROUNDS }, () => {
    const start = process.cpuUsage();
    withStandIns(maskCredentials(line).text);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

export async function run(): Promise<Row[]> {
  const lines = UNITS.map((unit) => ({ unit, short: cpuMs(unit, 50_000), long: cpuMs(unit, 500_000) }));
  const worst = lines.reduce((a, b) => (b.long / b.short > a.long / a.short ? b : a));
  const slowest = Math.round(Math.max(...lines.map(({ long }) => long)));
  return [
    {
      name: `time per byte to mask a line of 500 kB, over that for 50 kB, at worst of ${UNITS.length} lines`,
      value: worst.long / worst.short / 10,
      // Quadratic time would give 10.
      atMost: 2.5,
      note: `the worst repeats ${JSON.stringify(worst.unit)}; the slowest takes ${slowest} ms`,
    },
  ];
}
