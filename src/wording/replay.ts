import { dollars } from '../base/display.js';
import { type RunReplay, savingOf, USUAL_REREADS } from '../core/results/replay.js';

/** What follows "would have": `saved about $1.00`, `lost about $0.50`. */
export function outcome(savedUsd: number): string {
  return savedUsd === 0 ? 'saved nothing' : `${savedUsd > 0 ? 'saved' : 'lost'} about ${dollars(Math.abs(savedUsd))}`;
}

/** What an arm would have saved on a run's logs, after rereads. The share is of their input cost. */
export function replayedSaving(replay: RunReplay | null, arm: string): { usd: number; share: number } | undefined {
  const { savedUsd = null, savedShare } = savingOf(replay?.arms ?? [], arm) ?? {};
  return savedUsd === null ? undefined : { usd: savedUsd, share: savedShare ?? 0 };
}

export function rereadsCharged(rereads: number): string {
  const source = rereads === USUAL_REREADS ? ', as in public runs behind pxpipe' : '';
  return `Rereads are per 100 packed requests. Savings allow for ${rereads}${source}; --rereads changes it.`;
}
