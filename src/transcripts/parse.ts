import { isUtf8 } from 'node:buffer';
import { decodeLog } from '../base/decode.js';
import { InputError } from '../base/errors.js';
import type { Transcript } from '../core/transcript.js';
import { type DetectedLog, detectFormat } from './detect.js';
import { maskTurns } from './mask/turns.js';
import { messagesInScope, type Scope, withoutNewest } from './scope.js';
import { Skips } from './skips.js';
import { joinMessages, toTurns } from './turns.js';

export interface LoadedTranscript extends Transcript {
  /** The path as it was given, or `-`. */
  source: string;
  format: string;
  /** Messages from the user and the assistant, empty ones included, and tool calls and results. */
  counts: { user: number; assistant: number; toolCall: number; toolResult: number };
  /** How many credentials were masked. */
  masked: number;
  warnings: string[];
}

const NOTHING_IN_SCOPE: Record<Scope, string> = {
  all: 'holds no messages. Give a log with a conversation in it.',
  live: 'has nothing in its live context. Use --scope all.',
  replaced:
    'has nothing for --scope replaced: its live context is no longer than the newest 20,000 tokens, which an agent ' +
    'keeps. Use --scope live or --scope all, or a longer log.',
};

/** A log's records as a transcript. `name` is used in errors. */
export function buildTranscript(log: DetectedLog, name: string, scope: Scope): Omit<LoadedTranscript, 'source'> {
  const skips = new Skips();
  const logged = messagesInScope(log.format.read(log.records, skips), scope);
  const inScope = toTurns(logged, skips);
  const warnings = [...log.warnings, ...skips.warnings()];
  const messages = scope === 'replaced' ? withoutNewest(inScope) : inScope;
  const turns = joinMessages(messages);
  if (turns.length === 0) throw new InputError([name, NOTHING_IN_SCOPE[scope], ...warnings].join(' '));

  const counts = { user: 0, assistant: 0, toolCall: 0, toolResult: 0 };
  for (const { from } of logged.slice(0, messages.length)) if (from) counts[from]++;
  for (const { role } of turns) if (role === 'toolCall' || role === 'toolResult') counts[role]++;
  return { turns, format: log.format.name, counts, masked: maskTurns(turns), warnings };
}

/** A log's bytes as records of a known format. `name` is used in errors. */
export function parseLog(bytes: Uint8Array, name: string): DetectedLog {
  const text = decodeLog(bytes);
  const log = detectFormat(text, name);
  if (!isUtf8(bytes) && text.includes('\uFFFD')) {
    log.warnings.push('Some bytes are not valid UTF-8, and stand as U+FFFD. If accents are lost, save it as UTF-8.');
  }
  return log;
}
