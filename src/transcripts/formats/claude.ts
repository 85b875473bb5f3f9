import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../base/json.js';
import { type JsonObject, objectOf, objectsOf, stringOf } from '../json.js';
import { type Conversation, type Format, type Message, type SkipRecord, userMessage } from '../message.js';
import { blockTurns } from './content.js';

const BOOKKEEPING = new Set<unknown>(
  `system summary progress attachment result started file-history-snapshot queue-operation permission-mode mode
  agent-name custom-title ai-title last-prompt frame-link pr-link relocated worktree-state bridge-session atis-latch
  rate_limit_event stream_event tool_progress tool_use_summary auth_status`.split(/\s+/),
);

/** Claude Code's project log. It is read in file order, since parallel calls leave results off the chain of parents. */
export const claudeCode: Format = {
  name: 'claude-code',
  recognises: (record: JsonObject): boolean => isDialogue(record),
  read,
};

/** What `claude --output-format stream-json` prints. */
export const claudeStream: Format = {
  name: 'claude-stream',
  recognises: (record: JsonObject): boolean =>
    record.session_id !== undefined &&
    record.sessionId === undefined &&
    (isDialogue(record) || (record.type === 'system' && record.subtype === 'init')),
  read,
};

function isDialogue({ type, message }: JsonObject): boolean {
  return (type === 'user' || type === 'assistant') && isObject(message);
}

function isSubAgent(record: JsonObject): boolean {
  return record.isSidechain === true || typeof record.parent_tool_use_id === 'string';
}

function isBoundary({ type, subtype }: JsonObject): boolean {
  return type === 'system' && subtype === 'compact_boundary';
}

function read(all: readonly JsonObject[], skip: SkipRecord): Conversation {
  for (const record of all) if (!isDialogue(record) && !BOOKKEEPING.has(record.type)) skip(record.type);
  const records = withoutRewrites(all.filter((record) => isDialogue(record) || isBoundary(record)));
  const main = records.filter((record) => !isSubAgent(record));
  // A sub-agent's own file has no main thread.
  const thread = main.some(isDialogue) ? main : records;
  const messages = messagesOf(records, thread.length < records.length ? handOverTexts(main) : new Set());
  return { history: [...messages.values()], live: liveRecords(thread).flatMap((record) => messages.get(record) ?? []) };
}

/** A resumed session can write its earlier records again. */
function withoutRewrites(records: readonly JsonObject[]): JsonObject[] {
  const seen = new Map<unknown, JsonObject>();
  return records.filter((record) => {
    if (typeof record.uuid !== 'string' || isBoundary(record)) return true;
    const earlier = seen.get(record.uuid);
    seen.set(record.uuid, record);
    return earlier === undefined || !isDeepStrictEqual(earlier.message, record.message);
  });
}

/** A sub-agent's brief and its report are also in the main thread, as a call's prompt and that call's result. */
function handOverTexts(main: readonly JsonObject[]): Set<unknown> {
  const blocks = main.flatMap(({ message }) => objectsOf(objectOf(message).content));
  return new Set(
    blocks.flatMap(({ input, content }) => [
      objectOf(input).prompt,
      content,
      ...objectsOf(content).map(({ text }) => text),
    ]),
  );
}

/** Each message, under the record that opens it. A reply is spread over records that share its id. */
function messagesOf(records: readonly JsonObject[], handedOver: ReadonlySet<unknown>): Map<JsonObject, Message> {
  const messages = new Map<JsonObject, Message>();
  const replies = new Map<unknown, Message>();
  records.forEach((record, index) => {
    if (!isDialogue(record)) return;
    const { id, content } = objectOf(record.message);
    const speaker = record.type === 'user' ? 'user' : 'assistant';
    const turns = blockTurns(content, speaker).filter(
      ({ role, text }) => !(role === speaker && isSubAgent(record) && handedOver.has(text)),
    );
    if (speaker === 'user') {
      // The stream has no flag for a summary, which comes straight after the boundary.
      const followsBoundary = record.isSynthetic === true && isBoundary(records[index - 1] ?? {});
      messages.set(record, { ...userMessage(turns), isSummary: record.isCompactSummary === true || followsBoundary });
      return;
    }
    const reply = replies.get(id) ?? { from: speaker, turns: [] };
    if (!replies.has(id)) messages.set(record, reply);
    if (stringOf(id) !== '') replies.set(id, reply);
    for (const turn of turns) reply.turns.push(turn);
  });
  return messages;
}

function liveRecords(thread: readonly JsonObject[]): JsonObject[] {
  const current = withoutRewound(thread);
  const at = current.findLastIndex((record) => isBoundary(record) || record.isCompactSummary === true);
  if (at < 0) return current;
  const { uuids } = objectOf(objectOf(current.findLast(isBoundary)?.compactMetadata).preservedMessages);
  const preserved = new Set<unknown>(Array.isArray(uuids) ? uuids : []);
  const kept = current.slice(0, at).filter(({ uuid }) => preserved.has(uuid));
  return [...current.slice(at, at + 1), ...kept, ...current.slice(at + 1)];
}

/** A prompt with the same parent as an earlier prompt replaces that one and all that came of it. */
function withoutRewound(thread: readonly JsonObject[]): JsonObject[] {
  const current: JsonObject[] = [];
  const prompts = new Map<unknown, number>();
  for (const record of thread) {
    if (isPrompt(record)) {
      const at = prompts.get(record.parentUuid);
      if (at !== undefined && current[at]?.parentUuid === record.parentUuid) current.length = at;
      prompts.set(record.parentUuid, current.length);
    }
    current.push(record);
  }
  return current;
}

function isPrompt({ type, parentUuid, isMeta, message }: JsonObject): boolean {
  const holdsResult = objectsOf(objectOf(message).content).some((block) => block.type === 'tool_result');
  return type === 'user' && typeof parentUuid === 'string' && isMeta !== true && !holdsResult;
}
