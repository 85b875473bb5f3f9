import { basename } from 'node:path';
import { counted, dollars, percent, whole } from '../../base/display.js';
import { clipped } from '../../base/text.js';
import type { Dollars } from '../../models/prices.js';
import { armNames, POLICIES_EXPLAINED, PRUNE_EXPLAINED, policyColumns, rangeCell } from '../../report/replay.js';
import { buildTable, type Column, type Table } from '../../report/tables/table.js';
import { type Bill, type CostSummary, prunes, type SessionCost } from '../summary.js';
import { paysFrom } from './conclusion.js';

const MOST_NAME_CHARS = 40;
const SHORT_ID_CHARS = 14;

function dollarCell(usd: number | null, { atLeast, missing }: Bill): string {
  if (usd !== null) return `${atLeast ? 'at least ' : ''}${dollars(usd)}`;
  return missing.price > 0 ? 'no price' : 'no usage';
}

const REQUESTS: Column<Bill> = ['requests', ({ requests }) => requests > 0 && whole(requests)];
const TOTAL: Column<Bill> = ['cost', (bill) => dollarCell(bill.usd, bill)];

function tokens(name: string, kind: keyof Bill['usage']): Column<Bill> {
  return [name, ({ usage }) => Object.values(usage).some(Boolean) && whole(usage[kind])];
}

const TOKENS = [
  tokens('uncached', 'uncached'),
  tokens('read', 'cacheRead'),
  tokens('written', 'cacheWrite'),
  tokens('output', 'output'),
];

export function savingsTable(summary: CostSummary): Table[] {
  if (summary.arms.every(({ savedUsd }) => !savedUsd)) return [];
  const arms = armNames(summary.arms);
  const length = (arm: string): string | undefined => {
    const from = summary.best && paysFrom(summary, arm);
    return from ? counted(from, 'request') : undefined;
  };
  return buildTable(
    'Saved, in dollars and as a share of the input cost',
    arms,
    [['arm', (arm) => arm], ...policyColumns(summary.arms), ['pays from', length]],
    `A repack replaces old history, which breaks the provider's cache. ${POLICIES_EXPLAINED}${arms.some(prunes) ? ` ${PRUNE_EXPLAINED}` : ''}`,
  );
}

export function modelsTable({ total }: CostSummary): Table[] {
  if (total.models.length === 0) return [];
  const rows =
    total.models.length > 1 || total.missing.usage > 0 ? [...total.models, { ...total, model: 'total' }] : total.models;
  return buildTable(
    'The bill by model',
    rows,
    [
      ['model', ({ model }) => model],
      TOTAL,
      ['input cost', (bill) => dollarCell(bill.inputUsd, bill)],
      REQUESTS,
      ...TOKENS,
    ],
    "The last four are tokens. Input is uncached, read from the provider's cache, or written to it.",
  );
}

const KINDS: readonly (readonly [name: string, kind: keyof Dollars])[] = [
  ['uncached input', 'uncached'],
  ['cache reads', 'cacheRead'],
  ['cache writes', 'cacheWrite'],
  ['output', 'output'],
  ['other fees', 'fees'],
];

export function kindsTable({ total: { usd, usdByKind } }: CostSummary): Table[] {
  if (!usd || !usdByKind) return [];
  return buildTable('The bill by kind', KINDS, [
    ['paid for', ([name]) => name],
    ['cost', ([, kind]) => dollars(usdByKind[kind])],
    ['share', ([, kind]) => percent(usdByKind[kind] / usd)],
  ]);
}

/** Its project and the day that it began in UTC, and then enough of its id or path to find it by. */
export function sessionName({ session, project, startedAt }: SessionCost): string {
  const id = clipped(basename(session), project ? SHORT_ID_CHARS : MOST_NAME_CHARS);
  return [project && clipped(project, MOST_NAME_CHARS), startedAt?.slice(0, 10), id].filter(Boolean).join(', ');
}

/** The dearest sessions. With `isWide`, their tokens and models too. */
export function sessionsTable({ sessions, best }: CostSummary, most: number, isWide: boolean): Table[] {
  const rest = sessions.length - most;
  const hasStated = sessions.slice(0, most).some(({ statedUsd }) => statedUsd);
  const wide: Column<SessionCost>[] = [
    ...TOKENS,
    ['models', ({ models }) => models.map(({ model }) => model).join(', ')],
  ];
  return buildTable<SessionCost>(
    'Sessions, the dearest first',
    sessions.slice(0, most),
    [
      ['session', sessionName],
      TOTAL,
      ['stated', ({ statedUsd }) => !!statedUsd && dollars(statedUsd)],
      [`saved by ${best?.arm}`, ({ arms }) => best && rangeCell(arms, best.arm)],
      REQUESTS,
      ...(isWide ? wide : []),
    ],
    [
      hasStated && "Stated is the log's own figure.",
      rest > 0 &&
        `The other ${counted(rest, 'session')} ${rest === 1 ? 'is' : 'are'} in sessions.csv, which --out writes.`,
    ]
      .filter(Boolean)
      .join(' '),
  );
}

export function sourceLine({ paths, since }: CostSummary): string {
  const named = paths.length > 8 ? counted(paths.length, 'path') : paths.join(', ');
  return `Read ${named}${since === null ? '' : `, for the requests since ${since.slice(0, 16).replace('T', ' ')} UTC`}. Nothing was sent.`;
}
