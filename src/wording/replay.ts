import { counted, dollars, percent } from '../base/display.js';
import { type RunReplay, type SavingRange, savingRange } from '../core/replay.js';

export function span(from: string, to: string): string {
  return from === to ? to : `${from} to ${to}`;
}

/** What follows "would have": `saved $1.00 to $2.00`, `lost up to $0.50`. */
export function outcome({ low: { usd: low }, high: { usd: high } }: SavingRange): string {
  if (low === 0 && high === 0) return 'saved nothing';
  if (low >= 0) return `saved ${span(dollars(low), dollars(high))}`;
  if (high > 0) return `ended between a loss of ${dollars(-low)} and a saving of ${dollars(high)}`;
  return `lost ${high === 0 ? `up to ${dollars(-low)}` : span(dollars(-high), dollars(-low))}`;
}

/** The same as shares of the input bill, in the order of `outcome`. */
export function shares({ low, high }: SavingRange): string {
  if (low.usd < 0 && high.usd === 0) return `up to ${percent(-low.share)}`;
  return high.usd < 0 ? span(percent(-high.share), percent(-low.share)) : signedShares({ low, high });
}

export function signedShares({ low, high }: SavingRange): string {
  return span(percent(low.share), percent(high.share));
}

/** The sentence that follows a verdict on an arm, when the run's logs hold usage. */
export function replaySentence(
  { replay, model }: { replay: RunReplay | null; model: string },
  arm: string,
): string | undefined {
  const range = replay && savingRange(replay.arms, arm);
  if (!range) return undefined;
  const sessions = counted(replay.sessions, 'logged session');
  return `Replayed over ${sessions} at the prices of ${model}, it would have ${outcome(range)} (${shares(range)} of the input cost).`;
}
