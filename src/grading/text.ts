import { cleanText, clipped } from '../base/text.js';
import type { Grade, Outcome } from '../core/task.js';
import { stripThinking } from '../core/thinking.js';

const MAX_GIVEN = 200;
// Only known language names go with a fence: any other word there may be the answer.
const FENCE =
  /(?:```|~~~)(?:(?:jsonc?|json5|text|txt|plain|plaintext|markdown|md|yaml|sh|bash|js|ts)(?=[ \t]*[\n{]))?/gi;
const WRAPPERS = ['``', '""', "''", '**', '“”', '‘’', '«»', '「」', '()', '[]', '<>'];
const CLOSING_PUNCTUATION = '.,;!。';
const MAX_LAYERS = 12;

/** What the model said to the user: the reply, cleaned as transcripts are, without its thinking. */
export function visibleText(reply: string): string {
  return cleanText(stripThinking(reply, 'all') ?? '').trim();
}

export function withoutFences(text: string): string {
  return text.replace(FENCE, '\n').trim();
}

/** The text, then what is left as each pair of quotes or closing mark comes off. A value may end in such a mark. */
export function peelLayers(text: string): string[] {
  const layers = [text];
  for (let inner = text; inner.length > 1 && layers.length < MAX_LAYERS; layers.push(inner)) {
    const last = inner.slice(-1);
    if (WRAPPERS.includes(inner.charAt(0) + last)) inner = inner.slice(1, -1).trim();
    else if (CLOSING_PUNCTUATION.includes(last)) inner = inner.slice(0, -1).trim();
    else break;
  }
  return layers;
}

export function graded(outcome: Outcome, given: string): Grade {
  if (given.length <= MAX_GIVEN) return { outcome, given };
  // Joining makes a copy: a slice would keep the whole reply in memory.
  return { outcome, given: [...clipped(given, MAX_GIVEN)].join('') };
}
