import type { Protocol } from '../../core/protocol.js';
import { decidingRecheck } from '../../core/results/recheck.js';
import type { Summary } from '../../core/results/summary.js';
import { requestLimits } from '../../models/listing.js';
import { resolveModel } from '../../models/models.js';
import { matchFamily } from '../../models/relatives.js';
import { textScale } from '../../models/text-tokens.js';
import type { Note } from '../../wording/notes.js';

export type CertificateRun = Pick<Summary, 'certified' | 'certification' | 'historyChars' | 'rechecks' | 'cases'> & {
  protocol: Protocol;
};

/** Histories this many times the size of any case that was tested are another matter. */
const MUCH_LARGER = 4;
const MOST_CHARS_OFFERED = 400_000;
/** Leaves room for the questions, and for cases that are denser than those tested. */
const WINDOW_SHARE = 0.7;

/** The largest case that fits the model's window as text, which a recheck may need as its control. */
function fittingChars({ protocol: { model }, cases }: CertificateRun): number {
  const tokens = textScale(model, 'greatest').transcript * cases.textTokens;
  const window = requestLimits(resolveModel(matchFamily(model.id) ? { id: model.id } : model)).tokens ?? Infinity;
  return Math.floor((WINDOW_SHARE * window * cases.chars) / tokens);
}

/** Rounded down to two digits, so that a log can fill it. */
function roundDown(chars: number): number {
  const step = 10 ** Math.max(0, String(chars).length - 2);
  return step * Math.floor(chars / step);
}

/** Where a certificate that stands does not reach. */
export function* certificateNotes(run: CertificateRun): Generator<Note> {
  const { certified, certification, historyChars, rechecks } = run;
  if (!certified || !certification) return;
  const { sizes } = certification;
  const failed = sizes.flatMap(({ chars, held }) => (held ? [] : chars));
  if (failed.length > 0) yield { code: 'failedAtSize', arm: certified, chars: failed };
  const { modelChange } = decidingRecheck(rechecks)?.recheck ?? {};
  if (modelChange) yield { code: 'modelReplaced', ...modelChange };
  const testedChars = sizes.at(-1)?.chars ?? 0;
  const largest = roundDown(historyChars ?? 0);
  const tryChars = roundDown(Math.min(largest, MOST_CHARS_OFFERED, fittingChars(run)));
  if (sizes.at(-1)?.held && tryChars >= MUCH_LARGER * testedChars) {
    yield { code: 'smallCases', testedChars, historyChars: largest, tryChars };
  }
}
