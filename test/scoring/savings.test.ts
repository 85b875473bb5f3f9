import { expect, it } from 'vitest';
import { billedSavings, countPairedCases } from '../../src/scoring/savings.js';

const [PROMPT, OVERHEAD] = [100, 20];

function exchange(input) {
  const entry = { reply: { status: 'answered', usage: { input: input + PROMPT + OVERHEAD } } };
  return { request: { promptTokens: PROMPT }, rounds: [entry], final: entry };
}

/** A case whose pages were billed `pages`, and whose text, if it was sent, `ratio` times its prediction. */
function trial(textTokens, pages, ratio) {
  const ledger = {
    manifest: { protocol: {} },
    exchanges: ({ arm }) => (arm === 'text' && ratio ? [exchange(textTokens * ratio)] : []),
  };
  return { ledger, arm: '5x8', source: { textTokens }, exchanges: [exchange(pages)] };
}

it('the saving is that of all the cases, and not of the paired ones alone', () => {
  const trials = [trial(1000, 600, 1), trial(3000, 600), trial(2000, 600)];
  expect([billedSavings(trials, OVERHEAD), countPairedCases(trials)]).toEqual([expect.closeTo(0.7), 1]);
});

it('the paired bills calibrate the prediction for the others', () => {
  expect(billedSavings([trial(1000, 600, 2), trial(3000, 600), trial(2000, 600)], OVERHEAD)).toBeCloseTo(0.85);
});

it('a second round is billed to the arm in full', () => {
  const refetched = trial(1000, 600, 1);
  refetched.exchanges[0].rounds.push(exchange(100).final);
  expect(billedSavings([refetched], OVERHEAD)).toBeCloseTo((1000 - 600 - (100 + PROMPT + OVERHEAD)) / 1000);
});

it('there is no billed saving without a paired bill', () => {
  expect(billedSavings([trial(1000, 600)], OVERHEAD)).toBeNull();
});
