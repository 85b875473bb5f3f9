import { lastThatHolds } from '../../base/numbers.js';
import type { PackContext } from '../../core/arm.js';
import { type Transcript, transcriptText } from '../../core/transcript.js';
import { findIdentifiers } from '../../identifiers/find.js';
import { type Compact, type KeptTexts, keptTranscript, measureCompaction } from './compact.js';

/** After white space or a delimiter, or anywhere in a script that is written without spaces. */
const WORD_START = /(?<=[\s"'`,;()[\]{}<>|\u3000-\u30ff\u4e00-\u9fff\uff00-\uff20])\S/g;

/** Keeps the newest text that fits in `budget` tokens. */
export function tail(budget: (transcript: Transcript, context: PackContext) => Promise<number>): Compact {
  return async (before, context, round) => {
    const tokens = await budget(round?.whole ?? before, context);
    const fits = (kept: KeptTexts): boolean =>
      context.countTokens(transcriptText(keptTranscript(before, kept))) <= tokens;
    return measureCompaction({ before, kept: newestThatFits(before, fits) }, context);
  };
}

function newestThatFits({ turns }: Transcript, fits: (kept: KeptTexts) => boolean): KeptTexts {
  const newest = (count: number): (string | undefined)[] =>
    turns.map(({ text }, index) => (index < turns.length - count ? undefined : text));
  const wholeTurns = mostThatFits(turns.length, (count) => fits(newest(count)));
  const cutIndex = turns.length - wholeTurns - 1;
  const whole = newest(wholeTurns);
  const text = turns[cutIndex]?.text;
  if (text === undefined) return whole;

  const from = (start: number): KeptTexts => whole.with(cutIndex, text.slice(start));
  const characters = mostThatFits(text.length, (count) => fits(from(text.length - count)));
  // A shorter text can take more tokens, so each cut is counted again.
  for (const start of cleanCuts(text, text.length - characters)) {
    if (fits(from(start))) return from(start);
  }
  return whole;
}

/** Doubles before it halves, so that the text counted is in proportion to the budget and not to the log. */
function mostThatFits(limit: number, fits: (count: number) => boolean): number {
  let yes = 0;
  while (yes < limit) {
    const next = Math.min(limit, yes * 2 + 1);
    if (!fits(next)) return lastThatHolds({ yes, no: next }, fits);
    yes = next;
  }
  return limit;
}

/** The places from `earliest` on where the text can start without splitting a word or an identifier. */
function* cleanCuts(text: string, earliest: number): Generator<number> {
  const lineStart = text.lastIndexOf('\n', earliest) + 1;
  const rest = text.slice(lineStart);
  const identifiers = findIdentifiers(rest);
  const starts = new RegExp(WORD_START);
  starts.lastIndex = earliest;
  for (const { index: start } of text.matchAll(starts)) {
    const at = start - lineStart;
    if (!identifiers.some(({ value, index }) => index < at && at < index + value.length)) yield start;
  }
}
