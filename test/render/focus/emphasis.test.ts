import { expect, test } from 'vitest';
import { emphasise, WORD_STYLES } from '../../../src/render/focus/emphasis.js';

const BRACKETS = { body: '', name: '<>', lineNumber: '()', large: '[]', digit: '{}' };

/** The text with brackets round each word that is not in the body style. */
function marked(text) {
  const { styles } = emphasise(text);
  return text.replace(/[\p{L}\d]+/gu, (word, at) => {
    const [open = '', close = ''] = BRACKETS[WORD_STYLES[styles[at]]];
    return open + word + close;
  });
}

test.each([
  ['a value with a digit is large every time', '[3fa9c01b] on [8123], [3fa9c01b] on [8123], v2 and 404'],
  ['a rare word is large at first sight', 'ask [Zenvoris] or [getVortavis], then Zenvoris'],
  ['common words are small in any case', 'The Server READS a well-known file. So does this.value'],
  ['a camel name is wide at first sight', '<lockChair> and <lookChair>, then this.lockChair'],
  ['a path is wide at first sight', 'lock <src>/<lock>.<rs> <src>/<lock>.<cs> src/lock.rs <max>_<size>'],
  ['a line number that counts on is small', 'a\n[1474]: x [1475]\n  (1475): y\n(1476)\n[8123] z'],
  ['the bytes of a dump are alike', '[00000010]  {de} {ad} {0a}  {ff} |..|\n[00000020]: [ffff] [0a1b] [dead]'],
  ['so are those of an array', 'a = {137}, {80}, {7}, {1}; b = {1},{11},{1},{111}'],
  ['two numbers are a run in columns', 'in {1} {11}\nout {11} {1}\nand\nlast 1 11'],
  ['a few numbers are no run', 'be a 1, 2, 3 on Dec 31 21:59 for 1,000,000,000\n7\t408,\n9\t409,'],
])('%s', (_, expected) => {
  expect(marked(expected.replace(/[<>()[\]{}]/g, ''))).toBe(expected);
});
