import { asObject, asObjects, asString, embeddedObject, type JsonObject } from '../json.js';
import type { Format, LoggedBlock, LoggedMessage, LoggedSession } from '../message.js';
import { nameSet, type Skips, textLength } from '../skips.js';
import { callBlock, readBlocks, resultBlock } from './blocks.js';
import { joinRequests, readResponseUsage, withMissingUsage } from './requests.js';

const CALLS = nameSet('function_call custom_tool_call local_shell_call shell_call');
const OUTPUTS = new Set<unknown>([...CALLS].map((call) => `${call}_output`));
const TEXT_PARTS = nameSet('input_text output_text');

/** Items with no readable dialogue: the provider keeps their results, or encrypts them. */
const OPAQUE = nameSet(`ghost_snapshot web_search_call file_search_call image_generation_call tool_search_call
  tool_search_output item_reference mcp_list_tools compaction`);

const ITEM_FIELDS = nameSet(`content summary name arguments input action output error namespace author recipient phase
  metadata internal_chat_message_metadata_passthrough`);

/** Responses items: bare, or in a request, a response or a listing. */
export const openaiResponses: Format = {
  name: 'openai-responses',
  recognises: (record: JsonObject): boolean =>
    isItem(record) || itemsIn(record).some(isItem) || asObjects(record.input).some(({ role }) => role === 'user'),
  read(saved: readonly JsonObject[], skips: Skips): LoggedSession {
    const records = withTheirRequests(saved);
    const bodies = records.filter((record) => itemsIn(record).length > 0).map((body) => readBody(body, skips));
    const bare = records.filter((record) => itemsIn(record).length === 0).flatMap((item) => readItem(item, skips));
    const history = [...joinRequests(bodies), ...bare];
    return { history, billed: withMissingUsage(history) };
  },
};

/** A response holds only its output, so it is read as one with the request that was saved before it. */
function withTheirRequests(records: readonly JsonObject[]): JsonObject[] {
  const holdsOnly = (record: JsonObject | undefined, has: string, lacks: string): boolean =>
    record?.type === undefined && record?.[has] !== undefined && record[lacks] === undefined;
  const isAnswered = (at: number): boolean =>
    holdsOnly(records[at], 'input', 'output') && holdsOnly(records[at + 1], 'output', 'input');
  return records.flatMap((record, at): JsonObject[] =>
    isAnswered(at) ? [] : [isAnswered(at - 1) ? { ...records[at - 1], ...record } : record],
  );
}

function isItem({ type, content, summary }: JsonObject): boolean {
  if (CALLS.has(type) || OUTPUTS.has(type) || (type === 'reasoning' && Array.isArray(summary))) return true;
  return asObjects(content).some((part) => TEXT_PARTS.has(part.type));
}

function itemsIn({ type, data, input, output, items }: JsonObject): JsonObject[] {
  if (type !== undefined) return [];
  const listed = [...oldestFirst(asObjects(data)), ...[items, input, output].flatMap(asObjects)];
  return typeof input === 'string' && listed.length > 0 ? [{ role: 'user', content: input }, ...listed] : listed;
}

/** The API lists the newest item first unless it is told otherwise, and a listing does not say which it was. */
function oldestFirst(items: JsonObject[]): JsonObject[] {
  const calls = new Map(items.flatMap(({ type, call_id: id }, at) => (CALLS.has(type) ? [[id, at] as const] : [])));
  const isBeforeCall = ({ type, call_id: id }: JsonObject, at: number): boolean =>
    OUTPUTS.has(type) && at < (calls.get(id) ?? 0);
  const answered = items.filter(({ type, call_id: id }) => OUTPUTS.has(type) && calls.has(id)).length;
  const isReversed =
    answered > 0
      ? items.filter(isBeforeCall).length === answered
      : items[0]?.role === 'assistant' && items.at(-1)?.role !== 'assistant';
  return isReversed ? items.toReversed() : items;
}

function readBody(body: JsonObject, skips: Skips): LoggedMessage[] {
  const output = new Set(asObjects(body.output));
  let request = readResponseUsage(body);
  const messages = itemsIn(body).flatMap((item) => {
    const own = readItem(item, skips);
    if (output.has(item) && own[0]) [own[0].request, request] = [request, undefined];
    return own;
  });
  // A response was billed even if none of its output can be read.
  return request ? [...messages, { blocks: [], request }] : messages;
}

/** The messages that an item makes, if any. Codex and Grok store the same items. `whole` leaves outputs wrapped. */
export function readItem(item: JsonObject, skips: Skips, outputs?: 'whole'): LoggedMessage[] {
  const messages = readKnownItem(item, skips, outputs);
  if (messages) skips.otherFields(item, ITEM_FIELDS);
  else if (item.role !== 'system' && item.role !== 'developer' && !OPAQUE.has(item.type))
    skips.record(item.type ?? item.role);
  return messages ?? [];
}

function readKnownItem(item: JsonObject, skips: Skips, outputs?: 'whole'): LoggedMessage[] | undefined {
  const { type, role, content, call_id: id } = item;
  if (role === 'user' || role === 'assistant') return [{ from: role, blocks: readBlocks(content, role, skips) }];
  if (CALLS.has(type)) {
    return [{ blocks: [callBlock(id, item.name ?? 'shell', item.arguments ?? item.input ?? item.action)] }];
  }
  if (OUTPUTS.has(type))
    return [{ blocks: [outputs ? resultBlock(id, item.output, false) : readOutput(id, item.output)] }];
  if (type === 'mcp_call') {
    const result = resultBlock(item.id, item.output ?? item.error, Boolean(item.error));
    return [{ blocks: [callBlock(item.id, item.name, item.arguments)] }, { blocks: [result] }];
  }
  if (type === 'reasoning') {
    return [{ blocks: [{ role: 'thinking', content: textLength(content) > 0 ? content : item.summary }] }];
  }
  return type === 'agent_message' ? [{ blocks: readBlocks(content, 'user', skips) }] : undefined;
}

/** A patch that Codex turns down before running it has no exit code. */
const FAILURE = /^(?:(?:Exit code:|Process exited with code) -?[1-9]|apply_patch verification failed|patch rejected)/m;

const WRAPPER_FIELDS = nameSet('output metadata exit_code chunk_id session_id wall_time_seconds original_token_count');

/** Codex wraps a command's output in JSON, or puts its exit code on the first lines. A script has a part for each. */
function readOutput(id: unknown, output: unknown): LoggedBlock {
  let isError = FAILURE.test(asString(output).slice(0, 200));
  const unwrap = (part: unknown): unknown => {
    const wrapper = embeddedObject(asString(asObject(part).text ?? part)) ?? {};
    if (typeof wrapper.output !== 'string' || !Object.keys(wrapper).every((key) => WRAPPER_FIELDS.has(key)))
      return part;
    isError ||= Boolean(asObject(wrapper.metadata ?? wrapper).exit_code);
    return wrapper.output;
  };
  const content = Array.isArray(output) ? output.map(unwrap) : unwrap(output);
  return resultBlock(id, content, isError);
}
