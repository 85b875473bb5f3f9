import type { Transcript, Turn } from '../../core/transcript.js';

const PINNED_LAST_MESSAGES = 6;

/** A turn, with its place in the transcript. */
export interface Placed {
  turn: Turn;
  index: number;
  /** The place of its message, counted from 0. */
  message: number;
  /** It is in the first message or one of the last six. */
  pinned: boolean;
}

/** A tool call and what it returned. A window of a log can hold either without the other. */
export interface Exchange {
  call?: Placed;
  results: Placed[];
}

export function placeTurns({ turns }: Transcript): Placed[] {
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
export function exchangesOf(transcript: Transcript): Exchange[] {
  const exchanges: Exchange[] = [];
  const byId = new Map<string, Exchange>();
  const openWithoutId: Exchange[] = [];
  for (const placed of placeTurns(transcript)) {
    const { role, callId } = placed.turn;
    if (role === 'toolCall') {
      const exchange: Exchange = { call: placed, results: [] };
      exchanges.push(exchange);
      if (callId === undefined) openWithoutId.push(exchange);
      else byId.set(callId, exchange);
    } else if (role === 'toolResult') {
      const exchange = callId === undefined ? openWithoutId.shift() : byId.get(callId);
      if (exchange === undefined) exchanges.push({ results: [placed] });
      else exchange.results.push(placed);
    }
  }
  return exchanges;
}

export function turnsOf({ call, results }: Exchange): Placed[] {
  return call === undefined ? results : [call, ...results];
}

/** Pruners leave alone a call that has no answer, and a pair that touches a pinned message. */
export function isPrunable(exchange: Exchange): boolean {
  return exchange.results.length > 0 && !turnsOf(exchange).some(({ pinned }) => pinned);
}
