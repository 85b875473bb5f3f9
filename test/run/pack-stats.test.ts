import { expect, test } from 'vitest';
import { sweep } from '../../src/index.js';
import { scratch } from '../support/cli.js';

test('a short number does not survive just because its digits stand elsewhere', async () => {
  const evidence = 'The retry budget is 47.';
  const turns = [evidence, 'The build is 9f3a47c21be40.'].map((text) => ({ role: 'user', text }));
  const probes = [{ id: 'q1', kind: 'exact', shape: 'number', question: 'Budget?', expected: '47', evidence }];
  const task = { name: 'own', makeCase: () => ({ transcript: { turns }, probes }) };
  const { text } = turns[1];
  const lastTurn = { name: 'last-turn', pack: async () => ({ parts: [{ type: 'text', text }], text }) };
  const { arms } = await sweep({ task, trials: 1, arms: [lastTurn, '5x8+factsheet'], out: scratch() });
  expect(arms.find(({ arm }) => arm === 'last-turn').survival).toBe(0);
  expect(arms.find(({ arm }) => arm === '5x8+factsheet')).toMatchObject({
    survival: 1,
    factsheet: { entries: 1, coverage: 0 },
  });
});
