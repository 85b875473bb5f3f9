import { whole } from '../../base/display.js';
import type { Comparison, Summary } from '../../core/results/summary.js';
import { tokenSavingFigure } from '../../wording/figures.js';
import { fullHeadline, readerWithSnapshot } from '../../wording/lines.js';
import { ACTION_COLUMNS } from './actions.js';
import { armResult, buildTable, countCell, rateColumn, resultCell, type Table } from './table.js';

/** Each aggregate and then each run, under a short label. */
export function labelled({
  runs,
  aggregates,
}: Pick<Comparison, 'runs' | 'aggregates'>): { label: string; summary: Summary }[] {
  return [
    ...aggregates.map((summary, index) => ({
      label: aggregates.length > 1 ? `aggregate ${index + 1}` : 'aggregate',
      summary,
    })),
    ...runs.map((summary, index) => ({ label: `run ${index + 1}`, summary })),
  ];
}

export function comparisonTables(comparison: Comparison): Table[] {
  const all = labelled(comparison);
  const names = [...new Set(all.flatMap(({ summary }) => summary.arms.map(({ arm }) => arm)))];
  const rows = names.flatMap((name) =>
    all.flatMap(({ label, summary }) =>
      summary.arms.filter(({ arm }) => arm === name).map((arm) => ({ ...arm, label, summary })),
    ),
  );
  return [
    ...buildTable('Side by side', rows, [
      // One column, since only the first stays in view when a phone scrolls the table.
      [
        'arm and model',
        ({ arm, label, summary }) => `${arm}, ${readerWithSnapshot(summary, comparison.runs)} (${label})`,
      ],
      rateColumn<(typeof rows)[number]>('recall', ({ rates }) => rates?.recall),
      ['saving', tokenSavingFigure],
      ...ACTION_COLUMNS,
      ['correct', ({ rates, actions }) => !actions && countCell(rates?.correct)],
      ['wrong', ({ rates, actions }) => !actions && rates && whole(rates.confabulation.count)],
      ['verdict', (row) => armResult(row.summary, row)],
    ]),
    ...buildTable('Runs', all, [
      ['run', ({ label }) => label],
      ['model', ({ summary }) => summary.reader],
      ['served as', ({ summary }) => summary.servedModels.join(', ')],
      ['task', ({ summary }) => summary.task],
      ['status', ({ summary }) => resultCell(summary.verdict ?? summary.status)],
      ['questions', ({ summary: { questions } }) => `${whole(questions.asked)} (${whole(questions.unique)} unique)`],
      ['protocol', ({ summary }) => summary.protocolHash.slice(0, 8)],
      ['folder', ({ summary }) => summary.folder],
    ]),
  ];
}

/** Each run's verdict, followed by its notes. */
export function comparisonLines(comparison: Comparison): string[] {
  return labelled(comparison).flatMap(({ label, summary }) =>
    [fullHeadline(summary.conclusion), ...summary.notes].map((line) => `${label}: ${line}`),
  );
}
