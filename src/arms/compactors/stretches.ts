import { type Transcript, type Turn, turnText } from '../../core/transcript.js';
import { findToolUses, placeTurns } from './tool-calls.js';

/** The turns that are new in one round of compaction. */
export interface Stretch {
  turns: Turn[];
  /** Where it ends in the transcript's text, with the line feed after it. */
  end: number;
}

/**
 * A history in `rounds` stretches of about equal length, oldest first, whose texts join up to its own. A message stays
 * whole, and so does a call with its results, so a history with too few of them gives fewer stretches.
 */
export function splitHistory(history: Transcript, rounds: number): Stretch[] {
  const turns = history.turns.flatMap((turn) =>
    turn.role === 'plain' ? turn.text.split('\n').map((text) => ({ role: turn.role, text })) : [turn],
  );
  const ends = findEnds(turns);
  const length = ends.at(-1)?.end ?? 0;
  const stretches: Stretch[] = [];
  let first = 0;
  for (const [index, { count, end }] of ends.entries()) {
    const left = rounds - stretches.length;
    const start = stretches.at(-1)?.end ?? 0;
    const aim = start + (length - start) / left;
    const next = ends[index + 1]?.end;
    const isNearest = next === undefined || next - aim > aim - end;
    const isNeeded = ends.length - index <= left;
    if (!isNearest && !isNeeded) continue;
    stretches.push({ turns: turns.slice(first, count), end });
    first = count;
  }
  return stretches;
}

/** Each place where an agent could compact: after how many turns, and how many characters. */
function findEnds(turns: readonly Turn[]): { count: number; end: number }[] {
  const lastResult = new Map(findToolUses({ turns }).map(({ call, results }) => [call?.index, results.at(-1)?.index]));
  const placed = placeTurns({ turns });
  let [end, awaited] = [0, 0];
  return placed.flatMap(({ turn, index, message }) => {
    end += turnText(turn).length + 1;
    awaited = Math.max(awaited, lastResult.get(index) ?? 0);
    return awaited > index || placed[index + 1]?.message === message ? [] : [{ count: index + 1, end }];
  });
}
