import { isObject } from '../../../base/json.js';
import type { Usage } from '../../../core/usage/usage.js';
import { asObject, asObjects, type JsonObject } from '../../json.js';
import type { Format, LoggedBlock, LoggedMessage, LoggedSession } from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { count, usageBesideCache } from '../../usage.js';
import { callBlock, resultBlock } from '../blocks.js';
import { fromV2, isV2Message } from './opencode-v2.js';

const CLEARED = '[cleared by the agent]';

/** A `subtask` and an `agent` are repeated by the call that they lead to. */
const BOOKKEEPING = nameSet('step-start step-finish snapshot patch retry compaction subtask agent');

interface ExportedSession {
  info: JsonObject;
  messages: JsonObject[];
}

export const opencode: Format = {
  name: 'opencode',
  recognises: (record: JsonObject): boolean =>
    isMessage(record) ||
    asObjects(record.messages).some((each) => isMessage(each) || (isObject(record.info) && isV2Message(each))),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const sessions = readSessions(records, skips);
    const last = sessions.findLast(({ info }) => info.parentID === undefined) ?? sessions.at(-1);
    return {
      history: sessions.flatMap(({ messages }) => messages.flatMap((each) => readMessage(each, 'history', skips))),
      live: last && sinceCompaction(withoutReverted(last)).flatMap((each) => readMessage(each, 'live', skips)),
      billed: sessions.flatMap((session) => readBilled(session, skips)),
    };
  },
};

function isMessage({ info, parts }: JsonObject): boolean {
  return isObject(info) && Array.isArray(parts);
}

/** An export is a session, and so are bare messages. */
function readSessions(records: readonly JsonObject[], skips: Skips): ExportedSession[] {
  const read = (message: JsonObject): JsonObject[] => {
    if (isMessage(message)) return [message];
    if (isV2Message(message)) return fromV2(message);
    skips.record(message.type);
    return [];
  };
  const bare = records
    .filter(({ messages }) => messages === undefined)
    .flatMap(read)
    .map(withKeptFrom);
  const exported = records.map(({ info, messages }) => ({
    info: asObject(info),
    messages: asObjects(messages).flatMap(read).map(withKeptFrom),
  }));
  return [...exported, { info: {}, messages: bare }].filter(({ messages }) => messages.length > 0);
}

// On a user's message, `summary` is an object that holds its title.
function isSummary({ info }: JsonObject): boolean {
  return asObject(info).summary === true;
}

/** An undo hides a message, or its parts from one on, and all later messages. They stay stored until the next prompt. */
function withoutReverted({ info: session, messages: stored }: ExportedSession): JsonObject[] {
  const { messageID, partID } = asObject(session.revert);
  const at = stored.findIndex(({ info }) => messageID !== undefined && asObject(info).id === messageID);
  if (at < 0) return stored;
  const parts = asObjects(stored[at]?.parts);
  const kept = parts.findIndex(({ id }) => partID !== undefined && id === partID);
  return [...stored.slice(0, at), ...(kept > 0 ? [{ ...stored[at], parts: parts.slice(0, kept) }] : [])];
}

/** The message before a summary asks for it, and names the first of the messages that stay. */
function withKeptFrom(message: JsonObject, at: number, all: readonly JsonObject[]): JsonObject {
  if (!isSummary(message)) return message;
  return {
    ...message,
    keptFrom: asObjects(all[at - 1]?.parts).find(({ type }) => type === 'compaction')?.tail_start_id,
  };
}

/** The newest summary, the tail that its compaction kept, and what came after. */
function sinceCompaction(stored: readonly JsonObject[]): readonly JsonObject[] {
  const at = stored.findLastIndex((message) => isSummary(message) && !asObject(message.info).error);
  if (at < 0) return stored;
  const tailId = stored[at]?.keptFrom;
  const tailStart = stored.findIndex(({ info }) => tailId !== undefined && asObject(info).id === tailId);
  const tail = tailStart < 0 ? [] : stored.slice(tailStart, at - 1).filter((message) => !isSummary(message));
  return [...stored.slice(at, at + 1), ...tail, ...stored.slice(at + 1)];
}

function readMessage(message: JsonObject, view: 'history' | 'live', skips: Skips): LoggedMessage[] {
  const from = asObject(message.info).role === 'user' ? 'user' : 'assistant';
  const parts = asObjects(message.parts).filter(({ ignored }) => view === 'history' || ignored !== true);
  const blocks = parts.flatMap((part): LoggedBlock[] => {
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
  const { id } = asObject(message.info);
  return [{ id, from, blocks, isSummary: isSummary(message), keptFrom: message.keptFrom }, ...results];
}

/** OpenCode clears old results between turns, and notes on each when it did. */
function readBilled({ info, messages }: ExportedSession, skips: Skips): LoggedMessage[] {
  const parts = messages.flatMap((message) => asObjects(message.parts));
  const clearings = [...new Set(parts.map(({ state }) => count(asObject(asObject(state).time).compacted)))];
  const createdAt = (index: number): number => count(asObject(asObject(messages[index]?.info).time).created);
  return messages.flatMap((message, index) => {
    const [first, ...rest] = readSteps(message, info, skips);
    const [from, to] = [createdAt(index), createdAt(index + 1)];
    return first ? [{ ...first, isTrim: clearings.some((time) => time > from && time <= to) }, ...rest] : [];
  });
}

/** One message can hold several requests, each closed by a `step-finish` part with its usage. */
function readSteps(message: JsonObject, session: JsonObject, skips: Skips): LoggedMessage[] {
  const info = asObject(message.info);
  const parts = asObjects(message.parts);
  // A sub-agent has a session of its own, which counts towards the one that started it.
  const { id, parentID, directory = asObject(session.location).directory } = session;
  const place = { session: parentID ?? info.sessionID ?? id, thread: parentID && id, project: directory };
  const ends = parts.flatMap(({ type, tokens }, index) => (type === 'step-finish' && tokens ? [index] : []));
  return (ends.length > 0 ? ends : [parts.length]).flatMap((end, step) => {
    const { tokens, cost } = parts[end] ?? info;
    const usage = readUsage(asObject(tokens));
    // OpenCode states 0 under a subscription, and where it knows no price.
    const request = { model: info.modelID, time: asObject(info.time).created, usage, statedUsd: cost || undefined };
    const messages = readMessage({ ...message, parts: parts.slice(ends[step - 1], end) }, 'history', skips);
    return messages.map((each) => ({ ...each, ...place, request: each.from === 'assistant' ? request : undefined }));
  });
}

/** Some releases count reasoning in `output` and some beside it. Only `total` tells which. */
function readUsage({ input, cache, output, reasoning, total }: JsonObject): Usage {
  const { read: cacheRead, write: cacheWrite } = asObject(cache);
  const rest = count(total) - count(input) - count(cacheRead) - count(cacheWrite);
  const written = rest > 0 ? rest : count(output) + count(reasoning);
  return usageBesideCache({ input, cacheRead, cacheWrite, output: written, reasoning });
}
