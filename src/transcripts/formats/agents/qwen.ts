import { asObject, asObjects, type JsonObject } from '../../json.js';
import {
  activeBranch,
  type Format,
  type LoggedBlock,
  type LoggedMessage,
  type LoggedSession,
  messageFrom,
  summaryMessage,
} from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { count, type RequestFields, usageIncludingCache } from '../../usage.js';
import { callBlock, readBlocks } from '../blocks.js';
import { readFunctionResult } from './gemini.js';

const MESSAGE_TYPES = nameSet('user assistant tool_result');
const CONTENT_FIELDS = nameSet('parts');

/** Qwen Code: records like Claude Code's, round messages like Gemini's. */
export const qwenCode: Format = {
  name: 'qwen-code',
  recognises: ({ type, message }: JsonObject): boolean =>
    MESSAGE_TYPES.has(type) && Array.isArray(asObject(message).parts),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const withUsage = new Set(records.flatMap(({ uuid, usageMetadata }) => (usageMetadata && uuid) ?? []));
    const messages = new Map(records.map((record) => [record, readRecord(record, withUsage, skips)]));
    const main = records.filter(({ isSidechain }) => isSidechain !== true);
    const linked = (main.length > 0 ? main : records).filter(
      ({ type }) => type === 'system' || MESSAGE_TYPES.has(type),
    );
    // A rewind starts a new branch. One message can take several records, which share its id.
    const onBranch = new Set(activeBranch(linked, 'uuid', 'parentUuid').map(({ uuid }) => uuid));
    let live: LoggedMessage[] = [];
    for (const record of linked.filter(({ uuid }) => onBranch.has(uuid))) {
      if (isCompaction(record)) {
        const { compressedHistory } = asObject(record.systemPayload);
        live = asObjects(compressedHistory).map((content) => readContent(content, skips));
      } else live.push(...(messages.get(record) ?? []));
    }
    return { history: [...messages.values()].flat(), live };
  },
};

function isCompaction({ subtype }: JsonObject): boolean {
  return subtype === 'chat_compression';
}

/** `withUsage` has the ids of the replies that have usage on one of their records. */
function readRecord(record: JsonObject, withUsage: ReadonlySet<unknown>, skips: Skips): LoggedMessage[] {
  const { type, message } = record;
  const owner = { session: record.sessionId, project: record.cwd, thread: record.agentId };
  if (isCompaction(record)) return [{ ...summaryMessage(''), ...owner }];
  if (MESSAGE_TYPES.has(type)) {
    const isBilledElsewhere = !record.usageMetadata && withUsage.has(record.uuid);
    const request = type === 'assistant' && !isBilledElsewhere ? readRequest(record) : undefined;
    return [{ ...readContent(asObject(message), skips), ...owner, request }];
  }
  if (type === 'system') skips.part(message, record.subtype);
  else skips.record(type);
  return [];
}

function readContent(content: JsonObject, skips: Skips): LoggedMessage {
  const speaker = content.role === 'model' ? 'assistant' : 'user';
  skips.otherFields(content, CONTENT_FIELDS);
  const blocks = readBlocks(content.parts, speaker, skips, (part) => readPart(part, skips));
  return messageFrom(speaker, blocks);
}

function readPart(part: JsonObject, skips: Skips): LoggedBlock[] | undefined {
  const { id, name, args } = asObject(part.functionCall ?? part.functionResponse);
  if (part.functionCall) return [callBlock(id, name, args)];
  if (part.functionResponse) return [readFunctionResult({ id, parts: part, isError: false }, skips)];
  return part.thought ? [{ role: 'thinking', content: part.text }] : undefined;
}

function readRequest({ model, timestamp, usageMetadata }: JsonObject): RequestFields {
  const tokens = asObject(usageMetadata);
  const usage = usageIncludingCache({
    input: tokens.promptTokenCount,
    cacheRead: tokens.cachedContentTokenCount,
    // Thoughts are inside the candidates on some hosts and beside them on others, which the total tells.
    output: count(tokens.candidatesTokenCount) + (count(tokens.totalTokenCount) ? 0 : count(tokens.thoughtsTokenCount)),
    total: tokens.totalTokenCount,
  });
  return { model, time: timestamp, usage };
}
