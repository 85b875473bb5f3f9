import type { PackContext } from '../../core/arm.js';
import type { Transcript } from '../../core/transcript.js';
import { type Compact, type Compacted, compacted, cutAfter } from './compact.js';
import { type Exchange, exchangesOf, isPrunable, turnsOf } from './tool-calls.js';

/** An agent that frees less than this share by pruning writes a summary instead. */
const WORTHWHILE_SHARE = 0.25;

const TRUNCATED_LENGTH = 300;

/** Cutting a result this short would save next to nothing once the notice is added. */
const LONGEST_LEFT_WHOLE = 420;

export interface Decision {
  exchange: Exchange;
  action: 'keep' | 'truncate' | 'remove';
}

/** Removes every tool call that may go, with its result. */
export const prune: Compact = async (transcript: Transcript, context: PackContext): Promise<Compacted> => {
  const prunable = exchangesOf(transcript).filter(isPrunable);
  return applyDecisions(
    transcript,
    prunable.map((exchange) => ({ exchange, action: 'remove' })),
    context,
  );
};

export function applyDecisions(before: Transcript, decisions: readonly Decision[], context: PackContext): Compacted {
  const remains: (string | undefined)[] = before.turns.map(({ text }) => text);
  for (const { exchange, action } of decisions) {
    for (const { turn, index } of turnsOf(exchange)) {
      if (action === 'remove') remains[index] = undefined;
      if (action === 'truncate' && turn.role === 'toolResult' && turn.text.length > LONGEST_LEFT_WHOLE) {
        remains[index] = cutAfter(turn.text, TRUNCATED_LENGTH);
      }
    }
  }
  const { transcript, compaction } = compacted({ before, remains }, context);
  const freed = 1 - compaction.tokensAfter / compaction.tokensBefore;
  return { transcript, compaction: { ...compaction, fallsBack: Number.isNaN(freed) || freed < WORTHWHILE_SHARE } };
}
