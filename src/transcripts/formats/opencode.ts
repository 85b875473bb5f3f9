import { isObject } from '../../base/json.js';
import type { Turn } from '../../core/transcript.js';
import { type JsonObject, objectOf, objectsOf, stringOf } from '../json.js';
import type { Conversation, Format, Message, SkipRecord } from '../message.js';
import { callTurn, contentText, resultTurn } from './content.js';

const CLEARED = '[cleared by the agent]';

export const opencode: Format = {
  name: 'opencode',
  recognises: (record: JsonObject): boolean => storedIn(record).length > 0,
  read(records: readonly JsonObject[], skip: SkipRecord): Conversation {
    for (const record of records) if (!opencode.recognises(record)) skip(record.type);
    const stored = records.flatMap(storedIn);
    return {
      history: stored.flatMap((message) => messagesOf(message, 'history')),
      live: sinceCompaction(stored).flatMap((message) => messagesOf(message, 'live')),
    };
  },
};

function storedIn(record: JsonObject): JsonObject[] {
  return [record, ...objectsOf(record.messages)].filter(({ info, parts }) => isObject(info) && Array.isArray(parts));
}

// On a user's message, `summary` is an object that holds its title.
function isSummary({ info }: JsonObject): boolean {
  return objectOf(info).summary === true;
}

/** The newest summary, the tail that its compaction kept, and what came after. */
function sinceCompaction(stored: readonly JsonObject[]): readonly JsonObject[] {
  const at = stored.findLastIndex((message) => isSummary(message) && !objectOf(message.info).error);
  if (at < 0) return stored;
  const tailId = objectsOf(stored[at - 1]?.parts).find(({ type }) => type === 'compaction')?.tail_start_id;
  const tailStart = stored.findIndex(({ info }) => tailId !== undefined && objectOf(info).id === tailId);
  const tail = tailStart < 0 ? [] : stored.slice(tailStart, at - 1).filter((message) => !isSummary(message));
  return [...stored.slice(at, at + 1), ...tail, ...stored.slice(at + 1)];
}

function messagesOf(message: JsonObject, view: keyof Conversation): Message[] {
  const from = objectOf(message.info).role === 'user' ? 'user' : 'assistant';
  const parts = objectsOf(message.parts);
  const turns = parts.flatMap((part): Turn[] => {
    if (part.type === 'reasoning') return [{ role: 'thinking', text: stringOf(part.text) }];
    if (part.type === 'tool') return [callTurn(part.callID, part.tool, objectOf(part.state).input)];
    return part.type === 'text' || part.type === 'file' ? [{ role: from, text: contentText(part) }] : [];
  });
  const results = parts.flatMap(({ type, callID, state }): Message[] => {
    const { output, error, status, time } = objectOf(state);
    if (type !== 'tool' || (output ?? error) === undefined) return [];
    const isCleared = view === 'live' && objectOf(time).compacted !== undefined;
    return [{ turns: [resultTurn(callID, isCleared ? CLEARED : (output ?? error), status === 'error')] }];
  });
  return [{ from, turns, isSummary: isSummary(message) }, ...results];
}
