import type { Arm, PackContext, Packed } from '../core/arm.js';
import { NO_CONTEXT_ARM } from '../core/protocol.js';
import { type Transcript, transcriptText } from '../core/transcript.js';
import { type CompactorSettings, createCompactor } from './compactors/table.js';
import { noContextArm, textArm } from './controls.js';
import { parseArmName } from './names.js';
import { type PageSettings, packPages } from './pages.js';

export function buildArm(name: string, settings: PageSettings & CompactorSettings): Arm {
  if (name === NO_CONTEXT_ARM) return noContextArm;
  const parsed = parseArmName(name, settings.fonts);
  const compact = createCompactor(parsed, settings);
  const show: Arm['pack'] = (transcript, context) =>
    parsed.page ? packPages(transcript, parsed.page, { ...settings, ...context }) : textArm.pack(transcript, context);
  if (compact === undefined) return { name, parsed, pack: show };
  return {
    name,
    parsed,
    async pack(whole: Transcript, context: PackContext): Promise<Packed> {
      const { transcript, compaction } = await compact(whole, context);
      return { ...(await show(transcript, context)), text: transcriptText(transcript), compaction };
    },
  };
}
