import { setImmediate as nextTurn } from 'node:timers/promises';
import { InputError } from '../../base/errors.js';
import { baselineArm, isProxy, TEXT_ARM } from '../../core/protocol.js';
import type { CaseSlot, TrialKey } from '../../journal/records.js';
import { openCase } from '../../run/cases.js';
import type { Runner } from '../../run/execute.js';
import { Trial } from '../../run/trial.js';
import { askAsNeeded } from '../ask.js';
import { tryProxies } from '../proxies.js';
import { Certifier } from './certifier.js';
import { CONTROL_CASES, controlSlots } from './ladder.js';

/** Has every arm pack the control cases, which gives its predicted cost before any call. */
async function priceLadder(runner: Runner): Promise<void> {
  const { setup, store, halt } = runner;
  for (const [index, slot] of controlSlots().entries()) {
    const arms = [TEXT_ARM, ...setup.manifest.protocol.arms].filter(
      (arm) => !store.ledger.trial({ case: slot.case, arm })?.shown,
    );
    const open = openCase(slot, setup, store);
    for (const arm of arms) {
      if (halt.isSet) return;
      await new Trial(open, arm, runner).run(index === 0 ? 'sample' : 'measure');
      // Only a dry run leaves a proxy without a size.
      if (!store.ledger.trial({ case: slot.case, arm })?.shown && !isProxy(setup.manifest.protocol, arm)) {
        throw new InputError(
          `certify orders its arms by cost before any call, and ${arm} has none until a model has compacted. Compare it in a sweep.`,
        );
      }
      await nextTurn();
    }
  }
}

/** Keeps in flight the trials that the search needs next, until it ends or none can be sent. */
export async function runCertify(runner: Runner): Promise<void> {
  const { setup, store, halt, emit, budget, dispatcher } = runner;
  await priceLadder(runner);
  if (!setup.manifest.live || halt.isSet) return;
  runner.limits.enforce();
  await tryProxies(
    runner,
    controlSlots().map((slot) => ({ ...slot, arms: setup.manifest.protocol.arms })),
  );
  const certifier = new Certifier(store.ledger);
  const { protocol } = setup.manifest;

  function slotFor({ case: id, arm }: TrialKey): CaseSlot {
    const isBilled = Number(/#(\d+)$/.exec(id)?.[1]) <= CONTROL_CASES && !protocol.separateCases;
    return { case: id, arms: isBilled ? [arm, baselineArm(protocol, arm)] : [arm] };
  }

  await askAsNeeded(runner, slotFor, () => {
    const { next, certification } = certifier.state(dispatcher.repliesComeLater);
    emit({ type: 'evidence', step: certification.steps.at(-1), spentUsd: budget.spentUsd });
    return next;
  });
}
