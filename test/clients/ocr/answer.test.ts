import { describe, expect, test } from 'vitest';
import { answerText } from '../../../src/clients/ocr/ocr.js';
import { joinScans } from '../../../src/clients/ocr/rows.js';

const CUE = 'The cache key for ledger-sync is';

function answer({ cue = CUE, context = [], page = '', reflowed = false }) {
  const parts = context.map((part) => ({ type: 'text', ...part }));
  return answerText(
    { id: 'r', context: parts, prompt: '', questions: [{ id: 'q', text: '?', cue }] },
    { text: page, reflowed },
  );
}

describe('from text', () => {
  test.each([
    [`${CUE} 3fa9c01b.\nNext`, CUE, '3fa9c01b'],
    [`${CUE} \`src/a.test.ts\`, then`, CUE, 'src/a.test.ts'],
    [`${CUE} $2,075.12, so`, CUE, '$2,075.12'],
    [`${CUE}\nD:\\proj\\io.ts!`, CUE, 'D:\\proj\\io.ts'],
    [`${CUE}sued today. ${CUE} 10.2.3.4.`, CUE, '10.2.3.4'],
    ['job=a-b trace=ab12 status=ok', 'job=a-b trace=', 'ab12'],
    ['{"id":"x_1","n":2}', '{"id":', 'x_1'],
    ['The cache key for ledger-sink is 1.', CUE, 'NOT STATED'],
    ['timber relay is 1. imber relay is 2.', 'imber relay is', '2'],
    ['await loadConfigFile.call(x)', 'ait', 'loadConfigFile'],
    ['anything', ' ', 'NOT STATED'],
  ])('%j after %j gives %s', (text, cue, expected) => {
    expect(answer({ cue, context: [{ text }] })).toBe(expected);
  });

  test('neither instructions nor the factsheet are the transcript', () => {
    const context = ['instruction', 'factsheet'].map((label) => ({ label, text: `${CUE} 8123.` }));
    expect(answer({ context })).toBe('NOT STATED');
  });
});

describe('from misread pages', () => {
  test('a misread last word is not left over as the value', () => {
    expect(answer({ page: 'The cache key for ledger-sync 1i\ns 8123.' })).toBe('8123');
  });

  test('a cue is found through misread letters and spaces, and preferred to its decoys', () => {
    const page =
      'The cache key for ledger-sink is 1111.\nThe cacne keyfor Ledger-sync 1s 2222.\nThe cache tag for ledger-sync is 3.';
    expect(answer({ page: page.replace('sink', 'feed') })).toBe('2222');
    expect(answer({ page })).toBe('2222');
  });

  test.each([
    ['another subject', 'The cache key for ledger-feed is 8123.', CUE],
    ['a longer subject', 'The cache key for ledger-sync-canary is 8123.', CUE],
    ['another attribute', 'The cache tag for ledger-sync is 8123.', CUE],
    ['a subject one digit away', 'The listen port for shard-12 is 8123.', 'The listen port for shard-13 is'],
    ['a name one digit away', 'The listen port for worker12 is 8123.', 'The listen port for worker13 is'],
  ])('a sentence about %s is no answer', (_, page, cue) => {
    expect(answer({ page, cue })).toBe('NOT STATED');
  });

  test.each(['48213', '3fa9c01b77de', 'src/auth/token_cache.ts', '10.20.30.40', '1.22.33', '$2,075.12'])(
    '%s ends at the reflow mark, however that was read',
    (value) => {
      for (const mark of ['4The', 'us[user]', '«x', '<d', 'sfoo.bar(1)', '4412:00:01', ' 4The', '. ']) {
        expect(answer({ page: `x;4${CUE} ${value}.${mark} more`, reflowed: true })).toBe(value);
      }
    },
  );

  test.each([
    ['repairs a misread value', '3fa9c@ib??de.', '3fa9c01b77de\n3fa9c01b27d4\n3fa9', '3fa9c01b77de'],
    [
      'rejoins a split value',
      'src/auth /token_cache ts.',
      'src/auth/token_cache.ts\nsrc/auth.ts',
      'src/auth/token_cache.ts',
    ],
    ['does not turn a value into its near miss', '48213.', '48713', '48213'],
    ['does not choose between equals', '4821%.', '48213\n48217', '4821%'],
    ['does not replace a value that it lacks', 'northTokenCache.', '3fa9c01b77de\nnorth', 'northTokenCache'],
  ])('a factsheet %s', (_, read, text, expected) => {
    expect(answer({ page: `${CUE} ${read}`, context: [{ label: 'factsheet', text }] })).toBe(expected);
  });
});

test('rows and pages are joined by where their words stand', () => {
  const scanOf = (...rows) => ({
    width: 8 + 10 * 10,
    rows: rows.map((row) =>
      Array.from(row.matchAll(/\S+/g), ({ 0: text, index }) => ({
        text,
        left: 5 + 10 * index,
        right: 2 + 10 * (index + text.length),
      })),
    ),
  });
  const scans = [scanOf('page 1', 'key is 3fa', '9c01 there', ' port was', 'value 4821'), scanOf('page 2', '3 last')];
  expect(joinScans(scans).text).toBe('key is 3fa9c01 there port was\nvalue 48213 last\n');
});
