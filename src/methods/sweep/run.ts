import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Reply } from '../../core/client.js';
import { trialId } from '../../journal/ledger.js';
import { type CaseSlot, trialsOf } from '../../journal/records.js';
import { type OpenCase, openCase } from '../../run/cases.js';
import type { Runner } from '../../run/execute.js';
import { Trial, type TrialMode } from '../../run/trial.js';
import { scoreTrial } from '../../scoring/scored-trials.js';
import { runTrial } from '../ask.js';
import { tryProxies } from '../proxies.js';
import { calibrationFor, sweepSlots } from './judge.js';

function isFault(reply: Reply): boolean {
  return reply.status === 'failed' && (reply.kind === 'transient' || reply.kind === 'timeout');
}

// An arm whose largest case takes less of every limit than this is taken to fit on the other cases too.
const NEAR_LIMIT = 0.5;

/** Throws, before any call, if a case that is still to be sent cannot fit its model. */
async function enforceLimits(runner: Runner): Promise<void> {
  const { setup, store, halt, limits } = runner;
  const greatestShare = new Map<string, number>();
  for (const record of [...store.ledger.cases.values()].sort((a, b) => b.textTokens - a.textTokens)) {
    const arms = record.arms.filter(
      (arm) => (greatestShare.get(arm) ?? 1) >= NEAR_LIMIT && store.ledger.hasCallToMake({ case: record.case, arm }),
    );
    if (arms.length === 0 || halt.isSet) continue;
    const open = openCase(record, setup, store);
    for (const arm of arms) {
      const share = await new Trial(open, arm, runner).checkLimits();
      greatestShare.set(arm, Math.max(share, greatestShare.get(arm) ?? 0));
      await nextTurn();
    }
  }
  limits.enforce();
}

/** Writes down every case, then takes them in order, so that a run cut short is still paired. */
export async function runSweep(runner: Runner): Promise<void> {
  const { setup, store, halt, emit, budget, dispatcher } = runner;
  const { ledger } = store;
  const slots = sweepSlots(ledger.manifest);
  const keys = trialsOf(slots);
  const resumed = keys.filter((key) => ledger.isDone(key)).length;
  let done = resumed;
  const report = (): void => emit({ type: 'progress', done, total: keys.length, resumed, spentUsd: budget.spentUsd });

  function* missing(): Generator<{ open: OpenCase; arm: string; slot: CaseSlot }> {
    // Requests that a server always fails on would otherwise stop every resume before it reached the others.
    const failedBefore = new Set(
      ledger.replies().flatMap(({ call, reply }) => (isFault(reply) ? [trialId(call)] : [])),
    );
    for (const isRetry of [false, true]) {
      for (const slot of slots) {
        const arms = slot.arms.filter((arm) => {
          const key = { case: slot.case, arm };
          return failedBefore.has(trialId(key)) === isRetry && ledger.hasCallToMake(key);
        });
        if (halt.isSet || dispatcher.isFull) return;
        const open = arms.length > 0 ? openCase(slot, setup, store) : undefined;
        if (open) yield* arms.map((arm) => ({ open, arm, slot }));
      }
    }
  }

  const sampled = new Set<string>();
  let lastTurn: Promise<void> = Promise.resolve();
  /** One trial is drawn in each turn of the event loop. A burst of them would be taken for the model's latency. */
  function awaitTurn(): Promise<void> {
    lastTurn = lastTurn.then(() => nextTurn());
    return lastTurn;
  }

  async function work(queue: ReturnType<typeof missing>): Promise<void> {
    await awaitTurn();
    for (const { open, arm, slot } of queue) {
      if (halt.isSet) return;
      const mode: TrialMode = setup.manifest.live ? 'ask' : sampled.has(arm) ? 'measure' : 'sample';
      sampled.add(arm);
      await new Trial(open, arm, runner).run(mode);
      // Graded while other calls are in flight, which shortens the wait for the report.
      if (mode === 'ask') scoreTrial(ledger, { case: slot.case, arm });
      if (mode !== 'ask' || ledger.isDone({ case: slot.case, arm })) done++;
      report();
      await awaitTurn();
    }
  }

  async function pass(): Promise<void> {
    done = keys.filter((key) => ledger.isDone(key)).length;
    report();
    const queue = missing();
    // Twice the calls in flight, so that the next pages are ready when a slot comes free.
    const workers = Array.from({ length: setup.manifest.live ? 2 * setup.transport.concurrency : 1 }, () =>
      work(queue).catch((error: unknown) => halt.set({ kind: 'error', error })),
    );
    await Promise.all(workers);
  }

  if (!setup.manifest.live) return pass();
  if (resumed < keys.length) dispatcher.prepare();
  for (const slot of slots.filter((one) => !ledger.cases.has(one.case))) {
    if (halt.isSet) return;
    openCase(slot, setup, store);
    await nextTurn();
  }
  // A shard sees too few of the cases to tell. A search never pays for an arm that saves nothing.
  await tryProxies(runner, slots, { stops: !setup.manifest.shards });
  await enforceLimits(runner);
  await dispatcher.drive(pass);
  // A call with no context measures what the provider adds to every call. It is not worth another day's wait for a batch.
  const bare = halt.isSet || dispatcher.repliesComeLater ? undefined : calibrationFor(ledger);
  if (bare) await runTrial(runner, { case: bare.case, arms: [] }, bare.arm, 'ask');
}
