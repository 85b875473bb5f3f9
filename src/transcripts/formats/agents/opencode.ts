import { isObject } from '../../../base/json.js';
import { asNumber, asObject, asObjects, type JsonObject } from '../../json.js';
import type { Block, Conversation, Format, LoggedMessage } from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { usageBesideCache } from '../../usage.js';
import { callBlock, resultBlock } from '../blocks.js';

const CLEARED = '[cleared by the agent]';

/** A `subtask` and an `agent` are repeated by the call that they lead to. */
const BOOKKEEPING = nameSet('step-start step-finish snapshot patch retry compaction subtask agent');

export const opencode: Format = {
  name: 'opencode',
  recognises: (record: JsonObject): boolean => messagesIn(record).length > 0,
  read(records: readonly JsonObject[], skips: Skips): Conversation {
    for (const record of records) if (!opencode.recognises(record)) skips.record(record.type);
    const stored = records.flatMap(messagesIn);
    return {
      history: stored.flatMap((message) => readMessage(message, 'history', skips)),
      live: sinceCompaction(records.flatMap(withoutReverted)).flatMap((message) => readMessage(message, 'live', skips)),
      billed: stored.flatMap((message) => readSteps(message, skips)),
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

/** An undo hides a message, or its parts from one on, and all later messages. They stay stored until the next prompt. */
function withoutReverted(record: JsonObject): JsonObject[] {
  const stored = messagesIn(record);
  const { messageID, partID } = asObject(asObject(record.info).revert);
  const at = stored.findIndex(({ info }) => messageID !== undefined && asObject(info).id === messageID);
  if (at < 0) return stored;
  const parts = asObjects(stored[at]?.parts);
  const kept = parts.findIndex(({ id }) => partID !== undefined && id === partID);
  return [...stored.slice(0, at), ...(kept > 0 ? [{ ...stored[at], parts: parts.slice(0, kept) }] : [])];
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

function readMessage(message: JsonObject, view: 'history' | 'live', skips: Skips): LoggedMessage[] {
  const from = asObject(message.info).role === 'user' ? 'user' : 'assistant';
  const parts = asObjects(message.parts).filter(({ ignored }) => view === 'history' || ignored !== true);
  const blocks = parts.flatMap((part): Block[] => {
    if (part.type === 'reasoning') return [{ role: 'thinking', content: part.text }];
    if (part.type === 'tool') return [callBlock(part.callID, part.tool, asObject(part.state).input)];
    if (part.type === 'text' || part.type === 'file') return [{ role: from, content: part }];
    if (!BOOKKEEPING.has(part.type)) skips.part(part);
    return [];
  });
  const results = parts.flatMap(({ type, callID, state }): LoggedMessage[] => {
    const { output, error, status, time } = asObject(state);
    if (type !== 'tool' || (output ?? error) === undefined) return [];
    const isCleared = view === 'live' && asObject(time).compacted !== undefined;
    return [{ blocks: [resultBlock(callID, isCleared ? CLEARED : (output ?? error), status === 'error')] }];
  });
  return [{ from, blocks, isSummary: isSummary(message) }, ...results];
}

/** One message can hold several requests, each closed by a `step-finish` part with its usage. */
function readSteps(message: JsonObject, skips: Skips): LoggedMessage[] {
  const info = asObject(message.info);
  const parts = asObjects(message.parts);
  const ends = parts.flatMap(({ type, tokens }, index) => (type === 'step-finish' && tokens ? [index] : []));
  return (ends.length > 0 ? ends : [parts.length]).flatMap((end, step) => {
    const { tokens, cost } = parts[end] ?? info;
    const { input, cache, output, reasoning, total } = asObject(tokens);
    const { read: cacheRead, write: cacheWrite } = asObject(cache);
    const usage = usageBesideCache({
      input,
      cacheRead,
      cacheWrite,
      output: asNumber(output) + asNumber(reasoning),
      total,
    });
    const request = { model: info.modelID, time: asObject(info.time).created, usage, statedUsd: cost };
    const messages = readMessage({ info, parts: parts.slice(ends[step - 1], end) }, 'history', skips);
    return messages.map((each, index) => (index === 0 ? { ...each, session: info.sessionID, request } : each));
  });
}
