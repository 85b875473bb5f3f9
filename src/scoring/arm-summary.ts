import { meanBy, median, nearestRankP95 } from '../base/numbers.js';
import { NO_CONTEXT_ARM, type Protocol } from '../core/protocol.js';
import type { ScoredArm } from '../core/results/arm-summary.js';
import { scaleInput, textScale } from '../models/text-tokens.js';
import { applyGate } from './bar.js';
import { glyphConfusions, sourceConfusions } from './confusions.js';
import { listBills, type RunBilling } from './delivery.js';
import { meanTokens, summariseCompaction, summariseFactsheet, summariseProxy, summariseRefetch } from './packing.js';
import { estimateRates, indentationRate, observe, splitRecall, survivalShare, tally, type Unit } from './rates.js';
import { billedSavings, costTotal, countPairedCases, predictedSavings, usageTotal } from './savings.js';
import { caseId, type ScoredTrial, unpackedTrials } from './scored-trials.js';

function measureLatency(trials: readonly ScoredTrial[]): ScoredArm['latency'] {
  const times = trials.flatMap(({ exchanges }) =>
    exchanges.flatMap(({ final, timedOut, ms }) => (final?.reply.status === 'answered' && !timedOut ? (ms ?? []) : [])),
  );
  return times.length === 0 ? null : { medianMs: median(times), p95Ms: nearestRankP95(times) };
}

function meanInput(trials: readonly ScoredTrial[], { model }: Protocol): ScoredArm['input'] {
  const bills = listBills(trials);
  if (bills.length === 0) return null;
  const predicted = meanBy(bills, ({ text, image, prompt }) =>
    scaleInput({ total: text - prompt + image, image, prompt }, textScale(model)),
  );
  return { predicted, billed: meanBy(bills, ({ billed }) => billed) };
}

/** In a dry run, a model whose tokenizer is not known may count text as o200k does or at twice that. */
function savingsRange(trials: readonly ScoredTrial[], { model }: Protocol): ScoredArm['savingsRange'] {
  if (trials.some(({ ledger }) => ledger.manifest.live)) return null;
  const savingsAt = (which: 'least' | 'greatest'): number =>
    predictedSavings(trials, textScale(model, which).transcript) ?? 0;
  const [low, high] = [savingsAt('least'), savingsAt('greatest')];
  return low < high ? { low, high } : null;
}

export interface ArmScope {
  protocol: Protocol;
  unit: Unit;
  billing: RunBilling;
  /** How many trials the arm needs in order to be scored. */
  planned: number;
  /** The model's text tokens for each of o200k, where bills have shown it. */
  textRatio?: number;
}

/** An arm's own figures. Its verdict and its standing beside the other arms are left for the caller. */
export function summariseArm(arm: string, trials: readonly ScoredTrial[], scope: ArmScope): ScoredArm {
  const { protocol, unit, billing, planned, textRatio = textScale(protocol.model).transcript } = scope;
  const observations = observe(trials, unit);
  const probes = observations.map(({ probe }) => probe);
  const done = trials.filter((trial) => trial.done).length;
  const repeats = done - new Set(trials.filter((trial) => trial.done).map(caseId)).size;
  const isScored = done > 0 && done >= planned;
  const predicted = predictedSavings(trials, textRatio);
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
    savingsRange: savingsRange(trials, protocol),
    survival: survivalShare(probes),
    outcomes: tally(probes),
    verdict: null,
    reasonCodes: [],
    ...applyGate({ ...measured, isTimed, sourceConfusions: confusionsByRun }, isGated ? protocol.gate : undefined),
    trials: { done: done - repeats, planned: Math.max(0, planned - repeats) },
    tokens: meanTokens(trials),
    input: meanInput(trials, protocol),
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
