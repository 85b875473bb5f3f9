import { meanBy, sum, sumBy } from '../base/numbers.js';
import { NO_CONTEXT_ARM, TEXT_ARM } from '../core/protocol.js';
import type { ArmSummary } from '../core/summary.js';
import { billedUsage, pairedExchanges, type ScoredExchange, type ScoredTrial } from './scored-trials.js';

/** Null until the arm has packed a case. A second round counts in full. */
export function predictedSavings(trials: readonly ScoredTrial[]): number | null {
  const requests = trials.flatMap(({ source, record, exchanges }) => {
    const context = record?.shown?.tokens.total;
    if (context === undefined) return [];
    return exchanges.map(({ rounds }) => ({
      text: source.textTokens,
      own: context + (rounds[1]?.call.predictedInput ?? 0),
    }));
  });
  const text = sumBy(requests, (request) => request.text);
  return text === 0 ? null : (text - sumBy(requests, ({ own }) => own)) / text;
}

function billedInput(exchange: ScoredExchange | undefined, round: number): number | undefined {
  const entry = exchange?.final && exchange.rounds[round];
  return entry && billedUsage(entry)?.input;
}

/** Null unless some request has a bill both in this arm and as text. */
export function billedSavings(trials: readonly ScoredTrial[], overhead: number): number | null {
  const pairs = trials.flatMap((trial) => {
    // The no-context arm's bill is exactly what is not transcript.
    const bare = new Map(pairedExchanges(trial, NO_CONTEXT_ARM));
    return pairedExchanges(trial, TEXT_ARM).flatMap(([exchange, asText]) => {
      const [own, text] = [billedInput(exchange, 0), billedInput(asText, 0)];
      if (own === undefined || text === undefined) return [];
      const notTranscript = billedInput(bare.get(exchange), 0) ?? asText.request.promptTokens + overhead;
      return [{ saved: text - own, transcript: text - notTranscript, trial }];
    });
  });
  if (pairs.length === 0) return null;
  // In certify only a few cases are paired, and they may not be the ones in which pages were fetched again.
  const finished = trials.flatMap(({ exchanges }) => exchanges.filter(({ final }) => final));
  const secondRound = meanBy(finished, (one) => billedInput(one, 1) ?? one.rounds[1]?.call.predictedInput ?? 0);
  const billedTranscript = meanBy(pairs, ({ transcript }) => transcript);
  // A bill too small to hold the transcript is a delivery fault; it must not flip the sign of the saving.
  const divisor = billedTranscript > 0 ? billedTranscript : meanBy(pairs, ({ trial }) => trial.source.textTokens);
  return (meanBy(pairs, ({ saved }) => saved) - secondRound) / divisor;
}

export function usageTotal(trials: readonly ScoredTrial[]): ArmSummary['usage'] {
  const bills = trials.flatMap(({ exchanges }) =>
    exchanges.flatMap(({ rounds }) => rounds.flatMap((round) => billedUsage(round) ?? [])),
  );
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
  const costs = rounds.map(({ cost }) => cost?.uncachedUsd);
  return final && costs.every((cost) => cost !== undefined) ? sum(costs) : undefined;
}

export function costTotal(trials: readonly ScoredTrial[]): ArmSummary['cost'] {
  const costs = trials.flatMap(({ exchanges }) =>
    exchanges.flatMap(({ rounds }) => rounds.flatMap(({ cost }) => cost ?? [])),
  );
  if (costs.length === 0) return null;
  const pairs = trials
    .flatMap((trial) => pairedExchanges(trial, TEXT_ARM))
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
