import { basename } from 'node:path';
import { counted, dollars, percent, whole } from '../../base/display.js';
import { clipped } from '../../base/text.js';
import { CLOSED_FORMATS } from '../../core/protocol.js';
import { savingOf } from '../../core/results/replay.js';
import { SAVING_COLUMNS, savedCell } from '../../report/tables/replay.js';
import { buildTable, type Column, type Table } from '../../report/tables/table.js';
import { rereadsCharged } from '../../wording/replay.js';
import type { Shrinks } from '../audit/audit.js';
import { MISS_CAUSES } from '../audit/marks.js';
import { targetFor } from '../offer.js';
import type { ArmSaving, Bill, CostSummary, SessionCost } from '../summary.js';
import { billedDollars, CAUSES, KINDS } from './spending.js';

type ShownSaving = ArmSaving & { reach: 'yes' | 'partly' | 'no' };

const MOST_NAME_CHARS = 40;
const SHORT_ID_CHARS = 14;

const REQUESTS: Column<Bill> = ['requests', ({ requests }) => requests > 0 && whole(requests)];
const TOTAL: Column<Bill> = ['cost', (bill) => billedDollars(bill.usd, bill)];

const TOKEN_KINDS = { uncached: 'uncached', read: 'cacheRead', written: 'cacheWrite', output: 'output' } as const;
const TOKENS = Object.entries(TOKEN_KINDS).map(
  ([name, kind]): Column<Bill> => [name, ({ usage }) => Object.values(usage).some(Boolean) && whole(usage[kind])],
);

/** An arm that only some sessions can use is shown with the figures of those. */
function shownSavings({ arms }: CostSummary): ShownSaving[] {
  return arms.map((saving) => {
    const { deployable, savedUsd } = saving;
    const reach = deployable === null ? 'no' : deployable.savedUsd === savedUsd ? 'yes' : 'partly';
    return { ...saving, ...deployable, reach };
  });
}

/** A row for each arm: first those that can be deployed, by their saving. None when no arm would have changed a request. */
export function gridSavings(summary: CostSummary): ShownSaving[] {
  const rows = shownSavings(summary).filter(({ policy }) => policy === 'grid');
  if (rows.every(({ savedUsd }) => !savedUsd)) return [];
  return rows.sort((a, b) => Number(!a.deployable) - Number(!b.deployable) || (b.savedUsd ?? 0) - (a.savedUsd ?? 0));
}

function deployableCell({ arm, savedUsd, reach }: ShownSaving, { sessions }: CostSummary): string | undefined {
  if (savedUsd === null) return undefined;
  if (reach !== 'no') return reach;
  if (arm.split('+').includes('prune')) return 'no: it deletes tool results';
  const open = sessions.filter(({ usd, format }) => usd && !CLOSED_FORMATS.includes(format));
  if (open.length === 0) return 'no: the agent has no hook';
  return open.every((session) => targetFor(session) === 'pxpipe')
    ? 'no: pxpipe cannot draw it'
    : 'no: pack cannot serve it';
}

export function savingsTable(summary: CostSummary): Table[] {
  const rows = gridSavings(summary);
  const partly = ' "Partly" counts only the sessions whose agent can send it.';
  return buildTable<ShownSaving>(
    'What each arm would have saved',
    rows,
    [...SAVING_COLUMNS, ['can be deployed', (saving) => deployableCell(saving, summary)]],
    rereadsCharged(summary.rereads) + (rows.some(({ reach }) => reach === 'partly') ? partly : ''),
  );
}

export function policiesTable(summary: CostSummary): Table[] {
  return buildTable<ArmSaving>(
    'Saved on the two schedules for repacking',
    gridSavings(summary),
    [
      ['arm', ({ arm }) => arm],
      ['grid', ({ savedUsd }) => savedCell(savedUsd)],
      ['strict grid', ({ arm }) => savedCell(savingOf(shownSavings(summary), arm, 'strict-grid')?.savedUsd)],
      ['pays from', ({ savedUsd, paysFrom }) => (savedUsd ?? 0) > 0 && !!paysFrom && counted(paysFrom, 'request')],
    ],
    'Every other figure is on the grid, which repacks at the 8th request, the 28th, and then every 25. The strict grid never repacks inside a run of tool calls.',
  );
}

