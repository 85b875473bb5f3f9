import { counted, dollars, percent } from '../base/display.js';
import { type RunReplay, savingOf } from '../core/replay.js';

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
  return `Counts ${counted(rereads, 'extra request')} for each 100 packed, as agents reread what they cannot recall. --rereads changes it.`;
}

/** The sentence that follows a verdict on an arm, when the run's logs hold usage. */
export function replaySentence(
  { replay, model }: { replay: RunReplay | null; model: string },
  arm: string,
): string | undefined {
  const saving = replayedSaving(replay, arm);
  if (!replay || !saving) return undefined;
  const sessions = counted(replay.sessions, 'logged session');
  return `Replayed over ${sessions} at the prices of ${model}, it would have ${outcome(saving.usd)} (${percent(Math.abs(saving.share))} of the input cost).`;
}
