import { asObjects, asString, type JsonObject } from '../../json.js';
import type { Format, LoggedMessage, LoggedSession } from '../../message.js';
import type { Skips } from '../../skips.js';

interface ChatExport {
  name: string;
  isConversation(record: JsonObject): boolean;
  readConversation(conversation: JsonObject, skips: Skips): LoggedMessage[];
}

/** A chat site's export, whose conversations are read one after another. The last of them is the live one. */
export function chatExport({ name, isConversation, readConversation }: ChatExport): Format {
  const conversationsIn = (record: JsonObject): JsonObject[] =>
    [record, ...asObjects(record.conversations)].filter(isConversation);
  return {
    name,
    recognises: (record: JsonObject): boolean => conversationsIn(record).length > 0,
    read(records: readonly JsonObject[], skips: Skips): LoggedSession {
      for (const record of records) if (conversationsIn(record).length === 0) skips.record(record.type);
      const conversations = records.flatMap(conversationsIn).map((each) => readConversation(each, skips));
      return { history: conversations.flat(), live: conversations.findLast(({ length }) => length > 0) };
    },
  };
}

/** What stands for an upload. An export has its name, and at most its text. */
export function fileLabel(name: unknown): string {
  return asString(name) === '' ? '[file]' : `[file: ${name}]`;
}
