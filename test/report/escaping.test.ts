import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { percent, printable } from '../../src/base/display.js';
import { sweep } from '../../src/index.js';
import { scratch } from '../support/cli.js';

const HOSTILE = [
  '=1+1',
  '+SUM(A1)',
  '-2',
  '@all',
  ' =x',
  'a;=b',
  'a,"b"\nc',
  '<img src=x>',
  '[a](http://127.0.0.1)',
  'a|b',
  '`x',
  '\u001b]0;title\u0007',
];

/** A run in which every question and expected value is one of the hostile texts, and all are missed. */
async function reportsOf(options = {}) {
  const out = scratch();
  const probes = HOSTILE.map((text, index) => ({
    id: `q${index}`,
    kind: 'exact',
    shape: 'text',
    question: text,
    expected: text,
  }));
  await sweep({
    ...options,
    out,
    live: true,
    trials: 1,
    arms: ['text'],
    task: {
      name: 'hostile',
      makeCase: () => ({ transcript: { turns: [{ role: 'plain', text: 'Nothing.' }] }, probes }),
    },
    client: { name: 'silent', ask: async () => ({ status: 'answered', text: '{}' }) },
  });
  return (name) => readFileSync(join(out, name), 'utf8');
}

describe("users' and models' text", () => {
  it('cannot run as a formula in probes.csv, whatever the separator', async () => {
    const csv = (await reportsOf())('probes.csv');
    const rows = parse(csv, { bom: true, columns: true });
    expect(rows.map(({ expected }) => expected).slice(0, 7)).toEqual([
      "'=1+1",
      "'+SUM(A1)",
      "'-2",
      "'@all",
      "' =x",
      "a;'=b",
      'a,"b"\nc',
    ]);
    expect(csv.split(/[,;\n\t]/).filter((cell) => /^"?\s*[=+\-@]/.test(cell))).toEqual([]);
  });

  it('stays text in report.md', async () => {
    const misses = (await reportsOf())('report.md').split('<summary>Misses</summary>')[1].split('</details>')[0];
    const rows = misses.trim().split('\n');
    expect(rows.map((row) => row.split(/(?<!\\)\|/).length)).toEqual(Array(HOSTILE.length + 2).fill(7));
    const outsideCode = misses.replaceAll('\\`', '').replace(/`[^`]+`/g, '');
    expect(outsideCode).not.toMatch(/[<@`]|\]\(|\p{Cc}(?<!\n)/u);
  });

  it('is left out of every report without excerpts', async () => {
    const read = await reportsOf({ excerpts: false });
    for (const name of ['report.md', 'report.html', 'probes.csv', 'summary.json'])
      expect(read(name)).not.toContain('SUM(A1)');
  });

  it('cannot steer a terminal', () => {
    expect(printable('a\u001b[2Jb\u009b\r\u202e\n\t端')).toBe('a\\u001b[2Jb\\u009b\\u000d\\u202e\n\t端');
  });
});

describe('a percentage', () => {
  it('never rounds a miss or a loss away', () => {
    expect([1, 0.9996, 0.456, 0.0004, 0, -0.0004, -2.733].map(percent)).toEqual([
      '100%',
      '99.9%',
      '46%',
      '0.1%',
      '0%',
      '-0.1%',
      '-273%',
    ]);
  });
});
