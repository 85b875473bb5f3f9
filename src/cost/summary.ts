import type { Conclusion } from '../core/results/conclusion.js';
import type { ReplayedSaving } from '../core/results/replay.js';
import type { Dollars } from '../models/prices.js';
import type { Audit } from './audit/audit.js';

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
  /** The replies that were logged before their output was counted, as some versions of Claude Code do. */
  unfinished: number;
}

export interface ItemisedBill extends Bill, Audit {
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

/** An arm under one policy, over all the logs. */
export interface ArmSaving extends ReplayedSaving {
  /** The number of requests from which sessions stay ahead; null when the longest ends behind. */
  paysFrom: number | null;
  /**
   * The same figures for only the sessions whose agent can send this arm, and null if none can. Claude Code and Codex
   * can send the pages that pxpipe draws, and other agents those that `pack` serves.
   */
  deployable: ReplayedSaving | null;
}

/** An arm that can be deployed, and the test that it has to pass first. */
export interface Offer {
  arm: string;
  /** The model and the log on which it saved most. */
  model: string;
  log: string;
  /** What would send it for that log's agent. */
  target: 'pxpipe' | 'pack';
  /** On the grid, in the sessions where it can be deployed. */
  savedUsd: number;
  /** The same for 30 days. Null for under a week of logs. */
  monthlyUsd: number | null;
  /** The share of `savedUsd` that the session with the largest saving makes. */
  topSessionShare: number;
  /** What `certify` typically costs for this arm. Its dry run prices it exactly. */
  testUsd: number;
}

/** What `cost` returns. */
export interface CostSummary {
  /** The dearest first. A log that records no usage is a session with no requests and no dollars. */
  sessions: SessionCost[];
  total: ItemisedBill;
  /** From the first request that has a time to the last. `days` counts both of their dates, in UTC. */
  period: { from: string; to: string; days: number } | null;
  /** The extra requests that were charged for each 100 packed. */
  rereads: number;
  arms: ArmSaving[];
  /** The arm that saves most where it can be deployed. Null when that is less than its test would cost. */
  best: Offer | null;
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
    /** Logs that a proxy had already packed: their prompt shrinks with no compaction. No saving is claimed on them. */
    maybeImaged: string[];
    /** Files that could not be read, and may hold any bill. */
    unreadFiles: string[];
  };
  /** About files that were skipped or read in part. */
  warnings: string[];
  notes: string[];
  conclusion: Conclusion;
}

/** A cost summary before it has been put into words. */
export type CostFigures = Omit<CostSummary, 'notes' | 'conclusion'>;
