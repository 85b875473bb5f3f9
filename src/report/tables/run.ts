import { groupBy } from '../../base/collections.js';
import { dollars, duration, percent, whole } from '../../base/display.js';
import { sumBy } from '../../base/numbers.js';
import type { ArmSummary, Split } from '../../core/results/arm-summary.js';
import type { Summary } from '../../core/results/summary.js';
import { OUTCOMES } from '../../core/task.js';
import { tokenSavingFigure } from '../../wording/figures.js';
import { replayedCell } from './replay.js';
import {
  armResult,
  buildTable,
  type Column,
  countCell,
  rateCell,
  rateColumn,
  resultCell,
  shareCell,
  type Table,
} from './table.js';

const ARM: Column<ArmSummary> = ['arm', ({ arm }) => arm];
const REPLAY_NOTE =
  'A saving is of the tokens of one request; replayed is the input cost saved over the logged sessions, after rereads.';
const SURVIVAL_NOTE =
  'Survival is the share of the values asked for that are still in the arm: present, not necessarily readable.';

export function mean(value: number): string {
  return Number.isInteger(value) ? whole(value) : value.toFixed(1);
}

export function recallColumn({ cases }: Summary): Column<ArmSummary> {
  return rateColumn(cases.source === 'catalogue' ? 'correct' : 'recall', ({ rates }) => rates?.recall);
}

/** A search shows only the arms that it tried. */
export function shownArms({ arms, status, certification }: Summary): ArmSummary[] {
  return status === 'planned' || !certification ? arms : arms.filter(({ trials }) => trials.done > 0);
}

export function armsTable(summary: Summary): Table[] {
  const { arms, status, replay } = summary;
  const isDry = status === 'planned';
  const showSurvival = arms.some(({ compaction, survival }) => survival !== null && (isDry || compaction));
  const shown = shownArms(summary);
  const hasOwnCases = new Set(shown.flatMap(({ tokens }) => tokens?.asText ?? [])).size > 1;
  const notes = [
    'Pages and tokens are predicted, per case.',
    shown.some(({ savingsBasis }) => savingsBasis === 'billed') &&
      'A billed saving comes from the bills, so it can differ from what these tokens give.',
    hasOwnCases && 'The arms saw different cases, so each has its own size as text.',
    !!replay?.inputUsd && REPLAY_NOTE,
    showSurvival && SURVIVAL_NOTE,
  ];
  const columns: Column<ArmSummary>[] = [
    ARM,
    recallColumn(summary),
    ['saving', tokenSavingFigure],
    ['replayed', (arm) => replayedCell(summary, arm)],
    ['verdict', (arm) => armResult(summary, arm)],
    ['exact', ({ rates }) => countCell(rates?.exact)],
    ['gist', ({ rates }) => countCell(rates?.gist)],
    ['never stated', ({ rates }) => countCell(rates?.guard)],
    ['wrong', ({ rates, actions }) => !actions && rates && whole(rates.confabulation.count)],
    ['pages', ({ tokens }) => !!tokens?.pages && mean(tokens.pages)],
    ['tokens', ({ tokens }) => (tokens ? whole(tokens.total) : 'unknown')],
    ['as text', ({ tokens }) => hasOwnCases && tokens && whole(tokens.asText)],
    ['survival', ({ survival }) => showSurvival && shareCell(survival)],
    ['on factsheet', ({ factsheet }) => shareCell(factsheet?.coverage)],
  ];
  return buildTable('Arms', shown, columns, notes.filter(Boolean).join(' '));
}

export function outcomesTable({ arms, status }: Summary): Table[] {
  const asked = status === 'planned' ? [] : arms.filter(({ outcomes }) => Object.values(outcomes).some(Boolean));
  return buildTable('Outcomes', asked, [
    ARM,
    ...OUTCOMES.map(
      (outcome): Column<ArmSummary> => [outcome, ({ outcomes }) => outcomes[outcome] > 0 && whole(outcomes[outcome])],
    ),
    rateColumn<ArmSummary>('wrong, of all answers', ({ rates }) => rates?.confabulation),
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
    ['saved with output', ({ cost }) => cost && `${shareCell(cost.savings)}${cost.costsMore ? ' costs more' : ''}`],
    ['median', ({ latency }) => latency && duration(latency.medianMs)],
    ['p95', ({ latency }) => latency && duration(latency.p95Ms)],
  ];
  const compared = arms.some(({ cost }) => cost && cost.savings !== null)
    ? ' Saved with output compares whole calls in dollars, questions and replies included, at uncached rates, on the cases that were also sent as text. So it differs from the saving.'
    : '';
  const note = `Input is per call, and output is a total.${compared}`;
  return buildTable(
    'Bill and latency',
    arms.filter(({ usage }) => usage),
    columns,
    note,
  );
}

/** Where the money went. The parts are rounded so that they add up to the total. */
export function spendingTable({ arms, spentUsd, possiblySpentUsd }: Summary): Table[] {
  if (!spentUsd) return [];
  const parts = arms.flatMap(({ arm, cost }) => (cost ? [{ name: arm, usd: cost.usd }] : []));
  const rest = spentUsd - sumBy(parts, ({ usd }) => usd);
  if (rest > 1e-9) parts.push({ name: 'other calls', usd: rest });
  const upTo = (count: number): number => Math.round(1e4 * sumBy(parts.slice(0, count), ({ usd }) => usd));
  const rows = [
    ...parts.map(({ name }, index) => ({ name, amount: upTo(index + 1) - upTo(index) })),
    { name: 'total', amount: upTo(parts.length) },
  ];
  const notes = [
    rest > 1e-9 &&
      'Other calls are those that no score counts: text sent for its bill, compacting, failed attempts, and trials still in flight at a verdict.',
    possiblySpentUsd > 0 && `Attempts without a bill may have cost up to ${dollars(possiblySpentUsd)} more.`,
  ];
  const columns: Column<(typeof rows)[number]>[] = [
    ['for', ({ name }) => name],
    ['cost', ({ amount }) => `$${(amount / 1e4).toFixed(4)}`],
  ];
  return buildTable('Spent', rows, columns, notes.filter(Boolean).join(' '));
}

export function gateTable({ arms }: Summary): Table[] {
  return buildTable(
    'Gate',
    arms.filter(({ gate }) => gate),
    [
      ARM,
      ['correct', ({ rates }) => countCell(rates?.correct)],
      rateColumn<ArmSummary>('share', ({ rates }) => rates?.correct),
      ['valid', ({ rates }) => countCell(rates?.valid)],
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
    rateColumn<ArmSummary>('right page', ({ refetch }) => refetch?.rightPage),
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
  const rest = values.length > MOST_SLICES ? ` The other ${values.length - MOST_SLICES} are in summary.json.` : '';
  const note = isSurvival ? rest : `The 95% range is in brackets.${rest}`;
  return buildTable(`${isSurvival ? 'Survival' : 'Recall'} by ${SPLIT_NAMES[split]}`, shown, [ARM, ...columns], note);
}
