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

/** Results are joined to calls by id. A result without an id answers the oldest open call without one. */
export function findToolUses(transcript: Transcript): ToolUse[] {
  const toolUses: ToolUse[] = [];
  const byId = new Map<string, ToolUse>();
  const openWithoutId: ToolUse[] = [];
  for (const placed of placeTurns(transcript)) {
    const { role, callId } = placed.turn;
    if (role === 'toolCall') {
      const toolUse: ToolUse = { call: placed, results: [] };
      toolUses.push(toolUse);
      if (callId === undefined) openWithoutId.push(toolUse);
      else byId.set(callId, toolUse);
    } else if (role === 'toolResult') {
      const toolUse = callId === undefined ? openWithoutId.shift() : byId.get(callId);
      if (toolUse === undefined) toolUses.push({ results: [placed] });
      else toolUse.results.push(placed);
    }
  }
  return toolUses;
}

export function turnsOf({ call, results }: ToolUse): PlacedTurn[] {
  return call === undefined ? results : [call, ...results];
}

/** Pruners leave alone a call that has no answer, and a pair that touches a pinned message. */
export function isPrunable(toolUse: ToolUse): boolean {
  return toolUse.results.length > 0 && !turnsOf(toolUse).some(({ pinned }) => pinned);
}
