import { countTo } from '../../base/collections.js';
import type { CaseSlot, TrialKey } from '../../journal/records.js';
import type { Runner } from '../../run/execute.js';
import { askAsNeeded, runTrial } from '../ask.js';
import { tryProxies } from '../proxies.js';
import { TEXT_CASES } from './bets.js';
import { Rechecker } from './rechecker.js';

function slotFor(key: TrialKey): CaseSlot {
  return { case: key.case, arms: [key.arm] };
}

export async function runRecheck(runner: Runner): Promise<void> {
  const { setup, store, halt, emit, budget, dispatcher, limits } = runner;
  const { live } = setup.manifest;
  const rechecker = new Rechecker(store.ledger);
  const firstCases = countTo(TEXT_CASES).map((number) => rechecker.ownTrial(number));
  // Their sizes price the recheck, and the first gives the criteria.
  for (const key of [...firstCases.slice(0, live ? 1 : undefined), rechecker.textTrial(1)]) {
    if (halt.isSet) return;
    if (!store.ledger.trial(key)) await runTrial(runner, slotFor(key), key.arm, 'measure');
  }
  if (!live) return;
  limits.enforce();
  await tryProxies(runner, firstCases.map(slotFor));

  let resumed: number | undefined;
  await askAsNeeded(runner, slotFor, () => {
    const { own, asText, test, next } = rechecker.state(dispatcher.repliesComeLater);
    const done = own.length + asText.length;
    resumed ??= done;
    const total = done + (test.outcome === undefined ? test.casesToClear : next.length);
    emit({ type: 'progress', done, total, resumed, spentUsd: budget.spentUsd });
    return next;
  });
}
