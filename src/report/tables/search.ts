import { exactPercent, whole } from '../../base/display.js';
import type { Certification, LadderStep, Summary } from '../../core/summary.js';
import type { Column, Table } from './table.js';
import { buildTable, countCell, resultCell, STEP_WORDS } from './table.js';

/** The limit that an arm was furthest from keeping, with its count. */
function weakestLimit({ criteria, failures }: Certification, { arm, weakest }: LadderStep): string | undefined {
  const index = criteria.findIndex(({ name }) => name === weakest);
  const [criterion, rate] = [criteria[index], failures[arm]?.[index]];
  return criterion && rate && `${failureName(criterion)}: ${countCell(rate)}, limit ${exactPercent(criterion.limit)}`;
}

export function failureName({ name, shape }: { name: string; shape?: string }): string {
  return shape === undefined ? name : `${shape} missed`;
}

export function ladderTable({ certification }: Summary): Table[] {
  if (!certification) return [];
  return buildTable('The search, cheapest first', certification.steps, [
    ['arm', ({ arm }) => arm],
    ['trials', ({ trials }) => whole(trials)],
    ['share of alpha', ({ stake }) => stake !== null && exactPercent(stake)],
    ['result', ({ outcome }) => resultCell(outcome, [], STEP_WORDS[outcome])],
    ['stopped by', (step) => ['dropped', 'undecided'].includes(step.outcome) && weakestLimit(certification, step)],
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
    'Confabulation is wrong answers among the exact values, and invention is answers to guards that are not a clear "not stated".',
  );
}
