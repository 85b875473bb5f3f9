import { basename } from 'node:path';
import { counted, dollars, whole } from '../../base/display.js';
import { clipped } from '../../base/text.js';
import type { Bill, CostSummary, SessionCost } from '../../core/cost.js';
import { buildTable, type Column, type Table } from '../tables/table.js';
import { paysFrom } from './conclusion.js';
import { armNames, POLICIES_EXPLAINED, policyColumns, rangeCell } from './savings.js';

const MOST_NAME_CHARS = 40;

function dollarCell(usd: number | null, { requests }: Bill): string {
  if (usd !== null) return dollars(usd);
  return requests === 0 ? 'no usage' : 'no price';
}

const REQUESTS: Column<Bill> = ['requests', ({ requests }) => requests > 0 && whole(requests)];
const TOTAL: Column<Bill> = ['cost', (bill) => dollarCell(bill.usd, bill)];

function tokens(name: string, kind: keyof Bill['usage']): Column<Bill> {
  return [name, ({ requests, usage }) => requests > 0 && whole(usage[kind])];
}

const TOKENS = [
  tokens('uncached', 'uncached'),
  tokens('read', 'cacheRead'),
  tokens('written', 'cacheWrite'),
  tokens('output', 'output'),
];

export function savingsTable(summary: CostSummary): Table[] {
  if (summary.best === null) return [];
  const length = (arm: string): string | undefined => {
    const from = paysFrom(summary, arm);
    return from === undefined ? undefined : counted(from, 'request');
  };
  return buildTable(
    'Saved, in dollars and as a share of the input cost',
    armNames(summary.arms),
    [['arm', (arm) => arm], ...policyColumns(summary.arms), ['pays from', length]],
    `A repack replaces old history, which breaks the provider's cache. ${POLICIES_EXPLAINED}`,
  );
}

export function modelsTable({ total }: CostSummary): Table[] {
  const rows = total.models.length > 1 ? [...total.models, { ...total, model: 'total' }] : total.models;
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

/** Sessions are named by their ids, or else by their paths. */
export function sessionName({ session }: SessionCost): string {
  return clipped(basename(session), MOST_NAME_CHARS);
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
      ['began (UTC)', ({ startedAt }) => startedAt?.slice(0, 10)],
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
