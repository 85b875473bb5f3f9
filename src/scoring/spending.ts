import { sumBy } from '../base/numbers.js';
import type { Estimate, Summary } from '../core/summary.js';
import type { Ledger } from '../journal/ledger.js';

type Spending = Pick<Summary, 'spentUsd' | 'possiblySpentUsd' | 'costLimit'>;

/** What runs cost, over every attempt. `left` is what an unfinished one still needs. */
export function totalSpending(ledgers: readonly Ledger[], left: Estimate | null): Spending {
  const charges = ledgers.flatMap((ledger) => [...ledger.charges.values()]);
  const costs = charges.flatMap(({ cost }) => cost ?? []);
  const batched = ledgers.flatMap((ledger) => ledger.openSubmissions().flatMap(({ owed }) => owed));
  const spentUsd = sumBy(costs, ({ usd }) => usd);
  const unbilledUsd = sumBy(charges, (charge) => charge.unbilledUsd ?? 0);
  const stop = ledgers.length === 1 ? ledgers[0]?.stoppedAtLimit : undefined;
  const answered = sumBy(ledgers, (ledger) => ledger.replies().filter(({ reply }) => reply.status !== 'failed').length);
  return {
    spentUsd: costs.length === 0 ? null : spentUsd,
    possiblySpentUsd: unbilledUsd + sumBy(batched, ({ heldUsd = 0 }) => heldUsd),
    costLimit: stop
      ? {
          limitUsd: stop.limitUsd,
          nextCallUsd: stop.nextCallUsd,
          toGoOnUsd: stop.committedUsd + stop.nextCallUsd,
          toFinishUsd:
            left && answered > 0
              ? stop.committedUsd + ((spentUsd + unbilledUsd) * left.calls.typical) / answered + stop.nextCallUsd
              : null,
        }
      : null,
  };
}
