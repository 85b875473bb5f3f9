import type { Turn } from '../../core/transcript.js';
import { asObject, asObjects, asString, embeddedObject, type JsonObject } from '../json.js';
import { type Conversation, type Format, joinRequests, type Message, type SkipRecord } from '../message.js';
import type { Meter } from '../usage.js';
import { blockTurns, callTurn, contentText, resultTurn } from './content.js';

const CALLS = new Set<unknown>(['function_call', 'custom_tool_call', 'local_shell_call', 'shell_call']);
const OUTPUTS = new Set<unknown>([...CALLS].map((call) => `${call}_output`));
const TEXT_PARTS = new Set<unknown>(['input_text', 'output_text']);

/** Items with no readable dialogue: the provider keeps their results, or encrypts them. */
const OPAQUE = new Set<unknown>(
  `ghost_snapshot web_search_call file_search_call image_generation_call tool_search_call tool_search_output
  item_reference mcp_list_tools compaction`.split(/\s+/),
);

/** Responses items: bare, or in a request, a response or a listing. */
export const openaiResponses: Format = {
  name: 'openai-responses',
  recognises: (record: JsonObject): boolean =>
    isItem(record) || itemsIn(record).some(isItem) || asObjects(record.input).some(({ role }) => role === 'user'),
  read(records: readonly JsonObject[], skip: SkipRecord): Conversation {
    const read = (items: readonly JsonObject[]): Message[] => items.flatMap((item) => readItem(item, skip));
    const bodies = records.filter((record) => itemsIn(record).length > 0);
    const bare = records.filter((record) => itemsIn(record).length === 0);
    return { history: [...joinRequests(bodies.map((body) => read(itemsIn(body)))), ...read(bare)] };
  },
};

function isItem({ type, content, summary }: JsonObject): boolean {
  if (CALLS.has(type) || OUTPUTS.has(type) || (type === 'reasoning' && Array.isArray(summary))) return true;
  return asObjects(content).some((part) => TEXT_PARTS.has(part.type));
}

function itemsIn({ type, data, input, output, items }: JsonObject): JsonObject[] {
  if (type !== undefined) return [];
  const listed = [data, items, input, output].flatMap(asObjects);
  return typeof input === 'string' && listed.length > 0 ? [{ role: 'user', content: input }, ...listed] : listed;
}

/** The message that an item makes, if any. Codex stores the same items. */
export function readItem(item: JsonObject, skip: SkipRecord): Message[] {
  const { type, role, call_id: id } = item;
  if (role === 'user' || role === 'assistant') return [{ from: role, turns: blockTurns(item.content, role) }];
  if (CALLS.has(type)) {
    return [{ turns: [callTurn(id, item.name ?? 'shell', item.arguments ?? item.input ?? item.action)] }];
  }
  if (OUTPUTS.has(type)) return [{ turns: [outputTurn(id, item.output)] }];
  if (type === 'mcp_call') {
    const result = resultTurn(item.id, item.output ?? item.error, Boolean(item.error));
    return [{ turns: [callTurn(item.id, item.name, item.arguments)] }, { turns: [result] }];
  }
  if (type === 'reasoning') {
    return [{ turns: [{ role: 'thinking', text: contentText(item.content) || contentText(item.summary) }] }];
  }
  if (type === 'agent_message') return [{ turns: blockTurns(item.content, 'user') }];
  if (role !== 'system' && role !== 'developer' && !OPAQUE.has(type)) skip(type);
  return [];
}

/** Codex wraps a command's output in JSON, or puts its exit code on the first lines. */
function outputTurn(id: unknown, output: unknown): Turn {
  const text = asString(output);
  const wrapper = embeddedObject(text) ?? {};
  const isWrapper = Object.keys(wrapper).every((key) => key === 'output' || key === 'metadata');
  if (typeof wrapper.output === 'string' && isWrapper) {
    return resultTurn(id, wrapper.output, Boolean(asObject(wrapper.metadata).exit_code));
  }
  return resultTurn(id, output, /^(?:Exit code:|Process exited with code) -?[1-9]/m.test(text.slice(0, 200)));
}

/** Whether the model wrote this item, rather than the user or a tool. */
export function isModelItem({ type, role }: JsonObject): boolean {
  return role === 'assistant' || type === 'reasoning' || asString(type).endsWith('_call');
}

export function meterItem(item: JsonObject, meter: Meter): void {
  if (CALLS.has(item.type)) meter.toolCall(item.arguments ?? item.input ?? item.action);
  else if (OUTPUTS.has(item.type)) meter.toolResult(item.output);
  else meter.text([item.content, item.summary]);
}
