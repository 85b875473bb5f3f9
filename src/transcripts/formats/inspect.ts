import { isObject } from '../../base/json.js';
import type { Usage } from '../../core/usage/usage.js';
import { mapStrings } from '../arguments.js';
import { asObject, asObjects, asString, type JsonObject } from '../json.js';
import type { Format, LoggedBlock, LoggedMessage, LoggedSession } from '../message.js';
import { Skips } from '../skips.js';
import { count, usageBesideCache, usageIncludingCache } from '../usage.js';
import { callBlock, resultBlock } from './blocks.js';
import { messagesIn, readChatMessage } from './chat.js';

const ATTACHMENT = 'attachment://';

/** Inspect's JSON logs, their samples, and the messages of a sample. */
export const inspect: Format = {
  name: 'inspect',
  recognises: (record: JsonObject): boolean =>
    samplesIn(record).some(
      (sample) =>
        (sample.epoch !== undefined && Array.isArray(sample.messages)) ||
        messagesIn(sample).some((message) => asObjects(message.tool_calls).some((call) => asString(call.function))),
    ),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const samples = records.flatMap(samplesIn);
    const conversations = samples.map((sample) => {
      if (messagesIn(sample).length === 0 && sample.epoch === undefined) skips.record(sample.type);
      return messagesIn(sample).flatMap((message) => readMessage(resolve(message, sample), skips));
    });
    const last = samples.findLastIndex(({ epoch }) => epoch !== undefined);
    return { history: conversations.flat(), live: conversations[last], billed: samples.flatMap(readEvents) };
  },
};

function samplesIn(record: JsonObject): JsonObject[] {
  return isObject(record.eval) ? asObjects(record.samples) : [record];
}

/** A long text is stored once among the sample's attachments, and referred to by its hash. */
function resolve(object: JsonObject, sample: JsonObject): JsonObject {
  const attached = (text: string): string =>
    text.startsWith(ATTACHMENT) ? asString(asObject(sample.attachments)[text.slice(ATTACHMENT.length)]) : '';
  return asObject(mapStrings(object, (text) => attached(text) || text));
}

function readMessage({ error, tool_calls: calls, ...message }: JsonObject, skips: Skips): LoggedMessage[] {
  if (message.role === 'tool' && isObject(error)) {
    return [{ blocks: [resultBlock(message.tool_call_id, [message.content, error.message], true)] }];
  }
  const chatCalls = asObjects(calls).map((call) => ({ id: call.id, name: call.function, arguments: call.arguments }));
  return readChatMessage({ ...message, tool_calls: chatCalls }, skips, readContent);
}

function readContent(part: JsonObject): LoggedBlock[] | undefined {
  const { type, id, error } = part;
  if (type === 'reasoning') return [{ role: 'thinking', content: part.redacted ? part.summary : part.reasoning }];
  if (type !== 'tool_use') return undefined;
  return [callBlock(id, part.name, part.arguments), resultBlock(id, error ?? part.result, Boolean(error))];
}

/** Only the events hold each request's usage, that of scorers included. */
function readEvents(sample: JsonObject, index: number): LoggedMessage[] {
  const owner = { session: sample.uuid, thread: sample.uuid === undefined ? `sample-${index + 1}` : undefined };
  return asObjects(sample.events).flatMap(({ event, model, timestamp, cache, output, result }): LoggedMessage[] => {
    if (event === 'compaction') return [{ ...owner, blocks: [], isSummary: true }];
    if (event === 'tool') return [{ ...owner, blocks: [resultBlock('', resolve({ result }, sample).result, false)] }];
    // A reply from Inspect's own cache cost nothing.
    if (event !== 'model' || cache === 'read') return [];
    const usage = asObject(asObject(output).usage);
    const replies = messagesIn(asObject(output)).flatMap((reply) => readMessage(resolve(reply, sample), new Skips()));
    const request = { model, time: timestamp, usage: readUsage(usage), statedUsd: usage.total_cost };
    return [{ ...owner, from: 'assistant', blocks: replies[0]?.blocks ?? [], request }];
  });
}

/** Whether `input_tokens` includes cached tokens depends on the provider and the version. The total tells. */
function readUsage(usage: JsonObject): Usage {
  const { input_tokens: input, output_tokens: output, total_tokens: total } = usage;
  const cacheRead = count(usage.input_tokens_cache_read);
  const cacheWrite = count(usage.input_tokens_cache_write);
  const isBeside = count(input) + cacheRead + cacheWrite + count(output) <= count(total);
  return (isBeside ? usageBesideCache : usageIncludingCache)({ input, cacheRead, cacheWrite, output, total });
}
