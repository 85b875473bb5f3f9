import { setMaxListeners } from 'node:events';
import type { Emit } from '../core/events.js';
import { Halt, type HaltReason } from './halt.js';
import { LimitCheck } from './limits.js';
import type { RunContext } from './send/channel.js';
import { Dispatcher } from './send/dispatcher.js';
import { Budget } from './spend/budget.js';
import type { TrialContext } from './trial.js';

/** How a caller watches and stops a run, and what its reports may hold. */
export interface RunControls {
  onEvent?: Emit;
  /** Starts no more calls, and saves the replies of those in flight. */
  signal?: AbortSignal;
  /** Also gives up on the calls in flight, which may have been billed. */
  abandon?: AbortSignal;
  /** Set to false to keep questions, values and pages out of the reports. */
  excerpts?: boolean;
}

export type Runner = RunContext & TrialContext;

/** Does the work of a run, and resolves to why it stopped early, if it did. It never rejects with calls in flight. */
export async function execute(
  { setup, store }: Pick<TrialContext, 'setup' | 'store'>,
  controls: RunControls,
  work: (runner: Runner) => Promise<void>,
): Promise<HaltReason | undefined> {
  const halt = new Halt();
  const abandon = AbortSignal.any(controls.abandon ? [controls.abandon] : []);
  setMaxListeners(0, abandon);
  const interruption = AbortSignal.any([abandon, ...(controls.signal ? [controls.signal] : [])]);
  const interrupt = (): void => halt.set({ kind: 'interrupted' });
  if (interruption.aborted) interrupt();
  interruption.addEventListener('abort', interrupt);

  const emit = controls.onEvent ?? ((): void => undefined);
  const run: RunContext = {
    store,
    budget: new Budget(setup.maxCostUsd, setup.spentElsewhereUsd ?? 0),
    halt,
    transport: setup.transport,
    emit,
    abandon,
  };
  try {
    const limits = new LimitCheck(emit);
    await work({ ...run, setup, dispatcher: new Dispatcher(setup, run), limits });
    if (!setup.manifest.live) limits.warn();
  } catch (error) {
    halt.set({ kind: 'error', error });
  } finally {
    interruption.removeEventListener('abort', interrupt);
    await Promise.allSettled(Object.values(setup.endpoints).map(({ client }) => client?.close?.()));
  }
  return halt.reason;
}
