import { isObject } from '../../base/json.js';
import type { Turn } from '../../core/transcript.js';
import { asObject, asObjects, asString, type JsonObject } from '../json.js';
import type { Conversation, Format, Message, SkipRecord } from '../message.js';
import { callTurn, contentText, resultTurn } from './content.js';

const CLEARED = '[cleared by the agent]';

export const opencode: Format = {
  name: 'opencode',
  recognises: (record: JsonObject): boolean => messagesIn(record).length > 0,
  read(records: readonly JsonObject[], skip: SkipRecord): Conversation {
    for (const record of records) if (!opencode.recognises(record)) skip(record.type);
    const stored = records.flatMap(messagesIn);
    return {
      history: stored.flatMap((message) => readMessage(message, 'history')),
      live: sinceCompaction(stored).flatMap((message) => readMessage(message, 'live')),
    };
  },
};

function messagesIn(record: JsonObject): JsonObject[] {
  return [record, ...asObjects(record.messages)].filter(({ info, parts }) => isObject(info) && Array.isArray(parts));
}

// On a user's message, `summary` is an object that holds its title.
function isSummary({ info }: JsonObject): boolean {
  return asObject(info).summary === true;
}

/** The newest summary, the tail that its compaction kept, and what came after. */
function sinceCompaction(stored: readonly JsonObject[]): readonly JsonObject[] {
  const at = stored.findLastIndex((message) => isSummary(message) && !asObject(message.info).error);
  if (at < 0) return stored;
  const tailId = asObjects(stored[at - 1]?.parts).find(({ type }) => type === 'compaction')?.tail_start_id;
  const tailStart = stored.findIndex(({ info }) => tailId !== undefined && asObject(info).id === tailId);
  const tail = tailStart < 0 ? [] : stored.slice(tailStart, at - 1).filter((message) => !isSummary(message));
  return [...stored.slice(at, at + 1), ...tail, ...stored.slice(at + 1)];
}

function readMessage(message: JsonObject, view: keyof Conversation): Message[] {
  const from = asObject(message.info).role === 'user' ? 'user' : 'assistant';
  const parts = asObjects(message.parts);
  const turns = parts.flatMap((part): Turn[] => {
    if (part.type === 'reasoning') return [{ role: 'thinking', text: asString(part.text) }];
    if (part.type === 'tool') return [callTurn(part.callID, part.tool, asObject(part.state).input)];
    return part.type === 'text' || part.type === 'file' ? [{ role: from, text: contentText(part) }] : [];
  });
  const results = parts.flatMap(({ type, callID, state }): Message[] => {
    const { output, error, status, time } = asObject(state);
    if (type !== 'tool' || (output ?? error) === undefined) return [];
    const isCleared = view === 'live' && asObject(time).compacted !== undefined;
    return [{ turns: [resultTurn(callID, isCleared ? CLEARED : (output ?? error), status === 'error')] }];
  });
  return [{ from, turns, isSummary: isSummary(message) }, ...results];
}
