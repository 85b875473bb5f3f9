import stripAnsi from 'strip-ansi';
import type { ModelReply } from '../core/client.js';
import { stripThinking } from '../core/thinking.js';

const MASK = '[key]';

/** Local servers take any key, so people give a word, and a right answer may well contain that word. */
export function isPlaceholder(key: string): boolean {
  return key.length < 8 || (key.length < 16 && /^[a-z]+$/i.test(key));
}

/** A model's text without the key. */
export function redactReply(text: string, key: string): string {
  return isPlaceholder(key) ? text : text.replaceAll(key, MASK);
}

/** A server's error message without the key. Nothing is scored here, so a placeholder goes too, where it stands alone. */
export function redactMessage(text: string, key: string): string {
  if (!isPlaceholder(key)) return text.replaceAll(key, MASK).replaceAll(encodeURIComponent(key), MASK);
  return text.replace(/[\w-]+/g, (word) => (word === key ? MASK : word));
}

/** A reply without the reasoning that servers with no reasoning parser leave at the start of the text. */
export function withoutThinking(reply: ModelReply): ModelReply {
  const text = stripThinking(reply.text, 'leading');
  if (text !== undefined) return { ...reply, text };
  return { ...reply, text: '', status: reply.status === 'refused' ? 'refused' : 'truncated' };
}

/** Someone else's text, made safe to print within one line. */
export function oneLine(text: string): string {
  return stripAnsi(text)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .trim();
}
