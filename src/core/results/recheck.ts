/** What a recheck is held against. It is part of the recheck's protocol, so its folder can be judged alone. */
export interface RecheckBasis {
  /** The hash of the certificate's protocol. */
  certificate: string;
  /** Counted from 1 among the certificate's rechecks. */
  number: number;
  /** Set when the cases are of another size than the certificate's. */
  chars?: number;
  /** The model that served the certificate, when the provider named it. */
  servedBy?: string;
  /** The input that the certified arm was billed beyond our prediction, per call, what it saved, and how its text was billed against o200k. */
  bill?: { calls: number; excess: number; deviation: number; savings: number; textRatio?: number };
}

/** `limited` stands for `broken` at another size, where a failure only limits the certificate's scope. */
export type RecheckVerdict = 'intact' | 'broken' | 'limited' | 'undecided';

/** Whether a limit is shown to be broken, a gross failure of it is ruled out, or neither. */
export type CriterionResult = 'broken' | 'cleared' | 'open';

/** `count` of `total` probes failed. */
export interface FailureCount {
  count: number;
  total: number;
}

export interface RecheckedCriterion {
  name: string;
  /** Set on the criteria of recall. */
  shape?: string;
  limit: number;
  /** The failure rate that `intact` rules out. */
  ruledOut: number;
  failures: FailureCount;
  /** In the cases that were asked as text. */
  asText: FailureCount;
  result: CriterionResult;
}

export interface Recheck {
  number: number;
  arm: string;
  /** The size that was asked for, or null for the certificate's own. */
  chars: number | null;
  alpha: number;
  /** The cases that the verdict rests on, apart from those asked as text. */
  cases: number;
  /** Their mean size. It is less than was asked for where a log is shorter. */
  caseChars: number;
  criteria: RecheckedCriterion[];
  /**
   * Why the verdict is `undecided`: it stopped or waits; text failed too; the bills show that something was not
   * delivered, or the serving model changed between calls; three cases timed out; or it was too close to call.
   */
  obstacle: 'unfinished' | 'controlFailed' | 'delivery' | 'timeouts' | 'trialLimit' | null;
  /** Each is null unless it differs from the certificate's. */
  modelChange: { was: string; now: string } | null;
  /** Input tokens a call, as the certificate's bills predict and as billed, and the saving with each. */
  billChange: { was: number; now: number; savingsWas: number; savingsNow: number } | null;
}

/** One of a certificate's rechecks. */
export interface PastRecheck {
  folder: string;
  startedAt: string | null;
  chars: Recheck['chars'];
  /** `unreadable` is for a folder that is damaged, or that belongs to another certificate. */
  verdict: RecheckVerdict | 'unreadable';
  recheck: Recheck | null;
}

/** A size of case at which a certificate was tested. */
export interface TestedSize {
  chars: number;
  /** Always true of the size at which it was earned. */
  held: boolean;
}

/**
 * The latest recheck at one size that did not end `undecided`, since one that did says nothing about those before it.
 * Only those at the certificate's own size can break it, or restore it.
 */
export function decidingRecheck(
  rechecks: readonly PastRecheck[] = [],
  chars: Recheck['chars'] = null,
): PastRecheck | undefined {
  return rechecks.findLast((past) => past.chars === chars && past.verdict !== 'undecided');
}
