/** The rules for when to repack history. Every answer goes by the first. */
export const POLICIES = ['grid', 'strict-grid'] as const;

export type Policy = (typeof POLICIES)[number];

/** The extra requests for each 100 packed in 242 public sessions behind pxpipe. docs/cost.md has the method. */
export const USUAL_REREADS = 25;

/** An arm under one policy. Dollars are negative for a loss, and null when no request could be replayed. */
export interface ReplayedSaving {
  arm: string;
  policy: Policy;
  /** After the rereads that were charged. */
  savedUsd: number | null;
  /** `savedUsd` as a share of the input cost. */
  savedShare: number | null;
  /** If the agent rereads nothing. */
  grossSavedUsd: number | null;
  /** The extra requests for each 100 packed at which the saving ends. 0 if there is none to end; null with no repack. */
  breakEvenRereads: number | null;
}

/** A run's arms, replayed on the sessions in its logs at the prices of the run's model. */
export interface RunReplay {
  sessions: number;
  requests: number;
  /** Null when the model has no price. */
  inputUsd: number | null;
  /** The extra requests that were charged for each 100 packed. */
  rereads: number;
  arms: ReplayedSaving[];
  /** A proxy had already packed some session, so no saving is claimed on it. */
  maybeImaged: boolean;
}

export function savingOf<Saving extends ReplayedSaving>(
  savings: readonly Saving[],
  arm: string,
  policy: Policy = 'grid',
): Saving | undefined {
  return savings.find((one) => one.arm === arm && one.policy === policy);
}
