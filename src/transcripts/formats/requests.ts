import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../base/json.js';
import { anthropicUsage, isFreeRefusal, openaiUsage } from '../../core/usage/bodies.js';
import { asNumber, asObject, type JsonObject } from '../json.js';
import type { Format, LoggedMessage } from '../message.js';
import { printBlock } from '../print.js';
import { Skips } from '../skips.js';
import type { RequestFields } from '../usage.js';

/** An API's format, which also reads a request and its response that were saved as one record. */
export function withExchanges(format: Format): Format {
  const bodiesIn = (record: JsonObject): JsonObject[] =>
    isObject(record.request) && 'response' in record
      ? [record.request, record.response].filter(isObject).map((part) => (isObject(part.body) ? part.body : part))
      : [record];
  return {
    ...format,
    recognises: (record) => bodiesIn(record).some(format.recognises),
    read: (records, skips) => format.read(records.flatMap(bodiesIn), skips),
  };
}

/** Joins the requests of one conversation, each of which repeats the messages of the one before. */
export function joinRequests(requests: readonly LoggedMessage[][]): LoggedMessage[] {
  return requests.flatMap((messages, index) => {
    const earlier = requests[index - 1] ?? [];
    const firstNew = messages.findIndex((message, at) => !isSameMessage(message, earlier[at]));
    const repeated = firstNew < 0 ? messages : messages.slice(0, firstNew);
    // A request that was sent again and got the same reply was paid for again.
    const paidAgain = repeated.flatMap(({ request }, at) =>
      request && !isDeepStrictEqual(request, earlier[at]?.request) ? { blocks: [], request } : [],
    );
    return [...paidAgain, ...messages.slice(repeated.length)];
  });
}

/** Compared as text, because cache marks move from one request to the next. */
function isSameMessage({ blocks }: LoggedMessage, other: LoggedMessage | undefined): boolean {
  if (other?.blocks.length !== blocks.length) return false;
  const print = (all: typeof blocks): string[] =>
    all.flatMap((block) => [block.role, printBlock(block, new Skips()).text]);
  return isDeepStrictEqual(blocks, other.blocks) || isDeepStrictEqual(print(blocks), print(other.blocks));
}

/** What a saved response of the Messages, Chat Completions or Responses API was billed. Nothing for a bare message. */
export function readResponseUsage(response: JsonObject): RequestFields | undefined {
  const { id, model, type, usage, choices, output } = response;
  if ((usage ?? choices ?? output ?? response.stop_reason) === undefined) return undefined;
  const isMessages = type === 'message' || asObject(usage).cache_read_input_tokens !== undefined;
  return {
    id,
    model,
    time: asNumber(response.created ?? response.created_at) * 1000,
    usage: isMessages && (choices ?? output) === undefined ? anthropicUsage(response) : openaiUsage(response),
    isFree: isFreeRefusal(response),
  };
}

/** Marks the replies that stand in a request, which says nothing of what they cost. One can take several messages. */
export function withMissingUsage(history: readonly LoggedMessage[]): LoggedMessage[] {
  const isFromModel = (message: LoggedMessage | undefined): boolean =>
    message?.from === 'assistant' || !!message?.blocks.some(({ role }) => role === 'thinking' || role === 'toolCall');
  return history.map((message, index) =>
    !message.request && isFromModel(message) && !isFromModel(history[index - 1])
      ? { ...message, request: {} }
      : message,
  );
}
