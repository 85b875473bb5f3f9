import { decidingRecheck } from '../../core/recheck.js';
import type { Summary } from '../../core/summary.js';
import type { Note } from '../../wording/notes.js';

export type CertificateRun = Pick<Summary, 'certified' | 'certification' | 'historyChars' | 'rechecks'>;

/** Histories this many times the size of any case that was tested are another matter. */
const MUCH_LARGER = 4;
/** As text, which a recheck may need as its control, this much still fits a window of 200,000 tokens. */
const MOST_CHARS_OFFERED = 400_000;

/** Rounded down to two digits, so that a log can fill it. */
function roundDown(chars: number): number {
  const step = 10 ** Math.max(0, String(chars).length - 2);
  return step * Math.floor(chars / step);
}

/** Where a certificate that stands does not reach. */
export function* certificateNotes({
  certified,
  certification,
  historyChars,
  rechecks,
}: CertificateRun): Generator<Note> {
  if (!certified || !certification) return;
  const { sizes } = certification;
  const failed = sizes.flatMap(({ chars, held }) => (held ? [] : chars));
  if (failed.length > 0) yield { code: 'failedAtSize', arm: certified, chars: failed };
  const { modelChange } = decidingRecheck(rechecks)?.recheck ?? {};
  if (modelChange) yield { code: 'modelReplaced', ...modelChange };
  const testedChars = sizes.at(-1)?.chars ?? 0;
  const typical = roundDown(historyChars ?? 0);
  const tryChars = Math.min(typical, MOST_CHARS_OFFERED);
  if (sizes.at(-1)?.held && tryChars >= MUCH_LARGER * testedChars) {
    yield { code: 'smallCases', testedChars, historyChars: typical, tryChars };
  }
}
