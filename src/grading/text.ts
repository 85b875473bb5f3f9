import { cleanText, clipped } from '../base/text.js';
import type { Grade, Outcome } from '../core/task.js';
import { stripThinking } from '../core/thinking.js';

const MAX_GIVEN = 200;
/** What a chat template puts round a turn: `<|im_end|>`, `<turn|>`, `<end_of_turn>`, `[/INST]`, with any role after it. */
const SPECIAL_TOKEN = new RegExp(
  String.raw`(?:<[|｜][a-z][\w▁.:-]{0,40}[|｜]?>|<[a-z_]{1,20}\|>|<(?:\w{1,12}:)?(?:(?:start|end)_of_\w{1,20}|[be]os|eot|pad)>|` +
    String.raw`\[(?:/?INST|EOS)\]|\[e~\[)(?:(?<=start\|>)assistant|(?:assistant|model)(?=\n|<\|))?|(?<!<s>.{0,500})</s>`,
  'gis',
);
// Only known language names go with a fence: any other word there may be the answer.
const FENCE =
  /(?:```|~~~)(?:(?:jsonc?|json5|text|txt|plain|plaintext|markdown|md|yaml|sh|bash|js|ts)(?=[ \t]*[\n{]))?/gi;

/** What the model said to the user: the reply without its thinking and special tokens, unless `expected` holds one. */
export function visibleText(reply: string, expected = ''): string {
  const text = cleanText(stripThinking(reply, 'all') ?? '');
  return (expected.search(SPECIAL_TOKEN) < 0 ? text.replace(SPECIAL_TOKEN, '\n') : text).trim();
}

export function withoutFences(text: string): string {
  return text.replace(FENCE, '\n').trim();
}

export function graded(outcome: Outcome, given: string): Grade {
  // Joining makes a copy: a slice would keep the whole reply in memory.
  return { outcome, given: [...clipped(given, MAX_GIVEN)].join('') };
}
