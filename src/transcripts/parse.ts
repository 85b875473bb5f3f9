import { isUtf8 } from 'node:buffer';
import { decodeLog } from '../base/decode.js';
import { InputError } from '../base/errors.js';
import { sum } from '../base/numbers.js';
import { cleanText } from '../base/text.js';
import type { Transcript, Turn } from '../core/transcript.js';
import { boundaryBefore } from './boundary.js';
import { type DetectedLog, detectFormat } from './detect.js';
import { isAmount } from './json.js';
import { maskCredentials } from './mask/mask.js';
import { type Message, pairCalls } from './message.js';
import { printBlock } from './print.js';
import { messagesInScope, type Scope, withoutNewest } from './scope.js';
import { Skips } from './skips.js';
import { type LoggedRequest, listRequests } from './usage.js';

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

export interface BilledLog {
  format: string;
  warnings: string[];
  /** The log's own total, which can cover requests that it has no record of, or else the sum over its requests. */
  statedUsd?: number;
  /** In file order, each once. Empty if the log records no usage. */
  requests: LoggedRequest[];
}

const MAX_TOOL_NAME = 128;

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
  const conversation = log.format.read(log.records, skips);
  const inScope = messagesInScope(conversation, scope).map(
    ({ from, blocks }): Message => ({ from, turns: blocks.map((block) => printBlock(block, skips)) }),
  );
  const warnings = [...log.warnings, ...skips.warnings()];
  // Each step changes the turns in place: copying them would double the memory that a large log needs.
  pairCalls(inScope);
  inScope.forEach(clean);
  const messages = scope === 'replaced' ? withoutNewest(inScope) : inScope;
  const nonEmpty = messages.filter((message) => message.turns.length > 0);
  if (nonEmpty.length === 0) throw new InputError([name, NOTHING_IN_SCOPE[scope], ...warnings].join(' '));

  const turns: Turn[] = [];
  let masked = 0;
  nonEmpty.forEach((message, index) => {
    for (const turn of message.turns) {
      turn.message = index;
      masked += mask(turn);
      turns.push(turn);
    }
  });
  return { turns, format: log.format.name, counts: countMessages(messages), masked, warnings };
}

/** A log's requests. `path` names the session if the log does not. */
export function buildUsage(log: DetectedLog, path: string): BilledLog {
  const skips = new Skips();
  const conversation = log.format.read(log.records, skips);
  const requests = listRequests(conversation, path);
  const stated = isAmount(conversation.statedUsd) ? [conversation] : requests;
  const amounts = stated.map(({ statedUsd }) => statedUsd).filter(isAmount);
  return {
    format: log.format.name,
    warnings: [...log.warnings, ...skips.warnings(), conversation.usageWarning ?? []].flat(),
    statedUsd: amounts.length > 0 ? sum(amounts) : undefined,
    requests,
  };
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

/** Cleans each turn's text and drops blank turns, except for calls and results, which may be empty. */
function clean(message: Message): void {
  for (const turn of message.turns) {
    turn.text = cleanText(turn.text);
    if (turn.tool !== undefined) turn.tool = cleanText(turn.tool);
  }
  const isKept = ({ role, text }: Turn): boolean => role === 'toolCall' || role === 'toolResult' || /\S/.test(text);
  if (!message.turns.every(isKept)) message.turns = message.turns.filter(isKept);
}

/** Returns how many credentials the turn held. */
function mask(turn: Turn): number {
  const { text, count } = maskCredentials(turn.text);
  turn.text = text;
  if (turn.tool === undefined) return count;
  const tool = maskCredentials(turn.tool);
  turn.tool = tool.text.slice(0, boundaryBefore(tool.text, MAX_TOOL_NAME, 0));
  return count + tool.count;
}

function countMessages(messages: readonly Message[]): LoadedTranscript['counts'] {
  const counts = { user: 0, assistant: 0, toolCall: 0, toolResult: 0 };
  for (const { from, turns } of messages) {
    if (from) counts[from]++;
    for (const { role } of turns) if (role === 'toolCall' || role === 'toolResult') counts[role]++;
  }
  return counts;
}
