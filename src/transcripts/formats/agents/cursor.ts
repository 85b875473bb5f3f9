import { asObject, type JsonObject } from '../../json.js';
import type { Format, LoggedSession } from '../../message.js';
import type { Skips } from '../../skips.js';
import { readChatMessage } from '../chat.js';

/** Cursor's agent transcripts, which store no results, ids or usage. */
export const cursor: Format = {
  name: 'cursor',
  recognises: ({ type, role, content, message }: JsonObject): boolean =>
    (role === 'user' || role === 'assistant') && (type ?? content) === undefined && 'content' in asObject(message),
  read: (records: readonly JsonObject[], skips: Skips): LoggedSession => ({
    history: records
      .filter(({ type }) => type !== 'turn_ended')
      .flatMap(({ message, ...record }) => readChatMessage({ ...record, ...asObject(message) }, skips)),
  }),
};
