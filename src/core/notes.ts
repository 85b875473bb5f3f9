import type { SavingRange } from './cost.js';
import type { Outcome } from './task.js';

/** A union of `{code, ...facts}`, from a table of each code's facts. */
type Coded<Facts> = { [Code in keyof Facts]: { code: Code } & Facts[Code] }[keyof Facts];

type NoFacts = Record<never, never>;

interface InputPerCall {
  arm: string;
  billed: number;
  predicted: number;
}

/** `short` of an arm's `calls` were billed too little; `billed` and `least` are those of the first. */
interface ShortBills {
  arm: string;
  short: number;
  calls: number;
  billed: number;
  least: number;
  readWell: boolean;
}

export interface NoteFacts {
  modelChanged: { models: string[] };
  servedByAnother: { served: string; asked: string };
  modelReplaced: { was: string; now: string };
  billChanged: { arm: string; was: number; now: number; savingsWas: number; savingsNow: number };
  flatBill: { billed: number };
  pagesNotDelivered: ShortBills;
  textNotDelivered: ShortBills;
  costsMore: { arm: string; excess: number };
  losesMoney: { arm: string; range: SavingRange };
  replayUnpriced: { model: string };
  maybeImaged: NoFacts;
  dearPages: InputPerCall;
  cheapText: InputPerCall;
  noTextBill: { hasTextArm: boolean };
  noUsage: NoFacts;
  tierNotPriced: { tiers: string[]; calls: number };
  billingAssumed: { model: string; relative: string };
  overheadUnknown: NoFacts;
  summaryRejected: { status: string };
  callFailed: { reason: string; willRecur: boolean };
  attemptsLost: { attempts: number; timeouts: number; arms: string[]; usd: number; billedUsd: number };
  hostTimeouts: { attempts: number };
  partialDryRun: { measured: number; planned: number };
  /** Without `example` in a report that holds no excerpts. */
  badFormat: { unparsed: number; answers: number; example?: string };
  /** Questions whose answers are masked or not in the log. Without their `text` in a report that holds no excerpts. */
  answersNotInLog: { questions: { id: string; text?: string }[] };
  damage: { message: string };
  severalHosts: { hosts: string[] };
  oneShard: { missing: string[] };
  shardsMissing: { missing: string[] };
  sheetHeldAll: { arm: string; coverage: number };
  fallsBack: { arm: string };
  timeouts: { arm: string; requests: number; timeoutsMs: number[] };
  outputCap: { arm: string; probes: number };
  casesOverlap: { questions: number };
  noLatency: NoFacts;
  sizeUnknown: { arms: string[] };
  proxyNotStarted: { arm: string };
  proxyImagedNothing: { arm: string; cases: number; chars: number; model: string };
  proxyLeftText: { arm: string; share: number };
}

/** Something that a reader has to know before acting on a result. `report/wording.ts` has its words. */
export type Note = Coded<NoteFacts>;

export interface ReasonFacts {
  pagesNotDelivered: NoFacts;
  textNotDelivered: NoFacts;
  modelChanged: NoFacts;
  unfinished: NoFacts;
  misses: { outcome: Outcome; count: number };
  noSaving: NoFacts;
  billErasesSaving: NoFacts;
  controlFailed: NoFacts;
  notShownSafe: { criterion: string | null };
  limitBroken: { criterion: string };
  undecided: NoFacts;
  belowGate: { rate: 'correct' | 'valid'; count: number; total: number; least: number };
  neverInTime: NoFacts;
  tooSlow: { p95Ms: number; most: number };
  /** Without `sources` in a report that holds no excerpts. */
  criticalConfusion: { sources?: { expected: string; given: string; count: number } };
}

/** Why an arm did not pass, or did not reach its gate. */
export type Reason = Coded<ReasonFacts>;
