import { isObject } from '../../base/json.js';
import { asObject, asObjects, asString, type JsonObject } from '../json.js';
import { type Conversation, type Format, type Message, type SkipRecord, summaryMessage } from '../message.js';
import { readItem } from './responses.js';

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
};
