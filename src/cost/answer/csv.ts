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
};

/** One row a session. Unknown dollars are empty cells. */
export function* sessionsCsv({ sessions, arms }: CostSummary): Generator<string> {
  yield csvHead([...Object.keys(COLUMNS), ...arms.map(({ arm, policy }) => `savedUsd ${arm} ${policy}`)]);
  for (const session of sessions) {
    const cells = [
      ...Object.values(COLUMNS).map((cell) => cell(session)),
      ...session.arms.map(({ savedUsd }) => savedUsd),
    ];
    yield csvLine(cells.map((cell) => cell ?? undefined));
  }
}
