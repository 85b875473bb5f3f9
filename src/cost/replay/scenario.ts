import type { Policy } from '../../core/results/replay.js';

/** One arm under one policy, and how its saving grows with the length of a chain. */
export interface Scenario {
  arm: string;
  policy: Policy;
  /** At each request number, the running saving, summed over the chains that got that far. */
  lead: number[];
}

/** `savings` are those of one chain's requests. */
export function trackLead({ lead }: Scenario, savings: readonly number[]): void {
  let running = 0;
  for (const [index, savedUsd] of savings.entries()) {
    running += savedUsd;
    lead[index] = (lead[index] ?? 0) + running;
  }
}

/** The request, counted from 1, from which chains stay ahead of their bill. Null if the longest ends behind. */
export function paysFrom({ lead }: Scenario): number | null {
  return (lead.at(-1) ?? 0) > 0 ? lead.findLastIndex((saved) => saved <= 0) + 2 : null;
}
