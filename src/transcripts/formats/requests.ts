import { isDeepStrictEqual } from 'node:util';
import { asNumber, asObject, asString, type JsonObject } from '../json.js';
import type { Conversation, LoggedMessage } from '../message.js';
import { printBlock } from '../print.js';
import { Skips } from '../skips.js';
import { anthropicUsage, type RequestFields, usageIncludingCache } from '../usage.js';

/** Joins the requests of one conversation, each of which repeats the messages of the one before. */
export function joinRequests(requests: readonly LoggedMessage[][]): LoggedMessage[] {
  return requests.flatMap((messages, index) => {
    const earlier = requests[index - 1] ?? [];
    const firstNew = messages.findIndex((message, at) => !isSameMessage(message, earlier[at]));
    return firstNew < 0 ? [] : messages.slice(firstNew);
  });
}

/** Compared as text, because cache marks move from one request to the next. */
function isSameMessage({ blocks }: LoggedMessage, other: LoggedMessage | undefined): boolean {
  if (other?.blocks.length !== blocks.length) return false;
  const print = (all: typeof blocks): string[] =>
    all.flatMap((block) => [block.role, printBlock(block, new Skips()).text]);
  return isDeepStrictEqual(blocks, other.blocks) || isDeepStrictEqual(print(blocks), print(other.blocks));
}

/** What a saved response of the Messages, Chat Completions or Responses API was billed. */
export function readResponseUsage(response: JsonObject): RequestFields | undefined {
  if (response.usage === undefined) return undefined;
  const tokens = asObject(response.usage);
  const details = asObject(tokens.prompt_tokens_details ?? tokens.input_tokens_details);
  const usage =
    response.type === 'message'
      ? anthropicUsage(tokens)
      : usageIncludingCache({
          input: tokens.prompt_tokens ?? tokens.input_tokens,
          cacheRead: details.cached_tokens,
          cacheWrite: details.cache_write_tokens,
          output: tokens.completion_tokens ?? tokens.output_tokens,
          total: tokens.total_tokens,
        });
  const seconds = response.created ?? response.created_at;
  return {
    // Local servers reuse ids.
    id: asString(response.id) && `${response.id}/${asNumber(seconds)}`,
    model: response.model,
    time: typeof seconds === 'number' ? seconds * 1000 : undefined,
    usage,
    statedUsd: tokens.cost,
    serviceTier: response.service_tier ?? tokens.service_tier,
  };
}

/** A request that was saved with its response says nothing of what the earlier replies in it cost. */
export function withoutPartialUsage(history: LoggedMessage[]): Conversation {
  const first = history.findIndex(({ request }) => request);
  const isReply = ({ blocks }: LoggedMessage): boolean =>
    blocks.some(({ role }) => role === 'assistant' || role === 'toolCall');
  if (first < 0 || !history.slice(0, first).some(isReply)) return { history };
  return { history, billed: [], usageWarning: 'Usage was not read: the log has none for its earlier replies.' };
}
