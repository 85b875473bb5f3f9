import { whole } from '../../base/display.js';
import type { Comparison, Summary } from '../../core/summary.js';
import { buildTable, countCell, rateCell, resultCell, savingsCell, type Table } from './table.js';

/** Each run and each aggregate, under a short label. */
export function labelled({
  runs,
  aggregates,
}: Pick<Comparison, 'runs' | 'aggregates'>): { label: string; summary: Summary }[] {
  return [
    ...runs.map((summary, index) => ({ label: `run ${index + 1}`, summary })),
    ...aggregates.map((summary, index) => ({
      label: aggregates.length > 1 ? `aggregate ${index + 1}` : 'aggregate',
      summary,
    })),
  ];
}

export function comparisonTables(comparison: Comparison): Table[] {
  const all = labelled(comparison);
  const names = [...new Set(all.flatMap(({ summary }) => summary.arms.map(({ arm }) => arm)))];
  const rows = names.flatMap((name) =>
    all.flatMap(({ label, summary }) =>
      summary.arms.filter(({ arm }) => arm === name).map((arm) => ({ ...arm, label, reader: summary.reader })),
    ),
  );
  return [
    ...buildTable('Runs', all, [
      ['run', ({ label }) => label],
      ['model', ({ summary }) => summary.reader],
      ['task', ({ summary }) => summary.task],
      ['status', ({ summary }) => resultCell(summary.verdict ?? summary.status)],
      ['questions', ({ summary: { questions } }) => `${whole(questions.asked)} (${whole(questions.unique)} unique)`],
      ['protocol', ({ summary }) => summary.protocolHash.slice(0, 8)],
      ['folder', ({ summary }) => summary.folder],
    ]),
    ...buildTable('Side by side', rows, [
      ['arm', ({ arm }) => arm],
      ['run', ({ label }) => label],
      ['model', ({ reader }) => reader],
      ['savings', savingsCell],
      ['recall (95% CI)', ({ rates }) => rateCell(rates?.recall)],
      ['correct', ({ rates }) => countCell(rates?.correct)],
      ['wrong', ({ rates }) => rates && whole(rates.confabulation.count)],
      ['verdict', ({ verdict }) => resultCell(verdict)],
      ['gate', ({ gate }) => resultCell(gate)],
    ]),
  ];
}

/** Each run's verdict, followed by its notes. */
export function comparisonLines(comparison: Comparison): string[] {
  return labelled(comparison).flatMap(({ label, summary }) =>
    [summary.conclusion.headline, ...summary.notes].map((line) => `${label}: ${line}`),
  );
}
