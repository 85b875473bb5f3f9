import { NotPackedYet, type PackContext } from '../../core/arm.js';
import type { Transcript, Turn } from '../../core/transcript.js';
import { type Compact, type Compacted, measureCompaction } from './compact.js';
import { splitHistory } from './stretches.js';

export interface Rounds {
  count: number;
  /** Names the compactor, so that the estimate counts its calls once when several arms share it. */
  chain: string;
  /** An answer of the likely size, for a compactor that consults a model. */
  standIn?(prompt: string): string;
}

/** Compacts a stretch of the history at a time, each with what the round before left. */
export function inRounds(compact: Compact, { count, chain, standIn }: Rounds): Compact {
  return async (whole: Transcript, context: PackContext): Promise<Compacted> => {
    let waiting: NotPackedYet | undefined;
    // Once an answer is missing, the later rounds run on stand-ins, so that their calls are counted. None is sent.
    const consulting = (isForecast: boolean): PackContext['consult'] =>
      async function consult(to, prompt) {
        if (standIn && isForecast) {
          context.forecast?.(to, prompt, chain);
          return standIn(prompt);
        }
        return context.consult(to, prompt).catch((error: unknown) => {
          if (!(standIn && error instanceof NotPackedYet)) throw error;
          waiting = error;
          return standIn(prompt);
        });
      };

    let history: Turn[] = [];
    let carried: readonly Turn[] = [];
    /** The index in `history` of each carried turn, while it has one. */
    let origins: (number | undefined)[] = [];
    let fallsBack: boolean | undefined;
    for (const { turns } of splitHistory(whole, count)) {
      const sources = [...origins, ...turns.map((_, index) => history.length + index)];
      history = history.concat(turns);
      const { transcript, kept, compaction } = await compact(
        { turns: [...carried, ...turns] },
        { ...context, consult: consulting(waiting !== undefined) },
        { carried: carried.length, history: { turns: history }, whole },
      );
      const left = sources.filter((_, index) => kept[index] !== undefined);
      carried = transcript.turns;
      origins = carried.map((_, index) => left[index]);
      fallsBack ||= compaction.fallsBack;
    }
    if (waiting) throw waiting;

    const texts = new Map(origins.map((origin, index) => [origin, carried[index]?.text]));
    const kept = history.map((_, index) => texts.get(index));
    const measured = measureCompaction({ before: { turns: history }, kept, after: { turns: carried } }, context);
    return { ...measured, compaction: { ...measured.compaction, fallsBack } };
  };
}
