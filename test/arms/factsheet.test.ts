import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildFactsheet } from '../../src/arms/factsheet.js';
import { seededRandom } from '../../src/base/random.js';
import { countTokens } from './compactors/fixture.js';

const sheetOf = (text, budget) => buildFactsheet(text, { countTokens, budget });

function hashes(count) {
  const random = seededRandom('hashes');
  return Array.from({ length: count }, () => `a${random.string('0123456789abcdef', 11)}`);
}

test('values are whole, listed once and in their order', () => {
  expect(sheetOf('From 192.168.10.254, $2,075.125 in D:\\proj\\lib\\io.ts. Again 192.168.10.254.')).toEqual({
    entries: ['192.168.10.254', '$2,075.125', 'D:\\proj\\lib\\io.ts'],
    text: '192.168.10.254\n$2,075.125\nD:\\proj\\lib\\io.ts',
    omitted: 0,
    byShape: { ipv4: { found: 1, kept: 1 }, amount: { found: 1, kept: 1 }, path: { found: 1, kept: 1 } },
  });
});

test('colour codes do not fuse with values', () => {
  expect(sheetOf('\x1b[32m8123\x1b[0m').entries).toEqual(['8123']);
});

test('a text without identifiers has an empty sheet', () => {
  expect(sheetOf('')).toEqual({ entries: [], text: '', omitted: 0, byShape: {} });
});

test('200 hashes do not crowd out a port and a path, and the rest are counted', () => {
  const sheet = sheetOf(`${hashes(200).join('\n')}\nport 8123 in /srv/ledger/config.yaml`);
  expect(sheet.entries.slice(-2)).toEqual(['8123', '/srv/ledger/config.yaml']);
  expect(sheet.omitted).toBe(202 - sheet.entries.length);
  expect(sheet.byShape.hex).toEqual({ found: 200, kept: sheet.entries.length - 2 });
});

test.each([40, 2000])('with %i hashes, the default budget is a tenth of the text and at least 200', (count) => {
  const text = hashes(count).join('\n');
  const unused = Math.max(200, countTokens(text) / 10) - countTokens(sheetOf(text).text);
  expect(unused).toBeGreaterThanOrEqual(0);
  expect(unused).toBeLessThan(15);
});

test('two plentiful shapes get the same number of tokens', () => {
  const { entries } = sheetOf(
    hashes(300)
      .map((hash) => `${hash} /srv/ledger/${hash}/config.yaml`)
      .join('\n'),
    1000,
  );
  const paths = countTokens(entries.filter((entry) => entry.startsWith('/')).join('\n'));
  expect(Math.abs(paths - 500)).toBeLessThan(25);
});

test.each([1000, 40_000])('a hash of %i characters does not displace short ones', (length) => {
  const sheet = sheetOf(['a1'.repeat(length / 2), ...hashes(50)].join('\n'), 1100);
  expect(sheet).toMatchObject({ entries: hashes(50), omitted: 1 });
});

test('the choice is spread over the transcript, and is the same every time', () => {
  const all = hashes(2000);
  const { entries } = sheetOf(all.join('\n'), 3000);
  const early = entries.filter((entry) => all.indexOf(entry) < 1000).length;
  expect(Math.abs(early / entries.length - 0.5)).toBeLessThan(0.1);
  expect(sheetOf(all.join('\n'), 3000).entries).toEqual(entries);
});

test('values that are left out are mostly not counted', () => {
  let calls = 0;
  const counting = (text) => {
    calls++;
    return countTokens(text);
  };
  const { entries } = buildFactsheet(hashes(5000).join('\n'), { countTokens: counting, budget: 200 });
  expect(calls).toBeLessThan(entries.length + 10);
});

test('the budget holds even when lines cost more together than apart', () => {
  const steep = (text) => Math.ceil(text.length ** 1.2 / 4);
  fc.assert(
    fc.property(fc.nat(300), fc.constantFrom(countTokens, steep), (budget, count) => {
      const sheet = buildFactsheet(`${hashes(40).join(' ')} src/a/ /srv/b $12.50`, { countTokens: count, budget });
      expect(count(sheet.text)).toBeLessThanOrEqual(budget);
      expect(sheet.entries.length + sheet.omitted).toBe(43);
    }),
    { seed: 1 },
  );
});
