import { isObject } from '../../base/json.js';
import { asObject, asObjects, asString, type JsonObject } from '../json.js';
import { type Conversation, type Format, type Message, type SkipRecord, summaryMessage } from '../message.js';
import { type LoggedRequest, type LoggedUsage, type Meter, usageIncludingCache } from '../usage.js';
import { isModelItem, meterItem, readItem } from './responses.js';

/** `event_msg` repeats the dialogue for the screen; the rest are settings. */
const BOOKKEEPING = new Set<unknown>([
  'session_meta',
  'event_msg',
  'turn_context',
  'world_state',
  'inter_agent_communication_metadata',
]);

export const codex: Format = {
  name: 'codex',
  recognises: ({ type, payload }: JsonObject): boolean =>
    (type === 'session_meta' || type === 'response_item') && isObject(payload),
  read(records: readonly JsonObject[], skip: SkipRecord): Conversation {
    const history: Message[] = [];
    let live: Message[] = [];
    for (const record of records) {
      const payload = asObject(record.payload);
      if (record.type === 'response_item') {
        const messages = readItem(payload, skip);
        history.push(...messages);
        live.push(...messages);
      } else if (record.type === 'compacted') {
        const replacement = asObjects(payload.replacement_history).flatMap((item) => readItem(item, skip));
        live = replacement.length > 0 ? replacement : [summaryMessage(asString(payload.message))];
      } else if (!BOOKKEEPING.has(record.type)) skip(record.type);
    }
    return { history, live };
  },
  readUsage,
};

/**
 * Some versions write a request's `token_count` before its reply and some after, so whichever comes first opens the
 * request and the other joins it.
 */
function readUsage(records: readonly JsonObject[], meter: Meter): void {
  const header = asObject(records.find(({ type }) => type === 'session_meta')?.payload);
  const parent = asObject(asObject(asObject(header.source).subagent).thread_spawn).parent_thread_id;
  meter.enter(parent ?? header.id, parent === undefined ? undefined : header.id);
  let origin = '';
  let settings: JsonObject = {};
  let lastTotal = '';
  let open: { request: LoggedRequest; hasUsage?: boolean; hasResult?: boolean } | undefined;
  for (const { type, payload: stored, timestamp: time } of records) {
    const payload = asObject(stored);
    // A fork copies its parent's header and events after its own header, with new times.
    if (type === 'session_meta') origin = asString(payload.forked_from_id ?? payload.id);
    else if (payload.type === 'thread_settings_applied') settings = asObject(payload.thread_settings);
    else if (type === 'turn_context') settings = { service_tier: settings.service_tier, ...payload };
    else if (type === 'compacted') meter.compaction();
    else if (type === 'response_item') {
      if (isModelItem(payload) && (!open || (open.hasUsage && open.hasResult))) open = { request: meter.request({}) };
      if (open && !isModelItem(payload)) open.hasResult = true;
      meterItem(payload, meter);
    } else if (payload.type === 'token_count' && isObject(payload.info)) {
      const last = asObject(payload.info.last_token_usage);
      const total = Object.values(tokenUsage(asObject(payload.info.total_token_usage ?? last))).join('/');
      if (total === lastTotal) continue;
      lastTotal = total;
      if (!open || open.hasUsage) open = { request: meter.request({}) };
      open.hasUsage = true;
      const { model, service_tier: serviceTier } = settings;
      meter.update(open.request, {
        id: origin && `${origin}/${total}`,
        model,
        time,
        usage: tokenUsage(last),
        serviceTier,
      });
    }
    if (type === 'turn_context' || type === 'compacted' || payload.role === 'user') open = undefined;
  }
}

function tokenUsage(tokens: JsonObject): LoggedUsage {
  return usageIncludingCache({
    input: tokens.input_tokens,
    cacheRead: tokens.cached_input_tokens,
    cacheWrite: tokens.cache_write_input_tokens,
    output: tokens.output_tokens,
  });
}
