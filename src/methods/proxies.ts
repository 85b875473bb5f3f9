import { InputError } from '../base/errors.js';
import { isProxy } from '../core/protocol.js';
import type { CaseSlot } from '../journal/records.js';
import type { Runner } from '../run/execute.js';
import { idleProxyNote } from '../scoring/notes/proxies.js';
import { summariseProxy } from '../scoring/packing.js';
import { predictedSavings } from '../scoring/savings.js';
import { type ScoredTrial, scoreTrial } from '../scoring/scored-trials.js';
import { wordNote } from '../wording/notes.js';
import { runTrial } from './ask.js';

const MOST_CASES_TRIED = 8;

/**
 * Before anything is paid: packs cases through each proxy until one is imaged, and warns if none is. With
 * `stops`, it throws instead if the proxy saved no tokens in another way either, since no reply could make it pass.
 */
export async function tryProxies(runner: Runner, slots: readonly CaseSlot[], { stops = false } = {}): Promise<void> {
  const { setup, store, halt, emit } = runner;
  const { ledger } = store;
  const { protocol } = setup.manifest;
  if (ledger.holdsPaidWork) return;
  for (const arm of protocol.arms.filter((one) => isProxy(protocol, one))) {
    const tried: ScoredTrial[] = [];
    const findNote = (): ReturnType<typeof idleProxyNote> =>
      idleProxyNote({ arm, proxy: summariseProxy(tried, null) }, tried, protocol);
    for (const slot of slots.filter(({ arms }) => arms.includes(arm)).slice(0, MOST_CASES_TRIED)) {
      const key = { case: slot.case, arm };
      if (!ledger.trial(key)?.shown) await runTrial(runner, slot, arm, 'measure');
      const trial = scoreTrial(ledger, key);
      if (halt.isSet || trial === undefined) return;
      tried.push(trial);
      if (!findNote()) break;
    }
    const note = findNote();
    if (note && stops && (predictedSavings(tried, 1) ?? 0) <= 0) {
      throw new InputError(
        `${wordNote(note)} It saves nothing, so no model was asked. Change that, or leave it out of --arms.`,
      );
    }
    if (note) emit({ type: 'warning', message: wordNote(note) });
  }
}
