import { type Transcript, withoutThoughts } from '../core/transcript.js';
import { readChatMessage } from './formats/chat.js';
import { readItem } from './formats/responses.js';
import { asObjects } from './json.js';
import { Skips } from './skips.js';
import { joinMessages, toTurns } from './turns.js';

const READERS = { messages: readChatMessage, responses: readItem };

/**
 * A live request's messages or items as a transcript, printed as a log of them would be, with nothing masked. Thinking
 * and system messages are left out, and an image stands as `[image]`. `warnings` names any text that was not understood.
 */
export function requestTranscript(
  api: keyof typeof READERS,
  entries: readonly unknown[],
): Transcript & { warnings: string[] } {
  const skips = new Skips();
  const logged = asObjects(entries).flatMap((entry) => READERS[api](entry, skips));
  return { ...withoutThoughts({ turns: joinMessages(toTurns(logged, skips)) }), warnings: skips.warnings() };
}
