import { groupBy } from '../../base/collections.js';
import { dollars, duration, exactPercent, percent, whole } from '../../base/display.js';
import type { ArmSummary, Split, Summary } from '../../core/summary.js';
import { OUTCOMES } from '../../core/task.js';
import { replayedCell } from '../cost/run.js';
import {
  buildTable,
  type Column,
  countCell,
  rateCell,
  resultCell,
  savingsCell,
  shareCell,
  type Table,
} from './table.js';

const ARM: Column<ArmSummary> = ['arm', ({ arm }) => arm];
const REPLAY_NOTE =
  'Savings are tokens on one request; replayed is the input cost saved over the logged sessions, under two schedules for repacking.';
const SURVIVAL_NOTE = 'Survival is the share of probed values still in the arm: present, not necessarily readable.';

function mean(value: number): string {
  return Number.isInteger(value) ? whole(value) : value.toFixed(1);
}

/** A search shows only the arms that it tried. */
export function shownArms({ arms, status, certification }: Summary): ArmSummary[] {
  return status === 'planned' || !certification ? arms : arms.filter(({ trials }) => trials.done > 0);
}

export function armsTable(summary: Summary): Table[] {
  const { arms, status, cases, replay } = summary;
  const isDry = status === 'planned';
  const showSurvival = arms.some(({ compaction, survival }) => survival !== null && (isDry || compaction));
  const columns: Column<ArmSummary>[] = [
    ARM,
    ['pages', ({ tokens }) => !!tokens?.pages && mean(tokens.pages)],
    ['tokens', ({ tokens }) => (tokens ? whole(tokens.total) : 'unknown')],
    ['savings', savingsCell],
    ['replayed', (arm) => replayedCell(summary, arm)],
    ['survival', ({ survival }) => showSurvival && shareCell(survival)],
    ['on sheet', ({ factsheet }) => shareCell(factsheet?.coverage)],
    [cases.source === 'catalogue' ? 'correct (95% CI)' : 'recall (95% CI)', ({ rates }) => rateCell(rates?.recall)],
    ['exact', ({ rates }) => countCell(rates?.exact)],
    ['gist', ({ rates }) => countCell(rates?.gist)],
    ['guard', ({ rates }) => countCell(rates?.guard)],
    ['wrong', ({ rates }) => rates && whole(rates.confabulation.count)],
    [
      'verdict',
      ({ verdict, savings }) => resultCell(verdict, verdict === 'fail' && (savings ?? 0) <= 0 ? ['no saving'] : []),
    ],
    ['gate', ({ gate }) => resultCell(gate)],
  ];
  return buildTable(
    'Arms',
    shownArms(summary),
    columns,
    `Pages and tokens are predicted, per case.${replay?.inputUsd ? ` ${REPLAY_NOTE}` : ''}${showSurvival ? ` ${SURVIVAL_NOTE}` : ''}`,
  );
}

export function outcomesTable({ arms, status }: Summary): Table[] {
  const asked = status === 'planned' ? [] : arms.filter(({ outcomes }) => Object.values(outcomes).some(Boolean));
  return buildTable('Outcomes', asked, [
    ARM,
    ...OUTCOMES.map(
      (outcome): Column<ArmSummary> => [outcome, ({ outcomes }) => outcomes[outcome] > 0 && whole(outcomes[outcome])],
    ),
    ['wrong, of all answers', ({ rates }) => rateCell(rates?.confabulation)],
    [
      'against text',
      ({ versusText: versus }) =>
        versus &&
        `${versus.difference > 0 ? '+' : ''}${(100 * versus.difference).toFixed(1)} points, p = ${Number(versus.p.toPrecision(2))} (${versus.test})`,
    ],
  ]);
}

export function billTable({ arms }: Summary): Table[] {
  const columns: Column<ArmSummary>[] = [
    ARM,
    ['predicted input', ({ input }) => input && whole(input.predicted)],
    ['billed input', ({ input }) => input && whole(input.billed)],
    ['cached', ({ usage }) => !!usage?.cacheRead && percent(usage.cacheRead / usage.input)],
    ['output', ({ usage }) => usage && whole(usage.output)],
    ['cost', ({ cost, usage }) => usage && (cost ? dollars(cost.usd) : 'unknown')],
    ['total saved', ({ cost }) => cost && `${shareCell(cost.savings)}${cost.costsMore ? ' costs more' : ''}`],
    ['median', ({ latency }) => latency && duration(latency.medianMs)],
    ['p95', ({ latency }) => latency && duration(latency.p95Ms)],
  ];
  const note =
    'Input is per call; output and cost are totals. Total saved includes output, at uncached rates, against text.';
  return buildTable(
    'Bill and latency',
    arms.filter(({ usage }) => usage),
    columns,
    note,
  );
}

export function gateTable({ arms }: Summary): Table[] {
  return buildTable(
    'Gate',
    arms.filter(({ gate }) => gate),
    [
      ARM,
      ['correct', ({ rates }) => `${countCell(rates?.correct)} ${rateCell(rates?.correct)}`],
      ['valid', ({ rates }) => `${countCell(rates?.valid)} ${rateCell(rates?.valid)}`],
      ['p95', ({ latency, rates }) => (latency ? duration(latency.p95Ms) : !!rates?.valid.count && 'does not apply')],
      ['gate', ({ gate, gateReasons }) => resultCell(gate, gateReasons)],
    ],
  );
}

