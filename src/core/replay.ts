/** The rules for when to repack history. */
export const POLICIES = ['grid', 'strict-grid'] as const;

export type Policy = (typeof POLICIES)[number];

/** An arm under one policy. The figures are negative for a loss, and null when no request could be replayed. */
export interface ReplayedSaving {
  arm: string;
  policy: Policy;
  savedUsd: number | null;
  /** Of the input bill. */
  savedShare: number | null;
}

/** A run's arms, replayed on the sessions in its logs at the prices of the run's model. */
export interface RunReplay {
  sessions: number;
  requests: number;
  /** Null when the model has no price. */
  inputUsd: number | null;
  arms: ReplayedSaving[];
  /** Some log may have been recorded behind an imaging proxy. */
  maybeImaged: boolean;
}

/** The least and the most that an arm saved on the two grids. */
export interface SavingRange {
  low: { usd: number; share: number };
  high: { usd: number; share: number };
}

export function savingRange(savings: readonly ReplayedSaving[], arm: string): SavingRange | undefined {
  const [low, high] = savings
    .flatMap(({ arm: name, savedUsd, savedShare }) =>
      name === arm && savedUsd !== null ? { usd: savedUsd, share: savedShare ?? 0 } : [],
    )
    .sort((a, b) => a.usd - b.usd);
  return low && high && { low, high };
}
