import { basename } from 'node:path';
import { exactPercent, percent, whole } from '../../base/display.js';
import type { FailureCount, PastRecheck, Recheck } from '../../core/results/recheck.js';
import type { Summary } from '../../core/results/summary.js';
import { failureName } from '../../wording/figures.js';
import { buildTable, resultCell, type Table } from './table.js';

const MOST_RECHECKS = 20;

const CRITERION_WORDS = { broken: 'over', cleared: 'no gross failure', open: 'not settled' };

const OBSTACLE_WORDS: Record<NonNullable<Recheck['obstacle']>, string> = {
  unfinished: 'not finished',
  controlFailed: 'text failed too',
  delivery: 'not delivered as sent',
  timeouts: 'timeouts',
  trialLimit: 'too close to call',
};

function failureCell({ count, total }: FailureCount): string | false {
  return total > 0 && `${count}/${total} (${percent(count / total)})`;
}

/** A recheck's failures beside the certificate's limits. */
export function recheckTable({ recheck, verdict }: Summary): Table[] {
  // An alarm that the setup may have caused breaks nothing.
  const isShown = (result: string): boolean => result !== 'broken' || verdict !== 'undecided';
  return buildTable(`${recheck?.arm} against the limits`, recheck?.cases ? recheck.criteria : [], [
    ['failure', failureName],
    ['count', ({ failures }) => failureCell(failures)],
    ['as text', ({ asText }) => failureCell(asText)],
    ['limit', ({ limit }) => exactPercent(limit)],
    [
      'result',
      ({ result }) => (isShown(result) ? resultCell(result, [], CRITERION_WORDS[result]) : resultCell('undecided')),
    ],
  ]);
}

function reasons({ recheck }: PastRecheck): string[] {
  if (recheck?.obstacle) return [OBSTACLE_WORDS[recheck.obstacle]];
  return (recheck?.criteria ?? []).flatMap((one) => (one.result === 'broken' ? [failureName(one)] : []));
}

/** A certificate's rechecks. */
export function rechecksTable({ rechecks = [] }: Summary): Table[] {
  const older = rechecks.length - MOST_RECHECKS;
  return buildTable(
    'Rechecks, latest first',
    rechecks.slice(-MOST_RECHECKS).reverse(),
    [
      ['recheck', ({ folder }) => basename(folder)],
      ['began (UTC)', ({ startedAt }) => startedAt?.slice(0, 16).replace('T', ' ')],
      ['characters', ({ chars }) => chars !== null && whole(chars)],
      ['cases', ({ recheck }) => recheck && whole(recheck.cases)],
      ['verdict', (past) => resultCell(past.verdict, reasons(past))],
      ['new serving model', ({ recheck }) => recheck?.modelChange?.now],
      [
        'new bill a call',
        ({ recheck }) =>
          recheck?.billChange && `${whole(recheck.billChange.now)}, was ${whole(recheck.billChange.was)}`,
      ],
    ],
    older > 0 ? `summary.json has the ${whole(older)} before these.` : undefined,
  );
}