export function compactionTable({ arms }: Summary): Table[] {
  const passes = arms.flatMap(({ arm, compaction }) => (compaction ? [{ arm, ...compaction }] : []));
  const columns: Column<(typeof passes)[number]>[] = [
    ['arm', ({ arm }) => arm],
    ['tokens before', ({ tokensBefore }) => whole(tokensBefore)],
    ['after', ({ tokensAfter }) => whole(tokensAfter)],
    ['freed', ({ freed, fallsBack }) => `${(100 * freed).toFixed(1)}%${fallsBack ? ' falls back' : ''}`],
    ['calls kept', ({ calls }) => mean(calls.kept)],
    ['truncated', ({ calls }) => mean(calls.truncated)],
    ['removed', ({ calls }) => mean(calls.removed)],
    ['time', ({ ms }) => (ms === null ? 'no model' : duration(ms))],
    ['cost', ({ usd }) => (usd === null ? 'unknown' : dollars(usd))],
  ];
  return buildTable(
    'Compaction',
    passes,
    columns,
    'Per case, as text and before any pages are drawn. Tokens are predicted.',
  );
}

export function proxyTable({ arms }: Summary): Table[] {
  const proxies = arms.flatMap(({ arm, proxy }) => (proxy ? [{ arm, ...proxy }] : []));
  const columns: Column<(typeof proxies)[number]>[] = [
    ['arm', ({ arm }) => arm],
    ['cases imaged', ({ cases, casesImaged }) => `${casesImaged}/${cases}`],
    ['tokens unpacked', ({ unpackedTokens }) => whole(unpackedTokens)],
    [
      'values left as text',
      ({ textShare, sheetShare }) => `${shareCell(textShare)}${sheetShare ? ` (${percent(sheetShare)} bare)` : ''}`,
    ],
    ['their recall', ({ textRecall }) => rateCell(textRecall)],
    ['recall of the rest', ({ restRecall }) => rateCell(restRecall)],
  ];
  const note =
    'Savings are against the same conversation unpacked. A bare value has lost its passage, as on a factsheet. The rest are on pages, or gone.';
  return buildTable('Proxies', proxies, columns, note);
}

export function refetchTable({ arms, status }: Summary): Table[] {
  return buildTable('Pages fetched again', status === 'planned' ? [] : arms.filter(({ refetch }) => refetch), [
    ARM,
    ['requests that asked', ({ refetch }) => `${refetch?.asked}/${refetch?.requests}`],
    ['right page (95% CI)', ({ refetch }) => rateCell(refetch?.rightPage)],
  ]);
}

export function sheetTable({ arms, identifiers }: Summary): Table[] {
  const sheets = [
    ...(identifiers ? [{ name: 'share', byShape: identifiers }] : []),
    ...arms.flatMap(({ arm, factsheet }) => (factsheet ? [{ name: arm, byShape: factsheet.byShape }] : [])),
  ];
  // Arms that show the same text have the same sheet.
  const distinct = [...groupBy(sheets, ({ byShape }) => JSON.stringify(byShape)).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const shapes = [...new Set(distinct.flatMap(({ byShape }) => Object.keys(byShape)))].sort();
  const columns = distinct.map(
    ({ name, byShape }): Column<string> => [
      name,
      (shape) => {
        const counts = byShape[shape];
        return counts && `${percent(counts.kept / counts.found)} (${whole(counts.kept)} of ${whole(counts.found)})`;
      },
    ],
  );
  return buildTable("Identifiers that fit the factsheet's budget", shapes, [['shape', (shape) => shape], ...columns]);
}

const SPLIT_NAMES: Record<Split, string> = {
  shape: 'shape',
  role: 'role',
  depth: 'depth in the transcript',
  offset: 'offset in the turn',
  page: 'page',
  broken: 'row break',
  rounds: 'rounds of compaction since the value was stated',
};
const MOST_SLICES = 12;

/** Recall, or in a dry run survival, by one property of the probes. */
export function splitTable({ arms, status }: Summary, split: Split, isSurvival = status === 'planned'): Table[] {
  const shown = arms.filter(({ by }) =>
    by[split].some(({ recall, survival }) => (isSurvival ? survival : recall) !== null),
  );
  const values = [...new Set(shown.flatMap(({ by }) => by[split].map(({ value }) => value)))];
  values.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const columns = values.slice(0, MOST_SLICES).map(
    (value): Column<ArmSummary> => [
      value,
      ({ by }) => {
        const slice = by[split].find((one) => one.value === value);
        return isSurvival ? shareCell(slice?.survival) : rateCell(slice?.recall);
      },
    ],
  );
  const note = values.length > MOST_SLICES ? `summary.json has the other ${values.length - MOST_SLICES}.` : undefined;
  return buildTable(`${isSurvival ? 'Survival' : 'Recall'} by ${SPLIT_NAMES[split]}`, shown, [ARM, ...columns], note);
}

export const STEP_WORDS = {
  certified: 'certified',
  dropped: 'not shown safe',
  noSaving: 'saves nothing',
  notDelivered: 'pages not delivered',
  undecided: 'undecided',
};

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
export function limitsTable({ certification }: Summary): Table[] {
  const arm = certification?.steps.findLast(({ trials }) => trials > 0)?.arm ?? '';
  const rows = (certification?.criteria ?? []).flatMap((criterion, index) => {
    const failures = certification?.failures[arm]?.[index];
    return failures ? [{ ...criterion, failures }] : [];
  });
  const note =
    'Confabulation is wrong answers among the exact values, and invention is answers to guards that are not a clear "not stated".';
  return buildTable(
    `${arm} against the limits`,
    rows,
    [
      ['failure', ({ name, shape }) => (shape === undefined ? name : `${shape} missed`)],
      ['count', ({ failures }) => countCell(failures)],
      ['rate', ({ failures }) => rateCell(failures)],
      ['limit', ({ limit }) => exactPercent(limit)],
    ],
    note,
  );
}
