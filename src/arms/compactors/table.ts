import type { CompactingModel, PackContext, ParsedArm } from '../../core/arm.js';
import type { Transcript } from '../../core/transcript.js';
import type { WordRule } from '../words.js';
import type { Compact } from './compact.js';
import { prune } from './prune.js';
import { pruneByScore, SCORER_PROMPTS } from './scored-prune.js';
import { SUMMARY_PROMPT, summarise } from './summary.js';
import { tail } from './tail.js';

export interface CompactorSettings {
  tailTokens(transcript: Transcript, context: PackContext): Promise<number>;
}

interface Compactor extends WordRule {
  create(settings: CompactorSettings, value?: string): Compact;
  /** The model that it consults, and the wording that it sends there. */
  model?: CompactingModel;
  wording?: string[];
}

export const COMPACTORS: readonly Compactor[] = [
  { name: 'summary', create: () => summarise, model: 'summariser', wording: [SUMMARY_PROMPT] },
  { name: 'prune', create: () => prune },
  { name: 'tail', create: ({ tailTokens }) => tail(tailTokens) },
  {
    name: 'prune',
    value: { pattern: /^\d*\.?\d+$/, example: '0.5' },
    create: (_, threshold) => pruneByScore(Number(threshold)),
    model: 'scorer',
    wording: Object.values(SCORER_PROMPTS),
  },
];

export function findCompactor({ compactor }: ParsedArm): Compactor | undefined {
  return COMPACTORS.find(({ name, value }) => name === compactor?.name && !value === !compactor.value);
}
