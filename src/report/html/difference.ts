import { diffArrays } from 'diff';
import { clipped } from '../../base/text.js';
import { type Content, markup } from './markup.js';

const MOST_CHARS = 200;
// Of a value that is too long to show, this much is kept before the first difference.
const LEAD_CHARS = 40;
// The search takes the square of this. Values further apart are marked whole, between what they share at each end.
const MOST_EDITS = 10;

const WORDS = new Intl.Segmenter('en', { granularity: 'word' });

/** What is marked whole. A `line` of code is marked by character. */
export type DiffUnit = 'character' | 'word' | 'id' | 'line';

interface Change {
  value: string[];
  added?: boolean;
  removed?: boolean;
}

function sharedLength(one: readonly string[], other: readonly string[]): number {
  const at = one.findIndex((piece, index) => piece !== other[index]);
  return at < 0 ? one.length : at;
}

function changes(expected: string[], given: string[], unit: DiffUnit): Change[] {
  const head = sharedLength(expected, given);
  const tail = sharedLength(expected.slice(head).reverse(), given.slice(head).reverse());
  const middle = (pieces: string[]): string[] => pieces.slice(head, pieces.length - tail);
  const [lost, gained] = [middle(expected), middle(given)];
  // Between phrases, a search would match little but the spaces.
  const isNear = unit !== 'word' && Math.abs(lost.length - gained.length) <= MOST_EDITS;
  const edits = isNear ? diffArrays(lost, gained, { maxEditLength: MOST_EDITS }) : undefined;
  return [
    { value: expected.slice(0, head) },
    ...(edits ?? [
      { value: lost, removed: true },
      { value: gained, added: true },
    ]),
    { value: expected.slice(expected.length - tail) },
  ];
}

/** Characters that were misread in place. A diff would show these as shifts, wherever a neighbour happens to match. */
function inPlace(expected: string[], given: string[]): Change[] | undefined {
  if (expected.length !== given.length) return undefined;
  const misread = expected.filter((piece, index) => piece !== given[index]).length;
  if (misread > Math.min(MOST_EDITS / 2, expected.length / 3)) return undefined;
  const found: Change[] = [];
  for (let at = 0; at < expected.length; at++) {
    const same = sharedLength(expected.slice(at), given.slice(at));
    found.push({ value: expected.slice(at, at + same) });
    at += same;
    found.push({ value: expected.slice(at, at + 1), removed: true }, { value: given.slice(at, at + 1), added: true });
  }
  return found;
}

/** Code with a dot for each space. The style sheet draws the dots, so that a copied line is still the line. */
export function showLine(line: string): Content {
  const parts = clipped(line, MOST_CHARS).split(/( +)/);
  return parts.map((part, index) => (index % 2 ? markup`<span class="spaces">${part}</span>` : part));
}

/** Both values cut to what can be shown, from a little before where they first differ. */
function nearDifference(expected: string, given: string): [string, string] {
  const [wanted, got] = [[...expected], [...given]];
  const shared = sharedLength(wanted, got);
  const skipped = shared > MOST_CHARS - LEAD_CHARS ? shared - LEAD_CHARS : 0;
  const cut = (characters: string[]): string =>
    clipped((skipped > 0 ? '…' : '') + characters.slice(skipped).join(''), MOST_CHARS);
  return [cut(wanted), cut(got)];
}

function markSides(expected: string, given: string, unit: DiffUnit): [Content, Content] {
  const piecesOf = (text: string): string[] => {
    if (unit === 'word') return Array.from(WORDS.segment(text), ({ segment }) => segment);
    return unit === 'id' ? text.split(/(,)/) : [...text];
  };
  const [wanted, got] = nearDifference(expected, given).map(piecesOf) as [string[], string[]];
  const all = inPlace(wanted, got) ?? changes(wanted, got, unit);
  const side = (own: 'added' | 'removed', other: 'added' | 'removed'): Content =>
    all.map((change) => {
      const text = change[other] ? '' : change.value.join('');
      const shown = unit === 'line' ? showLine(text) : text;
      return text && change[own] ? markup`<mark>${shown}</mark>` : shown;
    });
  return [side('removed', 'added'), side('added', 'removed')];
}

/**
 * Both values, with what differs marked. The indentation of a line of code is shown but never marked, since it does not
 * make a miss.
 */
export function markDifferences(expected: string, given: string, unit: DiffUnit): [Content, Content] {
  if (unit !== 'line') return markSides(expected, given, unit);
  const [wanted, got] = markSides(expected.trim(), given.trim(), unit);
  const indent = (line: string): Content => showLine(line.slice(0, line.length - line.trimStart().length));
  return [
    [indent(expected), wanted],
    [indent(given), got],
  ];
}

/** Two lines with all that differs marked, white space included, since an edit has to match that too. */
export function markWholeLine(expected: string, given: string): [Content, Content] {
  return markSides(expected.replaceAll('\t', '⇥'), given.replaceAll('\t', '⇥'), 'line');
}
