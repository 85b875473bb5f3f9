import { meanBy, sumBy } from '../base/numbers.js';
import { NO_CONTEXT_ARM } from '../core/protocol.js';
import type { ArmSummary } from '../core/results/arm-summary.js';
import {
  billedUsage,
  pairedExchanges,
  repliesOf,
  type ScoredExchange,
  type ScoredTrial,
  totalIfKnown,
} from './scored-trials.js';

/** The predicted tokens that an arm's saving is a share of: the case as text, or a proxy's conversation unpacked. */
export function baselineTokens({ source, record }: ScoredTrial): number {
  return record?.shown?.proxy?.unpacked ?? source.textTokens;
}

/** Null until the arm has packed a case. `textRatio` is the model's tokens for each of o200k. A second round counts in full. */
export function predictedSavings(trials: readonly ScoredTrial[], textRatio: number): number | null {
  const requests = trials.flatMap((trial) => {
    const { record, exchanges } = trial;
    const tokens = record?.shown?.tokens;
    if (tokens === undefined) return [];
    const scaled = (total: number | undefined): number =>
      total === undefined ? 0 : tokens.image + (total - tokens.image) * textRatio;
    return exchanges.map(({ rounds }) => ({
      text: baselineTokens(trial) * textRatio,
      own: scaled(tokens.total) + scaled(rounds[1]?.call.predictedInput),
    }));
  });
  const text = sumBy(requests, (request) => request.text);
  return text === 0 ? null : (text - sumBy(requests, ({ own }) => own)) / text;
}

function billedInput(exchange: ScoredExchange | undefined, round: number): number | undefined {
  const entry = exchange?.final && exchange.rounds[round];
  return entry && billedUsage(entry)?.input;
}

/** The bill of each request that was also sent as text, split into the transcript and all else. */
function textBills(
  trials: readonly ScoredTrial[],
  overhead: number,
): Map<ScoredExchange, { text: number; transcript: number }> {
  return new Map(
    trials.flatMap((trial) => {
      // The no-context arm's bill is exactly what is not transcript.
      const bare = new Map(pairedExchanges(trial, NO_CONTEXT_ARM));
      return pairedExchanges(trial).flatMap(([exchange, asText]) => {
        const text = billedInput(asText, 0);
        if (text === undefined || billedInput(exchange, 0) === undefined) return [];
        const rest = billedInput(bare.get(exchange), 0) ?? asText.request.promptTokens + overhead;
        return [[exchange, { text, transcript: text - rest }] as const];
      });
    }),
  );
}

/** The cases that have a bill both in this arm and as text. */
export function countPairedCases(trials: readonly ScoredTrial[]): number {
  return trials.filter((trial) => textBills([trial], 0).size > 0).length;
}

/**
 * The saving over all the billed requests; null unless one of them was also sent as text. What the others would have
 * been billed as text is predicted, and scaled by how the paired bills compare with their own predictions.
 */
export function billedSavings(trials: readonly ScoredTrial[], overhead: number): number | null {
  const bills = textBills(trials, overhead);
  const requests = trials.flatMap((trial) =>
    trial.exchanges.flatMap((exchange) => {
      const first = billedInput(exchange, 0);
      const second = billedInput(exchange, 1) ?? exchange.rounds[1]?.call.predictedInput ?? 0;
      const { promptTokens } = exchange.request;
      return first === undefined
        ? []
        : [{ own: first + second, predicted: baselineTokens(trial), promptTokens, bill: bills.get(exchange) }];
    }),
  );
  const pairs = requests.flatMap(({ bill, ...request }) => (bill ? [{ ...request, ...bill }] : []));
  if (pairs.length === 0) return null;
  const scale = sumBy(pairs, ({ transcript }) => transcript) / sumBy(pairs, ({ predicted }) => predicted);
  const fixed = meanBy(pairs, ({ text, transcript, promptTokens }) => text - transcript - promptTokens);
  const saved = sumBy(
    requests,
    ({ bill, own, predicted, promptTokens }) => (bill?.text ?? scale * predicted + promptTokens + fixed) - own,
  );
  // A bill too small to hold the transcript is a delivery fault; it must not flip the sign of the saving.
  return saved / ((scale > 0 ? scale : 1) * sumBy(requests, ({ predicted }) => predicted));
}

export function usageTotal(trials: readonly ScoredTrial[]): ArmSummary['usage'] {
  const bills = repliesOf(trials).flatMap((round) => billedUsage(round) ?? []);
  if (bills.length === 0) return null;
  return {
    input: sumBy(bills, ({ input }) => input),
    cacheRead: sumBy(bills, ({ cacheRead }) => cacheRead),
    cacheWrite: sumBy(bills, ({ cacheWrite }) => cacheWrite),
    output: sumBy(bills, ({ output }) => output),
    reasoning: sumBy(bills, ({ reasoning }) => reasoning),
  };
}

function uncachedUsd({ final, rounds }: ScoredExchange): number | undefined {
  return final && totalIfKnown(rounds.map(({ cost }) => cost?.uncachedUsd));
}

export function costTotal(trials: readonly ScoredTrial[]): ArmSummary['cost'] {
  const costs = repliesOf(trials).flatMap(({ cost }) => cost ?? []);
  if (costs.length === 0) return null;
  const pairs = trials
    .flatMap((trial) => pairedExchanges(trial))
    .flatMap((pair) => {
      const [own, text] = pair.map(uncachedUsd);
      return own === undefined || text === undefined ? [] : [{ own, text }];
    });
  const asText = sumBy(pairs, ({ text }) => text);
  const savings = asText > 0 ? (asText - sumBy(pairs, ({ own }) => own)) / asText : null;
  return {
    usd: sumBy(costs, ({ usd }) => usd),
    uncachedUsd: sumBy(costs, (cost) => cost.uncachedUsd),
    savings,
    costsMore: savings !== null && savings < 0,
  };
}
