import type { ScoredArm } from '../../core/results/arm-summary.js';
import { savingOf } from '../../core/results/replay.js';
import type { Summary } from '../../core/results/summary.js';
import type { Note } from '../../wording/notes.js';

type ReplayedRun = Pick<Summary, 'model' | 'certified' | 'certification' | 'replay'> & { arms: readonly ScoredArm[] };

/** Warns of each arm that saves tokens on a request and yet would have lost money. A search speaks of its winner only. */
export function* replayNotes({ replay, arms, model, certified, certification }: ReplayedRun): Generator<Note> {
  if (replay === null) return;
  if (replay.inputUsd === null) yield { code: 'replayUnpriced', model };
  for (const { arm, savings } of arms) {
    const savedUsd = savingOf(replay.arms, arm)?.savedUsd ?? 0;
    const isOffered = certification ? arm === certified : (savings ?? 0) > 0;
    if (isOffered && savedUsd < 0) yield { code: 'losesMoney', arm, lostUsd: -savedUsd };
  }
  if (replay.maybeImaged) yield { code: 'maybeImaged' };
}
