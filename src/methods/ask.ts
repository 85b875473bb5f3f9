import { trialId } from '../journal/ledger.js';
import type { CaseSlot, TrialKey } from '../journal/records.js';
import { openCase } from '../run/cases.js';
import type { Runner } from '../run/execute.js';
import { Trial, type TrialMode } from '../run/trial.js';

export async function runTrial(runner: Runner, slot: CaseSlot, arm: string, mode: TrialMode): Promise<void> {
  return new Trial(openCase(slot, runner.setup, runner.store), arm, runner).run(mode);
}

/** Keeps in flight the trials that `needed` names after each reply, until it names none or none can be sent. */
export function askAsNeeded(
  runner: Runner,
  slotFor: (key: TrialKey) => CaseSlot,
  needed: () => readonly TrialKey[],
): Promise<void> {
  const { halt, dispatcher } = runner;
  const ask = async (key: TrialKey): Promise<void> => runTrial(runner, slotFor(key), key.arm, 'ask');
  return dispatcher.drive(async () => {
    const tried = new Set<string>();
    const inFlight = new Set<Promise<unknown>>();
    do {
      for (const key of needed().filter((one) => !halt.isSet && !tried.has(trialId(one)))) {
        tried.add(trialId(key));
        const trial: Promise<unknown> = ask(key)
          .catch((error: unknown) => halt.set({ kind: 'error', error }))
          .then(() => inFlight.delete(trial));
        inFlight.add(trial);
      }
    } while (inFlight.size > 0 && (await Promise.race(inFlight)));
  });
}
