import { meanBy, sumBy } from '../../base/numbers.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { ScoredArm } from '../../core/results/arm-summary.js';
import type { Recheck, RecheckBasis } from '../../core/results/recheck.js';
import { excessTokens, listBills, servingModels } from '../../scoring/delivery.js';
import { baselineTokens } from '../../scoring/savings.js';
import type { ScoredTrial } from '../../scoring/scored-trials.js';

// A bill has changed when it moves by more than all of these: framing, a share of the pages, and the cases' own scatter.
const LEAST_CHANGE = { tokens: 16, shareOfPages: 0.05, standardErrors: 4 };

/** What a later recheck compares with, from a certificate's trials and its arm. */
export function servingFacts(
  all: readonly ScoredTrial[],
  { arm, savings }: ScoredArm,
): Pick<RecheckBasis, 'servedBy' | 'bill'> {
  const trials = all.filter((trial) => trial.arm === arm);
  const bills = listBills(trials);
  const control = listBills(all.filter((trial) => trial.arm === TEXT_ARM));
  const textRatio = sumBy(control, ({ billed }) => billed) / sumBy(control, ({ text }) => text) || 1;
  const excess = meanBy(bills, excessTokens);
  const deviation = Math.sqrt(meanBy(bills, (bill) => (excessTokens(bill) - excess) ** 2));
  return {
    servedBy: servingModels(trials)[0],
    bill: bills.length > 0 ? { calls: bills.length, excess, deviation, savings: savings ?? 0, textRatio } : undefined,
  };
}

export function modelChange(basis: RecheckBasis | undefined, trials: readonly ScoredTrial[]): Recheck['modelChange'] {
  const was = basis?.servedBy;
  const now = servingModels(trials).findLast((model) => model !== was);
  return was && now ? { was, now } : null;
}

/** Fresh cases differ in size, so it is the bills' excess over our prediction that is compared. */
export function billChange(basis: RecheckBasis | undefined, trials: readonly ScoredTrial[]): Recheck['billChange'] {
  const bills = listBills(trials);
  if (basis?.bill === undefined || bills.length === 0) return null;
  const { calls, excess, deviation, savings, textRatio = 1 } = basis.bill;
  const change = meanBy(bills, excessTokens) - excess;
  const least = Math.max(
    LEAST_CHANGE.tokens,
    LEAST_CHANGE.shareOfPages * meanBy(bills, ({ image }) => image),
    LEAST_CHANGE.standardErrors * deviation * Math.sqrt(1 / calls + 1 / bills.length),
  );
  if (Math.abs(change) <= least) return null;
  const now = meanBy(bills, ({ billed }) => billed);
  const unpacked = meanBy(trials, baselineTokens);
  return { was: now - change, now, savingsWas: savings, savingsNow: savings - change / (textRatio * unpacked) };
}
