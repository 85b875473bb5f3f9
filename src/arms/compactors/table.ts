import type { CompactingModel, PackContext, ParsedArm } from '../../core/arm.js';
import type { Transcript } from '../../core/transcript.js';
import type { Compact } from './compact.js';
import { prune } from './prune.js';
import { inRounds, type Rounds } from './rounds.js';
import { pruneByScore, SCORER_PROMPTS, standInScores } from './scored-prune.js';
import { CARRY_PROMPT, SUMMARY_PROMPT, standInSummary, summarise } from './summary.js';
import { tail } from './tail.js';

export interface CompactorSettings {
  rounds?: number;
  tailTokens(transcript: Transcript, context: PackContext): Promise<number>;
}

interface Compactor extends Pick<Rounds, 'standIn'> {
  name: string;
  /** For one that takes a number after a hyphen, as `prune-0.5` does. */
  exampleValue?: string;
  create(settings: CompactorSettings, value?: string): Compact;
  /** The model that it consults, and the wording that it sends there. */
  model?: CompactingModel;
  wording?: string[];
  /** Sent only after the first round. */
  laterWording?: string[];
}

export const COMPACTORS: readonly Compactor[] = [
  {
    name: 'summary',
    create: () => summarise,
    model: 'summariser',
    wording: [SUMMARY_PROMPT],
    laterWording: [CARRY_PROMPT],
    standIn: standInSummary,
  },
  { name: 'prune', create: () => prune },
  { name: 'tail', create: ({ tailTokens }) => tail(tailTokens) },
  {
    name: 'prune',
    exampleValue: '0.5',
    create: (_, threshold) => pruneByScore(Number(threshold)),
    model: 'scorer',
    wording: Object.values(SCORER_PROMPTS),
    standIn: standInScores,
  },
];

export function findCompactor({ compactor }: ParsedArm): Compactor | undefined {
  return COMPACTORS.find(({ name, exampleValue }) => name === compactor?.name && !exampleValue === !compactor.value);
}

export function createCompactor(arm: ParsedArm, settings: CompactorSettings): Compact | undefined {
  const { rounds: count = 1 } = settings;
  const row = findCompactor(arm);
  const compact = row?.create(settings, arm.compactor?.value);
  if (compact === undefined || count === 1) return compact;
  return inRounds(compact, { count, chain: JSON.stringify(arm.compactor), standIn: row?.standIn });
}
