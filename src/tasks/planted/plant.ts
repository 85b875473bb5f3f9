import { sumBy } from '../../base/numbers.js';
import type { Random } from '../../base/random.js';
import { splitsCharacter } from '../../base/text.js';
import { type Transcript, type Turn, withText } from '../../core/transcript.js';

/** A turn's index, and an offset into its text. */
export interface Position {
  turn: number;
  offset: number;
}

// A line that runs on for longer than this is broken, so that one huge line does not gather every passage at its end.
const MAX_CHARS_TO_LINE_END = 400;

/** One random position in each of `count` equal stretches of the turns' text, in order. */
export function evenPositions(turns: readonly Turn[], count: number, random: Random): Position[] {
  const total = sumBy(turns, ({ text }) => text.length);
  const positions: Position[] = [];
  let turn = 0;
  let start = 0;
  for (let stretch = 0; stretch < count; stretch++) {
    const target = Math.floor(((stretch + random.fraction()) / count) * total);
    for (; turn < turns.length - 1; turn++) {
      const end = start + (turns[turn]?.text.length ?? 0);
      if (target < end) break;
      start = end;
    }
    positions.push({ turn, offset: target - start });
  }
  return positions;
}

/** The background with the passages spread over it in their order, each on lines of its own. */
export function plant(background: Transcript, passages: readonly string[], random: Random): Transcript {
  if (background.turns.length === 0) return { turns: [{ role: 'plain', text: passages.join('\n') }] };
  const turns = [...background.turns];
  const positions = evenPositions(turns, passages.length, random);
  // From the last to the first, so that an insertion moves no position that is still to come.
  for (const [index, { turn, offset }] of [...positions.entries()].reverse()) {
    const host = turns[turn];
    if (host === undefined) continue;
    const at = breakAfter(host.text, offset);
    const rest = host.text.slice(at);
    const gap = rest === '' || rest.startsWith('\n') ? '' : '\n';
    turns[turn] = withText(host, `${host.text.slice(0, at)}\n${passages[index]}${gap}${rest}`);
  }
  return { turns };
}

/** The end of the line that holds `offset`; in a very long line, the end of the word, or else of the character. */
function breakAfter(text: string, offset: number): number {
  const ahead = text.slice(offset, offset + MAX_CHARS_TO_LINE_END);
  const lineEnd = ahead.indexOf('\n');
  if (lineEnd >= 0) return offset + lineEnd;
  if (offset + ahead.length === text.length) return text.length;
  const wordEnd = ahead.search(/[\s,;]/);
  if (wordEnd >= 0) return offset + wordEnd;
  return splitsCharacter(text, offset) ? offset + 1 : offset;
}
