import { groupBy } from '../../base/collections.js';
import { counted, whole } from '../../base/display.js';
import { isControl } from '../../core/protocol.js';
import { type ArmSummary, hasActions } from '../../core/results/arm-summary.js';
import type { Certification, Comparison, LadderStep, Summary } from '../../core/results/summary.js';
import { failureName, savingFigure } from '../../wording/figures.js';
import { describeCost, readerWithSnapshot } from '../../wording/lines.js';
import { describeSizes } from '../../wording/scope.js';
import { actionsTable } from './actions.js';
import { rechecksTable, recheckTable } from './rechecks.js';
import { mean, recallColumn } from './run.js';
import { stoppedBy } from './search.js';
import { armResult, buildTable, type Column, STEP_WORDS, shareCell, stepCell, type Table } from './table.js';

/** With its verdict, notes and commands, an answer of this many rows still fits a screen. */
const MOST_ROWS = 8;

function firstRows(table: Table): Table {
  const rest = table.rows.length - MOST_ROWS;
  return rest > 0 ? { ...table, rows: table.rows.slice(0, MOST_ROWS), note: `And ${whole(rest)} more.` } : table;
}

function savingColumn(summary: Summary): Column<ArmSummary> {
  return ['saving', (arm) => !isControl(arm.arm) && savingFigure(summary, arm)];
}

/** In a long list, the arm that the verdict names comes first. */
function armRows({ arms, conclusion }: Summary): ArmSummary[] {
  const isNamed = ({ arm }: ArmSummary): number => Number(arm === conclusion.arm);
  return arms.length > MOST_ROWS ? arms.toSorted((a, b) => isNamed(b) - isNamed(a)) : arms;
}

function plannedTable(summary: Summary): Table[] {
  const losesValues = summary.arms.some(({ compaction }) => compaction);
  return buildTable('Arms', armRows(summary), [
    ['arm', ({ arm }) => arm],
    savingColumn(summary),
    ['pages', ({ tokens }) => !!tokens?.pages && mean(tokens.pages)],
    ['tokens a case', ({ tokens }) => (tokens ? whole(tokens.total) : 'unknown')],
    ['values kept', ({ survival }) => losesValues && shareCell(survival)],
  ]);
}

function scoredTable(summary: Summary): Table[] {
  return buildTable('Arms', armRows(summary), [
    ['arm', ({ arm }) => arm],
    ['verdict', (arm) => armResult(summary, arm)],
    savingColumn(summary),
    recallColumn(summary),
    [
      'confidently wrong',
      ({ rates, actions }) => !actions && rates && `${rates.confabulation.count}/${rates.confabulation.total}`,
    ],
    [
      'answered',
      ({ trials, rates }) => !rates && trials.planned > 0 && `${trials.done} of ${counted(trials.planned, 'case')}`,
    ],
  ]);
}

/** Each arm that was tried, and the limit that stopped it. In a long search, the arms that ended alike share a row. */
function searchTable(summary: Summary, certification: Certification): Table[] {
  const { steps, criteria, sizes } = certification;
  // A size at which it failed has a note of its own.
  const note = sizes.length > 1 && sizes.every(({ held }) => held) ? describeSizes(certification) : undefined;
  if (steps.length > MOST_ROWS) {
    const ending = ({ outcome, weakest }: LadderStep): string => {
      const criterion = outcome === 'dropped' && criteria.find(({ name }) => name === weakest);
      return criterion ? failureName(criterion) : STEP_WORDS[outcome];
    };
    const columns: Column<[string, LadderStep[]]>[] = [
      ['verdict', ([how]) => how],
      ['arms', ([, same]) => same.map(({ arm }) => arm).join(', ')],
    ];
    return buildTable('The search', [...groupBy(steps, ending)], columns, note);
  }
  const arms = new Map(summary.arms.map((arm) => [arm.arm, savingFigure(summary, arm)]));
  const columns: Column<LadderStep>[] = [
    ['arm', ({ arm }) => arm],
    ['verdict', ({ outcome }) => stepCell(outcome)],
    ['saving', ({ arm }) => arms.get(arm)],
    ['cases', ({ trials }) => whole(trials)],
    ['stopped by', (step) => stoppedBy(certification, step)],
  ];
  return buildTable('The search', steps, columns, note);
}

/** The one table that supports a run's verdict. */
export function answerTable(summary: Summary): Table | undefined {
  const { status, recheck, certification, rechecks, certified } = summary;
  if (recheck) return recheckTable(summary)[0];
  if (hasActions(summary.arms) && status === 'complete') return actionsTable(summary).map(firstRows)[0];
  if (rechecks && !certified) return rechecksTable(summary).map(firstRows)[0];
  if (certification?.steps.length) return searchTable(summary, certification)[0];
  const isUnasked = status === 'planned' || (certification && !summary.controlFailed);
  return (isUnasked ? plannedTable : scoredTable)(summary).map(firstRows)[0];
}

/** One row for each pool of runs, and one for each run. */
export function comparisonAnswerTable({ runs, aggregates }: Comparison): Table | undefined {
  const saving = (summary: Summary): string | undefined => {
    const arm = summary.arms.find((one) => one.arm === summary.conclusion.arm && !isControl(one.arm));
    return arm && savingFigure(summary, arm);
  };
  return buildTable(
    'Runs',
    [...aggregates, ...runs],
    [
      ['model', (summary) => readerWithSnapshot(summary, runs)],
      ['verdict', ({ status, conclusion }) => status !== 'planned' && conclusion.title],
      ['saving', saving],
      ['a live run takes', ({ estimate }) => estimate && describeCost(estimate)],
      ['folder', (summary) => (aggregates.includes(summary) ? '(pooled)' : summary.folder)],
    ],
  ).map(firstRows)[0];
}
