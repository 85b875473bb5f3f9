import { diffArrays } from 'diff';
import { clipped } from '../../base/text.js';
import { type Content, markup } from './markup.js';

const MOST_CHARS = 200;
// The search takes the square of this. Values further apart are marked whole, between what they share at each end.
const MOST_EDITS = 10;

interface Stretch {
  value: string[];
  added?: boolean;
  removed?: boolean;
}

function sharedLength(one: readonly string[], other: readonly string[]): number {
  const at = one.findIndex((piece, index) => piece !== other[index]);
  return at < 0 ? one.length : at;
}

function stretches(expected: string[], given: string[]): Stretch[] {
  const head = sharedLength(expected, given);
  const tail = sharedLength(expected.slice(head).reverse(), given.slice(head).reverse());
  const middle = (pieces: string[]): string[] => pieces.slice(head, pieces.length - tail);
  const [lost, gained] = [middle(expected), middle(given)];
  const isNear = Math.abs(lost.length - gained.length) <= MOST_EDITS;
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
function inPlace(expected: string[], given: string[]): Stretch[] | undefined {
  if (expected.length !== given.length) return undefined;
  const misread = expected.filter((piece, index) => piece !== given[index]).length;
  if (misread > Math.min(MOST_EDITS / 2, expected.length / 3)) return undefined;
  const found: Stretch[] = [];
  for (let at = 0; at < expected.length; at++) {
    const same = sharedLength(expected.slice(at), given.slice(at));
    found.push({ value: expected.slice(at, at + same) });
    at += same;
    found.push({ value: expected.slice(at, at + 1), removed: true }, { value: given.slice(at, at + 1), added: true });
  }
  return found;
}

/** Both values, with what differs marked: single characters, or whole ids in a list of sources. */
export function markDifferences(expected: string, given: string, unit: 'character' | 'id'): [Content, Content] {
  const piecesOf = (text: string): string[] => (unit === 'id' ? text.split(/(,)/) : [...text]);
  const [wanted, got] = [piecesOf(clipped(expected, MOST_CHARS)), piecesOf(clipped(given, MOST_CHARS))];
  const all = inPlace(wanted, got) ?? stretches(wanted, got);
  const side = (own: 'added' | 'removed', other: 'added' | 'removed'): Content =>
    all.map((stretch) => {
      const text = stretch[other] ? '' : stretch.value.join('');
      return text && stretch[own] ? markup`<mark>${text}</mark>` : text;
    });
  return [side('removed', 'added'), side('added', 'removed')];
}
