import { expect, test } from 'vitest';
import { SAVING_COLUMNS } from '../../src/report/tables/replay.js';
import { buildTable } from '../../src/report/tables/table.js';

test('the rate at which an arm stops paying is rounded down, and counted in English', () => {
  const savings = [1.9, 25].map((breakEvenRereads) => ({ arm: 'focus-7', savedUsd: 1, breakEvenRereads }));
  const [{ rows }] = buildTable('Savings', savings, SAVING_COLUMNS);
  expect(rows.map((row) => row.at(-1))).toEqual(['1 reread per 100', '25 rereads per 100']);
});
