import { isObject } from '../../../base/json.js';
import { asList, asObject, asObjects, asString, type JsonObject } from '../../json.js';
import type { Format, LoggedBlock, LoggedMessage, LoggedSession } from '../../message.js';
import { mediaPlaceholder } from '../../print.js';
import { nameSet, type Skips } from '../../skips.js';
import { count, usageIncludingCache } from '../../usage.js';
import { callBlock, resultBlock } from '../blocks.js';

/** Notices for the screen, which the model never gets. */
const NOTICES = nameSet('info warning error');
/** The notice of `/compress` has no text. A compaction with no notice is told by its shorter prompt. */
const COMPACTION_NOTICE = /^(?:$|Context compressed from |IMPORTANT: This conversation approached)/;
const MESSAGE_FIELDS = nameSet('content displayContent thoughts toolCalls');
const RESPONSE_FIELDS = nameSet('output error');

export const gemini: Format = {
  name: 'gemini',
  recognises: (record: JsonObject): boolean => isHeader(record) || (record.type === 'gemini' && 'content' in record),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const { kept, all, removed, beforeTrims } = applyChanges(records, skips);
    const callIds = new Set(all.flatMap(({ toolCalls }) => asObjects(toolCalls).map(({ id }) => id)));
    const messages = new Map(all.map((message) => [message, readMessage(message, callIds, skips)]));
    const read = (message: JsonObject): LoggedMessage[] => messages.get(message) ?? [];
    return {
      history: kept.flatMap((message) => (isCompaction(message) ? { blocks: [], isSummary: true } : read(message))),
      live: kept.filter(({ id }) => !removed.has(id)).flatMap(read),
      billed: all.flatMap((message, at) => [
        ...read(message),
        { blocks: [], isTrim: beforeTrims.has(at), isSummary: isCompaction(message) },
      ]),
      session: records.find(isHeader)?.sessionId,
    };
  },
};

function isHeader({ sessionId, projectHash }: JsonObject): boolean {
  return sessionId !== undefined && projectHash !== undefined;
}

function isCompaction({ type, content }: JsonObject): boolean {
  return type === 'info' && typeof content === 'string' && COMPACTION_NOTICE.test(content);
}

interface Changed {
  all: JsonObject[];
  /** Those that were not rewound. */
  kept: JsonObject[];
  /** The ids of those that the agent took out of its context. */
  removed: Set<unknown>;
  /** Where in `all` the last message before each rewind stands. */
  beforeTrims: Set<number>;
}

/** The JSONL layout is a list of changes: a message is written again as it grows, or patched, or taken back. */
function applyChanges(records: readonly JsonObject[], skips: Skips): Changed {
  const kept: JsonObject[] = [];
  const all = new Map<unknown, JsonObject>();
  const indexes = new Map<unknown, number>();
  const removed = new Set<unknown>();
  const beforeTrims = new Set<number>();
  const put = (message: JsonObject): void => {
    const index = indexes.get(message.id) ?? kept.length;
    if (typeof message.id === 'string') indexes.set(message.id, index);
    all.set(typeof message.id === 'string' ? message.id : message, message);
    kept[index] = message;
  };
  for (const record of records) {
    if (isHeader(record) || isObject(record.$set)) asObjects(asObject(record.$set ?? record).messages).forEach(put);
    else if (record.$rewindTo !== undefined) {
      for (const { id } of kept.splice(indexes.get(record.$rewindTo) ?? kept.length)) indexes.delete(id);
      beforeTrims.add(all.size - 1);
    } else if (isObject(record.$patch)) {
      for (const patch of [record.$patch, ...asObjects(record.$patch.updates)]) {
        const message = kept[indexes.get(patch.id) ?? -1];
        if (message) put(patched(message, patch));
      }
      for (const id of asList(record.$patch.removeIds ?? [])) removed.add(id);
    } else if (record.type === 'user' || record.type === 'gemini' || NOTICES.has(record.type)) put(record);
    else skips.record(record.type ?? Object.keys(record)[0]);
  }
  return { kept, all: [...all.values()], removed, beforeTrims };
}

/** A patch fills in what a message lacks. It can also blank out an old result, and the history keeps that as it was. */
function patched(message: JsonObject, patch: JsonObject): JsonObject {
  const results = new Map(asObjects(patch.toolCalls).map(({ id, result }) => [id, result]));
  const toolCalls = asObjects(message.toolCalls).map((call) => ({
    ...call,
    result: call.result ?? results.get(call.id),
  }));
  return { ...message, content: message.content || patch.content, toolCalls };
}

function readMessage(message: JsonObject, callIds: ReadonlySet<unknown>, skips: Skips): LoggedMessage[] {
  const { type, id, model, timestamp } = message;
  if (type !== 'user' && type !== 'gemini') {
    if (!NOTICES.has(type)) skips.record(type);
    return [];
  }
  skips.otherFields(message, MESSAGE_FIELDS);
  // The content can repeat what `thoughts` and `toolCalls` hold.
  const content = asList(message.content).filter((part) => {
    if (asObject(part).thought) return false;
    const { text = part, functionCall, functionResponse } = asObject(part);
    const repeat = functionCall ?? functionResponse;
    return repeat === undefined ? (text ?? '') !== '' : !callIds.has(asObject(repeat).id);
  });
  if (type === 'user') return content.length === 0 ? [] : [{ from: type, blocks: [{ role: type, content }] }];
  const calls = asObjects(message.toolCalls);
  const blocks: LoggedBlock[] = [
    { role: 'thinking', content: asObjects(message.thoughts).map(thoughtText).join('\n') },
    { role: 'assistant', content },
    ...calls.map((call) => callBlock(call.id, call.name, call.args)),
  ];
  const results = calls
    .filter(({ result }) => result !== undefined && result !== null)
    .map((call) => readFunctionResult({ id: call.id, parts: call.result, isError: call.status === 'error' }, skips));
  const { input, tool, cached, output, thoughts } = asObject(message.tokens);
  const usage = usageIncludingCache({
    input: count(input) + count(tool),
    cacheRead: cached,
    output: count(output) + count(thoughts),
  });
  const request = { id, model, time: timestamp, usage };
  return [{ from: 'assistant', blocks, request }, ...results.map((result) => ({ blocks: [result] }))];
}

function thoughtText({ subject, description }: JsonObject): string {
  return [subject, description].map(asString).filter(Boolean).join(': ');
}

/** A tool's result from Gemini's parts, which Qwen Code and iFlow store too. */
export function readFunctionResult(
  result: { id: unknown; parts: unknown; isError: boolean },
  skips: Skips,
): LoggedBlock {
  let { isError } = result;
  const outputs = asList(result.parts).map((part) => {
    const fields = asObject(part);
    const { response } = asObject(fields.functionResponse);
    if (response === undefined) return fields.text ?? mediaPlaceholder(fields) ?? part;
    const { output, error } = asObject(response);
    if (output === undefined && error === undefined) return response;
    skips.otherFields(asObject(response), RESPONSE_FIELDS);
    isError ||= Boolean(error);
    return [output, error];
  });
  return resultBlock(result.id, outputs, isError);
}
