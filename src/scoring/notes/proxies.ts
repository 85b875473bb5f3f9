import { type Protocol, SHEET_HOLDS_NEARLY_ALL } from '../../core/protocol.js';
import type { ScoredArm } from '../../core/results/arm-summary.js';
import type { Note } from '../../wording/notes.js';
import { meanChars, type ScoredTrial } from '../scored-trials.js';

/** Says so when a proxy did too little to its cases for a score to tell anything about its pages. */
export function idleProxyNote(
  { arm, proxy }: Pick<ScoredArm, 'arm' | 'proxy'>,
  trials: readonly ScoredTrial[],
  { model }: Protocol,
): Note | undefined {
  if (proxy === null) return undefined;
  const { cases, casesImaged, textShare, sheetShare } = proxy;
  if (casesImaged === 0) return { code: 'proxyImagedNothing', arm, cases, chars: meanChars(trials), model: model.id };
  // A bare value is an answer only to a model that has read, on a page, what it stands for.
  const share = (textShare ?? 0) - (sheetShare ?? 0);
  return share >= SHEET_HOLDS_NEARLY_ALL ? { code: 'proxyLeftText', arm, share } : undefined;
}
