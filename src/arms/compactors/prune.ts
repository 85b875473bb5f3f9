import type { PackContext } from '../../core/arm.js';
import type { Transcript } from '../../core/transcript.js';
import { type Compacted, cutAfter, measureCompaction } from './compact.js';
import { findToolUses, isPrunable, type ToolUse, turnsOf } from './tool-calls.js';

/** An agent that frees less than this share by pruning writes a summary instead. */
const WORTHWHILE_SHARE = 0.25;

const TRUNCATED_LENGTH = 300;

/** Cutting a result this short would save next to nothing once the notice is added. */
const LONGEST_LEFT_WHOLE = 420;

export interface Decision {
  toolUse: ToolUse;
  action: 'keep' | 'truncate' | 'remove';
}

/** Removes every tool call that may go, with its result. */
export async function prune(transcript: Transcript, context: PackContext): Promise<Compacted> {
  const removal = (toolUse: ToolUse): Decision => ({ toolUse, action: 'remove' });
  return applyDecisions(transcript, findToolUses(transcript).filter(isPrunable).map(removal), context);
}

export function applyDecisions(before: Transcript, decisions: readonly Decision[], context: PackContext): Compacted {
  const kept: (string | undefined)[] = before.turns.map(({ text }) => text);
  for (const { toolUse, action } of decisions) {
    for (const { turn, index } of turnsOf(toolUse)) {
      if (action === 'remove') kept[index] = undefined;
      if (action === 'truncate' && turn.role === 'toolResult' && turn.text.length > LONGEST_LEFT_WHOLE) {
        kept[index] = cutAfter(turn.text, TRUNCATED_LENGTH);
      }
    }
  }
  const { transcript, compaction } = measureCompaction({ before, kept }, context);
  const freed = 1 - compaction.tokensAfter / compaction.tokensBefore;
  const fallsBack = Number.isNaN(freed) || freed < WORTHWHILE_SHARE;
  return { transcript, kept, compaction: { ...compaction, fallsBack } };
}
