import { isObject } from '../../base/json.js';
import type { Turn } from '../../core/transcript.js';
import { asObject, asObjects, asString, type JsonObject } from '../json.js';
import {
  type Conversation,
  type Format,
  joinRequests,
  type Message,
  type SkipRecord,
  userMessage,
} from '../message.js';
import { blockTurns, callTurn, resultTurn } from './content.js';

const ROLES = new Set<unknown>(['user', 'assistant', 'tool', 'function', 'system', 'developer']);
const ANTHROPIC_BLOCKS = new Set<unknown>(['tool_use', 'tool_result', 'thinking', 'image']);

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
function messagesIn(record: JsonObject): JsonObject[] {
  if (record.role !== undefined) return [record];
  const reply = asObjects(record.choices ?? asObject(record.response).choices)[0]?.message;
  return [...asObjects(record.messages ?? record.history), ...(isObject(reply) ? [reply] : [])];
}

function read(records: readonly JsonObject[], skip: SkipRecord): Conversation {
  const requests: Message[][] = [[]];
  for (const record of records) {
    const stored = messagesIn(record);
    if (stored.length === 0) skip(record.type);
    const messages = stored.flatMap((message) => readMessage(message, skip));
    if (Array.isArray(record.messages ?? record.history)) requests.push(messages);
    else for (const message of messages) requests.at(-1)?.push(message);
  }
  return { history: joinRequests(requests) };
}

function readMessage(message: JsonObject, skip: SkipRecord): Message[] {
  const { role, content } = message;
  if (role === 'user') return [userMessage(blockTurns(content, role))];
  if (role === 'assistant') return [{ from: role, turns: replyTurns(message) }];
  if (role === 'tool' || role === 'function') {
    const id: unknown = Array.isArray(message.tool_call_ids) ? message.tool_call_ids[0] : message.tool_call_id;
    return [{ turns: [resultTurn(id, content, message.is_error === true)] }];
  }
  if (!ROLES.has(role)) skip(role ?? message.type);
  return [];
}

function replyTurns(message: JsonObject): Turn[] {
  const calls = asObjects(message.tool_calls);
  if (isObject(message.function_call)) calls.push(message.function_call);
  return [
    { role: 'thinking', text: asString(message.reasoning_content ?? message.reasoning) },
    ...blockTurns(message.content ?? message.refusal, 'assistant'),
    ...calls.map((call) => {
      const { name, arguments: input, input: rawInput } = asObject(call.function ?? call.custom ?? call);
      return callTurn(call.id, name, input ?? rawInput);
    }),
  ];
}
