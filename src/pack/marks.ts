import { isObject } from '../base/json.js';
import { sumBy } from '../base/numbers.js';
import type { Model } from '../core/model.js';
import { asObjects, type JsonObject } from '../transcripts/json.js';
import { type Api, blocksIn } from './api.js';
import type { SplitRequest } from './rounds.js';

function marksIn(api: Api, entries: readonly JsonObject[]): unknown[] {
  return entries.flatMap(blocksIn).flatMap((block) => block[api.cache.field] ?? []);
}

export function withoutMarks(api: Api, outer: JsonObject): JsonObject {
  const { [api.cache.field]: _, ...rest }: Record<string, unknown> = outer;
  const inner = (value: unknown): unknown => (isObject(value) ? withoutMarks(api, value) : value);
  for (const key of ['content', 'output', 'source']) {
    const value = rest[key];
    if (value) rest[key] = Array.isArray(value) ? value.map(inner) : inner(value);
  }
  return rest;
}

/** Indexes of the entries that end the pages. */
export interface PageEnds {
  last: number;
  /** In a repack: where they ended in the request before. */
  before?: number;
}

/**
 * Marks the end of the pages, so that the next repack finds them cached. The agent's marks stay where they are, unless
 * it has used them all and has two after the pages: the first of those does more good there.
 */
export function markPages(request: SplitRequest, given: JsonObject[], ends: PageEnds, model: Model): JsonObject[] {
  const { api, body, prompt, prefill } = request;
  const entries = [...given];
  const { marks, atEnd } = api.cache.budget(body);
  const hasMarks = marksIn(api, asObjects(body[api.field])).length > 0;
  const free = (): number => marks - marksIn(api, [...prompt, ...entries, ...prefill]).length;
  const marksAfter = (index: number): unknown[] =>
    marksIn(api, [...entries.slice(index + 1), ...prefill]).concat(atEnd ?? []);

  const { last, before = last } = ends;
  const blocksBetween = sumBy(entries.slice(before + 1, last + 1), (entry) => asObjects(entry.content).length || 1);
  // Reading the earlier pages comes first, where the new mark cannot look back as far as them.
  for (const index of before < last && blocksBetween >= api.cache.lookback ? [before, last] : [last]) {
    const [next] = marksAfter(index);
    const mark = api.cache.mark({ body, next, hasMarks, isExplicit: model.cache === 'explicit' });
    const donor = entries.findIndex((entry, at) => at > last && marksIn(api, [entry]).length > 0);
    if (free() <= 0 && donor >= 0 && marksAfter(donor).length > 0) {
      entries[donor] = withoutMarks(api, entries[donor] ?? {});
    }
    if (!mark || free() <= 0) break;
    const blocks = asObjects(entries[index]?.content);
    entries[index] = { ...entries[index], content: blocks.with(-1, { ...blocks.at(-1), [api.cache.field]: mark }) };
  }
  return entries;
}
