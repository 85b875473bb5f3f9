import { clipped } from '../../base/text.js';
import type { ProbeResult } from '../../core/results/summary.js';
import type { Note } from '../../wording/notes.js';
import type { ScoredTrial } from '../scored-trials.js';

const MANY = { share: 0.25, count: 3 };
const MAX_EXAMPLE = 160;

/** A selection that names an unknown id is `unparsed` too, but that is a misreading in a sound format. */
function hasBadFormat({ outcome, kind, given, written }: ProbeResult): boolean {
  return outcome === 'unparsed' && (kind !== 'select' || written !== undefined || !/^[^\s{]+$/.test(given));
}

/** Says so when much of a run could not be graded, and quotes the first such reply. */
export function* formatNotes(trials: readonly ScoredTrial[]): Generator<Note> {
  const probes = trials.flatMap((trial) => trial.probes).filter(({ outcome }) => outcome !== 'unscored');
  const unparsed = probes.filter(hasBadFormat);
  const [first] = unparsed;
  if (first === undefined || unparsed.length < Math.max(MANY.count, MANY.share * probes.length)) return;
  const { exchanges = [] } = trials.find((trial) => trial.probes.includes(first)) ?? {};
  const reply = exchanges.find(({ request }) => request.probes.includes(first.id))?.final?.reply;
  const example = reply?.status === 'answered' ? clipped(reply.text, MAX_EXAMPLE) : undefined;
  yield { code: 'badFormat', unparsed: unparsed.length, answers: probes.length, example };
}
