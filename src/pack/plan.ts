import { packedThrough } from '../core/schedule.js';
import type { Api } from './api.js';
import { type DrawContext, type Drawing, drawingOf, jsonBytes } from './draw.js';
import { RequestLoad } from './limits.js';
import { entriesOf, isDrawable, joinRequest, type Round, type SplitRequest } from './rounds.js';
import { holdsThinking, needsOpeningThought } from './thinking.js';

/** The rounds from `start` up to `end`. */
interface PackedSpan {
  start: number;
  end: number;
}

export interface DrawnSpan extends PackedSpan, Drawing {
  /** How many rounds the first request that held it had. */
  since: number;
}

export interface PackingPlan {
  spans: DrawnSpan[];
  /** How many rounds the request had in which the pages last changed. Earlier replies saw another history. */
  changedAt: number;
  /** Why the last candidate stayed text. */
  reason: string;
}

/**
 * Which rounds go as pages. Every earlier request of the conversation is a prefix of this one, so going through them
 * again gives what each was sent as, with nothing remembered.
 */
export async function planPages(request: SplitRequest, context: DrawContext): Promise<PackingPlan> {
  const { api, body, prompt, rounds, prefill } = request;
  const json = rounds.map((round) => JSON.stringify(entriesOf(round)));
  const load = new RequestLoad(api, context.model);
  load.add([...prompt, ...prefill], jsonBytes(joinRequest(request, [])));
  const plan: PackingPlan = {
    spans: [],
    changedAt: 0,
    reason: 'The conversation is too short: packing starts at its eighth request.',
  };
  const overLimit = (limit: string): string => `Pages would take the request past the model's limit of ${limit}.`;
  const waitsForThinking = needsOpeningThought(body);
  const due: PackedSpan[] = [];

  async function repack({ start, end }: PackedSpan, now: number): Promise<void> {
    const entries = rounds.slice(start, end).flatMap(entriesOf);
    const drawing = await drawingOf(context, entries, json.slice(start, end).join());
    const limit = load.exceededLimit([...plan.spans, drawing], { isNew: true });
    if (drawing.savedTokens <= 0) plan.reason = 'The old history takes no fewer tokens as pages, or hardly fewer.';
    else if (limit) plan.reason = overLimit(limit);
    else {
      plan.spans.push({ ...drawing, start, end, since: now });
      plan.changedAt = now;
    }
  }

  for (const [index, round] of rounds.entries()) {
    const now = index + 1;
    load.add(entriesOf(round), Buffer.byteLength(json[index] ?? ''));
    const stretch = { start: packedThrough(index), end: packedThrough(now) };
    if (stretch.end > stretch.start) {
      plan.reason = 'The old history holds only what has to stay as it is, such as server tools.';
      due.push(...drawableSpans(api, rounds, stretch));
    }
    if (due.length > 0 && waitsForThinking && hidesOpeningThought(api, rounds.slice(0, now), stretch.end)) {
      plan.reason = 'This model needs the thinking that opened its turn, so the repack waits for the next turn.';
    } else for (const span of due.splice(0)) await repack(span, now);

    // The agent's own images and text come first. Taking out the newest pages loses the least of the cache.
    while (plan.spans.length > 0) {
      const limit = load.exceededLimit(plan.spans, { isNew: false });
      if (!limit) break;
      plan.spans.pop();
      Object.assign(plan, { changedAt: now, reason: overLimit(limit) });
    }
  }
  return plan;
}

/** A stretch, less the rounds that have to stay. */
function drawableSpans(api: Api, rounds: readonly Round[], { start, end }: PackedSpan): PackedSpan[] {
  const spans: PackedSpan[] = [];
  for (const [offset, round] of rounds.slice(start, end).entries()) {
    if (!isDrawable(api, round)) continue;
    const last = spans.at(-1);
    if (last?.end === start + offset) last.end++;
    else spans.push({ start: start + offset, end: start + offset + 1 });
  }
  return spans;
}

/** Whether the turn in progress began before the round `kept`, and would now open without thinking. */
function hidesOpeningThought(api: Api, rounds: readonly Round[], kept: number): boolean {
  const turn =
    rounds.findLastIndex(({ answer }) => !answer.flatMap(api.contents).some(({ is }) => is === 'result')) + 1;
  return turn < kept && !rounds[kept]?.reply.some(holdsThinking);
}
