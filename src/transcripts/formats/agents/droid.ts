import { asObject, type JsonObject } from '../../json.js';
import { type Format, type LoggedMessage, type LoggedSession, summaryMessage } from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { readChatMessage } from '../chat.js';

const BOOKKEEPING = nameSet('session_start session_end todo_state agent_turn_outcome');

/** Factory's Droid. It keeps only totals of usage, in another file. */
export const droid: Format = {
  name: 'droid',
  recognises: ({ type, id }: JsonObject): boolean => type === 'session_start' && id !== undefined,
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const messages = records.map((record): LoggedMessage[] => {
      if (record.type === 'message') return readChatMessage(asObject(record.message ?? record), skips);
      if (record.type === 'compaction_state') return [summaryMessage(record.summaryText)];
      if (!BOOKKEEPING.has(record.type)) skips.record(record.type);
      return [];
    });
    const at = records.findLastIndex(({ type }) => type === 'compaction_state');
    // A summary replaces the messages up to its anchor.
    const anchorId = asObject(records[at]?.anchorMessage).id;
    const anchor = records.findIndex(({ id }) => id !== undefined && id === anchorId);
    const kept = messages.slice((anchor < 0 ? at : anchor) + 1).flat();
    const live = [...(messages[at] ?? []), ...kept.filter(({ isSummary }) => !isSummary)];
    const { id, cwd } = records.find(droid.recognises) ?? {};
    return { history: messages.flat(), live, session: id, project: cwd };
  },
};
