import type { ScoredArm } from '../../core/arm-summary.js';
import { type RunReplay, savingRange } from '../../core/replay.js';
import type { Summary } from '../../core/summary.js';
import type { Note } from '../../wording/notes.js';

type Run = Pick<Summary, 'model' | 'certified' | 'certification'> & {
  arms: readonly ScoredArm[];
  replay: RunReplay | null;
};

/** Warns of each arm that saves tokens on a request and yet would have lost money. A search speaks of its winner only. */
export function* replayNotes({ replay, arms, model, certified, certification }: Run): Generator<Note> {
  if (replay === null) return;
  if (replay.inputUsd === null) yield { code: 'replayUnpriced', model };
  for (const { arm, savings } of arms) {
    const range = savingRange(replay.arms, arm);
    const isOffered = certification ? arm === certified : (savings ?? 0) > 0;
    if (isOffered && range && range.low.usd < 0) yield { code: 'losesMoney', arm, range };
  }
  if (replay.maybeImaged) yield { code: 'maybeImaged' };
}
