import { exactPercent, whole } from '../../base/display.js';
import type { Summary } from '../../core/summary.js';
import { buildTable, countCell, rateColumns, resultCell, STEP_WORDS, type Table } from './table.js';

export function ladderTable({ certification }: Summary): Table[] {
  return buildTable('The search, cheapest first', certification?.steps ?? [], [
    ['arm', ({ arm }) => arm],
    ['trials', ({ trials }) => whole(trials)],
    ['share of alpha', ({ stake }) => stake !== null && exactPercent(stake)],
    ['result', ({ outcome }) => resultCell(outcome, [], STEP_WORDS[outcome])],
    ['weakest', ({ outcome, weakest }) => outcome !== 'certified' && weakest],
  ]);
}

/** The rates that the limits are about, for the arm that the search ended on. */
export function limitsTable({ certification, certified }: Summary): Table[] {
  const arm = certification?.steps.findLast(({ trials }) => trials > 0)?.arm ?? '';
  const rows = (certification?.criteria ?? []).flatMap((criterion, index) => {
    const failures = certification?.failures[arm]?.[index];
    return failures ? [{ ...criterion, failures }] : [];
  });
  const isPastLimit = certified === arm && rows.some(({ failures, limit }) => failures.high > limit);
  const why = isPastLimit
    ? ' A range can reach past a limit that was certified: it weighs every possible rate, where the certificate tests the limit alone, with the same guarantee and more sharply.'
    : '';
  const note = `Confabulation is wrong answers among the exact values, and invention is answers to guards that are not a clear "not stated".${why}`;
  return buildTable(
    `${arm} against the limits`,
    rows,
    [
      ['failure', ({ name, shape }) => (shape === undefined ? name : `${shape} missed`)],
      ['count', ({ failures }) => countCell(failures)],
      ...rateColumns<(typeof rows)[number]>('rate', ({ failures }) => failures),
      ['limit', ({ limit }) => exactPercent(limit)],
    ],
    note,
  );
}
