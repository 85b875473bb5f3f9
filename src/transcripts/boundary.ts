import { splitsCharacter } from '../base/text.js';

/**
 * The best place to cut `text` at `position` or up to `slack` characters before it: the start of a line, or else of a
 * word, so that no value is left as a fragment. It is never inside a surrogate pair.
 */
export function boundaryBefore(text: string, position: number, slack: number): number {
  const from = Math.max(position - slack - 1, 0);
  const stretch = text.slice(from, position);
  const lineEnd = stretch.lastIndexOf('\n');
  if (lineEnd >= 0) return from + lineEnd + 1;
  if (position <= slack) return 0;
  for (let at = stretch.length - 1; at >= 0; at--) {
    if (' \t,;"'.includes(stretch.charAt(at))) return from + at + 1;
  }
  return splitsCharacter(text, position) ? position - 1 : position;
}
