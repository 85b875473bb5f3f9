import { splitsCharacter } from '../../base/text.js';
import type { Compaction, PackContext } from '../../core/arm.js';
import { type Transcript, transcriptText } from '../../core/transcript.js';
import { exchangesOf, turnsOf } from './tool-calls.js';

export interface Compacted {
  transcript: Transcript;
  compaction: Compaction;
}

export type Compact = (transcript: Transcript, context: PackContext) => Promise<Compacted>;

/** What is left of each turn's text, by the turn's index. A turn without an entry is gone. */
export type Remains = readonly (string | undefined)[];

export function transcriptOf(before: Transcript, remains: Remains): Transcript {
  return {
    turns: before.turns.flatMap((turn, index) => {
      const text = remains[index];
      return text === undefined ? [] : [{ ...turn, text }];
    }),
  };
}

/** The outcome of a compaction, with its accounts. `after` is needed when it is not just the remains. */
export function compacted(
  change: { before: Transcript; remains: Remains; after?: Transcript },
  context: PackContext,
): Compacted {
  const { before, remains, after = transcriptOf(before, remains) } = change;
  return {
    transcript: after,
    compaction: {
      tokensBefore: context.countTokens(transcriptText(before)),
      tokensAfter: context.countTokens(transcriptText(after)),
      calls: countCalls(before, remains),
    },
  };
}

function countCalls(before: Transcript, remains: Remains): Compaction['calls'] {
  const calls = { kept: 0, truncated: 0, removed: 0 };
  for (const exchange of exchangesOf(before)) {
    if (exchange.call === undefined) continue;
    const turns = turnsOf(exchange);
    if (turns.every(({ turn, index }) => remains[index] === turn.text)) calls.kept++;
    else if (turns.every(({ index }) => remains[index] === undefined)) calls.removed++;
    else calls.truncated++;
  }
  return calls;
}

/** The first `length` characters of a longer text, and a notice of what is gone. Like an agent's, the cut is blind. */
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
