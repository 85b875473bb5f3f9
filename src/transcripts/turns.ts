import { cleanText } from '../base/text.js';
import type { Turn } from '../core/transcript.js';
import { setText } from './arguments.js';
import type { LoggedMessage } from './message.js';
import { printBlock } from './print.js';
import type { Skips } from './skips.js';

/** The turns of each message: clean, paired and not yet masked. Only a call or a result may be blank. */
export function toTurns(logged: readonly LoggedMessage[], skips: Skips): Turn[][] {
  const messages = logged.map(({ blocks, context }) =>
    blocks.flatMap((block) => {
      const turn = printBlock(block, skips);
      if (context) turn.context = context;
      setText(turn, cleanText(turn.text), cleanText);
      return turn.role === 'toolCall' || turn.role === 'toolResult' || /\S/.test(turn.text) ? turn : [];
    }),
  );
  pairCalls(messages, logged);
  return messages;
}

/** The messages' turns in one list, each numbered by its message, in place. */
export function joinMessages(messages: readonly Turn[][]): Turn[] {
  return messages
    .filter((turns) => turns.length > 0)
    .flatMap((turns, index) => {
      for (const turn of turns) turn.message = index;
      return turns;
    });
}

/**
 * Gives each call an id of its own, and each result the id of its call, in place. Logs reuse ids and leave them out, so
 * a result takes the nearest earlier unanswered call with its id or, lacking one, the next of the latest reply.
 */
function pairCalls(messages: readonly Turn[][], logged: readonly LoggedMessage[]): void {
  const waiting = new Map<string, number[]>();
  const isAnswered: boolean[] = [];
  let nextInReply = 0;

  const open = ({ callId }: Turn): number => {
    const call = isAnswered.push(false) - 1;
    if (callId && waiting.has(callId)) waiting.get(callId)?.push(call);
    else if (callId) waiting.set(callId, [call]);
    return call;
  };
  const close = ({ callId }: Turn): number | undefined => {
    while (isAnswered[nextInReply]) nextInReply++;
    const call = callId ? waiting.get(callId)?.pop() : nextInReply;
    if (call === undefined || isAnswered[call] !== false) return undefined;
    isAnswered[call] = true;
    return call;
  };

  for (const [index, turns] of messages.entries()) {
    if (logged[index]?.from === 'assistant' && turns.some(({ role }) => role === 'toolCall'))
      nextInReply = isAnswered.length;
    for (const turn of turns) {
      if (turn.role !== 'toolCall' && turn.role !== 'toolResult') continue;
      const call = turn.role === 'toolCall' ? open(turn) : close(turn);
      if (call === undefined) delete turn.callId;
      else turn.callId = `call-${call + 1}`;
    }
  }
}
