import { sumBy } from '../base/numbers.js';
import type { ScoredArm, Summary } from '../core/summary.js';
import type { Ledger } from '../journal/ledger.js';

type Spending = Pick<Summary, 'spentUsd' | 'possiblySpentUsd' | 'costLimit'>;

/** What runs cost, over every attempt. `plan` holds the arms of a run whose trials are fixed in advance. */
export function spendingOf(ledgers: readonly Ledger[], plan?: readonly ScoredArm[]): Spending {
  const charges = ledgers.flatMap((ledger) => [...ledger.charges.values()]);
  const costs = charges.flatMap(({ cost }) => cost ?? []);
  const batched = ledgers.flatMap((ledger) => ledger.openSubmissions().flatMap(({ owed }) => owed));
  const spentUsd = sumBy(costs, ({ usd }) => usd);
  const unbilledUsd = sumBy(charges, (charge) => charge.unbilledUsd ?? 0);
  const stop = ledgers.length === 1 ? ledgers[0]?.stoppedAtLimit : undefined;
  const done = sumBy(plan ?? [], ({ trials }) => trials.done);
  const left = sumBy(plan ?? [], ({ trials }) => trials.planned) - done;
  return {
    spentUsd: costs.length === 0 ? null : spentUsd,
    possiblySpentUsd: unbilledUsd + sumBy(batched, ({ heldUsd = 0 }) => heldUsd),
    costLimit: stop
      ? {
          limitUsd: stop.limitUsd,
          nextCallUsd: stop.nextCallUsd,
          toGoOnUsd: stop.committedUsd + stop.nextCallUsd,
          toFinishUsd:
            done > 0 ? stop.committedUsd + ((spentUsd + unbilledUsd) * left) / done + stop.nextCallUsd : null,
        }
      : null,
  };
}
