import { csvHead, csvLine, type Value } from '../../report/csv.js';
import type { CostSummary, SessionCost } from '../summary.js';

const COLUMNS: Record<string, (session: SessionCost) => Value | null> = {
  session: ({ session }) => session,
  startedAt: ({ startedAt }) => startedAt,
  format: ({ format }) => format,
  models: ({ models }) => models.map(({ model }) => model).join(' '),
  requests: ({ requests }) => requests,
  uncached: ({ usage }) => usage.uncached,
  cacheRead: ({ usage }) => usage.cacheRead,
  cacheWrite: ({ usage }) => usage.cacheWrite,
  output: ({ usage }) => usage.output,
  usd: ({ usd }) => usd,
  inputUsd: ({ inputUsd }) => inputUsd,
  statedUsd: ({ statedUsd }) => statedUsd,
  files: ({ files }) => files.join('\n'),
  project: ({ project }) => project,
  missingUsage: ({ missing }) => missing.usage,
  missingPrice: ({ missing }) => missing.price,
  uncachedUsd: ({ usdByKind }) => usdByKind?.uncached,
  cacheReadUsd: ({ usdByKind }) => usdByKind?.cacheRead,
  cacheWriteUsd: ({ usdByKind }) => usdByKind?.cacheWrite,
  outputUsd: ({ usdByKind }) => usdByKind?.output,
  rereads: ({ rereads }) => rereads.requests,
  rereadsUsd: ({ usd, rereads }) => usd && rereads.usd,
  cacheMisses: ({ cacheMisses }) => cacheMisses.count,
  cacheMissesUsd: ({ usd, cacheMisses }) => usd && cacheMisses.usd,
  repacks: ({ repacks }) => repacks.count,
  extraRereads: ({ repacks }) => repacks.extraRereads,
  compactions: ({ compactions }) => compactions.count,
};

const SAVINGS = ['savedUsd', 'grossSavedUsd'] as const;

/** One row a session. Unknown dollars are empty cells. */
export function* sessionsCsv({ sessions, arms }: CostSummary): Generator<string> {
  yield csvHead([
    ...Object.keys(COLUMNS),
    ...SAVINGS.flatMap((field) => arms.map(({ arm, policy }) => `${field} ${arm} ${policy}`)),
  ]);
  for (const session of sessions) {
    const cells = [
      ...Object.values(COLUMNS).map((cell) => cell(session)),
      ...SAVINGS.flatMap((field) => session.arms.map((saving) => saving[field])),
    ];
    yield csvLine(cells.map((cell) => cell ?? undefined));
  }
}
