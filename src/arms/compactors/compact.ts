import { splitsCharacter } from '../../base/text.js';
import type { Compaction, PackContext } from '../../core/arm.js';
import { type Transcript, transcriptText, withText } from '../../core/transcript.js';
import { findToolUses, turnsOf } from './tool-calls.js';

export interface Compacted {
  transcript: Transcript;
  kept: KeptTexts;
  compaction: Compaction;
}

/** One of several rounds. */
export interface CompactionRound {
  /** How many turns at the start of the transcript are the output of the previous round. */
  carried: number;
  /** The session so far, and all of it, as they were before any compaction. */
  history: Transcript;
  whole: Transcript;
}

export type Compact = (transcript: Transcript, context: PackContext, round?: CompactionRound) => Promise<Compacted>;

/** What is left of each turn's text, by the turn's index. A turn without an entry is gone. */
export type KeptTexts = readonly (string | undefined)[];

export function keptTranscript(before: Transcript, kept: KeptTexts): Transcript {
  return {
    turns: before.turns.flatMap((turn, index) => {
      const text = kept[index];
      return text === undefined ? [] : [withText(turn, text)];
    }),
  };
}

/** Counts the tokens and tool calls that a compaction kept. `after` is for one that also adds text. */
export function measureCompaction(
  change: { before: Transcript; kept: KeptTexts; after?: Transcript },
  context: PackContext,
): Compacted {
  const { before, kept, after = keptTranscript(before, kept) } = change;
  return {
    transcript: after,
    kept,
    compaction: {
      tokensBefore: context.countTokens(transcriptText(before)),
      tokensAfter: context.countTokens(transcriptText(after)),
      calls: countCalls(before, kept),
    },
  };
}

function countCalls(before: Transcript, kept: KeptTexts): Compaction['calls'] {
  const calls = { kept: 0, truncated: 0, removed: 0 };
  for (const toolUse of findToolUses(before)) {
    if (toolUse.call === undefined) continue;
    const turns = turnsOf(toolUse);
    if (turns.every(({ turn, index }) => kept[index] === turn.text)) calls.kept++;
    else if (turns.every(({ index }) => kept[index] === undefined)) calls.removed++;
    else calls.truncated++;
  }
  return calls;
}

/** The first `length` characters of a longer text, and a notice of what is gone. Like an agent's, the cut may split a word. */
export function cutAfter(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = splitsCharacter(text, length) ? length - 1 : length;
  return `${text.slice(0, end)} [${text.length - end} characters cut]`;
}

/** The two ends of a longer text. */
export function cutBetween(text: string, ends: { first: number; last: number }): string {
  if (text.length <= ends.first + ends.last) return text;
  const resume = text.length - ends.last + (splitsCharacter(text, text.length - ends.last) ? 1 : 0);
  return `${cutAfter(text.slice(0, resume), ends.first)} ${text.slice(resume)}`;
}
