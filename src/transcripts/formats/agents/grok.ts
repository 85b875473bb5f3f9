import type { JsonObject } from '../../json.js';
import type { Format, LoggedSession } from '../../message.js';
import type { Skips } from '../../skips.js';
import { readChatMessage } from '../chat.js';
import { readItem } from '../responses.js';

/**
 * The `chat_history.jsonl` of xAI's Grok CLI: chat messages with `type` for `role`, among Responses items. A compaction
 * rewrites the file, which holds no usage.
 */
export const grok: Format = {
  name: 'grok-cli',
  recognises: ({ type, role, content, tool_call_id: id, prompt_index: prompt }: JsonObject): boolean =>
    role === undefined &&
    content !== undefined &&
    (type === 'assistant' || (type === 'tool_result' && id !== undefined) || (type === 'user' && prompt !== undefined)),
  read: (records: readonly JsonObject[], skips: Skips): LoggedSession => ({
    history: records.flatMap((record) => {
      // The provider runs these tools and keeps their results.
      if (record.type === 'backend_tool_call') return [];
      if (record.type === 'reasoning') return readItem(record, skips);
      return readChatMessage({ ...record, role: record.type === 'tool_result' ? 'tool' : record.type }, skips);
    }),
  }),
};
