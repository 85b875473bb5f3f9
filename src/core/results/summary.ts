import type { Note } from '../../wording/notes.js';
import type { SheetCounts, Spot } from '../arm.js';
import type { Size } from '../client.js';
import type { CostRange } from '../model.js';
import type { CertifyLimits, Gate } from '../options.js';
import type { MomentCounts, Protocol } from '../protocol.js';
import type { Action, Grade, Outcome, Place, ProbeKind } from '../task.js';
import type { ArmSummary, Rate } from './arm-summary.js';
import type { Conclusion } from './conclusion.js';
import type { PastRecheck, Recheck, RecheckVerdict, TestedSize } from './recheck.js';
import type { RunReplay } from './replay.js';

/** One arm's attempt at a certificate. */
export interface LadderStep {
  arm: string;
  /** `dropped` means not shown safe, which is less than proven bad. `broken` is for a certificate that a recheck broke. */
  outcome: 'certified' | 'broken' | 'dropped' | 'noSaving' | 'notDelivered' | 'undecided';
  trials: number;
  /** The share of alpha that it took, and the trial after which it did. */
  stake: number | null;
  stakedAfter: number | null;
  /** The criterion that dropped it, or else the one furthest from passing. */
  weakest: string | null;
  /** After each trial: progress toward a certificate, and toward being dropped. Either ends the attempt at 1. */
  evidence: number[];
  doubt: number[];
}

export interface Certification {
  limits: CertifyLimits;
  /** `shape` is set on the criteria of recall. */
  criteria: { name: string; shape?: string; limit: number; probes: number }[];
  /** The model's text tokens for each of o200k, by which the arms were ordered. */
  textRatio: number;
  /** Cheapest first, by predicted tokens. */
  ladder: string[];
  /** Arms that were predicted to save nothing, and so were never asked. */
  excluded: string[];
  steps: LadderStep[];
  /** For each arm that was asked: how often it failed each criterion, in the order of `criteria`. */
  failures: Record<string, Rate[]>;
  /** What `profile --for` can make of the certified arm: `pxpipe`, `pack`, both or neither. */
  targets: string[];
  /** The sizes at which the certificate was earned or rechecked, smallest first. Empty without a certificate. */
  sizes: TestedSize[];
  /** Why the verdict is `undecided`. */
  obstacle: 'unfinished' | 'controlFailed' | 'delivery' | 'trialLimit' | null;
}

/** `usd` is null when a price is unknown. */
export interface Estimate {
  calls: CostRange;
  inputTokens: CostRange;
  usd: CostRange | null;
  /** The room under the cost limit that it needs in order to finish. */
  limitUsd: number;
}

