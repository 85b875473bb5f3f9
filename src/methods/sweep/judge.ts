import { countTo } from '../../base/collections.js';
import { meanBy, sumBy } from '../../base/numbers.js';
import { localClient } from '../../clients/clients.js';
import { asksNextCall, isControl, isProxy, type Shard, TEXT_ARM, unpackedArm } from '../../core/protocol.js';
import type { ScoredArm } from '../../core/results/arm-summary.js';
import type { Ledger } from '../../journal/ledger.js';
import { armSlot, type CaseSlot, type Manifest, type TrialKey, trialsOf } from '../../journal/records.js';
import { judgeActions } from '../../scoring/actions.js';
import { summariseArm, withFrontier } from '../../scoring/arm-summary.js';
import { applyBar, controlFails } from '../../scoring/bar.js';
import { runBilling } from '../../scoring/delivery.js';
import { estimateLeft, estimateSweep, partialDryRunNotes } from '../../scoring/estimate.js';
import { compareWithText, observe } from '../../scoring/rates.js';
import { readTrial, type ScoredTrial, scoreTrial } from '../../scoring/scored-trials.js';
import type { Note } from '../../wording/notes.js';
import type { Judgement } from '../method.js';

/** The call with no context that a sweep's bills need, if they need one. */
export function calibrationFor(ledger: Ledger): TrialKey | undefined {
  const trials = trialsOf(sweepSlots(ledger.manifest)).flatMap((key) => readTrial(ledger, key) ?? []);
  return runBilling(trials, ledger.manifest.protocol).calibration;
}

/** A shard lacks all the others; a merged folder lacks those that still have a trial to finish. */
function shardNotes(ledger: Ledger): Note[] {
  const { manifest } = ledger;
  const count = manifest.shards?.[0]?.count ?? manifest.shardCount ?? 0;
  const isThere = (key: TrialKey): boolean => (manifest.live ? ledger.isDone(key) : ledger.trial(key) !== undefined);
  const isHeld = (index: number): boolean =>
    manifest.shards?.some((shard) => shard.index === index) ??
    trialsOf(sweepSlots({ ...manifest, shards: [{ index, count }] })).every(isThere);
  const missing = countTo(count).flatMap((index) => (isHeld(index) ? [] : `${index}/${count}`));
  return missing.length === 0 ? [] : [{ code: manifest.shards ? 'oneShard' : 'shardsMissing', missing }];
}

export function judgeSweep(ledgers: readonly [Ledger, ...Ledger[]], deadlineMs: number | undefined): Judgement {
  const { protocol, live, unit } = ledgers[0].manifest;
  const schedule = ledgers.map((ledger) => ({ ledger, keys: trialsOf(sweepSlots(ledger.manifest)) }));
  const sent = schedule.flatMap(({ ledger, keys }) => keys.flatMap((key) => scoreTrial(ledger, key, deadlineMs) ?? []));
  const isScored = ({ arm }: TrialKey): boolean => protocol.arms.includes(arm);
  const trials = sent.filter(isScored);
  const planned = sumBy(schedule, ({ keys }) => keys.filter(isScored).length) / protocol.arms.length;
  const scope = { protocol, unit, planned, billing: runBilling(trials, protocol) };
  const trialsIn = (arm: string): ScoredTrial[] => trials.filter((trial) => trial.arm === arm);
  const control = trialsIn(TEXT_ARM);
  const isControlDone = control.every(({ done }) => done);

  const scored = protocol.arms.map((arm): ScoredArm => {
    const summary = summariseArm(arm, trialsIn(arm), scope);
    const isComparable = arm !== TEXT_ARM && summary.rates !== null && isControlDone;
    return {
      ...summary,
      versusText: isComparable ? compareWithText(observe(trialsIn(arm), unit), observe(control, unit), unit) : null,
    };
  });
  const judgeRecall = (): { arms: ScoredArm[]; controlFailed: boolean } => {
    const controlFailed = controlFails(control.flatMap(({ probes }) => probes));
    const bar = { controlFailed, textTokens: meanBy(trials, ({ source }) => source.textTokens) };
    const arms = scored.map((one) => (live && !isControl(one.arm) ? { ...one, ...applyBar(one, bar) } : one));
    return { arms, controlFailed };
  };
  const { arms, controlFailed } = asksNextCall(protocol)
    ? judgeActions(scored, trials, { live, counts: protocol.task.moments, replay: ledgers[0].manifest.replay })
    : judgeRecall();
  const [cheapest] = arms
    .filter(({ verdict }) => verdict === 'pass')
    .sort((a, b) => (b.savings ?? 0) - (a.savings ?? 0));
  const isComplete = schedule.every(({ ledger, keys }) => keys.every((key) => ledger.isDone(key)));
  const notes = ledgers.flatMap(shardNotes);
  if (!live) notes.push(...partialDryRunNotes(trials, planned * protocol.arms.length));
  const lacksTextBill = ({ arm, rates, usage, savingsBasis }: ScoredArm): boolean =>
    !isControl(arm) && !isProxy(protocol, arm) && !!rates && !!usage && savingsBasis === 'predicted';
  if (arms.some(lacksTextBill)) notes.unshift({ code: 'noTextBill', hasTextArm: protocol.arms.includes(TEXT_ARM) });
  return {
    unit,
    notes,
    estimate: live ? null : estimateSweep(sent, protocol.arms, planned),
    left: live && !isComplete ? estimateLeft(sent) : null,
    controlFailed,
    candidate: cheapest?.arm ?? null,
    arms: withFrontier(arms),
    isComplete,
    trials,
    samples: trials,
  };
}

function holdsCase(shards: readonly Shard[] | undefined, number: number): boolean {
  return shards?.some(({ index, count }) => (number - 1) % count === index - 1) ?? true;
}

/** The cases of a sweep that belong in this folder, in order. */
export function sweepSlots({ protocol, shards }: Manifest): CaseSlot[] {
  // A proxy's conversation is sent unpacked for its bill, and a local reader has none.
  const billed = localClient(protocol.client) ? [] : protocol.arms.filter((arm) => isProxy(protocol, arm));
  const arms = [...protocol.arms, ...billed.map(unpackedArm)];
  return countTo(protocol.trials)
    .filter((number) => holdsCase(shards, number))
    .flatMap((number) =>
      protocol.separateCases ? protocol.arms.map((arm) => armSlot(arm, number)) : [{ case: String(number), arms }],
    );
}
