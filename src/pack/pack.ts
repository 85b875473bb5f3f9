import { sumBy } from '../base/numbers.js';
import type { JsonObject } from '../transcripts/json.js';
import { type DrawContext, writeDrawing } from './draw.js';
import { markPages, type PageEnds } from './marks.js';
import { modelFor } from './model.js';
import { type PackingPlan, planPages } from './plan.js';
import { type OpenProfile, openProfile, type Profile } from './profile.js';
import { entriesOf, joinRequest, type SplitRequest, splitRequest } from './rounds.js';
import { bindsThinking, withoutThinking } from './thinking.js';

export interface PackResult<Body = unknown> {
  /** The body to send. It shares what is unchanged with the given one. */
  body: Body;
  pages: number;
  /** An estimate of how much shorter the prompt is. */
  savedTokens: number;
  /** Why there are no pages. */
  reason?: string;
}

export function unpacked<Body>(body: Body, reason: string): PackResult<Body> {
  return { body, pages: 0, savedTokens: 0, reason };
}

/**
 * A Messages or Responses request with its old history as the profile's pages. The result depends on nothing but the
 * two arguments, and neither is changed. It rejects for a profile that is not valid, or whose page has changed.
 */
export async function pack<Body>(body: Body, profile: Profile): Promise<PackResult<Body>> {
  const opened = openProfile(profile);
  await opened.verify();
  return packWith(body, opened);
}

export async function packWith<Body>(body: Body, opened: OpenProfile): Promise<PackResult<Body>> {
  const request = splitRequest(body);
  if (typeof request === 'string') return unpacked(body, request);
  const model = modelFor(opened.profile, request.body.model);
  if (typeof model === 'string') return unpacked(body, model);

  const context = { api: request.api, profile: opened, model };
  const plan = await planPages(request, context);
  if (plan.changedAt === 0) return unpacked(body, plan.reason);
  const packed = joinRequest(request, splice(request, plan, context)) as Body;
  if (plan.spans.length === 0) return unpacked(packed, plan.reason);
  return {
    body: packed,
    pages: sumBy(plan.spans, ({ pages }) => pages.length),
    savedTokens: sumBy(plan.spans, ({ savedTokens }) => savedTokens),
  };
}

/** Rounds as they were, but for the thinking of those before `changedAt`, which was about another history. */
function keptEntries({ body, rounds }: SplitRequest, changedAt: number, start = 0, end?: number): JsonObject[] {
  const staleBefore = bindsThinking(body) ? changedAt : 0;
  return rounds
    .slice(start, end)
    .flatMap((round, offset) => (start + offset < staleBefore ? withoutThinking(entriesOf(round)) : entriesOf(round)));
}

/** The body as text, less the thinking that came before the round `changedAt`. */
export function withoutEarlierThinking(request: SplitRequest, changedAt: number): JsonObject {
  return joinRequest({ ...request, prompt: withoutThinking(request.prompt) }, keptEntries(request, changedAt));
}

function splice(request: SplitRequest, { spans, changedAt }: PackingPlan, context: DrawContext): JsonObject[] {
  const { rounds } = request;
  const entries: JsonObject[] = [];
  const ends: PageEnds = { last: -1 };
  let next = 0;
  for (const { start, end, parts, since } of spans) {
    entries.push(...keptEntries(request, changedAt, next, start));
    entries.push(...writeDrawing(context, parts, rounds.slice(start, end).flatMap(entriesOf)));
    ends.last = entries.length - 1;
    if (since < rounds.length && changedAt === rounds.length) ends.before = ends.last;
    next = end;
  }
  const all = entries.concat(keptEntries(request, changedAt, next));
  return spans.length > 0 ? markPages(request, all, ends, context.model) : all;
}
