import type { Marks } from '../audit/marks.js';
import { repacksAt, savedOn, usdOf } from '../bill/charge.js';
import type { CostSummary, SessionCost } from '../summary.js';
import type { TalliedSession } from '../tally.js';

/** One session in order of time, its sub-agents included: as billed, and as one arm would have had it on the grid. */
export interface Timeline {
  /** Why this session is shown. */
  title: string;
  session: SessionCost;
  /** Absent when no arm would have changed it. */
  arm?: string;
  requests: { usd: number; marks?: Marks; packedUsd: number; wouldRepack: boolean }[];
}

/** The dearest session that was sent as text, and the dearest that a proxy packed. */
export function timelinesOf(summary: CostSummary, tallied: readonly TalliedSession[], arm?: string): Timeline[] {
  const scenario = summary.arms.findIndex((one) => one.arm === arm && one.policy === 'grid');
  const shown = [false, true].flatMap(
    (isPacked) => summary.sessions.find((one) => one.usd && one.isPacked === isPacked) ?? [],
  );
  return shown.map((session) => {
    const { charges = [] } = tallied.find(({ id }) => id === session.session) ?? {};
    const requests = charges
      .filter(({ kind }) => kind !== 'missing')
      .sort((a, b) => (a.time && b.time ? a.time - b.time : 0))
      .map((charge) => ({
        usd: usdOf(charge),
        marks: charge.marks,
        packedUsd: usdOf(charge) - (savedOn(charge, scenario, summary.rereads) || 0),
        wouldRepack: repacksAt(charge, scenario),
      }));
    const kind = session.isPacked ? ' that was already packed' : shown.length > 1 ? ' that was sent as text' : '';
    const title = `Running cost of the dearest session${kind}`;
    return { title, session, arm: session.arms[scenario]?.savedUsd ? arm : undefined, requests };
  });
}
