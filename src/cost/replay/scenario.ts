import type { Policy } from '../../core/replay.js';
import type { ReplayedRequest } from './replay.js';

/** One arm under one policy, and how its saving grows with the length of a chain. */
export interface Scenario {
  arm: string;
  policy: Policy;
  /** At each request number, the running saving, summed over the chains that got that far. */
  lead: number[];
  /** When the longest chain ended behind: the request at which its cheaper reads would have made that up. */
  catchesUpAt?: number;
}

export function trackLead(scenario: Scenario, chain: readonly ReplayedRequest[]): void {
  const { lead } = scenario;
  let running = 0;
  for (const [index, { savedUsd }] of chain.entries()) {
    running += savedUsd;
    lead[index] = (lead[index] ?? 0) + running;
  }
  if (chain.length < lead.length) return;
  const pace = chain.at(-1)?.warmSavingUsd ?? 0;
  scenario.catchesUpAt = running < 0 && pace > 0 ? chain.length + Math.ceil(-running / pace) : undefined;
}

/** The request, counted from 1, from which a chain is ahead of its bill. `savedUsd` is the scenario's total. */
export function paysFrom({ lead, catchesUpAt }: Scenario, savedUsd: number | null): number | null {
  if ((savedUsd ?? 0) <= 0 && (lead.at(-1) ?? 0) <= 0) return catchesUpAt ?? null;
  return lead.findLastIndex((saved, index) => saved > 0 && (lead[index - 1] ?? 0) <= 0) + 1 || null;
}