/** `summary.json`. */
export interface Summary {
  formatVersion: number;
  command: Protocol['command'];
  status: 'planned' | 'complete' | 'incomplete';
  /** The run folder, as it was named. */
  folder: string;
  model: string;
  /** The models that answered, as the provider names them. */
  servedModels: string[];
  /** When the last reply came. */
  date: string | null;
  /** The names of the logs' files, where they are known. */
  logs: string[];
  /** The words of the run's command, by option. */
  flags: Record<string, string[]> | null;
  client: string;
  /** Who read the pages, in words that go wherever the numbers do. */
  reader: string;
  task: string;
  /** The parts that were the user's own objects, and so not the built-in ones of their names. */
  own: { arms: string[]; client: boolean; task: boolean };
  protocolHash: string;
  promptHash: string;
  corpusHash: string;
  /** Calls that got a reply; in a dry run, the calls that a live run would make. */
  calls: number;
  /** Requests that wait in a batch or a packet. */
  pending: number;
  /** Those of them in a batch whose response was lost, and which the provider has not listed. */
  unconfirmed: number;
  /** `chars` and `textTokens` are means per case. */
  cases: { count: number; chars: number; textTokens: number; source: 'synthetic' | 'logs' | 'catalogue' };
  /** For `certify` on logs: the characters of the largest history that one of their requests held. */
  historyChars: number | null;
  /** For `certify`: whether its logs hold a moment that `sweep --task next` could ask about. */
  hasMoments?: boolean;
  questions: { asked: number; unique: number };
  /** The sampling unit of every interval and test. */
  unit: 'case' | 'question';
  /** In a dry run: what a live one would take. */
  estimate: Estimate | null;
  /** In an unfinished run: what it would take to finish, beyond the requests that are pending. */
  left: Estimate | null;
  /** In a dry run on a user's log: how many of its identifiers a factsheet would hold. */
  identifiers: SheetCounts | null;
  /** Null when no call had a known price. */
  spentUsd: number | null;
  /** On top of `spentUsd`: the worst cases of attempts that have no bill, those that wait in a batch included. */
  possiblySpentUsd: number;
  /** The part of `possiblySpentUsd` that is for a model with no known price, counted at an assumed one. */
  assumedUsd: number;
  /** Set when the run needs a higher cost limit than it has: one under which it can finish. */
  neededLimitUsd: number | null;
  /** Set when the run last stopped at its cost limit. */
  costLimit: CostLimit | null;
  /** When the run's logs hold usage: what its arms would have saved on those sessions. */
  replay: RunReplay | null;
  gateLimits: Gate | null;
  /** Set when the result is a projection under a tighter deadline. */
  deadlineMs: number | null;
  /** The text control missed too much for the other arms' failures to mean anything. */
  controlFailed: boolean;
  /** The cheapest arm that passed the acceptance bar of a sweep. */
  candidate: string | null;
  arms: ArmSummary[];
  /** What a reader has to know before acting on the result. */
  notes: string[];
  /** The same, for programs. */
  noteCodes: Note[];
  conclusion: Conclusion;
  /** Absent in a sweep, and null in a dry run. */
  verdict?: CertifyVerdict | RecheckVerdict | null;
  /** These three are for `certify` only. Its rechecks are oldest first. */
  certified?: string | null;
  certification?: Certification;
  rechecks?: PastRecheck[];
  /** For the `next` task on logs: how many moments they hold. */
  moments?: MomentCounts;
  /** For a `next` run that a certificate offered: that certificate's folder, its arm, and the first target that serves it. */
  follows?: { folder: string; arm: string; target?: string };
  /** For a certificate: how its arm fared in the `next` run that it offered. */
  nextRun?: { folder: string; verdict: ArmSummary['verdict'] };
  /** For `recheck` only. */
  recheck?: Recheck;
}

/** A summary before it has been put into words. */
export type Figures = Omit<Summary, 'conclusion'>;

type CertifyVerdict = 'certified' | 'none' | 'undecided' | 'broken';

export interface RecheckSummary extends Summary {
  command: 'recheck';
  verdict: RecheckVerdict | null;
  recheck: Recheck;
}

interface CostLimit {
  limitUsd: number;
  /** The worst case of the call that did not fit. */
  nextCallUsd: number;
  /** The least limit under which that call would be sent. */
  toGoOnUsd: number;
  /** A limit under which the run can finish. Null when the calls left are not known. */
  toFinishUsd: number | null;
}

/** Several runs side by side. */
export interface Comparison {
  formatVersion: number;
  folder: string;
  runs: Summary[];
  /** One for each set of sweeps whose protocols differ at most in their seed. */
  aggregates: Summary[];
  conclusion: Conclusion;
  notes: string[];
}

/** One probe in one arm. */
export interface ProbeResult {
  case: string;
  arm: string;
  id: string;
  kind: ProbeKind;
  shape: string;
  question: string;
  expected: string;
  given: string;
  /** As in a grade. */
  written?: string;
  outcome: Outcome;
  /** For a call, as in a grade. A refusal or a cut reply is `other`. */
  action?: Action;
  difference?: Grade['difference'];
  place?: Place;
  spot?: Spot;
  /** The page that `spot` is on, relative to the run folder. */
  pageFile?: string;
  /** The same for each of the spot's `pieces`. */
  pieceFiles?: (string | undefined)[];
  present?: boolean;
  inSheet?: boolean;
  /** A proxy sent the value on as plain text. */
  inText?: boolean;
  ms?: number;
  /** The provider's word for how the reply ended, and why it refused. */
  stop?: string;
  refusalCategory?: string;
}

/** All that a report is made from. */
export interface Analysis {
  summary: Summary;
  probes: ProbeResult[];
  /** Each arm's pages for its first case. */
  samples: { arm: string; pages: (Size & { file?: string })[] }[];
}
