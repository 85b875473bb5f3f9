import type { Transcript, Turn } from '../../core/transcript.js';

const PINNED_LAST_MESSAGES = 6;

/** A turn, with its place in the transcript. */
export interface PlacedTurn {
  turn: Turn;
  index: number;
  /** The place of its message, counted from 0. */
  message: number;
  /** It is in the first message or one of the last six. */
  pinned: boolean;
}

/** A tool call and what it returned. A window of a log can hold either without the other. */
export interface ToolUse {
  call?: PlacedTurn;
  results: PlacedTurn[];
}

export function placeTurns({ turns }: Transcript): PlacedTurn[] {
  let last = -1;
  const messages = turns.map(({ message }, index) =>
    message !== undefined && message === turns[index - 1]?.message ? last : ++last,
  );
  return turns.map((turn, index) => {
    const message = messages[index] ?? last;
    return { turn, index, message, pinned: message === 0 || message > last - PINNED_LAST_MESSAGES };
  });
}

/** Calls and results are paired where a log is read, so this only groups them by id. */
export function findToolUses(transcript: Transcript): ToolUse[] {
  const toolUses = new Map<string | PlacedTurn, ToolUse>();
  for (const placed of placeTurns(transcript)) {
    const { role, callId = placed } = placed.turn;
    if (role !== 'toolCall' && role !== 'toolResult') continue;
    const toolUse = toolUses.get(callId) ?? { results: [] };
    toolUses.set(callId, toolUse);
    if (role === 'toolCall') toolUse.call = placed;
    else toolUse.results.push(placed);
  }
  return [...toolUses.values()];
}

export function turnsOf({ call, results }: ToolUse): PlacedTurn[] {
  return call === undefined ? results : [call, ...results];
}

/** Pruners leave alone a call that has no answer, and a pair that touches a pinned message. */
export function isPrunable(toolUse: ToolUse): boolean {
  return toolUse.results.length > 0 && !turnsOf(toolUse).some(({ pinned }) => pinned);
}
