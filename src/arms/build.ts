import type { Arm, PackContext, Packed } from '../core/arm.js';
import { NO_CONTEXT_ARM } from '../core/protocol.js';
import { type Transcript, transcriptText } from '../core/transcript.js';
import type { Compact } from './compactors/compact.js';
import { prune } from './compactors/prune.js';
import { pruneByScore } from './compactors/scored-prune.js';
import { summarise } from './compactors/summary.js';
import { tail } from './compactors/tail.js';
import { noContextArm, textArm } from './controls.js';
import { type CompactorName, parseArmName } from './names.js';
import { type PageSettings, pagesArm } from './pages.js';

export interface ArmSettings extends PageSettings {
  tailTokens(transcript: Transcript, context: PackContext): Promise<number>;
}

function compactorFor(name: CompactorName, settings: ArmSettings): Compact {
  if (name.kind === 'scoredPrune') return pruneByScore(name.threshold);
  return { summary: summarise, prune, tail: tail(settings.tailTokens) }[name.kind];
}

export function buildArm(name: string, settings: ArmSettings): Arm {
  if (name === NO_CONTEXT_ARM) return noContextArm;
  const { compactor, page } = parseArmName(name, settings.fonts);
  const show = page ? pagesArm(name, page, settings) : textArm;
  if (compactor === undefined) return show;
  const compact = compactorFor(compactor, settings);
  return {
    name,
    async pack(whole: Transcript, context: PackContext): Promise<Packed> {
      const { transcript, compaction } = await compact(whole, context);
      return { ...(await show.pack(transcript, context)), text: transcriptText(transcript), compaction };
    },
  };
}
