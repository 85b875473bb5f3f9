import fc from 'fast-check';
import { expect, it } from 'vitest';
import { markDifferences } from '../../../src/report/html/difference.js';
import { markup } from '../../../src/report/html/markup.js';

function marked(expected, given, unit = 'character') {
  return markDifferences(expected, given, unit).map((side) =>
    markup`${side}`.source.replaceAll('</mark><mark>', '').replaceAll('<mark>', '[').replaceAll('</mark>', ']'),
  );
}

it.each([
  ['a misread character', '3f9a0c', '3f9a8c', '3f9a[0]c', '3f9a[8]c'],
  ['one that matches its neighbour', 'c0323f', 'c0333f', 'c03[2]3f', 'c03[3]3f'],
  ['a dropped character', 'getUserId', 'getUsrId', 'getUs[e]rId', 'getUsrId'],
  ['an added character', '8080', '80980', '8080', '80[9]80'],
  ['a change of case', 'getUserId', 'getuserId', 'get[U]serId', 'get[u]serId'],
  ['an emoji, whole', 'tag-😀', 'tag-😁', 'tag-[😀]', 'tag-[😁]'],
  ['an unrelated value', 'src/abcdefghij.ts', 'src/0123456789.ts', 'src/[abcdefghij].ts', 'src/[0123456789].ts'],
])('marks %s', (_, expected, given, ...sides) => {
  expect(marked(expected, given)).toEqual(sides);
});

it('marks whole ids in a list of sources', () => {
  expect(marked('alarm_log,stock_now', 'alarms_open,stock_now', 'id')).toEqual([
    '[alarm_log],stock_now',
    '[alarms_open],stock_now',
  ]);
});

it.each([
  ['we rolled back today', 'we restarted today', 'we [rolled back] today', 'we [restarted] today'],
  ['Marta Lind', 'Maria Lind', '[Marta] Lind', '[Maria] Lind'],
  ['redis', 'postgres', '[redis]', '[postgres]'],
])('marks whole words in the phrase %s', (expected, given, ...sides) => {
  expect(marked(expected, given, 'word')).toEqual(sides);
});

it('keeps both values whole, and leaves unmarked only what they share', () => {
  const value = fc.string({ unit: fc.constantFrom('a', 'b', '0', '😀'), maxLength: 30 });
  fc.assert(
    fc.property(value, value, (expected, given) => {
      const sides = marked(expected, given);
      expect(sides.map((side) => side.replace(/[[\]]/g, ''))).toEqual([expected, given]);
      const [one, other] = sides.map((side) => side.replace(/\[.*?\]/g, ''));
      expect(one).toBe(other);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('marks a lost space inside a line of code, and shows its indentation without marking it', () => {
  const sides = marked('    a =  b', '  a = b', 'line').map((side) =>
    side.replace(/<span class="spaces">( +)<\/span>/g, (_, spaces) => '·'.repeat(spaces.length)),
  );
  expect(sides).toEqual(['····a·=·[·]b', '··a·=·b']);
});

it('shows the difference at the far end of a long value', () => {
  const lead = 'x'.repeat(40);
  expect(marked(`${'x'.repeat(500)}0;`, `${'x'.repeat(500)}8;`)).toEqual([`…${lead}[0];`, `…${lead}[8];`]);
});
