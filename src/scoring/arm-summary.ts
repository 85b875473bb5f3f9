import { meanBy, median, nearestRankP95 } from '../base/numbers.js';
import { NO_CONTEXT_ARM, type Protocol } from '../core/protocol.js';
import type { ScoredArm } from '../core/summary.js';
import { applyGate } from './bar.js';
import { glyphConfusions, sourceConfusions } from './confusions.js';
import type { RunBilling } from './delivery.js';
import { listBills } from './delivery.js';
import { meanTokens, summariseCompaction, summariseFactsheet, summariseProxy, summariseRefetch } from './packing.js';
import { estimateRates, indentationRate, observe, splitRecall, survivalShare, tally, type Unit } from './rates.js';
import { billedSavings, costTotal, countPairedCases, predictedSavings, usageTotal } from './savings.js';
import { type ScoredTrial, unpackedTrials } from './scored-trials.js';

function measureLatency(trials: readonly ScoredTrial[]): ScoredArm['latency'] {
  const times = trials.flatMap(({ exchanges }) =>
    exchanges.flatMap(({ final, timedOut, ms }) => (final?.reply.status === 'answered' && !timedOut ? (ms ?? []) : [])),
  );
  return times.length === 0 ? null : { medianMs: median(times), p95Ms: nearestRankP95(times) };
}

function meanInput(trials: readonly ScoredTrial[]): ScoredArm['input'] {
  const bills = listBills(trials);
  if (bills.length === 0) return null;
  return { predicted: meanBy(bills, ({ text, image }) => text + image), billed: meanBy(bills, ({ billed }) => billed) };
}

export interface ArmScope {
  protocol: Protocol;
  unit: Unit;
  billing: RunBilling;
  /** How many trials the arm needs in order to be scored. */
  planned: number;
}

/** An arm's own figures. Its verdict and its standing beside the other arms are left for the caller. */
export function summariseArm(arm: string, trials: readonly ScoredTrial[], scope: ArmScope): ScoredArm {
  const { protocol, unit, billing, planned } = scope;
  const observations = observe(trials, unit);
  const probes = observations.map(({ probe }) => probe);
  const done = trials.filter((trial) => trial.done).length;
  const isScored = done > 0 && done >= planned;
  const predicted = predictedSavings(trials);
  const billed = billedSavings(trials, billing.overhead);
  const delivery = [
    ...new Set([...billing.check.faults(listBills([...trials, ...unpackedTrials(trials)])), ...billing.faults]),
  ];
  const measured = {
    rates: isScored ? estimateRates(observations, unit) : null,
    latency: measureLatency(trials),
    sourceConfusions: sourceConfusions(probes, protocol.critical),
  };
  // Twice in one run is a STOP; once in each of two pooled runs is not.
  const confusionsByRun = [...new Set(trials.map(({ ledger }) => ledger))].flatMap((ledger) =>
    sourceConfusions(
      trials.flatMap((trial) => (trial.ledger === ledger ? trial.probes : [])),
      protocol.critical,
    ),
  );
  const isTimed = trials.some(({ exchanges }) => exchanges.some(({ ms }) => ms !== undefined));
  const isGated = arm !== NO_CONTEXT_ARM && delivery.length === 0;
  return {
    arm,
    savings: billed ?? predicted,
    savingsBasis: billed !== null ? 'billed' : predicted !== null ? 'predicted' : null,
    pairedCases: countPairedCases(trials),
    predictedSavings: predicted,
    survival: survivalShare(probes),
    outcomes: tally(probes),
    verdict: null,
    reasonCodes: [],
    ...applyGate({ ...measured, isTimed, sourceConfusions: confusionsByRun }, isGated ? protocol.gate : undefined),
    trials: { done, planned },
    tokens: meanTokens(trials),
    input: meanInput(trials),
    ...measured,
    frontier: false,
    versusText: null,
    by: splitRecall(observations, isScored ? unit : null),
    usage: usageTotal(trials),
    cost: costTotal(trials),
    timeouts: trials.flatMap(({ exchanges }) => exchanges).filter(({ timedOut }) => timedOut).length,
    delivery,
    factsheet: summariseFactsheet(trials),
    compaction: summariseCompaction(trials),
    proxy: summariseProxy(trials, isScored ? unit : null),
    refetch: summariseRefetch(trials, unit),
    indentation: isScored ? indentationRate(observations, unit) : null,
    glyphConfusions: glyphConfusions(probes),
  };
}

/** Marks the arms that no other beats on both recall and tokens. */
export function withFrontier(arms: readonly ScoredArm[]): ScoredArm[] {
  const points = arms.flatMap(({ arm, rates, savings, delivery }) =>
    arm !== NO_CONTEXT_ARM && rates?.recall && savings !== null && delivery.length === 0
      ? [{ arm, recall: rates.recall.rate, savings }]
      : [],
  );
  const unbeaten = points.filter(
    (own) =>
      !points.some(
        ({ recall, savings }) =>
          recall >= own.recall && savings >= own.savings && (recall > own.recall || savings > own.savings),
      ),
  );
  return arms.map((summary) => ({ ...summary, frontier: unbeaten.some(({ arm }) => arm === summary.arm) }));
}
