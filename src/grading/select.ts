import { parseOrNothing } from '../base/json.js';
import { DEFAULT_REPLY_FIELD, type Grade, type Probe } from '../core/task.js';
import { graded, withoutFences } from './text.js';

const OPENING = /^\{\s*"([^"]*)"\s*:/;

type SelectProbe = Pick<Probe, 'expected' | 'accept' | 'choices' | 'maxChoices' | 'replyField'>;

export function gradeSelect(probe: SelectProbe, text: string): Grade {
  const ids = readSources(withoutFences(text), probe.replyField ?? DEFAULT_REPLY_FIELD);
  if (ids === undefined) return graded('unparsed', text);
  const given = ids.join(',');
  const chosen = new Set(ids);
  const isValid =
    chosen.size === ids.length &&
    ids.length <= (probe.maxChoices ?? Infinity) &&
    ids.every((id) => probe.choices?.includes(id) ?? id !== '');
  if (!isValid) return graded('unparsed', given);

  const isChosen = (answer: string): boolean => {
    const wanted = new Set(answer.split(',').flatMap((id) => id.trim() || []));
    return wanted.size === chosen.size && ids.every((id) => wanted.has(id));
  };
  if ([probe.expected, ...(probe.accept ?? [])].some(isChosen)) return graded('correct', given);
  return graded(ids.length === 0 ? 'abstained' : 'wrong', given);
}

/** Only the list is parsed, so that a second key, even the same one again, is an error and never overwrites the first. */
function readSources(json: string, field: string): string[] | undefined {
  const opening = OPENING.exec(json);
  if (opening?.[1] !== field || !json.endsWith('}')) return undefined;
  const list = parseOrNothing(json.slice(opening[0].length, -1));
  return Array.isArray(list) && list.every((id) => typeof id === 'string') ? list : undefined;
}
