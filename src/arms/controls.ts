import type { Arm, Packed } from '../core/arm.js';
import { NO_CONTEXT_ARM, TEXT_ARM } from '../core/protocol.js';
import { type Transcript, transcriptText } from '../core/transcript.js';

export const textArm: Arm = {
  name: TEXT_ARM,
  parsed: {},
  pack(transcript: Transcript): Packed {
    const text = transcriptText(transcript);
    // Providers refuse an empty text block, and a compactor can leave nothing.
    return { parts: text.trim() === '' ? [] : [{ type: 'text', text }] };
  },
};

/** Shows nothing, and so measures what guessing scores. */
export const noContextArm: Arm = {
  name: NO_CONTEXT_ARM,
  parsed: {},
  pack: (): Packed => ({ parts: [], text: '' }),
};
