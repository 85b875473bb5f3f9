import { expect, it } from 'vitest';
import { replayNotes } from '../../src/scoring/notes/replay.js';

const SAVED = { gains: [1, 2], mixed: [2, -1], strictLoses: [-1, 2], loses: [-2, -1], dear: [-9, -9] };

const run = {
  model: 'm',
  arms: Object.keys(SAVED).map((arm) => ({ arm, savings: arm === 'dear' ? -0.1 : 0.3 })),
  replay: {
    inputUsd: 10,
    arms: Object.entries(SAVED).flatMap(([arm, [strict, grid]]) => [
      { arm, policy: 'strict-grid', savedUsd: strict },
      { arm, policy: 'grid', savedUsd: grid },
    ]),
  },
};

const warnedOf = (fields) => [...replayNotes({ ...run, ...fields })].map((note) => note.arm ?? note.code);

it('a sweep warns of each arm that saves tokens and lost money on the grid', () => {
  expect(warnedOf({})).toEqual(['mixed', 'loses']);
});

it('a search warns only of the arm that it certified', () => {
  expect(warnedOf({ certification: {}, certified: 'loses' })).toEqual(['loses']);
  expect(warnedOf({ certification: {}, certified: 'gains' })).toEqual([]);
});

it('says why there is no replay for a model with no price', () => {
  expect(warnedOf({ replay: { inputUsd: null, arms: [] } })).toEqual(['replayUnpriced']);
});
