import type { Grade } from '../core/task.js';
import { graded, peelLayers } from './text.js';
import { type Span, tokenize, wholeOccurrences, withMarks } from './tokens.js';
import { declines, declinesThenGuesses, deniesAnswer, MARK } from './wording/phrases.js';
import { isBareList, statesAnswer } from './wording/words.js';

// Before a word, as in "no mention", `no` is not the answer "no".
const RUNS_ON = /^ \p{L}/u;

/** Grades a closed question. Undefined when the reply picks no option. */
export function gradeChoice(
  right: readonly string[],
  choices: readonly string[],
  text: string,
  question: string,
): Grade | undefined {
  const options = new Map([...right, ...choices].map((option) => [option.toLowerCase(), option]));
  const rightKeys = new Set(right.map((option) => option.toLowerCase()));
  const lower = text.toLowerCase();
  const bare = peelLayers(lower).find((layer) => options.has(layer));
  if (bare !== undefined) return graded(rightKeys.has(bare) ? 'correct' : 'wrong', options.get(bare) ?? bare);

  let marked = lower.replace(/(?<!\w)(_{1,2})([^_]{1,100})\1(?!\w)/g, '$2');
  const named: string[] = [];
  // The longest goes first, so that "not enabled" is never read as "enabled".
  for (const key of [...options.keys()].sort((a, b) => b.length - a.length)) {
    const standsAlone = ({ end }: Span): boolean => key !== 'no' || !RUNS_ON.test(marked.slice(end, end + 2));
    const spans = wholeOccurrences(marked, tokenize(marked, 'path'), key).filter(standsAlone);
    if (spans.length > 0) named.push(key);
    marked = withMarks(marked, spans, MARK);
  }
  // "It does not say whether it is enabled or disabled" repeats the question and picks nothing.
  const repeatsOptions = named.length > 1 && named.length === options.size && declines(marked);
  if (named.length === 0 || repeatsOptions) return undefined;

  const given = named.map((key) => options.get(key)).join(', ');
  if (named.some((key) => !rightKeys.has(key)) || declinesThenGuesses(marked)) return graded('wrong', given);
  // "No, it was not enabled" says the same thing twice.
  const restates = named[0] === 'no' && /^\W*no[*_"'`]*\s?[,.;:–—-]/.test(lower);
  const isListed = !/^(?:yes|no)$/i.test(given) && isBareList(marked);
  const isDenied =
    isListed || declines(marked) || (!restates && (deniesAnswer(marked, question) || !statesAnswer(marked, question)));
  return isDenied ? graded('unparsed', text) : graded('correct', given);
}
