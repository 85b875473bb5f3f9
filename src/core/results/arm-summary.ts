import type { Reason } from '../../wording/reasons.js';
import type { Compaction, SheetCounts } from '../arm.js';
import type { Usage } from '../client.js';
import type { Action, Outcome } from '../task.js';

/** `count` of `total` probes. `rate` is the mean over sampling units, with two 95% ranges. */
export interface Rate {
  count: number;
  total: number;
  rate: number;
  /** Guaranteed: it holds even if all the probes of a case fail together. */
  low: number;
  high: number;
  /** Likely: it goes by how much they failed together in this run. */
  likelyLow: number;
  likelyHigh: number;
}

export const SPLITS = ['shape', 'role', 'depth', 'offset', 'page', 'broken', 'rounds'] as const;

export type Split = (typeof SPLITS)[number];

/** The probes that share one value of a split. */
export interface Slice {
  value: string;
  probes: number;
  /** Null until the arm is scored. */
  recall: Rate | null;
  survival: number | null;
}

/** Null where the task has no such probe. */
export interface Rates {
  /** Right answers over all probes, as a gate counts them. */
  correct: Rate;
  /** Replies that were not refused, cut short or malformed. */
  valid: Rate;
  /** Right answers over the probes that have an answer: all but the guards. */
  recall: Rate | null;
  exact: Rate | null;
  gist: Rate | null;
  guard: Rate | null;
  /** Confident wrong answers over all probes. The limit of `certify` is on exact values only: see `Certification`. */
  confabulation: Rate;
}

export type DeliveryFault = 'pagesNotDelivered' | 'textNotDelivered' | 'modelChanged';

export interface Confusion {
  expected: string;
  given: string;
  count: number;
}

/** How much more often an arm did something than text did, with a 95% range. */
export interface Extra {
  mean: number;
  low: number;
  high: number;
}

/** An arm against text, for each 100 of the moments that both answered. */
export interface ExtraActions {
  moments: number;
  rereads: Extra;
  fails: Extra;
  /** Moments with no edit that applies, for any reason. */
  lost: Extra;
  /** The least extra requests that this implies, for each 100 that get packed. Null without logs. */
  requests: Extra | null;
}

export interface ArmSummary {
  arm: string;
  /** The share of the transcript's text tokens that the arm saves: billed if known, else predicted. */
  savings: number | null;
  savingsBasis: 'billed' | 'predicted' | null;
  /** For a billed saving: the cases that were also sent as text, whose bills calibrate the others. */
  pairedCases: number;
  predictedSavings: number | null;
  /** In a dry run, where the tokenizer is unknown: the saving if it counts as o200k does, and at twice that. */
  savingsRange: { low: number; high: number } | null;
  /** The share of exact values still present, readable or not. */
  survival: number | null;
  outcomes: Record<Outcome, number>;
  /** For the `next` task only: what its calls would have come to, as counts. */
  actions?: Record<Action, number>;
  /** For `next` too. Null for text, and until both arms are scored. */
  extra?: ExtraActions | null;
  verdict: 'pass' | 'fail' | 'inconclusive' | null;
  gate: 'GO' | 'PILOT' | 'STOP' | null;
  /** Why the verdict is not `pass`. */
  reasons: string[];
  /** Why the gate is not GO. */
  gateReasons: string[];
  /** The same two, for programs. */
  reasonCodes: Reason[];
  gateReasonCodes: Reason[];
  trials: { done: number; planned: number };
  /** Predicted, as means per case. Null while the arm waits for a compacting model. */
  tokens: { total: number; asText: number; image: number; sheet: number; pages: number; escaped: number } | null;
  /** Mean input per request, questions included, over the requests that have a bill. */
  input: { predicted: number; billed: number } | null;
  /** Null for an arm that has not finished: it gets no score rather than a low one. */
  rates: Rates | null;
  /** No other arm has fewer tokens and at least this recall, or more recall and at most these tokens. */
  frontier: boolean;
  /** The share of right answers less the text arm's on the same cases, and the exact two-sided p-value. */
  versusText: { difference: number; p: number; test: 'sign-flip' | 'McNemar' } | null;
  by: Record<Split, Slice[]>;
  /** Billed totals. */
  usage: Usage | null;
  /** `savings` compares the whole price, output included, with the text arm's at uncached rates. */
  cost: { usd: number; uncachedUsd: number; savings: number | null; costsMore: boolean } | null;
  latency: { medianMs: number; p95Ms: number } | null;
  /** Requests that ran out of time; their probes count as `truncated`. */
  timeouts: number;
  delivery: DeliveryFault[];
  /** `coverage` is the share of probed exact values on the sheet; `byShape` counts all identifiers of the cases. */
  factsheet: {
    coverage: number | null;
    entries: number;
    omitted: number;
    byShape: SheetCounts;
  } | null;
  /** Means per case. `ms` and `usd` are null where no model was asked or the figure is unknown. */
  compaction: (Required<Compaction> & { freed: number; ms: number | null; usd: number | null }) | null;
  /** For a proxy that has packed a case. Its savings are against `unpackedTokens`, a predicted mean per case. */
  proxy: {
    cases: number;
    casesImaged: number;
    unpackedTokens: number;
    /** The share of the probed values that it sent on as plain text, its own factsheet included. */
    textShare: number | null;
    /** The share that it sent on only as bare values, without their passages. */
    sheetShare: number | null;
    /** Recall of the values in plain text, and of the rest. */
    textRecall: Rate | null;
    restRecall: Rate | null;
  } | null;
  /** `rightPage` is over the probes of the requests that asked for pages. */
  refetch: { requests: number; asked: number; rightPage: Rate | null } | null;
  /** Of the lines of code that are otherwise right, those with the right indentation. */
  indentation: Rate | null;
  /** Characters misread in near misses. In a line of code, '' stands against a dropped or added one. */
  glyphConfusions: Confusion[];
  /** For `select`: which source was taken for which. */
  sourceConfusions: (Confusion & { critical: boolean })[];
}

/** Whether these are the arms of a run of the `next` task. */
export function hasActions(arms: readonly Pick<ArmSummary, 'actions'>[]): boolean {
  return arms.some(({ actions }) => actions);
}

/** An arm's figures, before its reasons have been put into words. */
export type ScoredArm = Omit<ArmSummary, 'reasons' | 'gateReasons'>;
