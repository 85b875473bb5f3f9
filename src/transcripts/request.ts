import { type Transcript, type Turn, withoutThoughts, withText } from '../core/transcript.js';
import { readChatMessage } from './formats/chat.js';
import { readItem } from './formats/responses.js';
import { asObjects, type JsonObject } from './json.js';
import { Skips } from './skips.js';
import { joinMessages, toTurns } from './turns.js';

const READERS = {
  messages: readChatMessage,
  responses: (item: JsonObject, skips: Skips) => readItem(exact(withFullName(item)), skips, 'whole'),
};
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|(-?\d[\d.e+-]{15,})/gi;

/**
 * A live request's messages or items as a transcript that can stand in their place. It is printed as a log of them would
 * be, with nothing masked, and says which calls failed. Thinking and system messages are left out; an image is `[image]`.
 */
export function requestTranscript(api: keyof typeof READERS, entries: readonly unknown[]): Transcript {
  const skips = new Skips();
  const logged = asObjects(entries).flatMap((entry) => READERS[api](entry, skips));
  const turns = inOrderOfResults(joinMessages(toTurns(logged, skips)));
  return withoutThoughts({
    turns: turns.map((turn) => (turn.isError ? withText(turn, `[error] ${turn.text}`) : turn)),
  });
}

/** Tools of two namespaces can share a name. */
function withFullName(item: JsonObject): JsonObject {
  return item.namespace ? { ...item, name: `${item.namespace}.${item.name}` } : item;
}

/** The reader parses the JSON in a call's arguments, which would round a long number. */
function exact(item: JsonObject): JsonObject {
  const { arguments: input } = item;
  if (typeof input !== 'string') return item;
  return { ...item, arguments: input.replace(STRING_OR_LONG_NUMBER, (token, long) => (long ? `"${long}"` : token)) };
}

/** The text shows no ids, so only their order pairs parallel calls with results, which may come as each call ends. */
function inOrderOfResults(turns: readonly Turn[]): Turn[] {
  const resultAt = new Map(turns.map(({ callId }, at) => [callId, at]));
  const rank = ({ callId }: Turn): number => resultAt.get(callId) ?? 0;
  const calls = turns.filter(({ role }) => role === 'toolCall').sort((a, b) => rank(a) - rank(b));
  return turns.map((turn) => (turn.role === 'toolCall' ? (calls.shift() ?? turn) : turn));
}
