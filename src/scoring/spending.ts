import { sumBy } from '../base/numbers.js';
import type { Estimate, Summary } from '../core/results/summary.js';
import type { Ledger } from '../journal/ledger.js';
import { LIMIT_OVER_TYPICAL } from './estimate.js';

type Spending = Pick<
  Summary,
  'spentUsd' | 'possiblySpentUsd' | 'assumedUsd' | 'neededLimitUsd' | 'costLimit' | 'pending' | 'unconfirmed'
>;

/** What runs cost, over every attempt. `left` is what a dry or unfinished one still needs. */
export function totalSpending(ledgers: readonly [Ledger, ...Ledger[]], left: Estimate | null): Spending {
  const charges = ledgers.flatMap((ledger) => [...ledger.charges.values()]);
  const costs = charges.flatMap(({ cost }) => cost ?? []);
  const submissions = ledgers.flatMap((ledger) => ledger.openSubmissions());
  const batched = submissions.flatMap(({ owed }) => owed);
  const spentUsd = sumBy(costs, ({ usd }) => usd);
  const unbilledUsd = sumBy(charges, (charge) => charge.unbilledUsd ?? 0);
  const heldUsd = sumBy(batched, (call) => call.heldUsd ?? 0);
  const [{ manifest, stoppedAtLimit }] = ledgers;
  const stop = ledgers.length === 1 ? stoppedAtLimit : undefined;

  // The calls so far can be dearer than predicted, as they are without usage, and those left dearer than those so far.
  const answered = sumBy(ledgers, (ledger) => ledger.replies().filter(({ reply }) => reply.status !== 'failed').length);
  const perCallUsd = answered === 0 ? 0 : (spentUsd + unbilledUsd) / answered;
  const atThisPace = LIMIT_OVER_TYPICAL * perCallUsd * (left?.calls.typical ?? 0) + (stop?.nextCallUsd ?? 0);
  const committedUsd = stop?.committedUsd ?? spentUsd + unbilledUsd + heldUsd;
  const toFinishUsd = left && committedUsd + Math.max(left.limitUsd, atThisPace);
  const toGoOnUsd = committedUsd + (stop?.nextCallUsd ?? 0);
  const neededUsd = toFinishUsd ?? toGoOnUsd;
  const isShort = !!stop || (left !== null && left.calls.typical > 0 && neededUsd > (manifest.maxCostUsd ?? Infinity));
  return {
    spentUsd: costs.length === 0 ? null : spentUsd,
    possiblySpentUsd: unbilledUsd + heldUsd,
    assumedUsd: sumBy(charges, ({ isAssumed, unbilledUsd = 0 }) => (isAssumed ? unbilledUsd : 0)),
    neededLimitUsd: isShort ? roundUp(neededUsd) : null,
    costLimit: stop ? { limitUsd: stop.limitUsd, nextCallUsd: stop.nextCallUsd, toGoOnUsd, toFinishUsd } : null,
    pending: batched.length,
    unconfirmed: sumBy(submissions, ({ ticket, owed }) => (ticket === undefined ? owed.length : 0)),
  };
}

/** To whole dollars, or under one to whole cents. */
export function roundUp(usd: number): number {
  return usd >= 1 ? Math.ceil(usd) : Math.ceil(usd * 100) / 100;
}