function missesTable({ total: { usd, cacheMisses } }: CostSummary): Table[] {
  const { causes } = cacheMisses;
  return buildTable(
    'Cache misses',
    MISS_CAUSES.filter((cause) => causes[cause].count > 0),
    [
      ['likely cause', (cause) => CAUSES[cause]],
      ['misses', (cause) => whole(causes[cause].count)],
      ['cost', (cause) => usd !== null && dollars(causes[cause].usd)],
    ],
    'The cost is what was paid above reading the same tokens from the cache. A long pause is one that outlasted the cache. Avoiding a miss puts no recall at risk.',
  );
}

function shrinksTable({ total: { repacks, compactions } }: CostSummary): Table[] {
  const rows: [string, Shrinks][] = Object.entries({ repacks, compactions });
  return buildTable(
    'Where the logged history shrank',
    rows.filter(([, { count }]) => count > 0),
    [
      ['cause', ([name]) => name],
      ['count', ([, { count }]) => whole(count)],
      ['extra rereads after one', ([, { extraRereads }]) => extraRereads?.toFixed(1) ?? 'unknown'],
    ],
    'Extra rereads are those in the ten requests after it, less those in the ten before.',
  );
}

function modelsTable({ total }: CostSummary): Table[] {
  if (total.models.length === 0) return [];
  const rows =
    total.models.length > 1 || total.missing.usage > 0 ? [...total.models, { ...total, model: 'total' }] : total.models;
  return buildTable(
    'The bill by model',
    rows,
    [
      ['model', ({ model }) => model],
      TOTAL,
      ['input cost', (bill) => billedDollars(bill.inputUsd, bill)],
      REQUESTS,
      ...TOKENS,
    ],
    "The last four are tokens. Input is uncached, read from the provider's cache, or written to it.",
  );
}

function kindsTable({ total: { usd, usdByKind } }: CostSummary): Table[] {
  if (!usd || !usdByKind) return [];
  return buildTable(
    'The bill by kind',
    KINDS.filter(([, kind]) => usdByKind[kind] > 0),
    [
      ['paid for', ([name]) => name],
      ['cost', ([, kind]) => dollars(usdByKind[kind])],
      ['share', ([, kind]) => percent(usdByKind[kind] / usd)],
    ],
  );
}

export function billTables(summary: CostSummary): Table[] {
  return [kindsTable, missesTable, shrinksTable, modelsTable].flatMap((table) => table(summary));
}

/** Its project and the day that it began in UTC, and then enough of its id or path to find it by. */
export function sessionName({ session, project, startedAt }: SessionCost): string {
  const id = clipped(basename(session), project ? SHORT_ID_CHARS : MOST_NAME_CHARS);
  return [project && clipped(project, MOST_NAME_CHARS), startedAt?.slice(0, 10), id].filter(Boolean).join(', ');
}

function sessionSaving(summary: CostSummary): Column<SessionCost>[] {
  const { arm } = summary.best ?? {};
  if (arm === undefined) return [];
  const isPartial = savingOf(shownSavings(summary), arm)?.reach === 'partly';
  const cell = (session: SessionCost): string | undefined => {
    if (session.isPacked) return 'already packed';
    return isPartial && targetFor(session) === 'pxpipe' ? undefined : savedCell(savingOf(session.arms, arm)?.savedUsd);
  };
  return [[`saved by ${arm}`, cell]];
}

export function sessionsTable(summary: CostSummary, most: number): Table[] {
  const { sessions } = summary;
  const rest = sessions.length - most;
  const hasStated = sessions.slice(0, most).some(({ statedUsd }) => statedUsd);
  return buildTable<SessionCost>(
    'Sessions, the dearest first',
    sessions.slice(0, most),
    [
      ['session', sessionName],
      TOTAL,
      ['stated', ({ statedUsd }) => !!statedUsd && dollars(statedUsd)],
      ...sessionSaving(summary),
      REQUESTS,
      ['rereads', ({ rereads }) => rereads.requests > 0 && whole(rereads.requests)],
      ['repacks', ({ repacks }) => repacks.count > 0 && whole(repacks.count)],
      ['cache misses', ({ cacheMisses }) => cacheMisses.usd > 0 && dollars(cacheMisses.usd)],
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

export function sourceLine({ paths, since, sessions }: CostSummary): string {
  const named = paths.length > 8 ? counted(paths.length, 'path') : paths.join(', ');
  const undated = sessions.some(({ requests, startedAt }) => requests > 0 && !startedAt)
    ? ' and those with no date'
    : '';
  return `Read ${named}${since === null ? '' : `, for the requests since ${since.slice(0, 16).replace('T', ' ')} UTC${undated}`}. Nothing was sent.`;
}
