import { describe, expect, it } from 'vitest';
import { grade } from '../../src/grading/grade.js';
import { substitutions } from '../../src/scoring/confusions.js';

describe('misread characters', () => {
  it('grades a look-alike glyph wrong and tallies it once', () => {
    const { outcome, given } = grade({ kind: 'exact', expected: 'K0O7Q0' }, 'It reads KOO7Q0.');
    expect(outcome).toBe('wrong');
    expect(substitutions('K0O7Q0', given)).toEqual([{ expected: '0', given: 'O' }]);
  });

  it.each([
    ['two apart', 'c40e9b17aa52', 'c48e9b17aa5z', '0→8 2→z'],
    ['one after a dropped character', 'c40e9b17aa52', 'c4e9b17aa62', '5→6'],
    ['one outside the basic plane', 'ab🚀cd', 'ab🚁cd', '🚀→🚁'],
    ['none in the right value', '52117', '52117', ''],
    ['none in an unrelated value', 'c40e9b17aa52', '7d3f9b60e1c8', ''],
    ['none in another small number', '3', '5', ''],
    ['none in another word', 'lib/network/dial.ts', 'lib/network/pong.ts', ''],
    ['none in a swap', 'c40e9b17aa52', 'c04e9b17aa52', ''],
    ['none beside a gap', 'returnValue', 'retumValue', ''],
    ['none in an empty reply', '52117', '', ''],
  ])('finds %s', (_what, expected, given, pairs) => {
    const found = substitutions(expected, given).map((pair) => `${pair.expected}→${pair.given}`);
    expect(found.join(' ')).toBe(pairs);
  });
});
