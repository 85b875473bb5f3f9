import type { Arm, PackContext, Packed } from '../core/arm.js';
import { onlyText } from '../core/conversation.js';
import { type Transcript, type Turn, transcriptText } from '../core/transcript.js';
import { splitHistory } from './compactors/stretches.js';

/** The user's own arm, packing a stretch of the history at a time, each with the text that the round before left. */
export function ownArmInRounds(arm: Arm, rounds: number): Arm {
  return {
    ...arm,
    async pack(whole: Transcript, context: PackContext): Promise<Packed> {
      let carried: readonly Turn[] = [];
      let packed: Packed | undefined;
      for (const { turns } of splitHistory(whole, rounds)) {
        const transcript = { turns: [...carried, ...turns] };
        const result = await arm.pack(transcript, context);
        const given = transcriptText(transcript);
        const text = result.text ?? onlyText(result.parts) ?? given;
        packed = { ...result, text };
        carried = text === given ? transcript.turns : [{ role: 'plain', text }];
      }
      return packed ?? arm.pack(whole, context);
    },
  };
}
