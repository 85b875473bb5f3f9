import { isObject } from '../../base/json.js';
import { asObject, asObjects, type JsonObject } from '../json.js';
import { type Format, type LoggedBlock, type LoggedMessage, type LoggedSession, messageFrom } from '../message.js';
import { nameSet, type Skips } from '../skips.js';
import { type BlockReader, callBlock, readBlocks, resultBlock } from './blocks.js';
import { joinRequests, readResponseUsage, withMissingUsage } from './requests.js';

const ROLES = nameSet('user assistant tool function system developer');
const ANTHROPIC_BLOCKS = nameSet('tool_use tool_result thinking image');

/** SWE-agent's `thought` and `action`, and the lists of reasoning that gateways add, repeat other fields. */
const MESSAGE_FIELDS = nameSet(`content refusal reasoning reasoning_content tool_calls function_call name annotations
  thought action reasoning_details thinking_blocks provider_specific_fields stop_details metadata providerOptions`);
const CALL_FIELDS = nameSet('name arguments input');

export const anthropic: Format = {
  name: 'anthropic',
  recognises: (record: JsonObject): boolean =>
    messagesIn(record).some(
      (message) =>
        isMessage(message) &&
        (record.system !== undefined || asObjects(message.content).some(({ type }) => ANTHROPIC_BLOCKS.has(type))),
    ),
  read,
};

/** Without tools or a top-level `system`, an Anthropic request is the same thing and gets this name too. */
export const openaiChat: Format = {
  name: 'openai-chat',
  recognises: (record: JsonObject): boolean => messagesIn(record).some(isMessage),
  read,
};

function isMessage({ role, content, tool_calls: calls }: JsonObject): boolean {
  return ROLES.has(role) && (content !== undefined || calls !== undefined);
}

/** A bare message, or those of a request (SWE-agent calls them `history`) with the reply that was saved beside them. */
export function messagesIn(record: JsonObject): JsonObject[] {
  if (record.role !== undefined) return [record];
  const reply = asObjects(record.choices ?? asObject(record.response).choices)[0]?.message;
  return [...asObjects(record.messages ?? record.history), ...(isObject(reply) ? [reply] : [])];
}

function read(records: readonly JsonObject[], skips: Skips): LoggedSession {
  const history = readRequests(records, skips, (message, record) => {
    const response = record.choices === undefined ? asObject(record.response) : record;
    const request = readResponseUsage(message === asObjects(response.choices)[0]?.message ? response : message);
    return readChatMessage(message, skips).map((logged) => ({ ...logged, request }));
  });
  return { history, billed: withMissingUsage(history) };
}

/** The conversation in bare messages, or in a series of requests. */
export function readRequests(
  records: readonly JsonObject[],
  skips: Skips,
  readMessage: (message: JsonObject, record: JsonObject) => LoggedMessage[],
): LoggedMessage[] {
  const requests: LoggedMessage[][] = [[]];
  for (const record of records) {
    const stored = messagesIn(record);
    if (stored.length === 0) skips.record(record.type);
    const messages = stored.flatMap((message) => readMessage(message, record));
    const list = record.messages ?? record.history;
    if (Array.isArray(list)) {
      for (const item of list) if (!isObject(item)) skips.part(item);
      requests.push(messages);
    } else for (const message of messages) requests.at(-1)?.push(message);
  }
  return joinRequests(requests);
}

export function readChatMessage(message: JsonObject, skips: Skips, own?: BlockReader): LoggedMessage[] {
  const { role, content } = message;
  if (!ROLES.has(role)) skips.record(role ?? message.type);
  if (!ROLES.has(role) || role === 'system' || role === 'developer') return [];
  skips.otherFields(message, MESSAGE_FIELDS);
  if (role === 'user') return [messageFrom(role, readBlocks(content, role, skips, own))];
  if (role === 'assistant') {
    const blocks: LoggedBlock[] = [
      { role: 'thinking', content: message.reasoning_content ?? message.reasoning },
      ...readBlocks(content ?? message.refusal, role, skips, own),
      ...[message.tool_calls, [message.function_call]].flatMap(asObjects).map((call) => readCall(call, skips)),
    ];
    return [{ from: role, blocks }];
  }
  const id: unknown = Array.isArray(message.tool_call_ids) ? message.tool_call_ids[0] : message.tool_call_id;
  return [{ blocks: [resultBlock(id, content, message.is_error === true)] }];
}

function readCall(call: JsonObject, skips: Skips): LoggedBlock {
  const fields = [call.function, call.custom].find(isObject) ?? call;
  skips.otherFields(fields, CALL_FIELDS);
  return callBlock(call.id, fields.name, fields.arguments ?? fields.input);
}
