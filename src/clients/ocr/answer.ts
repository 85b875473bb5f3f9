import type { Request, TextPart } from '../../core/client.js';
import { NOT_STATED } from '../../core/task.js';
import { afterExactCue, fuzzyCueFinder } from './cue.js';
import type { Reading } from './rows.js';
import { exactValue, readValue } from './value.js';

/** The reply to a request whose pages read as `pages`: a bare value, or for several questions a JSON object. */
export function answerText({ context, questions }: Request, pages: Reading): string {
  const textOf = (label: TextPart['label']): string =>
    context.flatMap((part) => (part.type === 'text' && part.label === label ? [part.text] : [])).join('\n');
  const text = textOf(undefined);
  const entries = [...new Set(textOf('factsheet').split('\n'))];
  const afterFuzzyCue = fuzzyCueFinder(pages.text);

  const valueAfter = (cue: string): string => {
    const inText = afterExactCue(text, cue);
    if (inText !== undefined) return exactValue(text, inText);
    const onPage = afterFuzzyCue(cue);
    return onPage === undefined ? '' : readValue(pages, onPage, entries);
  };

  const answers = questions.map(({ id, cue }): [string, string] => [
    id,
    (cue?.trim() && valueAfter(cue)) || NOT_STATED,
  ]);
  const [only] = answers;
  return only !== undefined && answers.length === 1 ? only[1] : JSON.stringify(Object.fromEntries(answers));
}
