import { exactPercent, whole } from '../../base/display.js';
import type { Certification, LadderStep, Summary } from '../../core/results/summary.js';
import { failureName } from '../../wording/figures.js';
import { buildTable, type Column, countCell, stepCell, type Table } from './table.js';

/** The limit that an uncertified arm was furthest from keeping, with its count. */
export function stoppedBy(
  { criteria, failures }: Certification,
  { arm, weakest, outcome }: LadderStep,
): string | undefined {
  if (outcome !== 'dropped' && outcome !== 'undecided') return undefined;
  const index = criteria.findIndex(({ name }) => name === weakest);
  const [criterion, rate] = [criteria[index], failures[arm]?.[index]];
  return criterion && rate && `${failureName(criterion)}: ${countCell(rate)}, limit ${exactPercent(criterion.limit)}`;
}

export function ladderTable({ certification }: Summary): Table[] {
  if (!certification) return [];
  return buildTable('The search, cheapest first', certification.steps, [
    ['arm', ({ arm }) => arm],
    ['cases', ({ trials }) => whole(trials)],
    ['chance of a false pass', ({ stake }) => stake !== null && exactPercent(stake)],
    ['result', ({ outcome }) => stepCell(outcome)],
    ['stopped by', (step) => stoppedBy(certification, step)],
  ]);
}

/** How often each arm that was asked failed each limit. */
export function limitsTable({ certification }: Summary): Table[] {
  if (!certification) return [];
  const { criteria, failures, steps } = certification;
  const columns = steps.map(({ arm }): Column<number> => [arm, (index) => countCell(failures[arm]?.[index])]);
  const name = (index: number): string | undefined => criteria[index] && failureName(criteria[index]);
  return buildTable(
    'Failures against the limits',
    steps.some(({ trials }) => trials > 0) ? [...criteria.keys()] : [],
    [['failure', name], ['limit', (index) => exactPercent(criteria[index]?.limit ?? 0)], ...columns],
    '"Made up or unanswered" counts every answer but a clear "not stated" to a question about something that was never stated.',
  );
}
