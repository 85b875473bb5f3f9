import type { Conclusion } from '../core/conclusion.js';
import { type Policy, type ReplayedSaving, type SavingRange, savingRange } from '../core/replay.js';
import type { Dollars } from '../models/prices.js';

/** What some logged requests came to, at the list prices of their day. */
export interface Bill {
  /** Those that have usage. */
  requests: number;
  usage: { uncached: number; cacheRead: number; cacheWrite: number; output: number };
  /** Over the requests that have a price, and null when none has. */
  usd: number | null;
  /** The same without output and fees. */
  inputUsd: number | null;
  usdByKind: Dollars | null;
  /** The dollars leave something out. */
  atLeast: boolean;
  /** The requests that have no usage, and those that have no price for their model, service tier or searches. */
  missing: { usage: number; price: number };
}

export interface ItemisedBill extends Bill {
  /** The dollars that the logs themselves state. */
  statedUsd: number | null;
  /** Stated less calculated dollars, over the requests that have both. */
  statedGapUsd: number | null;
  /** The dearest first. */
  models: (Bill & { model: string })[];
}

export interface SessionCost extends ItemisedBill {
  /** The log's own id, or else its path. */
  session: string;
  /** The name of the folder that the agent worked in. */
  project: string | null;
  files: string[];
  format: string;
  startedAt: string | null;
  arms: ReplayedSaving[];
}

/** What `cost` returns. */
export interface CostSummary {
  /** The dearest first. A log that records no usage is a session with no requests and no dollars. */
  sessions: SessionCost[];
  total: ItemisedBill;
  /** Over all the logs. */
  arms: (ReplayedSaving & {
    /** The number of requests from which a session is ahead; null when there is no sign that it would be. */
    paysFrom: number | null;
  })[];
  /** The arm to test, with the log and model on which it saved most. Null when no arm that keeps the history saves. */
  best: { arm: string; model: string; log: string } | null;
  /** Set when every request was priced as this model's. */
  repricedAs: string | null;
  since: string | null;
  /** The files and folders that were read: those named, or else the agents' usual folders. */
  paths: string[];
  /** What the figures leave out or may get wrong. */
  gaps: {
    /** Priced models whose image billing is unknown, so that page arms leave their requests as billed. */
    unknownImageBilling: string[];
    /** Priced models whose image billing is taken from a relative. */
    assumedImageBilling: string[];
    /** Service tiers that were priced as the standard one. */
    unpricedTiers: string[];
    /** Logs whose prompt shrinks with no compaction, as it does behind an imaging proxy. */
    maybeImaged: string[];
  };
  /** About files that were skipped or read in part. */
  warnings: string[];
  notes: string[];
  conclusion: Conclusion;
}

/** A cost summary before it has been put into words. */
export type CostFigures = Omit<CostSummary, 'notes' | 'conclusion'>;

/** One session, request by request, as billed and as one arm would have had it. */
export interface Timeline {
  arm: string | null;
  requests: { usd: number; isCacheMiss: boolean }[];
  replays: { policy: Policy; requests: { usd: number; isRepack: boolean }[] }[];
}

/** The arm that did best on the two grids, even if it lost. Nothing when none could be replayed. */
export function leadingArm(
  savings: readonly ReplayedSaving[],
): { arm: string; range: SavingRange; meanUsd: number } | undefined {
  const ranges = savings.flatMap(({ arm }) => {
    const range = savingRange(savings, arm);
    return range ? { arm, range, meanUsd: (range.low.usd + range.high.usd) / 2 } : [];
  });
  return ranges.sort((a, b) => b.meanUsd - a.meanUsd)[0];
}

/** Such an arm saves by deleting tool calls and their results, and so cannot pass a test of recall on their values. */
export function prunes(arm: string): boolean {
  return arm.split('+').includes('prune');
}
