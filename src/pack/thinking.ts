import { standardName } from '../models/names.js';
import { asObject, asObjects, asString, type JsonObject } from '../transcripts/json.js';

/** Claude's thinking blocks. A Responses body has none, so nothing here touches it. */

export function isThinking({ type }: JsonObject): boolean {
  return type === 'thinking' || type === 'redacted_thinking';
}

export function holdsThinking({ content }: JsonObject): boolean {
  return asObjects(content).some(isThinking);
}

/**
 * From Claude 5 on, a block may be bound to all that came before it, and then has to go when that changes. Other models
 * check no such thing, and want the thinking of an open tool round back.
 */
export function bindsThinking({ model }: JsonObject): boolean {
  const [, version = 0] = /^claude-[a-z]+-(\d+)/.exec(standardName(asString(model))) ?? [];
  return Number(version) >= 5;
}

/** With a thinking budget, the turn in progress has to open with a thought. */
export function needsOpeningThought(body: JsonObject): boolean {
  return asObject(body.thinking).type === 'enabled' && !bindsThinking(body);
}

/** A message that held nothing else goes too, since an empty one is refused. */
export function withoutThinking(messages: readonly JsonObject[]): JsonObject[] {
  return messages.flatMap((message): JsonObject[] => {
    if (!holdsThinking(message)) return [message];
    const content = asObjects(message.content).filter((block) => !isThinking(block));
    return content.length > 0 ? [{ ...message, content }] : [];
  });
}
