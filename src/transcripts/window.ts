import { sumBy } from '../base/numbers.js';
import type { Random } from '../base/random.js';
import { type Transcript, type Turn, turnText, withText } from '../core/transcript.js';
import { boundaryBefore } from './boundary.js';

/** The share of a window that an edge may move in order to fall at the end of a line. */
const SLACK = 0.025;

interface IndexedTranscript extends Transcript {
  starts: Float64Array;
  size: number;
}

/**
 * About `chars` characters from one of the logs, or all of that log if it is shorter. A log is chosen in proportion to
 * its size, and every start that leaves room for the window is equally likely.
 */
export function sampleWindow(transcripts: readonly Transcript[], chars: number, random: Random): Transcript {
  const { turns, starts, size } = chooseLog(transcripts.map(indexTurns), random);
  if (size <= chars) return { turns };
  const slack = Math.floor(chars * SLACK);
  const position = random.int(0, Math.floor(size - chars));
  let index = starts.findLastIndex((start) => start <= position);
  const window: Turn[] = [];
  let charsLeft = Math.ceil(chars);
  for (let turn = turns[index]; turn !== undefined; turn = turns[++index]) {
    const tag = turnText(withText(turn, '')).length;
    const start = boundaryBefore(turn.text, Math.max(position - (starts[index] ?? 0) - tag, 0), slack);
    const limit = start + Math.max(charsLeft - tag, window.length === 0 ? 2 : 0);
    if (limit < turn.text.length) {
      const text = turn.text.slice(start, boundaryBefore(turn.text, limit, slack)).replace(/\n$/, '');
      if (text !== '' || window.length === 0) window.push(withText(turn, text));
      break;
    }
    if (charsLeft < tag && window.length > 0) break;
    window.push(withText(turn, turn.text.slice(start)));
    charsLeft -= tag + turn.text.length - start + 1;
  }
  return { turns: window };
}

/** Where each turn starts in the transcript's text, and how long that text is. */
function indexTurns({ turns }: Transcript): IndexedTranscript {
  const starts = new Float64Array(turns.length);
  let end = 0;
  turns.forEach((turn, index) => {
    starts[index] = end;
    end += turnText(turn).length + 1;
  });
  return { turns, starts, size: Math.max(end - 1, 0) };
}

function chooseLog(logs: readonly IndexedTranscript[], random: Random): IndexedTranscript {
  let left = random.fraction() * sumBy(logs, ({ size }) => size);
  for (const log of logs) {
    left -= log.size;
    if (left < 0) return log;
  }
  return indexTurns({ turns: [] });
}
