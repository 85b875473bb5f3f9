import { setImmediate as nextTurn } from 'node:timers/promises';
import { InputError } from '../../base/errors.js';
import { baselineArm, isProxy, TEXT_ARM } from '../../core/protocol.js';
import { trialId } from '../../journal/ledger.js';
import type { TrialKey } from '../../journal/records.js';
import { openCase } from '../../run/cases.js';
import type { Runner } from '../../run/execute.js';
import { Trial } from '../../run/trial.js';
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

  async function runTrial({ case: id, arm }: TrialKey): Promise<void> {
    const number = Number(/#(\d+)$/.exec(id)?.[1]);
    const arms =
      number <= CONTROL_CASES && !setup.manifest.protocol.separateCases
        ? [arm, baselineArm(setup.manifest.protocol, arm)]
        : [arm];
    await new Trial(openCase({ case: id, arms }, setup, store), arm, runner).run('ask');
  }

  await dispatcher.drive(async () => {
    const tried = new Set<string>();
    const inFlight = new Set<Promise<unknown>>();
    do {
      const { next, certification } = certifier.state(dispatcher.repliesComeLater);
      emit({ type: 'evidence', step: certification.steps.at(-1), spentUsd: budget.spentUsd });
      for (const key of next.filter((one) => !halt.isSet && !tried.has(trialId(one)))) {
        tried.add(trialId(key));
        const trial: Promise<unknown> = runTrial(key)
          .catch((error: unknown) => halt.set({ kind: 'error', error }))
          .then(() => inFlight.delete(trial));
        inFlight.add(trial);
      }
    } while (inFlight.size > 0 && (await Promise.race(inFlight)));
  });
}
