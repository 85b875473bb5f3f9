import { isObject } from '../../../base/json.js';
import { asList, asNumber, asObject, asObjects, asString, type JsonObject } from '../../json.js';
import { type Conversation, type Format, type LoggedMessage, summaryMessage } from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { type LoggedUsage, usageIncludingCache } from '../../usage.js';
import { readItem } from '../responses.js';

/** `event_msg` repeats the dialogue for the screen; the rest are settings and counts. */
const BOOKKEEPING = nameSet(
  'session_meta event_msg turn_context world_state inter_agent_communication_metadata token_usage_record',
);

/** How the messages start that Codex writes in the user's name. A rollback does not count them as turns. */
const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|skill|user_shell_command|turn_aborted|subagent_notification|recommended_plugins|goal_context|hook_prompt|codex_internal_context|external_\w+)[ >])/;

export const codex: Format = {
  name: 'codex',
  recognises: ({ type, payload }: JsonObject): boolean =>
    (type === 'session_meta' || type === 'response_item') && isObject(payload),
  read(records: readonly JsonObject[], skips: Skips): Conversation {
    const items = new Map<JsonObject, LoggedMessage[]>();
    let live: LoggedMessage[] = [];
    let turnStarts: number[] = [];
    const addLive = (item: JsonObject): LoggedMessage[] => {
      const messages = readItem(item, skips);
      if (startsTurn(item)) turnStarts.push(live.length);
      live.push(...messages);
      return messages;
    };
    for (const record of records) {
      const payload = asObject(record.payload);
      if (record.type === 'response_item') items.set(record, addLive(payload));
      else if (record.type === 'compacted') {
        [live, turnStarts] = [[], []];
        asObjects(payload.replacement_history).forEach(addLive);
        if (live.length === 0) live.push(summaryMessage(payload.message));
      } else if (!BOOKKEEPING.has(record.type)) skips.record(record.type);
      else if (payload.type === 'thread_rolled_back') {
        const undone = turnStarts.splice(Math.max(turnStarts.length - asNumber(payload.num_turns), 0));
        live.length = undone[0] ?? live.length;
      }
    }
    const header = asObject(records.find(({ type }) => type === 'session_meta')?.payload);
    const parent = asObject(asObject(asObject(header.source).subagent).thread_spawn).parent_thread_id;
    const billed = withRequests(records, items);
    if (parent !== undefined) for (const message of billed) message.thread = header.id;
    return { history: [...items.values()].flat(), live, billed, session: parent ?? header.id };
  },
};

function startsTurn({ type, role, content }: JsonObject): boolean {
  if (role !== 'user') return type === 'agent_message';
  return !asList(content).some((part) => INJECTED.test(asString(asObject(part).text ?? part)));
}

function isFromModel({ type, role }: JsonObject): boolean {
  return role === 'assistant' || type === 'reasoning' || asString(type).endsWith('_call');
}

/**
 * The messages, with an empty one before each reply to carry its request. Some versions write a request's `token_count`
 * before the reply and some after, so whichever comes first opens the request and the other joins it.
 */
function withRequests(records: readonly JsonObject[], items: Map<JsonObject, LoggedMessage[]>): LoggedMessage[] {
  const billed: LoggedMessage[] = [];
  let open: LoggedMessage | undefined;
  let isAnswered = false;
  const openRequest = (): LoggedMessage => {
    const message = { blocks: [] };
    billed.push(message);
    isAnswered = false;
    return message;
  };
  let origin = '';
  let lastTotal = '';
  let model: unknown;
  let serviceTier: unknown;
  for (const record of records) {
    const { type, timestamp: time } = record;
    const payload = asObject(record.payload);
    // A fork copies its parent's header and events after its own header, with new times.
    if (type === 'session_meta') origin = asString(payload.forked_from_id ?? payload.id);
    else if (type === 'compacted') billed.push(summaryMessage(''));
    else if (type === 'turn_context' || payload.type === 'thread_settings_applied') {
      ({ model = model, service_tier: serviceTier = serviceTier } = asObject(payload.thread_settings ?? payload));
    } else if (type === 'response_item') {
      if (!isFromModel(payload)) isAnswered = true;
      else if (!open || (open.request && isAnswered)) open = openRequest();
      billed.push(...(items.get(record) ?? []));
    } else if (payload.type === 'token_count' && isObject(payload.info)) {
      const { last_token_usage: last, total_token_usage: running = last } = payload.info;
      const total = Object.values(readUsage(running)).join('/');
      if (total === lastTotal) continue;
      lastTotal = total;
      if (!open || open.request) open = openRequest();
      open.request = { id: origin && `${origin}/${total}`, model, time, usage: readUsage(last), serviceTier };
    }
    if (type === 'turn_context' || type === 'compacted' || payload.role === 'user') open = undefined;
  }
  return billed;
}

function readUsage(usage: unknown): LoggedUsage {
  const tokens = asObject(usage);
  return usageIncludingCache({
    input: tokens.input_tokens,
    cacheRead: tokens.cached_input_tokens,
    cacheWrite: tokens.cache_write_input_tokens,
    output: tokens.output_tokens,
  });
}
