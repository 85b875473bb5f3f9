import type { Compaction, SheetCounts, Spot } from './arm.js';
import type { Size, Usage } from './client.js';
import type { RunReplay } from './cost.js';
import type { CostRange } from './model.js';
import type { Note, Reason } from './notes.js';
import type { CertifyLimits, Gate } from './options.js';
import type { Protocol } from './protocol.js';
import type { PastRecheck, Recheck, RecheckVerdict } from './recheck.js';
import type { Outcome, Place, ProbeKind } from './task.js';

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

/** An arm's figures, before its reasons have been put into words. */
export type ScoredArm = Omit<ArmSummary, 'reasons' | 'gateReasons'>;

/** One arm's attempt at a certificate. */
export interface LadderStep {
  arm: string;
  /** `dropped` means not shown safe, which is less than proven bad. */
  outcome: 'certified' | 'dropped' | 'noSaving' | 'notDelivered' | 'undecided';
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
  /** The targets that the certified arm can be exported to. */
  targets: string[];
  /** Why the verdict is `undecided`. */
  obstacle: 'unfinished' | 'controlFailed' | 'delivery' | 'trialLimit' | null;
}

/** `usd` is null when a price is unknown. */
export interface Estimate {
  calls: CostRange;
  inputTokens: CostRange;
  usd: CostRange | null;
}

/** Good news, bad news, or a question still open. */
export type Tone = 'good' | 'bad' | 'open';

/** A result in plain words. Every kind of report shows this, and decides nothing itself. */
export interface Conclusion {
  /** The verdict in a few words. */
  title: string;
  /** Absent in a dry run. */
  tone?: Tone;
  /** The reason, which is read after the title. */
  headline: string;
  /** The arm to use: `text` when none is better, and null when nothing can be said. */
  arm?: string | null;
  /** What it rests on. */
  basis: string[];
  /** What to do next, and a command that does it. */
  next: string[];
  command?: string;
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
  /** `chars` and `textTokens` are means per case. */
  cases: { count: number; chars: number; textTokens: number; source: 'synthetic' | 'logs' | 'catalogue' };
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
  /** For `recheck` only. */
  recheck?: Recheck;
}

type CertifyVerdict = 'certified' | 'none' | 'undecided';

/** The summary of a sweep or of `certify`. The library exports it as `Summary`, whose unions may not grow. */
export interface ProtocolSummary extends Summary {
  command: 'sweep' | 'certify';
  verdict?: CertifyVerdict | null;
}

export interface RecheckSummary extends Summary {
  command: 'recheck';
  verdict: RecheckVerdict | null;
  recheck: Recheck;
}

export interface CostLimit {
  limitUsd: number;
  /** The worst case of the call that did not fit. */
  nextCallUsd: number;
  /** The least limit under which that call would be sent. */
  toGoOnUsd: number;
  /** A limit that would finish the run at its cost per call so far. Null when the calls left are not known. */
  toFinishUsd: number | null;
}

/** Several runs side by side. */
export interface Comparison<Run extends Summary = Summary> {
  formatVersion: number;
  folder: string;
  runs: Run[];
  /** One for each set of sweeps whose protocols differ at most in their seed. */
  aggregates: Run[];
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
