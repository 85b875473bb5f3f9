import { isObject } from '../base/json.js';
import type { JsonObject } from '../transcripts/json.js';
import type { Api } from './api.js';
import { messagesApi } from './messages.js';
import { responsesApi } from './responses.js';

/** One reply of the model, and then what the agent sent back: tool results, or the user's words. */
export interface Round {
  reply: JsonObject[];
  answer: JsonObject[];
}

/** A request, cut into the rounds that the repack schedule counts. */
export interface SplitRequest {
  api: Api;
  body: JsonObject;
  /** The entries before the first reply, or up to the end of the round in which the server last compacted. */
  prompt: JsonObject[];
  rounds: Round[];
  /** The start of a reply that the model is to go on with. */
  prefill: JsonObject[];
}

export function entriesOf({ reply, answer }: Round): JsonObject[] {
  return [...reply, ...answer];
}

/** A body as its prompt and its rounds, or else the reason why it has to be sent as it is. */
export function splitRequest(body: unknown): SplitRequest | string {
  const api = isObject(body) && [messagesApi, responsesApi].find(({ field }) => field in body);
  if (!api) return 'The body is not one of the Messages or Responses API.';
  const given = body[api.field];
  const entries = typeof given === 'string' ? [{ role: 'user', content: given }] : given;
  if (!Array.isArray(entries) || !entries.every(isObject)) return `"${api.field}" is not a list of objects.`;
  const obstacle = api.obstacle(body, entries);
  if (obstacle) return obstacle;

  const prompt: JsonObject[] = [];
  const rounds: Round[] = [];
  for (const entry of entries) {
    const last = rounds.at(-1);
    if (!api.isReply(entry)) (last?.answer ?? prompt).push(entry);
    else if (last?.answer.length === 0) last.reply.push(entry);
    else rounds.push({ reply: [entry], answer: [] });
  }
  // The model sees none of the earlier rounds, so their pages would save nothing, and use up its limits.
  const compacted = rounds.splice(0, rounds.findLastIndex((round) => entriesOf(round).some(api.isCompaction)) + 1);
  const prefill = rounds.at(-1)?.answer.length === 0 ? rounds.splice(-1).flatMap(entriesOf) : [];
  return { api, body, prompt: prompt.concat(compacted.flatMap(entriesOf)), rounds, prefill };
}

/** The body with other entries in place of its rounds. */
export function joinRequest({ api, body, prompt, prefill }: SplitRequest, entries: readonly JsonObject[]): JsonObject {
  return { ...body, [api.field]: [...prompt, ...entries, ...prefill] };
}

/** Whether a page can stand for it: it holds nothing opaque, and each of its calls has its result there. */
export function isDrawable(api: Api, round: Round): boolean {
  const contents = entriesOf(round).flatMap(api.contents);
  const calls = new Set(contents.flatMap((content) => (content.is === 'call' ? [content.id] : [])));
  const isSettled = contents.every((one) => (one.is === 'result' ? calls.delete(one.id) : one.is !== 'opaque'));
  return isSettled && calls.size === 0;
}
